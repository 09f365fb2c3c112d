-- Sample data for two tenants. Every customer is made up, and the tenants share
-- some ids on purpose.

INSERT INTO tenants VALUES ('acme'), ('globex');

INSERT INTO customers VALUES
    ('acme', 'cus_1', 'Harbor Bakery', 'bakery@example.com', '+12025550101', '12 Harbor Road', 'Portland', '04101', 'US'),
    ('acme', 'cus_2', 'Hillside Clinic', 'clinic@example.com', NULL, '4 Hill Street', 'Dublin', 'D02 X285', 'IE'),
    ('acme', 'cus_3', 'Riverside Garage', 'garage@example.com', '+12025550103', '80 River Lane', 'Dayton', '45402', 'US'),
    ('globex', 'cus_1', 'Station Bookshop', 'bookshop@example.com', NULL, '1 Station Square', 'Leeds', 'LS1 4DY', 'GB');

INSERT INTO subscriptions VALUES
    ('acme', 'sub_1', 'cus_1', 'team', 5, 'active', '2027-01-31', NULL),
    ('acme', 'sub_2', 'cus_2', 'business', 20, 'active', '2027-01-14', NULL),
    ('acme', 'sub_3', 'cus_3', 'starter', 1, 'canceled', '2026-11-30', 'Closed the second site.'),
    ('globex', 'sub_1', 'cus_1', 'starter', 2, 'active', '2027-01-19', NULL);

INSERT INTO invoices VALUES
    ('acme', 'inv_1001', 'cus_1', 'paid', 'USD', '2026-11-01'),
    ('acme', 'inv_1002', 'cus_1', 'paid', 'USD', '2026-12-01'),
    ('acme', 'inv_1003', 'cus_1', 'open', 'USD', '2027-01-01'),
    ('acme', 'inv_1004', 'cus_2', 'open', 'EUR', '2026-12-15'),
    ('acme', 'inv_1005', 'cus_2', 'open', 'USD', '2026-12-20'),
    ('acme', 'inv_1006', 'cus_3', 'void', 'USD', '2026-12-01'),
    ('globex', 'inv_1001', 'cus_1', 'open', 'GBP', '2026-12-20');

INSERT INTO invoice_lines VALUES
    ('acme', 'inv_1001', 'Team plan, 5 seats, November', 7500),
    ('acme', 'inv_1002', 'Team plan, 5 seats, December', 7500),
    ('acme', 'inv_1002', 'Extra storage', 1200),
    ('acme', 'inv_1002', 'Extra storage', 1200),
    ('acme', 'inv_1003', 'Team plan, 5 seats, January', 7500),
    ('acme', 'inv_1004', 'Business plan, 20 seats, December', 56000),
    ('acme', 'inv_1005', 'Onboarding workshop', 40000),
    ('acme', 'inv_1006', 'Starter plan, 1 seat, December', 900),
    ('globex', 'inv_1001', 'Starter plan, 2 seats, December', 1500);

INSERT INTO tickets VALUES
    ('acme', 'tkt_1', 'cus_1', 'Storage billed twice', 'The December invoice lists extra storage twice.', 'high', '2026-12-28 09:30:00+00:00', NULL),
    ('acme', 'tkt_2', 'cus_3', 'Billed after leaving', 'An invoice came after the plan had ended.', 'normal', '2026-12-02 14:05:00+00:00', 'Voided inv_1006.');

-- Three years of rows, which exceed the default result budget.
WITH RECURSIVE days(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM days WHERE n < 1095)
INSERT INTO daily_usage
SELECT 'acme', 'cus_1', date('2024-01-01', n || ' days'), 2 + n % 4, 1000 + n * 7919 % 9000, 500 + n * 8 FROM days;

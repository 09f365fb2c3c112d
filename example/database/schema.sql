-- Every table is keyed by tenant first, so no row can refer to another tenant's.

CREATE TABLE tenants (id TEXT PRIMARY KEY);

CREATE TABLE customers (
    tenant      TEXT NOT NULL,
    id          TEXT NOT NULL,
    name        TEXT NOT NULL,
    email       TEXT NOT NULL,
    phone       TEXT,
    street      TEXT NOT NULL,
    city        TEXT NOT NULL,
    postal_code TEXT NOT NULL,
    country     TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE UNIQUE INDEX customers_email ON customers (tenant, lower(email));

CREATE TABLE subscriptions (
    tenant        TEXT NOT NULL,
    id            TEXT NOT NULL,
    customer_id   TEXT NOT NULL,
    plan          TEXT NOT NULL,
    seats         INTEGER NOT NULL,
    state         TEXT NOT NULL,
    period_end    TEXT NOT NULL,
    cancel_reason TEXT,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, customer_id) REFERENCES customers
);

CREATE TABLE invoices (
    tenant      TEXT NOT NULL,
    id          TEXT NOT NULL,
    customer_id TEXT NOT NULL,
    status      TEXT NOT NULL,
    currency    TEXT NOT NULL,
    issued_on   TEXT NOT NULL,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, customer_id) REFERENCES customers
);

CREATE TABLE invoice_lines (
    tenant       TEXT NOT NULL,
    invoice_id   TEXT NOT NULL,
    description  TEXT NOT NULL,
    amount_cents INTEGER NOT NULL,
    FOREIGN KEY (tenant, invoice_id) REFERENCES invoices
);

CREATE TABLE refunds (
    tenant       TEXT NOT NULL,
    id           TEXT NOT NULL,
    invoice_id   TEXT NOT NULL,
    amount_cents INTEGER NOT NULL CHECK (amount_cents > 0),
    reason       TEXT NOT NULL,
    destination  TEXT NOT NULL,
    issued_by    TEXT NOT NULL,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, invoice_id) REFERENCES invoices
);

CREATE TABLE daily_usage (
    tenant            TEXT NOT NULL,
    customer_id       TEXT NOT NULL,
    day               TEXT NOT NULL,
    active_seats      INTEGER NOT NULL,
    api_requests      INTEGER NOT NULL,
    storage_megabytes INTEGER NOT NULL,
    PRIMARY KEY (tenant, customer_id, day),
    FOREIGN KEY (tenant, customer_id) REFERENCES customers
);

CREATE VIEW invoice_totals AS
SELECT i.*,
    (SELECT coalesce(sum(amount_cents), 0) FROM invoice_lines WHERE tenant = i.tenant AND invoice_id = i.id) AS total_cents,
    (SELECT coalesce(sum(amount_cents), 0) FROM refunds WHERE tenant = i.tenant AND invoice_id = i.id) AS refunded_cents
FROM invoices i;

CREATE TABLE tickets (
    tenant      TEXT NOT NULL,
    id          TEXT NOT NULL,
    customer_id TEXT NOT NULL,
    subject     TEXT NOT NULL,
    details     TEXT NOT NULL,
    priority    TEXT NOT NULL,
    opened_at   TIMESTAMP NOT NULL,
    resolution  TEXT,
    PRIMARY KEY (tenant, id),
    FOREIGN KEY (tenant, customer_id) REFERENCES customers
);

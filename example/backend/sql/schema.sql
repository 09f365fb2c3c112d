CREATE TYPE order_status AS ENUM ('placed', 'shipped', 'refunded');

CREATE TABLE customers (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    org_id        uuid NOT NULL,
    email         text NOT NULL,
    phone         text,
    password_hash text NOT NULL DEFAULT '',
    last_login_at timestamptz,
    UNIQUE (org_id, email),
    UNIQUE (org_id, id)
);

CREATE TABLE orders (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    org_id      uuid NOT NULL,
    customer_id bigint NOT NULL,
    status      order_status NOT NULL DEFAULT 'placed',
    total       numeric(12, 2) NOT NULL,
    deliver_on  date,
    FOREIGN KEY (org_id, customer_id) REFERENCES customers (org_id, id)
);

CREATE TABLE refunds (
    order_id     bigint PRIMARY KEY REFERENCES orders,
    amount_cents bigint NOT NULL,
    reason       text NOT NULL,
    issued_by    text NOT NULL
);

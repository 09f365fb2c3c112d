CREATE TABLE IF NOT EXISTS toolgen_records (
    id         text COLLATE "C" PRIMARY KEY, -- the partition, a colon and the key
    value      bytea NOT NULL,               -- empty means absent
    expires_at bigint NOT NULL               -- Unix microseconds
);
CREATE INDEX IF NOT EXISTS toolgen_records_expires_at ON toolgen_records (expires_at);
CREATE TABLE IF NOT EXISTS toolgen_format (version integer PRIMARY KEY);
INSERT INTO toolgen_format SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM toolgen_format);

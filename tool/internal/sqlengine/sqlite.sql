CREATE TABLE IF NOT EXISTS toolgen_records (
    id         TEXT NOT NULL PRIMARY KEY, -- the partition, a colon and the key
    value      BLOB NOT NULL,             -- empty means absent
    expires_at INTEGER NOT NULL           -- Unix microseconds
);
CREATE INDEX IF NOT EXISTS toolgen_records_expires_at ON toolgen_records (expires_at);
CREATE TABLE IF NOT EXISTS toolgen_format (version INTEGER PRIMARY KEY);
INSERT INTO toolgen_format SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM toolgen_format);

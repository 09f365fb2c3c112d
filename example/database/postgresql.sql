-- The SQLite functions that the seed and the handlers call.
CREATE FUNCTION instr(haystack text, needle text) RETURNS integer IMMUTABLE RETURN strpos(haystack, needle);
CREATE FUNCTION date(day text, shift text) RETURNS text STABLE RETURN to_char(day::date + shift::interval, 'YYYY-MM-DD');

-- SQLite's rowid, by which the handlers list rows in their order of insertion.
ALTER TABLE subscriptions ADD rowid bigserial;
ALTER TABLE invoice_lines ADD rowid bigserial;
ALTER TABLE refunds ADD rowid bigserial;
ALTER TABLE tickets ADD rowid bigserial;

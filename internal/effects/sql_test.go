package effects

import (
	"strings"
	"testing"
)

var statements = map[string]string{
	"-- name: Add :one\ninsert into t values (1) returning id":           "INSERT",
	`/* why */ UPDATE "public"."t" AS x SET a = 1`:                       "UPDATE",
	"UPDATE " + unknownText:                                              "UPDATE",
	"UPDATE %s SET a = 1":                                                "UPDATE",
	"WITH gone AS (DELETE FROM t RETURNING *) SELECT count(*) FROM gone": "DELETE",
	"WITH ids(a) AS (SELECT 1)\nUPDATE t SET a = 2":                      "UPDATE",
	"SELECT 1; TRUNCATE t":                                               "TRUNCATE",
	"INSERT OR REPLACE INTO t VALUES (1)":                                "INSERT",
	"EXPLAIN ANALYZE DELETE FROM t":                                      "DELETE",
	"UPDATE orders o JOIN users u ON u.id = o.user_id SET o.seen = 1":    "UPDATE",
	"DELETE o, i FROM orders o JOIN items i ON i.order_id = o.id":        "DELETE",
	"DELETE o.* FROM orders o":                                           "DELETE",
	"INSERT LOW_PRIORITY IGNORE INTO t VALUES (1)":                       "INSERT",
	"EXPLAIN (ANALYZE) DELETE FROM t":                                    "DELETE",
	"EXPLAIN (FORMAT JSON, ANALYZE, BUFFERS) DELETE FROM t":              "DELETE",
	"TRUNCATE " + unknownText:                                            "TRUNCATE",
	"DROP TABLE t":                                                       "DROP",

	"SELECT * FROM t FOR UPDATE":                                       "",
	"WITH x AS (SELECT * FROM t WHERE (a) FOR UPDATE) SELECT * FROM x": "",
	"-- name: DeleteFromList :one\n-- delete from t\nSELECT 1":         "",
	"SELECT '; DELETE FROM t', replace(a, 'b', 'c'), updated_at":       "",
	"EXPLAIN DELETE FROM t":                                            "",
	"SET LOCAL statement_timeout = 10":                                 "",
	"CREATE TEMP TABLE t (a int)":                                      "",
	"EXPLAIN (ANALYZE false) DELETE FROM t":                            "",
	"SELECT $$a; DELETE FROM t$$":                                      "",
	"WITH x AS (SELECT 1) SELECT sum(TRUNCATE (a, 2)) FROM x":          "",
	"update failed": "",
	"":              "",
}

func TestFindModifyingVerb(t *testing.T) {
	for text, expected := range statements {
		if got := findModifyingVerb(text); got != expected {
			t.Errorf("%q: got %q, expected %q", text, got, expected)
		}
	}
}

func FuzzFindModifyingVerb(f *testing.F) {
	for text := range statements {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if verb := findModifyingVerb("SELECT '" + strings.ReplaceAll(text, "'", "''") + "'"); verb != "" {
			t.Errorf("a string literal was read as %s", verb)
		}
		findModifyingVerb(text)
	})
}

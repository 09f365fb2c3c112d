package database

import (
	"encoding/json"
	"testing"

	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/encode"
)

// BenchmarkRow decodes and encodes one row. It has no time or interval, which pgx has no JSON form for.
func BenchmarkRow(b *testing.B) {
	text := []byte(`{"text":"abc","bool":true,"int4":1,"int8":12345,"float8":2.5,"numeric":120.50,"uuid":` + sampleUUID +
		`,"date":"2026-03-01","timestamptz":"2026-03-01T09:30:00Z"}`)
	b.Run("toolgen", func(b *testing.B) {
		var d decode.Decoder
		var e encode.Encoder
		for b.Loop() {
			var row Postgres
			d.Reset(text, decode.Options{MaxDepth: 64, MaxProblems: 20})
			decodePostgres(&d, &row)
			e.Reset(1 << 10)
			encodePostgres(&e, &row)
			if problems := d.Finish(); problems != nil || e.Err() != nil {
				b.Fatal(problems, e.Err())
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		for b.Loop() {
			var row Postgres
			if err := json.Unmarshal(text, &row); err != nil {
				b.Fatal(err)
			}
			if _, err := json.Marshal(&row); err != nil {
				b.Fatal(err)
			}
		}
	})
}

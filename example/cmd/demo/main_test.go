package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
)

// expectedOutcomes has the outcome of each of the script's calls.
const expectedOutcomes = `ok ok validation_failed ok not_found ok ok replayed auth_failed ok`

var envelope = regexp.MustCompile(`(?m)^< \{"ok":(?:true|false,"code":"(\w+)").*$`)

func collectOutcomes(t *testing.T, postgresURL string) string {
	t.Helper()
	var out strings.Builder
	if err := runDemo(t.Context(), &out, postgresURL); err != nil {
		t.Fatal(err)
	}
	var codes []string
	for _, match := range envelope.FindAllStringSubmatch(out.String(), -1) {
		switch {
		case match[1] != "":
			codes = append(codes, match[1])
		case strings.Contains(match[0], `"replayed":true`):
			codes = append(codes, "replayed")
		default:
			codes = append(codes, "ok")
		}
	}
	return strings.Join(codes, " ")
}

func TestDemo(t *testing.T) {
	if got := collectOutcomes(t, ""); got != expectedOutcomes {
		t.Errorf("got %s\nexpected %s", got, expectedOutcomes)
	}
}

func TestDemoOnPostgreSQL(t *testing.T) {
	server := testpostgres.Start(t)
	// The second run must start from the sample data too.
	for range 2 {
		if got := collectOutcomes(t, server.URL()); got != expectedOutcomes {
			t.Errorf("got %s\nexpected %s", got, expectedOutcomes)
		}
	}
}

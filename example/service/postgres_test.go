package service_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/internal/testing/testpostgres"
	"github.com/toolgen/toolgen/tool"
)

var openedAt = regexp.MustCompile(`"opened_at":"[^"]*"`)

// runExamples returns the envelope of each example of each tool, on the database at location.
func runExamples(t *testing.T, location string) (envelopes []string) {
	db, err := database.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	registry, err := service.NewRegistry(db, tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }))
	if err != nil {
		t.Fatal(err)
	}
	for _, definition := range registry.Tools() {
		for _, example := range definition.Examples {
			caller := tool.Caller{Tenant: "acme", User: "tester", Conversation: example}
			result := registry.Turn(caller).Call(t.Context(), tool.Call{Name: definition.Name, Args: []byte(example)})
			if result.Code == tool.Internal || result.Code == tool.ValidationFailed {
				t.Errorf("%s %s: %v", definition.Name, example, result.Err)
			}
			envelopes = append(envelopes, fmt.Sprintf("%s %s", definition.Name, openedAt.ReplaceAll(result.JSON, nil)))
		}
	}
	return envelopes
}

func TestPostgreSQLGivesTheResultsOfSQLite(t *testing.T) {
	got := runExamples(t, testpostgres.Start(t).URL())
	for _, expected := range runExamples(t, t.TempDir()+"/test.db") {
		if !slices.Contains(got, expected) {
			t.Errorf("PostgreSQL did not return %.500s", expected)
		}
	}
}

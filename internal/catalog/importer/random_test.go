package importer_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/importer"
	"github.com/toolgen/toolgen/internal/testing/schematest"
)

var (
	randomSchemas = flag.Int("schemas", 1000, "how many random schemas to import")
	compileRandom = flag.Bool("compile", false, "also vet them, and run their contract tests")
)

// Every schema imports and generates. Unless the report has a note on it, the generated
// tool accepts nothing that the original rejects.
func TestRandomSchemasReportEveryLoss(t *testing.T) {
	var file catalog.File
	for seed := range uint64(*randomSchemas) {
		text := fmt.Sprintf(`{"name":"t%d","description":"Random.","annotations":{"readOnlyHint":true},"inputSchema":%s}`, seed, schematest.NewGenerator(seed).Root())
		if one, err := catalog.Parse("random.json", strings.NewReader(text)); err == nil { // else a cycle of $ref
			file.Tools = append(file.Tools, one.Tools...)
		}
	}
	module := newModule(t)
	back, report := roundTrip(t, module, "random", file)
	random, tools, payloads := schematest.NewGenerator(1), 0, 0
	for _, tool := range file.Tools {
		if hasNote(report, tool.Name, importer.Changed, importer.Lost) {
			continue
		}
		tools++
		was, is := tool.Input, back[tool.Name].Input
		acceptedBefore, acceptedAfter := schematest.NewValidator(t, was), schematest.NewValidator(t, is)
		for range 30 {
			if payload := random.Payload(is); acceptedAfter(payload) {
				payloads++
				if !acceptedBefore(payload) {
					t.Errorf("%s now accepts %s\nwas %s\nis  %s", tool.Name, payload, was, is)
					break
				}
			}
		}
	}
	t.Logf("%d of %d tools had no loss, and were tried with %d payloads", tools, len(file.Tools), payloads)
	if tools < len(file.Tools)/8 || payloads < 10*tools {
		t.Error("too few lossless tools or accepted payloads")
	}
	if *compileRandom {
		vetAndTest(t, module)
	}
}

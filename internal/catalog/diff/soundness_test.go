package diff_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/testing/schematest"
)

var roundsFlag = flag.Int("rounds", 6000, "how many random changes to classify")

func TestCompatibleMeansThatNoCallIsRejected(t *testing.T) {
	const payloadsEach = 30
	rounds := *roundsFlag
	var compatible, payloads, breaking, counterexamples int
	for seed := range uint64(rounds) {
		d := schematest.NewGenerator(seed)
		before := d.Root()
		after := before.Clone()
		for range 1 + d.IntN(2) {
			d.Edit(after)
		}
		report := compareInputs(before, after)
		if len(report.Changes) == 0 && before.Equal(after) || strings.Contains(formatChanges(report), "cannot be compared") {
			continue // no edit, or a cycle of $ref
		}
		reworded := before.Clone().Set("title", jsontree.NewString("Reworded"))
		if same := compareInputs(before, reworded); !same.Passed() {
			t.Fatalf("seed %d: a new title is breaking\n%s\n%s", seed, before, formatChanges(same))
		}
		acceptedBefore, acceptedAfter := schematest.NewValidator(t, before), schematest.NewValidator(t, after)
		var rejected *jsontree.Value
		accepted := 0
		for range payloadsEach {
			if payload := d.Payload(before); rejected == nil && acceptedBefore(payload) {
				accepted++
				if !acceptedAfter(payload) {
					rejected = payload
				}
			}
		}
		switch {
		case report.Passed() && rejected != nil:
			t.Fatalf("seed %d: classified as compatible, but %s is now rejected\n%s\n%s\n%s", seed, rejected, before, after, formatChanges(report))
		case report.Passed() && len(report.Changes) > 0:
			compatible, payloads = compatible+1, payloads+accepted
		case rejected != nil:
			breaking, counterexamples = breaking+1, counterexamples+1
		case !report.Passed():
			breaking++
		}
	}
	t.Logf("%d compatible changes, tried with %d payloads; %d breaking, %d of them with a rejected payload", compatible, payloads, breaking, counterexamples)
	if compatible < rounds/10 || payloads < 10*compatible || counterexamples < breaking/4 {
		t.Error("too few compatible changes, payloads or counterexamples")
	}
}

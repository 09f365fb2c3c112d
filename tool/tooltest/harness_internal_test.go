package tooltest

import (
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

func TestSamplesReachTheStubWithUniqueKeys(t *testing.T) {
	write := testtool.New("pay", tool.Mutating, nil)
	write.Schemas.Canonical = `{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]}`
	write.Examples = []string{`{"id":"a","idempotency_key":"k"}`, `{"id":"b","idempotency_key":"k"}`, `{"id":7}`}
	r := newHarness(t, []tool.Tool{write})
	s, turn := r.tools[0], r.newTurn()
	samples := s.selectSamples()
	if len(samples) != 3 {
		t.Fatalf("the samples are %v, expected two examples and one more", samples)
	}
	for _, sample := range samples {
		result := turn.Call(t.Context(), tool.Call{Name: "pay", Args: []byte(sample.String())})
		if err := s.verifyReceived(sample); err != nil {
			t.Errorf("%s: %v: %s", sample, err, result.JSON)
		}
		if s.verifyReceived(sample) == nil {
			t.Errorf("%s arrived twice", sample)
		}
	}
}

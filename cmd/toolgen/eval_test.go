package main

import (
	"strings"
	"testing"
)

func TestEval(t *testing.T) {
	const (
		data  = "../../catalog/eval/testdata/"
		files = "-catalog " + data + "tools.json -queries " + data + "golden.jsonl"
	)
	for _, test := range []struct {
		args     string
		code     int
		expected string // in the output, or with exit code 2 in the errors
	}{
		{files, 0, "recall@10   62.5%"},
		{files + " -json", 0, `"recall":{"1":0.375,"10":0.625,"5":0.625}`},
		{files + " -min-recall 0.625", 0, "recall@10"},
		{files + " -min-recall 0.63 -min-recall 10=0.1", 1, "FAIL: recall@10 is 0.6250, below the threshold of 0.63"},
		{files + " -min-recall 0.5 -k 1", 1, "FAIL: recall@1 "},
		{files + " -json -min-recall 3=0.7", 1, `"failures":["recall@3 `},
		{"./testdata/eval -queries testdata/eval/golden.jsonl", 0, "recall@1    50.0%"},

		{files + " -min-recall 90", 2, "write 90% as 0.9"},
		{files + " -min-recall NaN", 2, "write 90% as 0.9"},
		{files + " -min-recall 0=0.9", 2, "must be 1 or more"},
		{files + " -k 0", 2, "must be 1 or more"},
		{files + " ./...", 2, "not both"},
		{"-catalog " + data + "tools.json", 2, "-queries FILE"},
		{files + " -catalog absent.json", 2, "absent.json"},
		{files + " -queries testdata/eval/golden.jsonl", 2, `golden.jsonl:2: the catalog has no tool "track_parcel"`},
	} {
		var stdout, stderr strings.Builder
		code := runCommand(strings.Fields("eval "+test.args), &stdout, &stderr)
		said, silent := &stdout, &stderr
		if test.code == 2 {
			said, silent = silent, said
		}
		if code != test.code || !strings.Contains(said.String(), test.expected) || silent.Len() > 0 {
			t.Errorf("%s: expected exit %d and %q, got exit %d and\n%s%s", test.args, test.code, test.expected, code, &stdout, &stderr)
		}
	}
}

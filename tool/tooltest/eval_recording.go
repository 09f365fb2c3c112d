package tooltest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/internal/atomicfile"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/evalset"
	"github.com/toolgen/toolgen/internal/toolspec"
)

const (
	recordingFormat = 1
	recordAgain     = "run the eval with Record set, and commit the file"
)

// A recording contains the model's calls and no transport data,
// so there is no header, address or key in it to scrub.
type recording struct {
	Format  int               `json:"format"`
	Setup   string            `json:"setup"` // a fingerprint
	Tools   map[string]string `json:"tools"` // a fingerprint of each
	Answers []modelAnswer     `json:"answers"`
}

// A modelAnswer is the calls in each of a model's responses to one request.
type modelAnswer struct {
	Query string `json:"query"`
	// Tools are the labels, which decided when the model was stopped.
	Tools     []string      `json:"tools"`
	Responses [][]modelCall `json:"responses"`
}

type modelCall struct {
	Name string `json:"name"`
	Args string `json:"arguments"` // as text, since it may not be JSON
	// Spoiled marks a call that cannot run regardless of its arguments.
	Spoiled bool `json:"spoiled,omitempty"`
}

func computeFingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(jsontree.NewStrings(parts...).String()))
	return fmt.Sprintf("%x", sum[:8])
}

// fingerprintTools hashes, for each tool, every field that a model or a router reads.
func (e Eval) fingerprintTools() map[string]string {
	prints := make(map[string]string, len(e.Tools))
	for _, t := range e.Tools {
		schemas := getSchemas(t)
		parts := []string{
			t.Title, t.Description, schemas.Canonical + schemas.Output, string(t.Effect),
			computeFingerprint(t.Examples...), computeFingerprint(t.When...), fmt.Sprint(t.Pinned, t.Deprecation != nil),
		}
		for _, d := range toolspec.Dialects {
			if schema, strict := schemas.ForDialect(d); schema != "" {
				parts = append(parts, string(d), schema, fmt.Sprint(strict))
			}
		}
		prints[t.Name] = computeFingerprint(parts...)
	}
	return prints
}

// writeRecording replaces the file atomically, so that a failure keeps the old one.
func (e Eval) writeRecording(answers []modelAnswer) error {
	data, err := json.MarshalIndent(recording{recordingFormat, computeFingerprint(e.Setup), e.fingerprintTools(), answers}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(e.Recording), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(atomicfile.File{Path: e.Recording, Content: append(data, '\n')})
}

func (e Eval) replayRecording(cases []evalset.Case) ([]modelAnswer, error) {
	rec, err := e.readRecording()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", e.Recording, err, recordAgain)
	}
	key := func(query string, tools []string) string {
		return fmt.Sprintf("%q %q", query, slices.Sorted(slices.Values(tools)))
	}
	recorded := map[string][]modelAnswer{} // a set may repeat a query, to sample it
	for _, answer := range rec.Answers {
		k := key(answer.Query, answer.Tools)
		recorded[k] = append(recorded[k], answer)
	}
	answers := make([]modelAnswer, len(cases))
	for i, c := range cases {
		k := key(c.Query, c.Tools)
		if len(recorded[k]) == 0 {
			return nil, fmt.Errorf("%s: stale: %s:%d is new or has changed; %s", e.Recording, e.Golden, c.Line, recordAgain)
		}
		answers[i], recorded[k] = recorded[k][0], recorded[k][1:]
	}
	return answers, nil
}

func (e Eval) readRecording() (*recording, error) {
	data, err := os.ReadFile(e.Recording)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	var rec recording
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &rec)
	switch {
	case err != nil && rec.Format <= recordingFormat:
		return nil, fmt.Errorf("not a recording: %w", err)
	case rec.Format != recordingFormat:
		return nil, fmt.Errorf("it has format %d, and this version reads format %d", rec.Format, recordingFormat)
	case rec.Setup != computeFingerprint(e.Setup):
		return nil, errors.New("stale: it was made with another Setup")
	}
	changed := e.fingerprintTools()
	for name, was := range rec.Tools {
		if changed[name] == was {
			delete(changed, name)
		} else {
			changed[name] = was
		}
	}
	if len(changed) > 0 {
		return nil, fmt.Errorf("stale: these tools were added, changed or removed since: %q", slices.Sorted(maps.Keys(changed)))
	}
	return &rec, nil
}

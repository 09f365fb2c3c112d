// Package frameworks runs a small ledger's tools through Eino, Genkit and fantasy. It is a
// module of its own, so that no other module requires a framework.
package frameworks

import (
	"fmt"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/tool"
)

//go:generate go tool toolgen -sdk eino,genkit,fantasy

// Ledger is a list of entries in memory.
type Ledger struct {
	mu      sync.Mutex
	entries []Entry
}

// Entry is one posting.
type Entry struct {
	// The amount in cents.
	Cents int64 `json:"cents"`
	// What the amount is for.
	Memo string `json:"memo,omitempty" jsonschema:"example=Rent"`
}

// PostEntry appends an entry to the ledger.
//
//tool:mutating
func (l *Ledger) PostEntry(entry Entry) (Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, entry)
	return entry, nil
}

// EntryArgs selects an entry.
type EntryArgs struct {
	// The zero-based index of the entry.
	Index uint `json:"index"`
}

// GetEntry returns one entry of the ledger.
//
//tool:readonly
func (l *Ledger) GetEntry(args EntryArgs) (Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if args.Index >= uint(len(l.entries)) {
		return Entry{}, &tool.Error{Code: tool.NotFound}
	}
	return l.entries[args.Index], nil
}

// ClearLedger deletes every entry, and returns the deleted amounts as a CSV file.
//
//tool:destructive
//tool:confirm Delete every entry?
func (l *Ledger) ClearLedger() (tool.Content, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	data := []byte("cents\n")
	for _, entry := range l.entries {
		data = fmt.Appendln(data, entry.Cents)
	}
	l.entries = nil
	return tool.Content{tool.Media{MIMEType: "text/csv", Name: "deleted.csv", Data: data}}, nil
}

// ListEntries returns a copy of the entries, for the host.
func (l *Ledger) ListEntries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}

package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A store cannot be scanned, so each caller has an index of its confirmations.
const (
	indexKey     = "confirmations" // a line for each, oldest first: its ID and its expiry
	promptPrefix = "prompt:"       // a confirmation, to its Args and its Prompt

	maxWaitingConfirmations = 1000
	// maxIndexRounds exceeds maxSwapRounds because all of a caller's concurrent
	// confirmations update one key. One of them succeeds in each round.
	maxIndexRounds = maxWaitingConfirmations
)

var errTooManyWaiting = Error{Code: QuotaExceeded, Retryable: new(false), Evidence: map[string]any{"limit": maxWaitingConfirmations},
	Hint: "This call did not run: too many calls already wait for the user's confirmation. Tell the user to answer those first."}

type indexEntry struct {
	id        string
	expiresAt int64 // in Unix milliseconds
}

// ListConfirmations returns the confirmations that wait for caller, oldest first.
// Like an ID, the list is specific to the caller's Conversation. A confirmation
// waits until it is used, denied or expired; Approve alone does not end it.
func (r *Registry) ListConfirmations(ctx context.Context, caller Caller) ([]Confirmation, error) {
	if r.store == nil {
		return nil, nil
	}
	partition := getPartition(caller)
	found, err := r.swapRecords(ctx, partition, Change{Key: indexKey})
	if err != nil {
		return nil, fmt.Errorf("tool: listing confirmations: %w", err)
	}
	entries, err := parseIndex(found[0])
	if err != nil {
		return nil, err
	}
	return r.readWaiting(ctx, partition, entries)
}

// readWaiting returns the confirmations of those entries that still wait.
func (r *Registry) readWaiting(ctx context.Context, partition Partition, entries []indexEntry) (waiting []Confirmation, _ error) {
	const entriesPerSwap, keysPerEntry = 16, 3
	for chunk := range slices.Chunk(entries, entriesPerSwap) {
		var reads []Change
		for _, entry := range chunk {
			name := confirmationName(entry.id)
			reads = append(reads, Change{Key: waitingPrefix + entry.id[:nameLength]}, Change{Key: decisionPrefix + name}, Change{Key: promptPrefix + name})
		}
		found, err := r.swapRecords(ctx, partition, reads...)
		if err != nil {
			return nil, fmt.Errorf("tool: listing confirmations: %w", err)
		}
		for i, entry := range chunk {
			values := found[i*keysPerEntry:]
			call, _ := parseRecord(values[0])
			shown, err := parseRecord(values[2])
			if call.owner != entry.id[nameLength:] || values[1] != "" || err != nil {
				continue
			}
			args, prompt, _ := strings.Cut(shown.body, "\n")
			waiting = append(waiting, Confirmation{
				ID: entry.id, Tool: parseCall(call.body).Name, Prompt: prompt, Args: []byte(args), ExpiresAt: time.UnixMilli(entry.expiresAt),
			})
		}
	}
	return waiting, nil
}

var errIndexFull = errors.New("tool: too many confirmations wait")

// indexConfirmation adds a stored confirmation to its caller's index, or renews it.
func (r *Registry) indexConfirmation(ctx context.Context, partition Partition, c Confirmation) error {
	added := indexEntry{c.ID, c.ExpiresAt.UnixMilli()}
	// The expiry changes the value, and only a changed value has its TTL renewed.
	shown := record{state: stateWaiting, lease: added.expiresAt, body: string(c.Args) + "\n" + c.Prompt}
	changes := []Change{{Key: indexKey}, {Key: promptPrefix + confirmationName(c.ID), New: shown.String(), TTL: r.confirmationTTL}}
	for range maxIndexRounds {
		entries, err := r.addIndexEntry(ctx, partition, changes[0].Old, added)
		if err != nil {
			return err
		}
		changes[0].New, changes[0].TTL = formatIndex(entries)
		found, err := r.swapRecords(ctx, partition, changes...)
		if err != nil || matchesOldValues(changes, found) {
			return err
		}
		changes[0].Old, changes[1].Old = found[0], found[1]
	}
	return errRecordContention
}

// addIndexEntry returns the entries of index with added. Decided confirmations
// are removed only when the index is full, because that takes a read of each.
func (r *Registry) addIndexEntry(ctx context.Context, partition Partition, index string, added indexEntry) ([]indexEntry, error) {
	entries, err := parseIndex(index)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(entries, func(e indexEntry) bool { return e.id == added.id }); i >= 0 {
		entries[i] = added
		return entries, nil
	}
	if len(entries) >= maxWaitingConfirmations {
		waiting, err := r.readWaiting(ctx, partition, entries)
		if err != nil {
			return nil, err
		}
		if len(waiting) >= maxWaitingConfirmations {
			return nil, errIndexFull
		}
		entries = entries[:0]
		for _, c := range waiting {
			entries = append(entries, indexEntry{c.ID, c.ExpiresAt.UnixMilli()})
		}
	}
	return append(entries, added), nil
}

// parseIndex returns the entries that have not expired.
func parseIndex(value string) (entries []indexEntry, _ error) {
	if value == "" {
		return nil, nil
	}
	index, err := parseRecord(value)
	now := time.Now().UnixMilli()
	for line := range strings.SplitSeq(index.body, "\n") {
		id, expiry, _ := strings.Cut(line, " ")
		if expiresAt, _ := strconv.ParseInt(expiry, 10, 64); expiresAt > now && len(id) > nameLength {
			entries = append(entries, indexEntry{id, expiresAt})
		}
	}
	return entries, err
}

// formatIndex returns the index record, and a TTL that covers every entry.
func formatIndex(entries []indexEntry) (value string, ttl time.Duration) {
	lines := make([]string, len(entries))
	var last int64
	for i, entry := range entries {
		lines[i], last = entry.id+" "+strconv.FormatInt(entry.expiresAt, 10), max(last, entry.expiresAt)
	}
	return record{state: stateWaiting, body: strings.Join(lines, "\n")}.String(), max(time.Until(time.UnixMilli(last)), time.Millisecond)
}

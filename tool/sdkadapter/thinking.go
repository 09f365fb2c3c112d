package sdkadapter

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/tool/glue"
)

// A Prefix is the part of a Claude request that its thinking blocks are bound to.
type Prefix struct {
	// Host has the system prompt and the built-in tools.
	Host []string
	// Tools has the definitions that the glue wrote.
	Tools []PrefixTool
	// Signatures has the signatures of the thinking blocks of each message.
	Signatures [][]string
}

// A PrefixTool is a tool definition without its cache settings.
type PrefixTool struct {
	Definition string
	// LoadedAt is the index of the message that loads a deferred tool, or -1 for a
	// tool that is not deferred.
	LoadedAt int
}

// computeDigest returns a digest of p that covers its first messageCount messages.
func (p Prefix) computeDigest(messageCount int) string {
	var definitions []string
	for _, t := range p.Tools {
		if t.LoadedAt < messageCount {
			definitions = append(definitions, t.Definition)
		}
	}
	slices.Sort(definitions) // the order of tools is not checked
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q%q", p.Host, definitions, p.Signatures[:messageCount]))
	return fmt.Sprintf("%d:%x", messageCount, digest[:16])
}

func containsSignature(messages [][]string) bool {
	return slices.ContainsFunc(messages, func(signatures []string) bool { return len(signatures) > 0 })
}

// IsThinkingStale reports whether the thinking blocks of a request to model must be
// removed, because current may differ from the prefix that they were generated with. The
// evidence is offer.PrefixDigest or, failing that, previous: the request before its tools
// were replaced.
func IsThinkingStale(model string, offer glue.Offer, previous, current Prefix) bool {
	if !containsSignature(current.Signatures) || !dialect.ChecksThinkingPrefix(model) {
		return false
	}
	messageCount := len(current.Signatures)
	if offer.PrefixDigest == nil || *offer.PrefixDigest == "" {
		return len(previous.Tools) == 0 || previous.computeDigest(messageCount) != current.computeDigest(messageCount)
	}
	countText, _, _ := strings.Cut(*offer.PrefixDigest, ":")
	sentCount, err := strconv.Atoi(countText)
	if err != nil || sentCount < 0 || sentCount > messageCount {
		return true
	}
	// The digest covers the recorded request and its reply, but no later reply.
	return current.computeDigest(sentCount) != *offer.PrefixDigest || containsSignature(current.Signatures[min(sentCount+1, messageCount):])
}

// RecordPrefix stores the digest of a request in offer.PrefixDigest, unless that is nil.
func RecordPrefix(offer glue.Offer, sent Prefix) {
	if offer.PrefixDigest != nil {
		*offer.PrefixDigest = sent.computeDigest(len(sent.Signatures))
	}
}

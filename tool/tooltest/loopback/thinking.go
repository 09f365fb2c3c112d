package loopback

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// signaturePrefix starts the signatures that the server issues. No others are checked.
const signaturePrefix = "scripted-"

// A claudePrefix accumulates what Claude binds a thinking block to: the system prompt,
// the loaded tools and the earlier messages, without cache settings and thinking blocks.
type claudePrefix struct {
	content  []string
	loaded   map[string]string // definitions by name
	deferred map[string]string
}

// checkThinkingBlocks rejects a request to Anthropic or Bedrock that replays a thinking
// block after a change to its prefix, and sets the signature for the reply.
func (in *parsedRequest) checkThinkingBlocks(tools []*jsontree.Value) {
	prefix := claudePrefix{loaded: map[string]string{}, deferred: map[string]string{}}
	for _, def := range tools {
		name := cmp.Or(def.Get("name"), def.At("/toolSpec/name"), def.Get("type")).Str()
		if def.Get("defer_loading").IsTrue() {
			prefix.deferred[name] = formatWithoutCacheControl(def)
		} else if def.Get("cachePoint") == nil {
			prefix.loaded[name] = formatWithoutCacheControl(def)
		}
	}
	prefix.addContent(in.body.Get("system"))
	for i, message := range in.body.Get("messages").List() {
		for _, block := range message.Get("content").List() {
			if signature := getSignature(block).Str(); strings.HasPrefix(signature, signaturePrefix) {
				in.rejectIf(signature != prefix.computeSignature(), "the prefix of the thinking block in message %d has changed", i)
				in.thinkingCount++
			}
		}
		prefix.addContent(message.Get("content"))
	}
	in.signature = prefix.computeSignature()
}

func getSignature(block *jsontree.Value) *jsontree.Value {
	return cmp.Or(block.Get("signature"), block.At("/reasoningContent/reasoningText/signature"))
}

func (p *claudePrefix) addContent(content *jsontree.Value) {
	p.content = append(p.content, content.Str())
	for _, block := range content.List() {
		if getSignature(block) == nil && block.Get("cachePoint") == nil {
			p.content = append(p.content, formatWithoutCacheControl(block))
		}
		for _, part := range block.Get("content").List() {
			if name := part.Get("tool_name").Str(); p.deferred[name] != "" {
				p.loaded[name] = p.deferred[name]
			}
		}
	}
}

func (p *claudePrefix) computeSignature() string {
	return fmt.Sprintf("%s%x", signaturePrefix, sha256.Sum256(fmt.Appendf(nil, "%q%q", p.loaded, p.content)))
}

// formatWithoutCacheControl returns the members of object in sorted order.
func formatWithoutCacheControl(object *jsontree.Value) string {
	var members []string
	for _, m := range object.Pairs() {
		if m.Key != "cache_control" {
			members = append(members, m.Key+":"+m.Value.String())
		}
	}
	slices.Sort(members)
	return strings.Join(members, ",")
}

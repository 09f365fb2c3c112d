package sdkadapter

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// The members that the SDK models, or that only describe a chunk. All others are replayed.
var (
	modeledMessageMembers  = []string{"role", "content", "refusal", "annotations", "audio", "function_call", "tool_calls", "index", "channel"}
	modeledCallMembers     = []string{"index", "id", "type", "function", "custom"}
	modeledFunctionMembers = []string{"name", "arguments"}
)

// textMembers are always streamed in fragments, so equal consecutive values are not repeats.
var textMembers = []string{"reasoning_content", "reasoning", "reasoning_text", "thinking", "text", "summary"}

func hasExtraMembers(object *jsontree.Value, modeled []string) bool {
	return slices.ContainsFunc(object.Pairs(), func(m jsontree.Member) bool {
		return !slices.Contains(modeled, m.Key) && !m.Value.Is(jsontree.Null)
	})
}

// A mergedValue is a JSON value that is assembled from the fragments in a stream.
type mergedValue struct {
	latest  *jsontree.Value
	text    strings.Builder
	items   []*mergedValue
	members map[string]*mergedValue
}

func (v *mergedValue) mergeMembers(object *jsontree.Value, excluded []string) {
	for _, m := range object.Pairs() {
		if slices.Contains(excluded, m.Key) || m.Value.Is(jsontree.Null) {
			continue
		}
		if v.members == nil {
			v.members = map[string]*mergedValue{}
		}
		if v.members[m.Key] == nil {
			v.members[m.Key] = &mergedValue{}
		}
		v.members[m.Key].mergeFragment(m.Key, m.Value)
	}
}

func (v *mergedValue) mergeFragment(key string, fragment *jsontree.Value) {
	v.latest = fragment
	if text := fragment.Str(); text != v.text.String() || slices.Contains(textMembers, key) {
		v.text.WriteString(text)
	}
	v.mergeMembers(fragment, nil)
	for i, item := range fragment.List() {
		if i > 0 || len(v.items) == 0 || !v.items[len(v.items)-1].isContinuedBy(item) {
			v.items = append(v.items, &mergedValue{})
		}
		v.items[len(v.items)-1].mergeFragment("", item)
	}
}

// isContinuedBy reports whether item is the next fragment of the block v, as in
// reasoning_details and thinking_blocks. A signature ends a block.
func (v *mergedValue) isContinuedBy(item *jsontree.Value) bool {
	if signature := v.members["signature"]; signature != nil && signature.text.Len() > 0 {
		return false
	}
	for _, key := range []string{"type", "index", "id"} {
		if member, value := v.members[key], item.Get(key); member != nil && value != nil && !value.Is(jsontree.Null) && !member.latest.Equal(value) {
			return false
		}
	}
	return slices.ContainsFunc(textMembers, func(key string) bool {
		return v.members[key] != nil && (item.Get(key) != nil || item.Get("signature") != nil)
	})
}

func (v *mergedValue) buildValue() any {
	switch v.latest.Kind {
	case jsontree.String:
		return v.text.String()
	case jsontree.Object:
		return v.buildMembers()
	case jsontree.Array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.buildValue()
		}
		return items
	default:
		return json.RawMessage(v.latest.String())
	}
}

func (v *mergedValue) buildMembers() map[string]any {
	members := make(map[string]any, len(v.members))
	for key, member := range v.members {
		members[key] = member.buildValue()
	}
	return members
}

// GetMessageMembers returns the members of the first choice's message that the SDK does
// not model. raw is the message's JSON, which an accumulated message does not have.
func (s *ChatStream) GetMessageMembers(raw string) map[string]any {
	if raw == "" && len(s.Choices) > 0 {
		return s.Choices[0].extra.buildMembers()
	}
	return copyExtraMembers(parseServerJSON(raw), modeledMessageMembers)
}

// GetCallMembers is GetMessageMembers for the call at index, and for its function.
func (s *ChatStream) GetCallMembers(index int, raw string) (call, function map[string]any) {
	if raw == "" && len(s.Choices) > 0 && index < len(s.Choices[0].calls) {
		c := s.Choices[0].calls[index]
		return c.extra.buildMembers(), c.functionExtra.buildMembers()
	}
	object := parseServerJSON(raw)
	return copyExtraMembers(object, modeledCallMembers), copyExtraMembers(object.Get("function"), modeledFunctionMembers)
}

func copyExtraMembers(object *jsontree.Value, modeled []string) map[string]any {
	members := map[string]any{}
	for _, m := range object.Pairs() {
		if !slices.Contains(modeled, m.Key) && !m.Value.Is(jsontree.Null) {
			members[m.Key] = json.RawMessage(m.Value.String())
		}
	}
	return members
}

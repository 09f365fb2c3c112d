package tool

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// Content is the part of a result that is not JSON. A handler returns it as its
// result, or as a field of a struct in its result. It is omitted from the envelope
// and returned in [Result.Content], which each adapter sends in its provider's
// native form.
type Content []Part

// A Part is a [Text], a [Media] or a [Link].
type Part interface {
	// getValue returns the part without a pointer or an embedding struct around it.
	getValue() Part
}

// Text is text that is sent without JSON escapes.
type Text string

// Media is an image, an audio clip or a file.
type Media struct {
	// MIMEType is detected from Data if it is empty.
	MIMEType string
	// Data is not copied, so the handler must not change it after returning.
	Data []byte
	// Name is an optional file name.
	Name string
	// URI is optional. If it is set, MCP sends an embedded resource with this URI.
	URI string
}

// A Link refers to a resource. It is never fetched.
type Link struct {
	URI      string
	Name     string
	MIMEType string
}

func (t Text) getValue() Part  { return t }
func (m Media) getValue() Part { return m }
func (l Link) getValue() Part  { return l }

// MarshalJSON describes m without its Data, so that media in a value that only
// encoding/json can encode does not reach a model as base64 text.
func (m Media) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"mime_type":%s,"name":%s,"uri":%s,"omitted":"%d bytes of media, which JSON does not carry"}`,
		jsonscan.Quote(m.MIMEType), jsonscan.Quote(m.Name), jsonscan.Quote(m.URI), len(m.Data)), nil
}

// WithMaxContentBytes limits the total size of one result's [Content]. The default
// is 10 MiB.
func WithMaxContentBytes(n int) Option {
	return func(s *settings) error { s.maxContentBytes = n; return requireAtLeast("WithMaxContentBytes", n, 1) }
}

// appendContent appends the parts in value to content. It reports whether value has
// one of the types that generator/internal/model accepts as content.
func appendContent(content Content, value any) (_ Content, isContent bool) {
	switch value := value.(type) {
	case Content:
		return appendParts(content, value), true
	case []Part:
		return appendParts(content, value), true
	case []Text:
		return appendParts(content, value), true
	case []Media:
		return appendParts(content, value), true
	case []Link:
		return appendParts(content, value), true
	case *Content:
		return appendPointee(content, value), true
	case *Text:
		return appendPointee(content, value), true
	case *Media:
		return appendPointee(content, value), true
	case *Link:
		return appendPointee(content, value), true
	case Text:
		if value == "" {
			return content, true
		}
		return append(content, value), true
	case Media:
		if len(value.Data) == 0 && value.MIMEType == "" && value.Name == "" && value.URI == "" {
			return content, true
		}
		return append(content, value), true
	case Link:
		if value == (Link{}) {
			return content, true
		}
		return append(content, value), true
	}
	return content, false
}

func appendParts[P Part](content Content, parts []P) Content {
	for _, part := range parts {
		content = appendPart(content, part)
	}
	return content
}

func appendPart(content Content, part Part) Content {
	content, isContent := appendContent(content, part)
	if !isContent && part != nil { // a struct that embeds a part
		content, _ = appendContent(content, part.getValue())
	}
	return content
}

func appendPointee[T any](content Content, pointer *T) Content {
	if pointer != nil {
		content, _ = appendContent(content, *pointer)
	}
	return content
}

// CollectContent implements encode.Collector.
func (buffers *callBuffers) CollectContent(value any) (isContent bool) {
	buffers.content, isContent = appendContent(buffers.content, value)
	return isContent
}

// partOverheadBytes is counted for each part, so that the size limit also bounds
// the number of parts.
const partOverheadBytes = 64

func (c Content) countBytes() (size int) {
	for _, part := range c {
		size += partOverheadBytes
		switch part := part.(type) {
		case Text:
			size += len(part)
		case Media:
			size += len(part.Data) + len(part.MIMEType) + len(part.Name) + len(part.URI)
		case Link:
			size += len(part.URI) + len(part.Name) + len(part.MIMEType)
		}
	}
	return size
}

// attachContent adds content to out, a success. Past maxContentBytes a read fails,
// and a write, which has already taken effect, gets a note in place of the content.
func (r *Registry) attachContent(ctx context.Context, t *Tool, content Content, out *outcome) {
	size := content.countBytes()
	if size <= r.maxContentBytes {
		out.content = content
		return
	}
	cause := fmt.Errorf("tool: the content of %s is %d bytes, and WithMaxContentBytes is %d", t.Name, size, r.maxContentBytes)
	if t.isWrite() {
		r.getLogger().ErrorContext(ctx, "tool write succeeded but its content cannot be sent", "tool", t.Name, "error", cause)
		out.content = Content{Text(fmt.Sprintf(
			"The change was made, but its content was left out: it is %d bytes, and the limit is %d. Do not repeat the change.", size, r.maxContentBytes))}
		return
	}
	*out = outcome{cause: cause, failure: &Error{
		Code: QuotaExceeded, Evidence: map[string]any{"content_bytes": size, "limit_bytes": r.maxContentBytes},
		Hint: "The result's files or media are too large to send. If the tool's parameters can select less, call again; otherwise tell the user.",
	}}
}

package tool_test

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

var sampleContent = tool.Content{
	tool.Text("line 1\nline 2, \x00\xff"),
	tool.Media{MIMEType: "image/png", Data: []byte{0x89, 0, 0xff, '\n'}, Name: "a b,c.png", URI: "file:///a"},
	tool.Media{Name: "empty"},
	tool.Link{URI: "https://example.com/a b", MIMEType: "text/html"},
}

func newContentHarness(t *testing.T, content tool.Content, options ...tool.Option) *harness {
	r := newHarness(t, options...)
	r.setHandler(func(context.Context, testtool.Args) (any, error) { return content, nil })
	return r
}

func expectContent(t *testing.T, result tool.Result, expected tool.Content) {
	t.Helper()
	if result.Code != tool.OK || !reflect.DeepEqual(result.Content, expected) {
		t.Errorf("got %s with the content %q, expected %q", result.JSON, result.Content, expected)
	}
}

func TestReplayAndResumeReturnContent(t *testing.T) {
	r := newContentHarness(t, sampleContent)
	expectContent(t, r.sendCall(newLookupCall("read")), sampleContent)
	for range 2 {
		expectContent(t, r.sendCall(newRefundCall("refund", "k1")), sampleContent)
	}
	confirmation := r.sendCall(newCancelCall("cancel", "k2", "")).Confirmation
	for range 2 {
		result, _ := r.Resume(t.Context(), defaultCaller, confirmation.ID)
		expectContent(t, result, sampleContent)
	}
	r.expectRuns("read refund cancel")

	r.setHandler(nil)
	expectContent(t, r.sendCall(newLookupCall("next")), nil)
}

func TestContentHasItsOwnLimit(t *testing.T) {
	content := tool.Content{tool.Media{MIMEType: "image/png", Data: make([]byte, 2<<20)}}
	expectContent(t, newContentHarness(t, content, tool.WithMaxResultBytes(1000)).sendCall(newLookupCall("a")), content)

	r := newContentHarness(t, content, tool.WithMaxContentBytes(1<<20))
	read := r.sendCall(newLookupCall("read"))
	if read.Code != tool.QuotaExceeded || read.Content != nil || !strings.Contains(string(read.JSON), `"limit_bytes":1048576`) {
		t.Errorf("a read past the limit returned %s and %d parts", read.JSON, len(read.Content))
	}
	note := tool.Text("The change was made, but its content was left out: it is 2097225 bytes, and the limit is 1048576. Do not repeat the change.")
	for range 2 {
		expectContent(t, r.sendCall(newRefundCall("write", "k")), tool.Content{note})
	}
	r.expectRuns("read write")
}

func TestFailureHasNoContent(t *testing.T) {
	r := newHarness(t)
	r.setHandler(func(context.Context, testtool.Args) (any, error) {
		return []any{sampleContent, panickingMarshaler{}}, nil
	})
	if result := r.sendCall(newLookupCall("a")); result.Code != tool.Internal || result.Content != nil {
		t.Errorf("got %s with the content %q", result.JSON, result.Content)
	}
	r.setHandler(nil)
	expectContent(t, r.sendCall(newLookupCall("b")), nil)
}

// BenchmarkImageResult compares an image as content with the same bytes as a JSON string.
func BenchmarkImageResult(b *testing.B) {
	image := make([]byte, 37<<10)
	for name, result := range map[string]any{"content": tool.Content{tool.Media{MIMEType: "image/png", Data: image}}, "json": image} {
		registry, err := tool.NewRegistry([]tool.Tool{testtool.New("get_invoice", tool.ReadOnly, func(context.Context, testtool.Args) (any, error) { return result, nil })})
		if err != nil {
			b.Fatal(err)
		}
		call := newLookupCall("a")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				registry.Turn(defaultCaller).Call(b.Context(), call)
			}
		})
	}
}

func TestShortenedResultKeepsContent(t *testing.T) {
	r := newHarness(t, tool.WithMaxResultBytes(2000))
	r.setHandler(func(context.Context, testtool.Args) (any, error) {
		return map[string]any{"file": sampleContent, "log": strings.Repeat("line ", 2000)}, nil
	})
	for _, call := range []tool.Call{newLookupCall("read"), newRefundCall("write", "k"), newRefundCall("write", "k")} {
		result := r.sendCall(call)
		expectText(t, string(result.JSON), `"truncated"`)
		expectContent(t, result, sampleContent)
	}
}

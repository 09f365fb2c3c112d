package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// The limits of a catalog file.
const (
	MaxBytes = 16 << 20
	MaxTools = 20_000
	MaxDepth = 256 // of nested arrays and objects
)

// A File is the contents of a catalog file.
type File struct {
	Tools    []Tool
	Builtins []string // tools that have no schema: the provider's own, such as web search, and those that take raw text
}

// An Error describes a problem in a catalog file and gives its position.
type Error struct {
	Pos     token.Position
	Pointer string // a JSON Pointer into the file; "" for the root
	Reason  string
}

func (e *Error) Error() string {
	if e.Pointer == "" {
		return fmt.Sprintf("%s: %s", e.Pos, e.Reason)
	}
	return fmt.Sprintf("%s: at %.300q: %s", e.Pos, e.Pointer, e.Reason)
}

// Read reads the catalog file at path; see [Parse].
func Read(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return Parse(path, f)
}

// Parse reads tool definitions as toolgen, MCP, OpenAI, Anthropic, Gemini, Bedrock or
// Docker's MCP registry write them, in JSON or YAML: one, an array, or a saved request or tools/list reply.
// Every tool that it returns has a unique name and an Input schema that is
// well formed. Nothing is fetched. The filename is used in positions.
func Parse(filename string, src io.Reader) (File, error) {
	data, err := io.ReadAll(io.LimitReader(src, MaxBytes+1))
	if err != nil {
		return File{}, err
	}
	if len(data) > MaxBytes {
		return File{}, &Error{Pos: token.Position{Filename: filename}, Reason: fmt.Sprintf("the file is over the limit of %d MiB; split it", MaxBytes>>20)}
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", filename, err)
	}
	r := reader{lines: token.NewFileSet().AddFile(filename, -1, len(data)), names: map[string]token.Position{}}
	r.lines.SetLinesForContent(data)
	r.root, err = jsontree.ParseDepth(string(data), MaxDepth)
	if err != nil && (hasYAMLExtension(filename) || yamlStart.Match(data)) {
		r.root, err = r.parseYAML(data)
		if err != nil {
			return File{}, err
		}
	}
	if syntax, ok := errors.AsType[*jsonscan.Error](err); ok {
		return File{}, &Error{Pos: r.getPosition(syntax.Offset), Reason: "cannot read the JSON: " + syntax.Reason + suggestSyntaxFix(data, syntax.Offset)}
	}
	if err := r.readEntry(r.root); err != nil {
		return File{}, err
	}
	return r.file, nil
}

// suggestSyntaxFix returns a hint for a common mistake in hand-written or pasted JSON
// at offset, or "".
func suggestSyntaxFix(data []byte, offset int) string {
	before, rest := bytes.TrimSpace(data[:offset]), string(data[offset:min(offset+2, len(data))])
	switch {
	case strings.IndexAny(rest, "]}") == 0 && bytes.HasSuffix(before, []byte(",")):
		return "; remove the comma before it"
	case rest == "//" || rest == "/*":
		return "; remove the comment, as JSON has none"
	case len(before) == 0 && (rest == "ev" || rest == "da"):
		return `; of an event stream, keep only what follows "data:"`
	case rest == "``":
		return "; remove the Markdown fence"
	case strings.HasPrefix(rest, "'"):
		return "; use double quotes"
	case strings.HasPrefix(rest, "{") && bytes.HasSuffix(before, []byte("}")):
		return "; put the tools in one array, with commas between"
	}
	return ""
}

type reader struct {
	root  *jsontree.Value
	lines *token.File
	names map[string]token.Position
	file  File
}

func (r *reader) getPosition(offset int) token.Position { return r.lines.Position(r.lines.Pos(offset)) }

func (r *reader) errorAt(v *jsontree.Value, format string, args ...any) error {
	pointer, _ := findPointer(r.root, v)
	return &Error{Pos: r.getPosition(int(v.Offset)), Pointer: pointer, Reason: fmt.Sprintf(format, args...)}
}

// findPointer returns the JSON Pointer from v to its descendant target.
func findPointer(v, target *jsontree.Value) (pointer string, found bool) {
	for i, item := range v.Items {
		if rest, found := findPointer(item, target); found {
			return "/" + strconv.Itoa(i) + rest, true
		}
	}
	for _, m := range v.Members {
		if rest, found := findPointer(m.Value, target); found {
			return jsontree.PointerToken(m.Key) + rest, true
		}
	}
	return "", v == target
}

// Package scenario is the main program of the scenario tests in testdata. It
// runs the calls of a transcript through generated tools.
package scenario

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/tool"
)

var (
	errorID    = regexp.MustCompile(`"id":"[^"]*"`)
	replayTime = regexp.MustCompile(`ran at \S+ \(\S+ ago\)`)
)

// Run prints the transcript that its first argument names, with each call's
// envelope regenerated. A call is a line with the tool's name and its arguments,
// and its envelope is the indented line below.
func Run(tools []tool.Tool) {
	transcript, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	registry, err := tool.NewRegistry(tools, tool.WithStore(tool.NewMemoryStore()), tool.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(transcript)) {
		if strings.HasPrefix(line, "  ") {
			continue
		}
		fmt.Print(line)
		if name, args, _ := strings.Cut(strings.TrimSpace(line), " "); name != "" && name != "#" {
			result := registry.Turn(tool.Caller{User: "u1"}).Call(context.Background(), tool.Call{Name: name, Args: []byte(args)})
			fmt.Println(" ", summarizeEnvelope(result))
			for _, part := range result.Content {
				fmt.Printf("    %T %q\n", part, part)
			}
		}
	}
}

// summarizeEnvelope returns the envelope without its constant and per-call fields.
func summarizeEnvelope(result tool.Result) string {
	text := string(result.JSON)
	switch _, problems, listed := strings.Cut(text, `"evidence":{"problems":`); {
	case listed:
		return string(result.Code) + " " + strings.TrimSuffix(problems, "}}")
	case result.Confirmation != nil:
		return fmt.Sprintf("%s %q", result.Code, result.Confirmation.Prompt)
	case result.Code != tool.OK:
		return errorID.ReplaceAllString(text, `"id":"…"`)
	}
	return replayTime.ReplaceAllString(text, "ran at …")
}

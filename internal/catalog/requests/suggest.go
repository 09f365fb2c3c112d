package requests

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/text/textformat"
)

// maxConsecutiveFailures ends a run whose model is not working at all.
const maxConsecutiveFailures = 3

// A Model returns its reply to a prompt.
type Model func(prompt string) (reply string, err error)

// Suggest adds requests to the source of each tool that has none, and returns how
// many tools received some. It writes each batch as soon as the reply arrives,
// so a failure loses no finished batch. The tools must be loaded from Go source.
func Suggest(tools []catalog.Tool, model Model, batchSize int, progress io.Writer) (updatedCount int, err error) {
	pending := slices.DeleteFunc(slices.Clone(tools), func(t catalog.Tool) bool { return len(t.Meta.When) > 0 })
	files := map[string]*sourceFile{}
	for _, t := range pending {
		if filename := t.Origins[""].Pos.Filename; files[filename] == nil {
			files[filename], err = readSourceFile(filename)
			if err != nil {
				return 0, err
			}
		}
	}
	batches := slices.Collect(slices.Chunk(pending, batchSize))
	failureCount := 0
	for index, batch := range batches {
		fmt.Fprintf(progress, "batch %d of %d: %s\n", index+1, len(batches), textformat.FormatCount(len(batch), "tool"))
		requests, err := askModel(model, batch)
		if err != nil {
			fmt.Fprintf(progress, "batch %d failed: %v\n", index+1, err)
			failureCount++
			if failureCount == maxConsecutiveFailures {
				break
			}
			continue
		}
		failureCount = 0
		if err := writeBatch(batch, requests, files, progress); err != nil {
			return updatedCount, err
		}
		updatedCount += len(requests)
	}
	if updatedCount < len(pending) {
		return updatedCount, fmt.Errorf("no requests were written for %s; run toolgen suggest again to retry only those",
			textformat.FormatCount(len(pending)-updatedCount, "tool"))
	}
	return updatedCount, nil
}

func askModel(model Model, batch []catalog.Tool) (map[string][]string, error) {
	reply, err := model(buildPrompt(batch))
	if err != nil {
		return nil, err
	}
	return parseReply(reply, batch)
}

func writeBatch(batch []catalog.Tool, requests map[string][]string, files map[string]*sourceFile, progress io.Writer) error {
	var missing []string
	var changed []*sourceFile
	for _, t := range batch {
		if requests[t.Name] == nil {
			missing = append(missing, t.Name)
			continue
		}
		pos := t.Origins[""].Pos
		files[pos.Filename].requests[pos.Line] = requests[t.Name]
		changed = append(changed, files[pos.Filename])
	}
	if missing != nil {
		fmt.Fprintf(progress, "the reply has no usable request for %s\n", strings.Join(missing, ", "))
	}
	for _, file := range slices.Compact(changed) {
		if err := file.writeRequests(); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"

	"github.com/toolgen/toolgen/internal/catalog/requests"
	"github.com/toolgen/toolgen/internal/text/textformat"
)

// maxReplyBytes stops a command that prints without end.
const maxReplyBytes = 4 << 20

func suggestRequests(c *invocation) error {
	commandLine := c.flags.String("exec", "", "a shell `command` that reads a prompt on standard input and prints a model's reply")
	batchSize := c.flags.Int("batch", 20, "the `number` of tools in one prompt")
	tags := c.defineTagsFlag()
	if err := c.parseFlags(); err != nil {
		return err
	}
	switch {
	case *commandLine == "":
		return errors.New("suggest needs -exec, a command that reads a prompt on standard input and prints a model's reply")
	case *batchSize < 1:
		return fmt.Errorf("-batch must be at least 1, not %d", *batchSize)
	case c.args == nil:
		c.args = []string{"./..."}
	}
	tools, err := c.loadCatalog(*tags, c.args)
	if err != nil {
		return err
	}
	model := func(prompt string) (string, error) { return runModelCommand(*commandLine, prompt, c.stderr) }
	updatedCount, err := requests.Suggest(tools, model, *batchSize, c.stderr)
	if updatedCount > 0 {
		fmt.Fprintf(c.stdout, "Added //tool:when lines to %s. Review them, then run go generate.\n", textformat.FormatCount(updatedCount, "tool"))
	} else if err == nil {
		fmt.Fprintln(c.stdout, "No tool lacks //tool:when lines.")
	}
	return err
}

// runModelCommand runs commandLine in the system's shell. The prompt is passed
// only on standard input, so no tool's text reaches the shell.
func runModelCommand(commandLine, prompt string, stderr io.Writer) (string, error) {
	cmd := exec.Command("sh", "-c", commandLine)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/C", commandLine)
	}
	var reply replyBuffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), &reply, stderr
	err := cmd.Run()
	if reply.overflowed {
		err = errReplyTooLarge
	}
	if err != nil {
		return "", fmt.Errorf("running the -exec command: %w", err)
	}
	return reply.text.String(), nil
}

var errReplyTooLarge = fmt.Errorf("it printed more than %d bytes", maxReplyBytes)

// A replyBuffer rejects writes past maxReplyBytes, which closes the command's pipe.
type replyBuffer struct {
	text       strings.Builder
	overflowed bool
}

func (b *replyBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxReplyBytes {
		b.overflowed = true
		return 0, errReplyTooLarge
	}
	return b.text.Write(p)
}

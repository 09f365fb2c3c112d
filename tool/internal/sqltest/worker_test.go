package sqltest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// stallPrefix starts the id of a write whose handler reports its start and then
// waits for the next line of input.
const stallPrefix = "stall"

// reply is a worker's output for one call.
type reply struct {
	ID       string
	Code     tool.Code // "" when a stalling handler has started
	Replayed bool
	Envelope envelope
}

// TestWorker is the main function of a worker process. It makes a concurrent call
// for each id on its standard input.
func TestWorker(t *testing.T) {
	driver, dsn, ok := strings.Cut(os.Getenv("SQLTEST_WORKER"), " ")
	if !ok {
		t.Skip("it runs only as a subprocess")
	}
	var outputMutex sync.Mutex
	writeReply := func(r reply) {
		outputMutex.Lock()
		defer outputMutex.Unlock()
		_ = json.NewEncoder(os.Stdout).Encode(r) // it fails only after the test has ended
	}
	resume := make(chan struct{})
	registry := newRegistry(t, backend{driver: driver, dsn: dsn, poolSize: 4}.openStore(t), func(ctx context.Context, args testtool.Args) (any, error) {
		receipt, err := insertReceipt(ctx, args)
		if strings.HasPrefix(args.ID, stallPrefix) {
			writeReply(reply{ID: args.ID})
			<-resume
		} else if rand.N(100) == 0 {
			time.Sleep(5 * time.Millisecond)
			return nil, errHandler
		}
		return receipt, err
	}, tool.WithStoreTimeout(5*time.Second))
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		if id := input.Text(); id == "resume" {
			close(resume)
		} else {
			go func() {
				result := sendCall(registry, testtool.Refund(id, id))
				writeReply(reply{id, result.Code, result.Replayed, parseEnvelope(t, result)})
			}()
		}
	}
}

// worker is a process that runs TestWorker.
type worker struct {
	process *os.Process
	input   *os.File
	// replies is closed when the process has exited.
	replies chan reply
}

func startWorker(t *testing.T, b backend) *worker {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWorker$")
	command.Env = append(os.Environ(), "SQLTEST_WORKER="+b.driver+" "+b.dsn, "GORACE=halt_on_error=1")
	stdin, input, err := os.Pipe()
	requireNoError(t, err)
	defer stdin.Close()
	command.Stdin, command.Stderr = stdin, os.Stderr
	output, err := command.StdoutPipe()
	requireNoError(t, err)
	requireNoError(t, command.Start())
	w, exited := &worker{command.Process, input, make(chan reply, 1024)}, make(chan struct{})
	go func() {
		defer close(exited)
		defer close(w.replies)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			var r reply
			if json.Unmarshal(lines.Bytes(), &r) == nil {
				w.replies <- r
			}
		}
		if err := command.Wait(); command.ProcessState.Exited() {
			t.Errorf("a worker exited before it was killed: %v", err)
		}
		input.Close()
	}()
	t.Cleanup(func() { <-exited })
	return w
}

func (w *worker) sendLine(line string) { fmt.Fprintln(w.input, line) }

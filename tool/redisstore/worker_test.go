package redisstore_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/rpc"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore"
)

// TestMain lets the test binary double as a replica of a service.
func TestMain(m *testing.M) {
	redis.SetLogger(discardLogger{})
	if len(os.Args) == 5 && os.Args[1] == "replica" {
		serveReplica(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	m.Run()
}

type discardLogger struct{}

func (discardLogger) Printf(context.Context, string, ...any) {}

// Replica is a service that takes calls over its standard input and output. Its
// writes go to a ledger file, which is the truth about what ran.
type Replica struct {
	reg    *tool.Registry
	ledger *os.File
	gate   chan struct{}
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func serveReplica(addr, ledgerPath, timeout string) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	limit, err := time.ParseDuration(timeout)
	check(err)
	r := &Replica{gate: make(chan struct{})}
	r.ledger, err = os.OpenFile(ledgerPath, os.O_WRONLY|os.O_APPEND, 0)
	check(err)
	r.reg, err = tool.NewRegistry(testtool.All(r.handleRefund), tool.WithTimeout(limit), tool.WithLogger(slog.New(slog.DiscardHandler)),
		tool.WithStore(redisstore.New(redis.NewClient(&redis.Options{Addr: addr}))))
	check(err)
	check(rpc.Register(r))
	rpc.ServeConn(pipes{os.Stdin, os.Stdout})
}

// handleRefund returns a receipt that no other run has. For the invoice "gated" it
// then waits for Open.
func (r *Replica) handleRefund(ctx context.Context, args testtool.Args) (any, error) {
	if tool.IdempotencyKey(ctx) == "" {
		return "read", nil
	}
	receipt := rand.Text()
	_, err := fmt.Fprintln(r.ledger, args.ID, receipt)
	if args.ID == "gated" {
		<-r.gate
	}
	return receipt, err
}

func (r *Replica) Call(call tool.Call, envelope *[]byte) error {
	*envelope = r.reg.Turn(ada).Call(context.Background(), call).JSON
	return nil
}

func (r *Replica) Open(bool, *bool) error {
	close(r.gate)
	return nil
}

// replicaProcess is the test's end of a Replica.
type replicaProcess struct {
	*rpc.Client
	process *os.Process
}

func startReplica(t *testing.T, addr, ledgerPath string, timeout time.Duration) replicaProcess {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, "replica", addr, ledgerPath, timeout.String())
	var complaints strings.Builder
	cmd.Stderr = &complaints
	requests, err := cmd.StdinPipe()
	must(t, err)
	replies, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		// This is where the race detector reports.
		if complaints.Len() > 0 {
			t.Errorf("a replica wrote:\n%s", &complaints)
		}
	})
	return replicaProcess{rpc.NewClient(pipes{replies, requests}), cmd.Process}
}

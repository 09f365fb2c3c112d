//go:build unix

package sqltest

import (
	"syscall"
	"testing"
	"time"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
)

// Two handlers outlast their first lease. The one whose process is suspended is
// replaced and cannot commit; the other keeps its key.
func TestOnlyASuspendedAttemptIsReplaced(t *testing.T) {
	t.Parallel()
	b := backend{driver: "pgxpool", poolSize: 2}.createDatabase(t, testpostgres.Start(t))
	registry := newRegistry(t, b.openMigratedStore(t), insertReceipt)
	const slowID, suspendedID = stallPrefix + "_slow", stallPrefix + "_suspended"
	slow, suspended := startWorker(t, b), startWorker(t, b)
	slow.sendLine(slowID)
	<-slow.replies
	time.Sleep(time.Second)
	suspended.sendLine(suspendedID)
	<-suspended.replies
	requireNoError(t, suspended.process.Signal(syscall.SIGSTOP))

	var replacement tool.Result
	waitUntil(t, "the suspended attempt is replaced", func() bool {
		replacement = sendCall(registry, testtool.Refund(suspendedID, suspendedID))
		return replacement.Code != tool.Conflict
	})
	expectResult(t, replacement, "ok")
	expectResult(t, sendCall(registry, testtool.Refund(slowID, slowID)), "conflict")

	requireNoError(t, suspended.process.Signal(syscall.SIGCONT))
	suspended.sendLine("resume")
	if r := <-suspended.replies; !r.Replayed || r.Envelope.Data != parseEnvelope(t, replacement).Data {
		t.Errorf("the replaced attempt got %+v, expected a replay of %s", r, replacement.JSON)
	}
	slow.sendLine("resume")
	if r := <-slow.replies; r.Code != tool.OK || r.Replayed {
		t.Errorf("the slow attempt got %+v, expected its own result", r)
	}
	b.expectRowCount(t, 2)
}

package sqltest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync/atomic"
	"testing"

	"github.com/toolgen/toolgen/internal/testing/testpostgres"
)

// commitFault is what a proxy does with a COMMIT.
type commitFault int

const (
	forwardCommit commitFault = iota
	dropRequest               // the server does not receive it
	dropReply                 // the client's connection closes as the server receives it
)

// commitMessage is the simple query that pgx sends to commit.
var commitMessage = []byte("Q\x00\x00\x00\x0bcommit\x00")

// startProxy forwards connections to server, and returns the directory of its
// socket. It calls selectFault for each COMMIT.
func startProxy(t *testing.T, server *testpostgres.Server, selectFault func() commitFault) (directory string) {
	directory, err := os.MkdirTemp("", "proxy")
	requireNoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", testpostgres.SocketPath(directory))
	requireNoError(t, err)
	t.Cleanup(func() { listener.Close(); os.RemoveAll(directory) })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go forwardConnection(client, testpostgres.SocketPath(server.Directory), selectFault)
		}
	}()
	return directory
}

func forwardConnection(client net.Conn, socketPath string, selectFault func() commitFault) {
	defer client.Close()
	server, err := net.Dial("unix", socketPath)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		client.Close()
	}()
	buffer := make([]byte, 32<<10)
	for {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		if bytes.Equal(buffer[:n], commitMessage) {
			switch selectFault() {
			case dropRequest:
				return
			case dropReply:
				client.Close()
			}
		}
		if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// faultCounts counts the commits by their fault.
type faultCounts [3]atomic.Int64

// selectRandomFault fails one commit in a hundred.
func (c *faultCounts) selectRandomFault() commitFault {
	fault := commitFault(rand.N(200))
	if fault > dropReply {
		fault = forwardCommit
	}
	c[fault].Add(1)
	return fault
}

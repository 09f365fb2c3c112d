// Package testpostgres starts PostgreSQL servers for tests, each on a Unix socket
// in a temporary directory.
package testpostgres

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Server is a running PostgreSQL.
type Server struct {
	// Directory contains the socket, the data directory and the log.
	Directory    string
	binDirectory string
}

// Start starts a server that stops when the test ends. Without PostgreSQL it skips
// the test, or fails it if TOOLGEN_REQUIRE_POSTGRES is set.
func Start(t testing.TB) *Server {
	t.Helper()
	initdb, err := exec.LookPath("initdb")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); err != nil && len(debian) > 0 {
		initdb, err = debian[len(debian)-1], nil
	}
	if err != nil && os.Getenv("TOOLGEN_REQUIRE_POSTGRES") == "" {
		t.Skip("PostgreSQL is not installed")
	}
	requireNoError(t, err)
	// The path of t.TempDir is too long for a socket, and private to this user.
	directory, err := os.MkdirTemp("", "postgres")
	requireNoError(t, err)
	t.Cleanup(func() { os.RemoveAll(directory) })
	if os.Geteuid() == 0 {
		requireNoError(t, exec.CommandContext(t.Context(), "chown", unprivilegedUser, directory).Run())
	}
	s := &Server{Directory: directory, binDirectory: filepath.Dir(initdb)}
	requireNoError(t, s.runProgram("initdb", "--username=test", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"))
	t.Cleanup(func() { _ = s.Crash() }) // the test may have stopped it
	requireNoError(t, s.Restart())
	return s
}

// unprivilegedUser runs the server in a test that runs as root, which PostgreSQL rejects.
const unprivilegedUser = "nobody"

// URL returns the connection string of the database "postgres".
func (s *Server) URL() string { return FormatURL(s.Directory) }

// FormatURL returns the connection string for a socket in directory.
func FormatURL(directory string) string {
	return "postgres://test@/postgres?port=5432&sslmode=disable&host=" + directory
}

// SocketPath returns the path of a server's socket in directory.
func SocketPath(directory string) string { return filepath.Join(directory, ".s.PGSQL.5432") }

// Crash stops the server without a checkpoint, so that Restart runs crash recovery.
func (s *Server) Crash() error { return s.runProgram("pg_ctl", "stop", "--mode=immediate") }

// Restart starts a stopped server, and waits until it accepts connections.
func (s *Server) Restart() error {
	return s.runProgram("pg_ctl", "start", "--timeout=300", "--log=server.log",
		"--options=-c listen_addresses='' -c port=5432 -c unix_socket_directories='"+s.Directory+"'")
}

func (s *Server) runProgram(name string, args ...string) error {
	args = append([]string{filepath.Join(s.binDirectory, name), "--pgdata=" + filepath.Join(s.Directory, "data")}, args...)
	if os.Geteuid() == 0 {
		args = append([]string{"runuser", "-u", unprivilegedUser, "--"}, args...)
	}
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir = s.Directory
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

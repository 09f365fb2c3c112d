// Package testredis gives a test a Redis of its own on loopback: a real
// redis-server where one is installed, and miniredis elsewhere. With
// TOOLGEN_REQUIRE_REDIS=1 a missing redis-server fails the test instead.
package testredis

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// Server is a Redis that ends with its test.
type Server struct {
	Addr string

	t    testing.TB
	fake *miniredis.Miniredis

	dir     string
	args    []string
	process *os.Process
	exited  chan struct{}
}

// Start starts a server. A real one has appendonly yes and appendfsync always,
// unless the settings, such as "--appendonly", "no", override them.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	if isInstalled(t) {
		return StartReal(t, settings...)
	}
	fake := miniredis.NewMiniRedis()
	s := &Server{Addr: net.JoinHostPort("127.0.0.1", freePort()), t: t, fake: fake}
	if err := fake.StartAddr(s.Addr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

// StartReal is Start for a test that miniredis cannot serve, which it skips.
func StartReal(t testing.TB, settings ...string) *Server {
	t.Helper()
	return startProcess(t, "save \"\"\nappendonly yes\nappendfsync always\nrepl-diskless-sync-delay 0\n", settings...)
}

// StartReplica starts a real server that replicates the primary at addr.
func StartReplica(t testing.TB, addr string) *Server {
	t.Helper()
	host, port, _ := strings.Cut(addr, ":")
	return StartReal(t, "--replicaof", host, port)
}

// PrimaryName is the name under which a sentinel monitors its primary.
const PrimaryName = "primary"

// StartSentinel starts a sentinel with a quorum of 1 for the primary at addr.
func StartSentinel(t testing.TB, addr string) *Server {
	t.Helper()
	return startProcess(t, fmt.Sprintf("sentinel monitor %[1]s %[2]s 1\n"+
		"sentinel down-after-milliseconds %[1]s 3000\nsentinel failover-timeout %[1]s 10000\n",
		PrimaryName, strings.Replace(addr, ":", " ", 1)), "--sentinel")
}

func startProcess(t testing.TB, config string, settings ...string) *Server {
	t.Helper()
	if !isInstalled(t) {
		t.Skip("redis-server is not installed")
	}
	port := freePort()
	s := &Server{Addr: net.JoinHostPort("127.0.0.1", port), t: t, dir: t.TempDir()}
	configPath := filepath.Join(s.dir, "redis.conf")
	if err := os.WriteFile(configPath, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	s.args = append([]string{configPath, "--bind", "127.0.0.1", "--port", port, "--dir", s.dir, "--logfile", "log"}, settings...)
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

func isInstalled(t testing.TB) bool {
	t.Helper()
	_, err := exec.LookPath("redis-server")
	if err != nil && os.Getenv("TOOLGEN_REQUIRE_REDIS") == "1" {
		t.Fatalf("TOOLGEN_REQUIRE_REDIS is set: %v", err)
	}
	return err == nil
}

// freePort stays below the range from which the system gives out ports, so that
// none takes this one while the server is stopped. So does the cluster bus,
// which is 10000 higher.
func freePort() string {
	for {
		port := strconv.Itoa(10000 + rand.N(10000))
		if listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
}

// Client returns a client with the default settings, which ends with the test.
func (s *Server) Client() *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: s.Addr})
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

// AdvanceClock lets d pass for the server's keys.
func (s *Server) AdvanceClock(d time.Duration) {
	if s.fake != nil {
		s.fake.FastForward(d)
		return
	}
	time.Sleep(d)
}

// Kill ends the server with no chance to save.
func (s *Server) Kill() {
	if s.fake != nil {
		s.fake.Close()
	} else if s.process != nil {
		_ = s.process.Kill() // It may have ended already.
		<-s.exited
	}
}

// Restart starts a killed server again, at the same address and with what it
// had persisted.
func (s *Server) Restart() {
	s.t.Helper()
	if s.fake != nil {
		if err := s.fake.Restart(); err != nil {
			s.t.Fatal(err)
		}
		return
	}
	logFile := filepath.Join(s.dir, "log")
	_ = os.Remove(logFile) // There is none at the first start.
	cmd := exec.Command("redis-server", s.args...)
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	// The server's own log, unlike a PING, proves that the port is this server's.
	for deadline := time.Now().Add(time.Minute); ; {
		log, _ := os.ReadFile(logFile)
		if strings.Contains(string(log), "Ready to accept connections") || strings.Contains(string(log), "+monitor") {
			return
		}
		select {
		case <-time.After(5 * time.Millisecond):
			if time.Now().Before(deadline) {
				continue
			}
		case <-exited:
		}
		s.t.Fatalf("redis-server did not start:\n%s", log)
	}
}

package testredis

import (
	"io"
	"net"
	"sync/atomic"
	"testing"
)

// Proxy is a TCP proxy on loopback, for a replication link that a test interrupts.
type Proxy struct {
	Addr string
	// Discard drops what the server sends, while the connections stay open.
	Discard atomic.Bool
}

// StartProxy starts a proxy for the server at addr.
func StartProxy(t testing.TB, addr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	proxy := &Proxy{Addr: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go proxy.forwardConnection(client, addr)
		}
	}()
	return proxy
}

func (p *Proxy) forwardConnection(client net.Conn, addr string) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	buffer := make([]byte, 32<<10)
	for {
		byteCount, err := server.Read(buffer)
		if err != nil {
			return
		}
		if !p.Discard.Load() {
			_, _ = client.Write(buffer[:byteCount]) // A closed client ends the copy above.
		}
	}
}

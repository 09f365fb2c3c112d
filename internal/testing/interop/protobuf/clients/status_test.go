package clients

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/toolgen/toolgen/tool"
)

// newTurn returns a turn whose health and KV tools call an in-process gRPC server.
// If getError is not nil, the server fails each call with its result.
func newTurn(t *testing.T, getError func() error) *tool.Turn {
	listener := bufconn.Listen(1 << 16)
	server := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		if getError != nil {
			return nil, getError()
		}
		return handler(ctx, request)
	}))
	healthpb.RegisterHealthServer(server, health.NewServer())
	etcdserverpb.RegisterKVServer(server, etcdserverpb.UnimplementedKVServer{})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient("passthrough:///server", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return newTurnOf(t, healthpb.NewHealthClient(conn), etcdserverpb.NewKVClient(conn))
}

func newTurnOf(t *testing.T, healthClient Health, kvClient KV) *tool.Turn {
	registry, err := tool.NewRegistry(Tools(nil, nil, nil, healthClient, nil, kvClient, nil, nil, nil, nil, nil, nil),
		tool.WithStore(tool.NewMemoryStore()), tool.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		t.Fatal(err)
	}
	return registry.Turn(tool.Caller{Tenant: "acme", User: "ann", Conversation: "1"})
}

func TestCallReachesServer(t *testing.T) {
	result := newTurn(t, nil).Call(t.Context(), tool.Call{Name: "health_check", Args: []byte(`{}`)})
	if expected := `{"ok":true,"data":{"status":"SERVING"}}`; string(result.JSON) != expected {
		t.Errorf("the envelope is %s, expected %s", result.JSON, expected)
	}
}

func TestStatusCodes(t *testing.T) {
	const secret = "row 7 of tenant globex"
	for code, expected := range map[codes.Code]tool.Code{
		codes.InvalidArgument: tool.ValidationFailed, codes.OutOfRange: tool.ValidationFailed, codes.NotFound: tool.NotFound,
		codes.AlreadyExists: tool.Conflict, codes.Aborted: tool.Conflict, codes.FailedPrecondition: tool.Conflict,
		codes.PermissionDenied: tool.AuthFailed, codes.Unauthenticated: tool.AuthFailed, codes.ResourceExhausted: tool.QuotaExceeded,
		codes.DeadlineExceeded: tool.Timeout, codes.Canceled: tool.Timeout, codes.Unavailable: tool.UpstreamFailed,
		codes.Unknown: tool.Internal, codes.Unimplemented: tool.Internal, codes.Internal: tool.Internal, codes.DataLoss: tool.Internal,
	} {
		turn := newTurn(t, func() error { return status.Error(code, secret) })
		result := turn.Call(t.Context(), tool.Call{Name: "health_check", Args: []byte(`{}`)})
		if result.Code != expected || strings.Contains(string(result.JSON), secret) || status.Code(result.Err) != code {
			t.Errorf("%v gives %s and the error %v, expected the code %s and no error text", code, result.JSON, result.Err, expected)
		}
	}
}

type failingHealth struct {
	Health
	err error
}

func (h failingHealth) Check(context.Context, *healthpb.HealthCheckRequest, ...grpc.CallOption) (*healthpb.HealthCheckResponse, error) {
	return nil, h.err
}

func TestWrappedStatus(t *testing.T) {
	notFound := status.Error(codes.NotFound, "no such service")
	for _, test := range []struct {
		err      error
		expected tool.Code
	}{
		{fmt.Errorf("checking: %w", notFound), tool.NotFound},
		{errors.Join(errors.New("closing"), notFound), tool.NotFound},
		{errors.New(notFound.Error()), tool.Internal}, // text alone may come from a user
	} {
		result := newTurnOf(t, failingHealth{err: test.err}, nil).Call(t.Context(), tool.Call{Name: "health_check", Args: []byte(`{}`)})
		if result.Code != test.expected {
			t.Errorf("%q gives the code %s, expected %s", test.err, result.Code, test.expected)
		}
	}
}

func TestStatusDoesNotFreeKey(t *testing.T) {
	calls := make(chan struct{}, 2)
	turn := newTurn(t, func() error {
		calls <- struct{}{}
		return status.Error(codes.FailedPrecondition, "the lease has expired")
	})
	call := tool.Call{Name: "kv_put", Args: []byte(`{"key":"YQ==","idempotency_key":"k1"}`)}
	first := turn.Call(t.Context(), call)
	turn.Call(t.Context(), call)
	if len(calls) != 1 || first.Code != tool.Conflict || !strings.Contains(string(first.JSON), `"outcome":"unknown"`) {
		t.Errorf("the server received %d calls and the first envelope is %s, expected one call with an unknown outcome", len(calls), first.JSON)
	}
}

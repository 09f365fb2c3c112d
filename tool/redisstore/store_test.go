package redisstore_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore"
	"github.com/toolgen/toolgen/tool/redisstore/internal/testredis"
	"github.com/toolgen/toolgen/tool/tooltest"
)

var ada = tool.Caller{Tenant: "acme", User: "u1", Conversation: "c1"}

func echoID(_ context.Context, args testtool.Args) (any, error) { return args.ID, nil }

func newRegistry(t testing.TB, store tool.Store, handler testtool.Handler, options ...tool.Option) *tool.Registry {
	t.Helper()
	reg, err := tool.NewRegistry(testtool.All(handler), append(options, tool.WithStore(store), tool.WithLogger(slog.New(slog.DiscardHandler)))...)
	must(t, err)
	return reg
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// callAndExpect makes one call and checks that its envelope has the given part.
func callAndExpect(t testing.TB, reg *tool.Registry, c tool.Call, part string) tool.Result {
	t.Helper()
	result := reg.Turn(ada).Call(context.Background(), c)
	if !strings.Contains(string(result.JSON), part) {
		t.Fatalf("%s: got %s (%v), expected %s in it", c.Args, result.JSON, result.Err, part)
	}
	return result
}

func TestConformance(t *testing.T) {
	t.Parallel()
	server := testredis.Start(t)
	must(t, tooltest.TestStore(t.Context(), redisstore.New(server.Client()), server.AdvanceClock))
}

// A cluster rejects a script whose keys are in different slots.
func TestConformanceOnACluster(t *testing.T) {
	t.Parallel()
	server := testredis.StartReal(t, "--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1")
	admin := server.Client()
	must(t, admin.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	waitUntil(t, "the cluster", func() bool { return strings.Contains(admin.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{server.Addr}})
	defer cluster.Close()
	must(t, tooltest.TestStore(t.Context(), redisstore.New(cluster, redisstore.WithPrefix("odd{}:")), server.AdvanceClock))
}

// A ring sends the keys of a shard that is down to another.
func TestRingWithAShardDownStartsNoWrite(t *testing.T) {
	t.Parallel()
	servers := map[string]*testredis.Server{"a": testredis.Start(t), "b": testredis.Start(t)}
	var down atomic.Value
	ring := redis.NewRing(&redis.RingOptions{
		Addrs:              map[string]string{"a": servers["a"].Addr, "b": servers["b"].Addr},
		HeartbeatFrequency: 5 * time.Millisecond,
		HeartbeatFn:        func(_ context.Context, shard *redis.Client) bool { return down.Load() != shard.Options().Addr },
	})
	defer ring.Close()
	reg := newRegistry(t, redisstore.New(ring), echoID)
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"data":"a"}`)
	for _, server := range servers {
		down.Store(server.Addr)
		waitUntil(t, "the shard to leave", func() bool { return ring.Len() == 1 })
		callAndExpect(t, reg, testtool.Refund("a", "k"), "upstream_failed")
		down.Store("")
		waitUntil(t, "the shard to return", func() bool { return ring.Len() == 2 })
		callAndExpect(t, reg, testtool.Refund("a", "k"), `"replayed":true`)
	}
}

func TestClientThatPanicsStartsNoWrite(t *testing.T) {
	var client *redis.Client
	callAndExpect(t, newRegistry(t, redisstore.New(client), echoID), testtool.Refund("a", "k"), "upstream_failed")
}

func waitUntil(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func TestPrefixIsolatesServices(t *testing.T) {
	client := testredis.Start(t).Client()
	for _, prefix := range []string{"billing:", "shipping:"} {
		callAndExpect(t, newRegistry(t, redisstore.New(client, redisstore.WithPrefix(prefix)), echoID), testtool.Refund("a", "k"), `"a"}`)
		if keys := client.Keys(t.Context(), prefix+"*").Val(); len(keys) != 1 {
			t.Errorf("%s has the keys %q", prefix, keys)
		}
	}
}

func TestFullServerStartsNoWriteButKeepsResults(t *testing.T) {
	client := testredis.StartReal(t).Client()
	limit := func(bytes string) { must(t, client.ConfigSet(t.Context(), "maxmemory", bytes).Err()) }
	var runs atomic.Int64
	reg := newRegistry(t, redisstore.New(client), func(_ context.Context, args testtool.Args) (any, error) {
		runs.Add(1)
		limit("1")
		return args.ID, nil
	})
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"data":"a"}`)
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"replayed":true`)
	if full := callAndExpect(t, reg, testtool.Refund("b", "k2"), "quota_exceeded"); !errors.Is(full.Err, tool.ErrStoreFull) || runs.Load() != 1 {
		t.Errorf("after %d runs: %v", runs.Load(), full.Err)
	}
	limit("0")
	callAndExpect(t, reg, testtool.Refund("b", "k2"), `"data":"b"}`)
}

func TestServerThatEvictsStartsNoWrite(t *testing.T) {
	client := testredis.StartReal(t, "--maxmemory-policy", "volatile-lru").Client()
	reg := newRegistry(t, redisstore.New(client), echoID)
	callAndExpect(t, reg, testtool.Refund("with no limit nothing is evicted", "k1"), `"ok":true`)

	must(t, client.ConfigSet(t.Context(), "maxmemory", "1gb").Err())
	if err := callAndExpect(t, reg, testtool.Refund("a", "k2"), "upstream_failed").Err; !strings.Contains(fmt.Sprint(err), "maxmemory-policy is volatile-lru") {
		t.Errorf("the error does not name the cause: %v", err)
	}
	callAndExpect(t, newRegistry(t, redisstore.New(client, redisstore.WithEvictionRisk()), echoID), testtool.Refund("a", "k3"), `"ok":true`)

	must(t, client.ConfigSet(t.Context(), "maxmemory-policy", "noeviction").Err())
	callAndExpect(t, reg, testtool.Refund("a", "k2"), `"data":"a"}`)
}

func TestMinimalPermissions(t *testing.T) {
	server := testredis.StartReal(t)
	must(t, server.Client().ACLSetUser(t.Context(), "tools", "on", ">test", "~toolgen:*", "+evalsha", "+eval", "+get", "+set", "+del", "+info").Err())
	client := redis.NewClient(&redis.Options{Addr: server.Addr, Username: "tools", Password: "test"})
	defer client.Close()
	reg := newRegistry(t, redisstore.New(client), echoID)
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"data":"a"}`)
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"replayed":true`)
}

func TestUnresponsiveServerTimesOut(t *testing.T) {
	server := testredis.StartReal(t)
	patient := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: -1})
	defer patient.Close()
	reg := newRegistry(t, redisstore.New(patient), echoID, tool.WithStoreTimeout(50*time.Millisecond))
	must(t, server.Client().ClientPause(t.Context(), time.Hour).Err())
	if err := callAndExpect(t, reg, testtool.Refund("a", "k"), "upstream_failed").Err; !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestOutcomeIsRecordedAfterCancellation(t *testing.T) {
	store := redisstore.New(testredis.Start(t).Client())
	ctx, leave := context.WithCancel(t.Context())
	reg := newRegistry(t, store, func(context.Context, testtool.Args) (any, error) {
		leave()
		return "done", nil
	})
	if result := reg.Turn(ada).Call(ctx, testtool.Refund("a", "k")); result.Code != tool.OK {
		t.Errorf("got %s", result.JSON)
	}
	callAndExpect(t, newRegistry(t, store, echoID), testtool.Refund("a", "k"), `"data":"done","replayed":true`)
}

// commandHook is a hook around the commands that a client sends.
type commandHook func(send func() error) error

func (commandHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (commandHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (f commandHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return f(func() error { return next(ctx, cmd) })
	}
}

// go-redis sends a command again when its reply is lost.
func TestCommandsThatArriveTwiceRunAWriteOnce(t *testing.T) {
	client := testredis.Start(t).Client()
	must(t, client.Ping(t.Context()).Err())
	client.AddHook(commandHook(func(send func() error) error {
		_ = send()
		return send()
	}))
	var runs atomic.Int64
	reg := newRegistry(t, redisstore.New(client), func(context.Context, testtool.Args) (any, error) { return runs.Add(1), nil })
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"data":1}`)
	callAndExpect(t, reg, testtool.Refund("a", "k"), `"data":1,"replayed":true`)
	token, err := reg.Approve(t.Context(), ada, callAndExpect(t, reg, testtool.Cancel("a", "k", ""), "auth_failed").Confirmation.ID)
	must(t, err)
	callAndExpect(t, reg, testtool.Cancel("a", "k", token), `"data":2}`)
	callAndExpect(t, reg, testtool.Cancel("a", "k2", token), "auth_failed")
}

// newCountingRegistry returns a registry whose script is loaded, and its count of round trips.
func newCountingRegistry(t testing.TB) (*tool.Registry, *atomic.Int64) {
	client := testredis.Start(t).Client()
	reg := newRegistry(t, redisstore.New(client), echoID)
	callAndExpect(t, reg, testtool.Refund("a", "first"), `"ok":true`)
	trips := new(atomic.Int64)
	client.AddHook(commandHook(func(send func() error) error {
		trips.Add(1)
		return send()
	}))
	return reg, trips
}

func TestRoundTrips(t *testing.T) {
	reg, trips := newCountingRegistry(t)
	for i, expected := range []int64{2, 1} {
		callAndExpect(t, reg, testtool.Refund("a", "k"), `"ok":true`)
		if got := trips.Swap(0); got != expected {
			t.Errorf("call %d took %d round trips, expected %d", i+1, got, expected)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, name := range []string{"new", "replayed"} {
		b.Run(name, func(b *testing.B) {
			reg, trips := newCountingRegistry(b)
			key := "first"
			for i := 0; b.Loop(); i++ {
				if name == "new" {
					key = fmt.Sprint(i)
				}
				if result := reg.Turn(ada).Call(b.Context(), testtool.Refund("a", key)); result.Code != tool.OK {
					b.Fatal(result.Err)
				}
			}
			b.ReportMetric(float64(trips.Load())/float64(b.N), "trips/op")
		})
	}
}

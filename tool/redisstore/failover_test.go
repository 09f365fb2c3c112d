package redisstore_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/internal/testtool"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/redisstore"
	"github.com/toolgen/toolgen/tool/redisstore/internal/testredis"
)

// workload sends writes with new keys in the background, and counts the
// handler's runs for each key.
type workload struct {
	t            *testing.T
	reg          *tool.Registry
	keyCount     atomic.Int64
	successCount atomic.Int64
	stopSenders  func()

	mu        sync.Mutex
	runCounts map[string]int
}

func startWorkload(t *testing.T, client redis.Scripter) *workload {
	w := &workload{t: t, runCounts: map[string]int{}}
	w.reg = newRegistry(t, redisstore.New(client), func(_ context.Context, args testtool.Args) (any, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.runCounts[args.ID]++
		return args.ID, nil
	})
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for ctx.Err() == nil {
				if w.sendWrite(w.keyCount.Add(1)).Code == tool.OK {
					w.successCount.Add(1)
					time.Sleep(10 * time.Millisecond)
				} else {
					time.Sleep(100 * time.Millisecond)
				}
			}
		})
	}
	w.stopSenders = func() { cancel(); group.Wait() }
	t.Cleanup(w.stopSenders)
	w.waitForSuccesses()
	return w
}

// sendWrite uses one conversation for each key, which spreads keys over cluster slots.
func (w *workload) sendWrite(index int64) tool.Result {
	key := strconv.FormatInt(index, 10)
	return w.reg.Turn(tool.Caller{User: "u1", Conversation: key}).Call(context.Background(), testtool.Refund(key, key))
}

func (w *workload) waitForSuccesses() {
	w.t.Helper()
	expectedCount := w.successCount.Load() + 100
	waitUntil(w.t, "100 successful writes", func() bool { return w.successCount.Load() >= expectedCount })
}

// resendKeys checks that writes resume, that no key stays blocked, and that the
// handler has run exactly once for each key.
func (w *workload) resendKeys() {
	w.t.Helper()
	w.waitForSuccesses()
	w.stopSenders()
	keyCount := w.keyCount.Load()
	var rejected []int64
	for index := int64(1); index <= keyCount; index++ {
		if w.sendWrite(index).Code != tool.OK {
			rejected = append(rejected, index)
		}
	}
	w.expectNoDuplicates()
	for _, index := range rejected {
		waitUntil(w.t, fmt.Sprint("a result for key ", index), func() bool { return w.sendWrite(index).Code == tool.OK })
	}
	w.expectNoDuplicates()
	w.t.Logf("%d keys, %d rejected at first, no duplicates", keyCount, keyCount-w.successCount.Load())
}

func (w *workload) expectNoDuplicates() {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	duplicateCount := 0
	for _, runCount := range w.runCounts {
		duplicateCount += runCount - 1
	}
	if duplicateCount > 0 {
		w.t.Fatalf("%d keys, %d duplicates", w.keyCount.Load(), duplicateCount)
	}
}

// waitForReplication returns once replicaCount replicas acknowledge writes.
func waitForReplication(t *testing.T, primary *testredis.Server, replicaCount int) {
	t.Helper()
	client := primary.Client()
	waitUntil(t, "the replicas", func() bool {
		pipeline := client.Pipeline()
		pipeline.Publish(t.Context(), "probe", "") // PUBLISH is replicated, and has no cluster slot.
		waitCmd := pipeline.Do(t.Context(), "wait", replicaCount, 100)
		_, _ = pipeline.Exec(t.Context())
		return waitCmd.Val() == int64(replicaCount)
	})
}

// startSentinel returns a sentinel that knows all replicas, and a client that uses it.
func startSentinel(t *testing.T, primary *testredis.Server, replicaCount int) (*redis.SentinelClient, *redis.Client) {
	waitForReplication(t, primary, replicaCount)
	addr := testredis.StartSentinel(t, primary.Addr).Addr
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr})
	client := redis.NewFailoverClient(&redis.FailoverOptions{MasterName: testredis.PrimaryName, SentinelAddrs: []string{addr}})
	t.Cleanup(func() { _, _ = sentinel.Close(), client.Close() })
	waitUntil(t, "the sentinel to connect to the replicas", func() bool {
		return strings.Count(fmt.Sprint(sentinel.Replicas(t.Context(), testredis.PrimaryName).Val()), "master-link-status:ok") == replicaCount
	})
	return sentinel, client
}

func waitForPromotion(t *testing.T, sentinel *redis.SentinelClient, oldPrimary *testredis.Server) {
	t.Helper()
	waitUntil(t, "the failover", func() bool {
		port := sentinel.Master(t.Context(), testredis.PrimaryName).Val()["port"]
		return port != "" && !strings.HasSuffix(oldPrimary.Addr, ":"+port)
	})
}

func TestNoDuplicateAfterKill(t *testing.T) {
	t.Parallel()
	server := testredis.StartReal(t)
	w := startWorkload(t, server.Client())
	server.Kill()
	server.Restart()
	w.resendKeys()
}

func TestNoDuplicateAfterPlannedFailover(t *testing.T) {
	t.Parallel()
	for _, replicaCount := range []int{1, 2} {
		t.Run(fmt.Sprint(replicaCount, " replicas"), func(t *testing.T) {
			t.Parallel()
			primary := testredis.StartReal(t)
			for range replicaCount {
				testredis.StartReplica(t, primary.Addr)
			}
			sentinel, client := startSentinel(t, primary, replicaCount)
			w := startWorkload(t, client)
			waitUntil(t, "the failover to start", func() bool { return sentinel.Failover(t.Context(), testredis.PrimaryName).Err() == nil })
			waitForPromotion(t, sentinel, primary)
			w.resendKeys()
		})
	}
}

func TestNoDuplicateAfterCrashDuringReplicationLag(t *testing.T) {
	t.Parallel()
	primary := testredis.StartReal(t)
	link := testredis.StartProxy(t, primary.Addr)
	testredis.StartReplica(t, link.Addr)
	sentinel, client := startSentinel(t, primary, 1)
	w := startWorkload(t, client)
	link.Discard.Store(true)
	expectedCount := w.keyCount.Load() + 8
	waitUntil(t, "writes during the lag", func() bool { return w.keyCount.Load() >= expectedCount })
	primary.Kill()
	waitForPromotion(t, sentinel, primary)
	w.resendKeys()
}

func TestNoDuplicateAfterClusterFailover(t *testing.T) {
	t.Parallel()
	// The third node is a second shard, so that commands can reach the wrong primary.
	var servers [3]*testredis.Server
	var nodes [3]*redis.Client
	for i := range servers {
		servers[i] = testredis.StartReal(t, "--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1")
		nodes[i] = servers[i].Client()
		must(t, nodes[i].Do(t.Context(), "cluster", "set-config-epoch", i+1).Err())
	}
	must(t, nodes[0].ClusterAddSlotsRange(t.Context(), 0, 8191).Err())
	must(t, nodes[2].ClusterAddSlotsRange(t.Context(), 8192, 16383).Err())
	host, port, _ := strings.Cut(servers[0].Addr, ":")
	must(t, nodes[1].ClusterMeet(t.Context(), host, port).Err())
	must(t, nodes[2].ClusterMeet(t.Context(), host, port).Err())
	waitUntil(t, "the replica to join", func() bool {
		return nodes[1].ClusterReplicate(t.Context(), nodes[0].ClusterMyID(t.Context()).Val()).Err() == nil
	})
	for _, node := range nodes {
		waitUntil(t, "the cluster", func() bool {
			info := node.ClusterInfo(t.Context()).Val()
			return strings.Contains(info, "cluster_state:ok") && strings.Contains(info, "cluster_known_nodes:3")
		})
	}
	waitForReplication(t, servers[0], 1)
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{servers[2].Addr}})
	t.Cleanup(func() { _ = cluster.Close() })
	w := startWorkload(t, cluster)
	if stats := nodes[2].Info(t.Context(), "commandstats").Val(); strings.Contains(stats, "cmdstat_wait:") {
		t.Error("WAIT was sent to the shard that has no replica")
	}
	must(t, nodes[1].Do(t.Context(), "cluster", "failover", "takeover").Err())
	w.resendKeys()
}

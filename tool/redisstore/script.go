package redisstore

import (
	"crypto/fips140"
	_ "embed"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/tool"
)

var (
	//go:embed server.lua
	serverSource string
	//go:embed swap.lua
	swapSource string

	swapScript = newSwapScript()
)

// newSwapScript is exempt from GODEBUG=fips140=only, under which SHA-1 panics.
// Redis uses the digest as the name of the script, not for security.
func newSwapScript() (script *redis.Script) {
	fips140.WithoutEnforcement(func() { script = redis.NewScript(serverSource + swapSource) })
	return script
}

// buildRequest returns the KEYS and ARGV of swap.lua. Every key starts with keyPrefix.
func (s *Store) buildRequest(keyPrefix string, changes []tool.Change, appendfsync string) (keys []string, args []any) {
	for _, change := range changes {
		keys = append(keys, keyPrefix+change.Key)
		args = append(args, change.Old, change.New, (change.TTL + time.Millisecond - 1).Milliseconds())
	}
	// No Change.Key has a non-printable character, so this key collides with none.
	keys = append(keys, keyPrefix+"\treplication")
	return keys, append(args, s.allowEviction, s.allowDataLoss, appendfsync, s.prefix, s.replicaTimeout.Seconds())
}

// swapReply is the reply of swap.lua.
type swapReply struct {
	found []string
	// replicationID changes when the primary restarts or another is promoted.
	replicationID string
	// replicaCount is the number of replicas that must acknowledge the swap.
	replicaCount int
}

func parseReply(cmd *redis.Cmd) (swapReply, error) {
	values, err := cmd.StringSlice()
	if err != nil {
		return swapReply{}, err
	}
	keyCount := len(values) - 2
	if keyCount < 0 {
		return swapReply{}, fmt.Errorf("the script returned %d values, expected at least 2", len(values))
	}
	replicaCount, err := strconv.Atoi(values[keyCount+1])
	return swapReply{found: values[:keyCount], replicationID: values[keyCount], replicaCount: replicaCount}, err
}

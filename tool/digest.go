package tool

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"sync"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// argumentBuffers is the pooled memory in which a write's arguments are
// normalized and hashed. It is in use until the call returns.
type argumentBuffers struct{ normalized, canonical []byte }

var argumentPool = sync.Pool{New: func() any { return new(argumentBuffers) }}

// computeDigest returns hashParts(toolName, canonical arguments), without copying the arguments.
func (b *argumentBuffers) computeDigest(toolName string) string {
	b.canonical = jsonscan.AppendCanonical(b.canonical[:0], b.normalized)
	prefix := append(binary.AppendUvarint(make([]byte, 0, 128), uint64(len(toolName))), toolName...)
	hash := sha256.New()
	hash.Write(binary.AppendUvarint(prefix, uint64(len(b.canonical))))
	hash.Write(b.canonical)
	return hex.EncodeToString(hash.Sum(prefix[:0]))
}

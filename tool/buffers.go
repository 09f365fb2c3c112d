package tool

import (
	"math"
	"math/bits"
	"sync"

	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/encode"
)

// callBuffers is the pooled memory with which a call decodes its arguments and
// encodes its success envelope.
type callBuffers struct {
	adapter.Call
	pool           *sync.Pool
	maxResultBytes int
	result         *encode.Encoder // may be nil until the handler has succeeded
	fields         []string        // that the call selected
	succeeded      bool
	content        Content // collected while the result is encoded
}

// Buffers stay in use while a handler runs, so a small call must not retain
// the memory of an earlier large one. The decoder grows with the arguments, so each
// size class has its own pool. An encoder that has grown is pooled separately.
var (
	bufferPools [bits.UintSize]sync.Pool
	encoderPool = sync.Pool{New: func() any { return new(encode.Encoder) }}
)

const smallBufferBytes = 4096

// acquireBuffers returns pooled buffers for decoding size bytes of arguments.
func (r *Registry) acquireBuffers(size int) *callBuffers {
	pool := &bufferPools[bits.Len(uint(size/smallBufferBytes))]
	buffers, ok := pool.Get().(*callBuffers)
	if !ok {
		buffers = &callBuffers{pool: pool}
		buffers.Encoder = buffers.startEnvelope
	}
	buffers.maxResultBytes = r.getEncodingLimit()
	return buffers
}

func (buffers *callBuffers) startEnvelope() *encode.Encoder {
	buffers.succeeded = true
	if buffers.result == nil {
		buffers.result = encoderPool.Get().(*encode.Encoder)
		buffers.result.Collector = buffers
	}
	buffers.result.Reset(min(buffers.maxResultBytes, math.MaxInt-len(successStart)) + len(successStart))
	buffers.result.SelectFields(buffers.fields)
	buffers.result.Raw(successStart)
	return buffers.result
}

// finishEnvelope ends the envelope, and returns a copy of it.
func (buffers *callBuffers) finishEnvelope() ([]byte, error) {
	if err := buffers.result.Err(); err != nil {
		return nil, err
	}
	buffers.result.Raw("}")
	text := buffers.result.Bytes()
	envelope := make([]byte, len(text))
	copy(envelope, text)
	return envelope, nil
}

func (buffers *callBuffers) releaseBuffers() {
	buffers.succeeded, buffers.fields = false, nil
	if buffers.result != nil && cap(buffers.result.Bytes()) > smallBufferBytes {
		encoderPool.Put(buffers.result)
		buffers.result = nil
	}
	buffers.Release()
	buffers.pool.Put(buffers)
}

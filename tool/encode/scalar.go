package encode

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/internal/json/byteslice"
	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// String writes a string.
func String[T ~string](e *Encoder, v *T) { e.writeString(string(*v)) }

// Bool writes true or false.
func Bool[T ~bool](e *Encoder, v *T) {
	if *v {
		e.Raw("true")
	} else {
		e.Raw("false")
	}
}

// Int writes an integer of any width.
func Int[T integer](e *Encoder, v *T) { e.writeInteger(uint64(*v), *v < 0) }

func (e *Encoder) writeInteger(n uint64, negative bool) {
	if negative {
		e.buf, n = append(e.buf, '-'), -n
	}
	e.setBuffer(strconv.AppendUint(e.buf, n, 10))
}

// Float writes a float64.
func Float[T ~float64](e *Encoder, v *T) {
	if buf, ok := jsonscan.AppendShortFloat(e.buf, float64(*v)); ok {
		e.setBuffer(buf)
		return
	}
	size := math.Abs(float64(*v))
	e.writeFloat(float64(*v), 64, size < 1e-6 || size >= 1e21)
}

// Float32 writes a float32.
func Float32[T ~float32](e *Encoder, v *T) {
	size := float32(math.Abs(float64(*v)))
	e.writeFloat(float64(*v), 32, size < 1e-6 || size >= 1e21)
}

// writeFloat writes f as JavaScript and encoding/json do: with an exponent only if
// it is extreme, and with no leading zero in that.
func (e *Encoder) writeFloat(f float64, bits int, extreme bool) {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		e.setError(fmt.Errorf("the result holds %v, which JSON cannot express", f))
	case f == 0 || !extreme:
		e.buf = strconv.AppendFloat(e.buf, f, 'f', -1, bits)
	default:
		e.buf = strconv.AppendFloat(e.buf, f, 'e', -1, bits)
		if n := len(e.buf); string(e.buf[n-4:n-1]) == "e-0" {
			e.buf = append(e.buf[:n-2], e.buf[n-1])
		}
	}
}

// Number writes a number that was kept as text.
func Number(e *Encoder, v *json.Number) {
	switch text := string(*v); {
	case text == "":
		e.Raw("0")
	case jsonscan.IsNumber(text):
		e.Raw(text)
	default:
		e.setError(fmt.Errorf("the result holds the json.Number %.80q, which is not a number", text))
	}
}

// Bytes writes base64 text. A nil slice is empty like any other.
func Bytes[S ~[]E, E ~byte](e *Encoder, v *S) {
	if e.checkCapacity(base64.StdEncoding.EncodedLen(len(*v))) {
		e.buf = append(base64.StdEncoding.AppendEncode(append(e.buf, '"'), byteslice.Convert[byte](*v)), '"')
	}
}

// Time writes an RFC 3339 time.
func Time(e *Encoder, v *time.Time) {
	buf, err := v.AppendText(append(e.buf, '"'))
	if err != nil {
		e.setError(err)
		return
	}
	e.buf = append(buf, '"')
}

// Duration writes text such as "45s".
func Duration(e *Encoder, v *time.Duration) { e.writeString(v.String()) }

// Quoted writes a scalar inside a string, as the json tag's string option has it.
func Quoted[T any](e *Encoder, v *T, write func(*Encoder, *T)) {
	start := len(e.buf)
	write(e, v)
	text := string(e.buf[start:])
	e.buf = e.buf[:start]
	e.writeString(text)
}

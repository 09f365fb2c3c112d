package encode

import (
	"math"
	"math/big"
	"strings"
	"time"
	"uuid"

	"github.com/toolgen/toolgen/internal/json/sqlform"
)

// SQLNull writes the value of a nullable column type, or null.
func SQLNull[T any](e *Encoder, valid bool, v *T, write func(*Encoder, *T)) {
	if valid {
		write(e, v)
	} else {
		e.Null()
	}
}

// UUID writes a UUID in its hyphenated form.
func UUID[T ~[16]byte](e *Encoder, v *T) { e.writeString(uuid.UUID(*v).String()) }

// PGNumeric writes a pgtype.Numeric with all of its digits. NaN and the infinities are strings.
func PGNumeric[T ~sqlform.PGNumeric[M], M ~int8](e *Encoder, v *T) {
	switch n := sqlform.PGNumeric[M](*v); {
	case n.NaN:
		e.Raw(`"NaN"`)
	case n.InfinityModifier != 0:
		ProtoFloat(e, new(math.Inf(int(n.InfinityModifier))))
	case n.Int == nil || n.Int.Sign() == 0 && n.Exp > 0:
		e.Raw("0")
	case e.checkCapacity(max(int(n.Exp), -int(n.Exp))):
		e.writeScaled(n.Int, int(n.Exp))
	}
}

// writeScaled writes coefficient × 10^exponent with no exponent.
func (e *Encoder) writeScaled(coefficient *big.Int, exponent int) {
	digits, negative := strings.CutPrefix(coefficient.String(), "-")
	if negative {
		e.Raw("-")
	}
	switch point := len(digits) + exponent; {
	case exponent >= 0:
		e.Raw(digits + strings.Repeat("0", exponent))
	case point > 0:
		e.Raw(digits[:point] + "." + digits[point:])
	default:
		e.Raw("0." + strings.Repeat("0", -point) + digits)
	}
}

// PGTimestamp writes a pgtype.Timestamp or Timestamptz as an RFC 3339 time, "infinity" or "-infinity".
func PGTimestamp[T ~sqlform.PGInstant[M], M ~int8](e *Encoder, v *T) {
	writeInstant(e, sqlform.PGInstant[M](*v), time.RFC3339Nano)
}

// PGDate writes a pgtype.Date as a date, "infinity" or "-infinity".
func PGDate[T ~sqlform.PGInstant[M], M ~int8](e *Encoder, v *T) {
	writeInstant(e, sqlform.PGInstant[M](*v), time.DateOnly)
}

func writeInstant[M ~int8](e *Encoder, v sqlform.PGInstant[M], layout string) {
	switch {
	case v.InfinityModifier > 0:
		e.Raw(`"infinity"`)
	case v.InfinityModifier < 0:
		e.Raw(`"-infinity"`)
	default:
		e.setBuffer(append(v.Time.AppendFormat(append(e.buf, '"'), layout), '"'))
	}
}

// PGTime writes a pgtype.Time as a time of day.
func PGTime[T ~sqlform.PGTime](e *Encoder, v *T) {
	e.writeString(sqlform.FormatTime(sqlform.PGTime(*v).Microseconds))
}

// PGInterval writes a pgtype.Interval as an ISO 8601 duration.
func PGInterval[T ~sqlform.PGInterval](e *Encoder, v *T) {
	parts := sqlform.PGInterval(*v)
	e.writeString(sqlform.Interval{Microseconds: parts.Microseconds, Days: parts.Days, Months: parts.Months}.String())
}

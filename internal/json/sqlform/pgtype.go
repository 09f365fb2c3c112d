package sqlform

import (
	"math/big"
	"time"
)

// The underlying types of pgx's scalars, through which the runtime reads and writes
// them with no import. M is pgtype.InfinityModifier: 1, 0 or -1.
type (
	// PGInstant underlies pgtype.Date, Timestamp and Timestamptz.
	PGInstant[M any] = struct {
		Time             time.Time
		InfinityModifier M
		Valid            bool
	}
	// PGNumeric underlies pgtype.Numeric.
	PGNumeric[M any] = struct {
		Int              *big.Int
		Exp              int32
		NaN              bool
		InfinityModifier M
		Valid            bool
	}
	// PGTime underlies pgtype.Time.
	PGTime = struct {
		Microseconds int64
		Valid        bool
	}
	// PGInterval underlies pgtype.Interval.
	PGInterval = struct {
		Microseconds int64
		Days, Months int32
		Valid        bool
	}
)

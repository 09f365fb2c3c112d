package toolspec

import "time"

// A Deprecation gives the first and last day of a tool's deprecation period, as
// YYYY-MM-DD, and the name of its replacement, which may be empty.
type Deprecation struct {
	Since, Until, Use string
}

// Ended reports whether d is not nil and its last day in UTC has passed.
func (d *Deprecation) Ended(now time.Time) bool {
	if d == nil {
		return false
	}
	until, err := time.Parse(time.DateOnly, d.Until)
	return err == nil && !now.Before(until.AddDate(0, 0, 1))
}

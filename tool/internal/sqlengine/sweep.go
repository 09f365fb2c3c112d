package sqlengine

import (
	"context"
	"strconv"
	"sync"
	"time"
)

const (
	minSweepInterval = time.Second
	maxSweepInterval = time.Minute
	sweepTimeout     = time.Minute
	// sweepBatchSize bounds how long one deletion holds its locks.
	sweepBatchSize = 1000
)

// sweeper is the timer that deletes expired rows. It stops when the table is empty
// or a statement fails, as on a closed pool, and the next operation restarts it.
type sweeper struct {
	mu      sync.Mutex
	timer   *time.Timer
	dueTime time.Time // zero unless timer is pending
	running sync.Mutex
}

// scheduleSweep ensures that a sweep starts within delay.
func (s *Store) scheduleSweep(delay time.Duration) {
	w, dueTime := &s.sweeper, time.Now().Add(delay)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.dueTime.IsZero() && !w.dueTime.After(dueTime) {
		return
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	w.dueTime, w.timer = dueTime, time.AfterFunc(delay, s.sweepExpiredRows)
}

func (s *Store) sweepExpiredRows() {
	w := &s.sweeper
	w.mu.Lock()
	w.dueTime = time.Time{}
	w.mu.Unlock()
	if !w.running.TryLock() {
		return
	}
	defer w.running.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), sweepTimeout)
	defer cancel()
	// Reading first avoids SQLite's write lock when nothing has expired.
	next, err := s.readNextExpiry(ctx)
	if err == nil && next == nil {
		return
	}
	delay := minSweepInterval
	if err == nil && *next > 0 {
		delay = time.Duration(min(*next, maxSweepInterval.Microseconds())) * time.Microsecond
	} else if err == nil {
		err = s.deleteExpiredRows(ctx)
	}
	if err == nil || s.IsSerializationFailure(err) {
		s.scheduleSweep(max(delay, minSweepInterval))
	}
}

// readNextExpiry returns the microseconds until a row expires, or nil if there is none.
func (s *Store) readNextExpiry(ctx context.Context) (microseconds *int64, err error) {
	b := statement{dialect: s.dialect}
	query := "SELECT (SELECT min(expires_at) FROM toolgen_records) - " + b.bindNow()
	err = s.db.Query(ctx, query, b.args, []any{&microseconds}, func() {})
	return microseconds, err
}

func (s *Store) deleteExpiredRows(ctx context.Context) error {
	for rowCount := int64(sweepBatchSize); rowCount == sweepBatchSize; {
		b := statement{dialect: s.dialect}
		expired := "SELECT id FROM toolgen_records WHERE expires_at <= " + b.bindNow() + " ORDER BY expires_at LIMIT " + strconv.Itoa(sweepBatchSize)
		if s.dialect == PostgreSQL {
			expired += " FOR UPDATE SKIP LOCKED"
		}
		tx, err := s.runInTx(ctx, false, func(tx Tx) (_ bool, err error) {
			rowCount, err = tx.Exec(ctx, "DELETE FROM toolgen_records WHERE id IN ("+expired+")", b.args...)
			return true, err
		})
		if err == nil {
			err = tx.Commit(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

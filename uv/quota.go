package uv

import "sync/atomic"

// A Quota limits how many of something are in use. Nil allows any number. Any goroutine may
// use it.
type Quota struct{ left atomic.Int64 }

// NewQuota allows so many at once.
func NewQuota(count int) *Quota {
	q := new(Quota)
	q.left.Store(int64(count))
	return q
}

// Take uses one, if any is left.
func (q *Quota) Take() bool {
	if q == nil || q.left.Add(-1) >= 0 {
		return true
	}
	q.Return()
	return false
}

// Return undoes a Take that succeeded.
func (q *Quota) Return() {
	if q != nil {
		q.left.Add(1)
	}
}

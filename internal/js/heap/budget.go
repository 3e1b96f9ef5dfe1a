package heap

import (
	"runtime/metrics"
	"sync/atomic"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Budget is a limit on one runtime's size. It keeps an upper bound on that size: the last
// measure, plus what the whole process has allocated while the runtime ran. Only when the
// bound passes the limit does it measure again.
type Budget struct {
	machine *gojaabi.Machine
	roots   []any
	limit   int64

	// room is how much more may be allocated before the next look.
	room atomic.Int64
}

// NewBudget takes the arguments of [Size], and a limit in bytes.
func NewBudget(m *gojaabi.Machine, roots []any, limit int64) *Budget {
	b := &Budget{machine: m, roots: roots, limit: limit}
	b.room.Store(limit)
	return b
}

// Charge notes bytes that the runtime may have allocated, and reports whether it is time to
// call Admit. Any goroutine may call it.
func (b *Budget) Charge(bytes int64) (due bool) { return b.room.Add(-bytes) < 0 }

// Admit reports whether the runtime, with so many more bytes, is within the limit. It is for
// the runtime's goroutine.
func (b *Budget) Admit(bytes int64) bool {
	if bytes > b.limit {
		return false
	}
	if !b.Charge(bytes) {
		return true
	}
	size := readMetric("/memory/classes/heap/objects:bytes") + bytes
	if size > b.limit {
		size = Size(b.machine, b.roots, b.limit-bytes) + bytes
	}
	// A runtime that is nearly full would otherwise spend all its time being measured.
	b.room.Store(max(b.limit-size, b.limit/4))
	return size <= b.limit
}

// Allocated returns how many bytes the process has ever allocated.
func Allocated() int64 { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) int64 {
	sample := [...]metrics.Sample{{Name: name}}
	metrics.Read(sample[:])
	return int64(sample[0].Value.Uint64())
}

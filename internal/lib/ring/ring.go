// Package ring is a first-in, first-out queue that allocates only when it grows.
package ring

// A Queue is empty when zero.
type Queue[T any] struct {
	items      []T // Its length is a power of two.
	head, size int
}

const (
	smallest = 8

	// large is the size above which an empty queue gives its memory back.
	large = 1 << 14
)

// Len counts the items.
func (q *Queue[T]) Len() int { return q.size }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	if q.size == len(q.items) {
		q.grow()
	}
	q.items[(q.head+q.size)&(len(q.items)-1)] = item
	q.size++
}

func (q *Queue[T]) grow() {
	grown := make([]T, max(smallest, 2*len(q.items)))
	moved := copy(grown, q.items[q.head:])
	copy(grown[moved:], q.items[:q.head])
	q.items, q.head = grown, 0
}

// Pop removes the item at the front, of which there must be one.
func (q *Queue[T]) Pop() T {
	var none T
	item := q.items[q.head]
	q.items[q.head] = none
	q.head = (q.head + 1) & (len(q.items) - 1)
	q.size--
	if q.size == 0 && len(q.items) > large {
		*q = Queue[T]{}
	}
	return item
}

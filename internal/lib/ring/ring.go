// Package ring is a first-in, first-out queue that allocates only when it grows.
package ring

// A Queue is empty when zero.
type Queue[T any] struct {
	items      []T // Its length is a power of two.
	head, size int
}

// large is the size above which an empty queue gives its memory back.
const large = 1 << 14

// Len counts the items.
func (q *Queue[T]) Len() int { return q.size }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) { *q.Extend() = item }

// Extend adds a zero item at the back, for the caller to fill in at once. With Front and Drop, it
// spares a large item the copies that Push and Pop make.
func (q *Queue[T]) Extend() *T {
	if q.size == len(q.items) {
		q.grow()
	}
	q.size++
	return &q.items[(q.head+q.size-1)&(len(q.items)-1)]
}

// PushFront adds an item at the front.
func (q *Queue[T]) PushFront(item T) {
	if q.size == len(q.items) {
		q.grow()
	}
	q.head = (q.head - 1) & (len(q.items) - 1)
	q.items[q.head] = item
	q.size++
}

// grow starts from one item, since most streams never queue a second.
func (q *Queue[T]) grow() { q.resize(max(1, 2*len(q.items))) }

// resize moves the items to the start of a new array.
func (q *Queue[T]) resize(length int) {
	items := make([]T, length)
	moved := copy(items, q.items[q.head:])
	copy(items[moved:], q.items[:q.head])
	q.items, q.head = items, 0
}

// Front returns the item at the front, of which there must be one.
func (q *Queue[T]) Front() *T { return &q.items[q.head] }

// Pop removes the item at the front, of which there must be one.
func (q *Queue[T]) Pop() T {
	item := *q.Front()
	q.Drop()
	return item
}

// Drop is Pop for an item that is no longer wanted.
func (q *Queue[T]) Drop() {
	var none T
	q.items[q.head] = none
	q.head = (q.head + 1) & (len(q.items) - 1)
	q.size--
	if q.size == 0 && len(q.items) > large {
		*q = Queue[T]{}
	}
}

// Items lends the items, in order, until the queue next changes.
func (q *Queue[T]) Items() []T {
	if q.head+q.size > len(q.items) {
		q.resize(len(q.items))
	}
	return q.items[q.head : q.head+q.size]
}

// Drain empties the queue and hands over its items.
func (q *Queue[T]) Drain() []T {
	items := q.Items()
	*q = Queue[T]{}
	return items
}

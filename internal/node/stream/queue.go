package stream

import "slices"

// queue is a slice that gives up its front cheaply and reuses its memory.
type queue[T any] struct {
	slots []T
	head  int
}

func (q *queue[T]) size() int  { return len(q.slots) - q.head }
func (q *queue[T]) items() []T { return q.slots[q.head:] }
func (q *queue[T]) front() *T  { return &q.slots[q.head] }

func (q *queue[T]) push(item T) {
	if len(q.slots) == cap(q.slots) && q.head > len(q.slots)/2 {
		q.slots, q.head = slices.Delete(q.slots, 0, q.head), 0
	}
	q.slots = append(q.slots, item)
}

func (q *queue[T]) pushFront(item T) {
	if q.head == 0 {
		q.head = len(q.slots) + 1
		q.slots = append(make([]T, q.head, 2*q.head), q.slots...)
	}
	q.head--
	q.slots[q.head] = item
}

func (q *queue[T]) pop() T {
	var zero T
	item := q.slots[q.head]
	q.slots[q.head] = zero
	q.head++
	if q.head == len(q.slots) {
		q.slots, q.head = q.slots[:0], 0
	}
	return item
}

// drain empties the queue and hands over its items.
func (q *queue[T]) drain() []T {
	items := q.items()
	*q = queue[T]{}
	return items
}

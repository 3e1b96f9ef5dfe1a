package uv

import "slices"

// fifo is a queue that reuses its storage.
type fifo[T any] struct {
	storage []T
	head    int
}

func (f *fifo[T]) items() []T { return f.storage[f.head:] }

func (f *fifo[T]) push(item T) {
	if len(f.storage) == cap(f.storage) && f.head >= len(f.storage)/2 {
		f.storage, f.head = slices.Delete(f.storage, 0, f.head), 0
	}
	f.storage = append(f.storage, item)
}

func (f *fifo[T]) pop() T {
	var zero T
	item := f.storage[f.head]
	f.storage[f.head] = zero
	f.head++
	if f.head == len(f.storage) {
		f.storage, f.head = f.storage[:0], 0
	}
	return item
}

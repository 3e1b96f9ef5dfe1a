// Package priority is a queue in order of a key, from which any item can be taken.
package priority

import "container/heap"

// A Place is what an item embeds to be queued.
type Place struct {
	// Key orders items, least first. Those with equal keys are in the order that they were added.
	Key     int64
	arrival uint64
	index   int
}

func (p *Place) place() *Place { return p }

// An Item is a pointer to a struct that embeds a Place.
type Item interface{ place() *Place }

// A Queue holds items. The zero value is empty.
type Queue[T Item] struct {
	items    items[T]
	arrivals uint64
}

// Items returns the queue's own slice, in which only the first item is in order.
func (q *Queue[T]) Items() []T { return q.items }

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// First returns the least item of a queue that is not empty.
func (q *Queue[T]) First() T { return q.items[0] }

// Add queues an item that is in no queue.
func (q *Queue[T]) Add(item T, key int64) {
	q.arrivals++
	*item.place() = Place{Key: key, arrival: q.arrivals}
	heap.Push(&q.items, item)
}

// Remove takes out an item that is in this queue.
func (q *Queue[T]) Remove(item T) { heap.Remove(&q.items, item.place().index) }

// Change gives an item another key. It keeps its seniority among equals.
func (q *Queue[T]) Change(item T, key int64) {
	item.place().Key = key
	heap.Fix(&q.items, item.place().index)
}

// items implements heap.Interface.
type items[T Item] []T

func (h items[T]) Len() int { return len(h) }

func (h items[T]) Less(i, j int) bool {
	a, b := h[i].place(), h[j].place()
	return a.Key < b.Key || a.Key == b.Key && a.arrival < b.arrival
}

func (h items[T]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place().index, h[j].place().index = i, j
}

func (h *items[T]) Push(item any) {
	item.(T).place().index = len(*h)
	*h = append(*h, item.(T))
}

func (h *items[T]) Pop() any {
	var none T
	last := len(*h) - 1
	item := (*h)[last]
	(*h)[last], *h = none, (*h)[:last]
	return item
}

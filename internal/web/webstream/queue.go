package webstream

import (
	"math"

	"github.com/gonode/gonode/jsbind"
)

// A list is a first-in, first-out queue.
type list[T any] []T

func (l *list[T]) push(item T) { *l = append(*l, item) }

func (l *list[T]) shift() T {
	var none T
	items := *l
	first := items[0]
	items[0] = none
	if len(items) == 1 {
		*l = items[:0] // keeps the capacity of a queue that is usually empty
	} else {
		*l = items[1:]
	}
	return first
}

func (l *list[T]) takeAll() list[T] {
	items := *l
	*l = nil
	return items
}

// A strategy says how much a stream buffers. Without a size function each chunk counts as one.
type strategy struct {
	highWaterMark float64
	size          jsbind.Func
}

func (m *module) strategyFrom(v jsbind.Value, name string, fallback float64) strategy {
	m.checkDictionary(v, name)
	chosen := strategy{highWaterMark: fallback, size: m.optionalFunc(v, name, "size")}
	if mark := jsbind.Get(v, "highWaterMark"); !jsbind.IsUndefined(mark) {
		chosen.highWaterMark = mark.ToFloat()
		if !(chosen.highWaterMark >= 0) {
			panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The property 'strategy.highWaterMark' is invalid. Received %v", mark))
		}
	}
	return chosen
}

// measure returns the size of a chunk, or what went wrong.
func (s strategy) measure(m *module, chunk jsbind.Value) (size float64, thrown jsbind.Value) {
	if !s.size.Valid() {
		return 1, nil
	}
	thrown = m.Try(func() {
		result := s.size.Call(jsbind.Undefined, chunk)
		size = result.ToFloat()
		if !(size >= 0) || math.IsInf(size, 0) {
			panic(m.RangeError("ERR_INVALID_ARG_VALUE", "The argument 'size' is invalid. Received %v", result))
		}
	})
	return size, thrown
}

type sizedChunk struct {
	value jsbind.Value
	size  float64
}

// A chunkQueue holds chunks and the sum of their sizes.
type chunkQueue struct {
	chunks list[sizedChunk]
	total  float64
}

func (q *chunkQueue) push(value jsbind.Value, size float64) {
	q.chunks.push(sizedChunk{value, size})
	q.total += size
}

func (q *chunkQueue) shift() jsbind.Value {
	first := q.chunks.shift()
	q.total = max(q.total-first.size, 0) // rounding can take it below zero
	return first.value
}

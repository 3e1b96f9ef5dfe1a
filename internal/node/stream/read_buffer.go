package stream

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/ring"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A readItem is a buffered chunk. Bytes get their Buffer only when a script reads them.
type readItem struct {
	value jsbind.Value
	data  []byte
	size  int
	// skip is how much of a string has been read. Cutting that off would copy the rest.
	skip int
}

func textItem(text goja.String) readItem { return readItem{value: text, size: text.Length()} }

func (item *readItem) scriptValue(r *jsbind.Realm) jsbind.Value {
	if item.value == nil {
		return buffer.New(r, item.data)
	}
	if item.skip > 0 {
		return item.value.(goja.String).Substring(item.skip, item.skip+item.size)
	}
	return item.value
}

// split cuts the first n units off an item.
func (item *readItem) split(n int) (head readItem) {
	if text, ok := item.value.(goja.String); ok {
		head = textItem(text.Substring(item.skip, item.skip+n))
		item.skip, item.size = item.skip+n, item.size-n
	} else {
		head, *item = readItem{data: item.data[:n:n], size: n}, readItem{data: item.data[n:], size: item.size - n}
	}
	return head
}

type readBuffer struct {
	ring.Queue[readItem]
	length int
}

func (b *readBuffer) add(item *readItem, front bool) {
	b.length += item.size
	if front {
		b.PushFront(*item)
		return
	}
	added := b.Extend()
	added.value, added.data, added.size, added.skip = item.value, item.data, item.size, item.skip
}

// takeUpTo removes at most n units from the first item.
func (b *readBuffer) takeUpTo(n int) (item readItem) {
	if n < b.Front().size {
		item = b.Front().split(n)
	} else {
		item = b.Pop()
	}
	b.length -= item.size
	return item
}

// take removes exactly amount units as one value.
func (b *readBuffer) take(owner *Readable, amount int) jsbind.Value {
	r := owner.stream.Realm
	switch first := b.Front(); {
	case amount == first.size:
		value := first.scriptValue(r)
		b.Drop()
		b.length -= amount
		return value
	case amount < first.size:
		return new(b.takeUpTo(amount)).scriptValue(r)
	}
	if owner.decoder != nil {
		var text goja.StringBuilder
		for amount > 0 {
			item := b.takeUpTo(amount)
			amount -= item.size
			text.WriteString(owner.decode(item).value.(goja.String))
		}
		return text.String()
	}
	data := make([]byte, 0, amount)
	for amount > 0 {
		item := b.takeUpTo(amount)
		amount -= item.size
		data = append(data, item.data...)
	}
	return buffer.New(r, data)
}

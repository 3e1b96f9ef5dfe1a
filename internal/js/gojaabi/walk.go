package gojaabi

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// Size counts the bytes that a machine and some other pointers lead to, and stops once they are
// more than enough. It is for the machine's goroutine. Go describes no closure's variables, so what only
// a Go function value holds is not reached.
func (l *Layouts) Size(m *Machine, roots []any, enough int64) int64 {
	w := l.newWalker()
	for _, root := range append([]any{m, m.r}, roots...) {
		pointer := reflect.ValueOf(root)
		w.reach(pointer.UnsafePointer(), l.of(pointer.Type().Elem()), 1, 1)
	}
	w.finish(enough)
	return w.size
}

func (l *Layouts) newWalker() walker {
	return walker{layouts: l, pages: map[uintptr]*page{}, dynamic: map[typeWord]*layout{}}
}

func (w *walker) finish(enough int64) {
	for len(w.pending) > 0 && w.size <= enough {
		last := &w.pending[len(w.pending)-1]
		at, element := last.at, last.element
		if last.count == 1 {
			w.pending = w.pending[:len(w.pending)-1]
		} else {
			last.at = unsafe.Add(at, element.size)
			last.count--
		}
		w.scan(at, element)
	}
}

type walker struct {
	layouts *Layouts
	size    int64
	pending []run
	// graph, if set, stops the walk where another node begins.
	graph *Graph
	// dynamic holds the layouts of what is in interfaces, by their first word.
	dynamic map[typeWord]*layout

	pages      map[uintptr]*page
	lastPage   *page
	lastNumber uintptr
}

// A run is values side by side that have yet to be scanned.
type run struct {
	at      unsafe.Pointer
	element *layout
	count   int
}

const wordSize = 8

// A page has a bit for each word in a range of addresses. Marking words, rather than
// addresses, counts once the storage that slices, substrings and embedded structs share.
type page [128]uint64

// mark returns how many of the bytes were not yet marked.
func (w *walker) mark(address, size uintptr) (fresh int64) {
	const pageWords = uintptr(len(page{})) * 64
	for word, end := address/wordSize, (address+size+wordSize-1)/wordSize; word < end; {
		if number := word / pageWords; w.lastPage == nil || number != w.lastNumber {
			w.lastPage, w.lastNumber = w.pages[number], number
			if w.lastPage == nil {
				w.lastPage = new(page)
				w.pages[number] = w.lastPage
			}
		}
		count := min(end-word, 64-word%64)
		mask, marks := ^uint64(0)>>(64-count)<<(word%64), &w.lastPage[word%pageWords/64]
		fresh += int64(bits.OnesCount64(mask&^*marks)) * wordSize
		*marks |= mask
		word += count
	}
	return fresh
}

func (w *walker) reach(at unsafe.Pointer, element *layout, length, capacity int) {
	if at == nil || element.size == 0 {
		return
	}
	if len(element.fields) == 0 {
		length = capacity
	}
	fresh := w.mark(uintptr(at), uintptr(length)*element.size)
	if fresh == 0 {
		return
	}
	w.size += fresh + int64(capacity-length)*int64(element.size)
	if len(element.fields) > 0 {
		w.pending = append(w.pending, run{at, element, length})
	}
}

type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

// scan reaches what one value points at. A worker may be changing a string or a slice of
// bytes meanwhile. Those are measured and never read, so the race can only miscount one.
//
//go:norace
func (w *walker) scan(value unsafe.Pointer, l *layout) {
	for i := range l.fields {
		f := &l.fields[i]
		at := unsafe.Add(value, f.offset)
		first := *(*unsafe.Pointer)(at)
		if first == nil || w.graph != nil && w.graph.leaves(at, f) {
			continue
		}
		switch f.kind {
		case reflect.Pointer:
			w.reach(first, f.element, 1, 1)
		case reflect.String:
			length := len(*(*string)(at))
			w.reach(first, f.element, length, length)
		case reflect.Slice:
			slice := (*sliceHeader)(at)
			w.reach(first, f.element, slice.length, slice.capacity)
		case reflect.Interface:
			w.scanInterface(at, w.heldLayout(typeWord(first), f.hasMethods))
		case reflect.Map:
			w.scanMap(at, first, f)
		case reflect.Func:
			const typicalClosure = 48
			if w.mark(uintptr(first), wordSize) > 0 {
				w.size += typicalClosure
			}
		case reflect.Struct: // A Handle.
			if (*Handle)(at).runtime != nil {
				w.scan(at, f.element)
			}
		}
	}
}

// heldLayout returns the layout of what is in an interface with some first word.
func (w *walker) heldLayout(kind typeWord, hasMethods bool) *layout {
	held := w.dynamic[kind]
	if held == nil {
		empty := words{kind: kind}
		if hasMethods {
			table := (*pointers)(unsafe.Pointer(&empty)).kind
			empty.kind = (*[2]typeWord)(table)[1] // A method table names the interface, then the type.
		}
		held = w.layouts.of(reflect.TypeOf(*(*any)(unsafe.Pointer(&empty))))
		w.dynamic[kind] = held
	}
	return held
}

//go:norace
func (w *walker) scanInterface(at unsafe.Pointer, held *layout) {
	data := &(*words)(at).data
	if held.fitsInInterface {
		w.scan(unsafe.Pointer(data), held)
	} else {
		w.reach(*data, held, 1, 1)
	}
}

func (w *walker) scanMap(at, table unsafe.Pointer, f *layoutField) {
	if w.mark(uintptr(table), wordSize) == 0 {
		return
	}
	const header, leastSlots = 48, 8
	entries := reflect.NewAt(f.typ, at).Elem()
	slots := max(leastSlots, entries.Len()*3/2)
	w.size += header + int64(slots)*int64(f.key.size+f.element.size+1)

	key, element := reflect.New(f.key.typ), reflect.New(f.element.typ)
	for entry := entries.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		element.Elem().SetIterValue(entry)
		w.scan(key.UnsafePointer(), f.key)
		w.scan(element.UnsafePointer(), f.element)
	}
}

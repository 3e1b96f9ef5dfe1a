package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// BeginForOf starts the loop or pattern that the current instruction stands for.
func (r *Realm) BeginForOf(iterable Value) {
	iteration, open := r.Iterate(iterable)
	if iteration == nil {
		panic(r.notIterable(iterable))
	}
	r.Machine.BeginIteration(iteration, open)
}

func (r *Realm) requireIterator(iterable Value) *objects.Iterator {
	iterator := r.OpenIterator(iterable, goja.SymIterator)
	if iterator == nil {
		panic(r.notIterable(iterable))
	}
	return iterator
}

type closer interface{ Close() }

// takeIteration ends the innermost loop, and returns what closes it.
func (r *Realm) takeIteration() closer {
	cursor := r.Machine.Cursor()
	r.Machine.EndIteration()
	if iteration, ok := cursor.(objects.Iteration); ok {
		return iteration
	}
	return nothingToClose{}
}

type nothingToClose struct{}

func (nothingToClose) Close() {}

// CloseIteration ends the innermost loop or pattern early.
func (r *Realm) CloseIteration() { r.takeIteration().Close() }

// NextInLoop starts the next turn of the innermost loop, and reports whether there is one.
func NextInLoop(m *Machine) bool {
	value := m.Cursor().Next()
	m.SetLoopValue(value)
	return value != nil
}

func (r *Realm) nextOrJump(o *gojaabi.Operation) {
	if NextInLoop(r.Machine) {
		r.Machine.Advance()
	} else {
		r.Machine.SetPC(o.Target())
	}
}

func (r *Realm) collectRest(*gojaabi.Operation) {
	rest := r.NewBlankArray(0, 0)
	cursor := r.Machine.Cursor()
	for value := cursor.Next(); value != nil; value = cursor.Next() {
		rest.Append(value)
	}
	r.Machine.EndIteration()
	r.Machine.Push(rest.Value())
}

// AppendSpread is `...iterable` in an array literal.
func (r *Realm) AppendSpread(literal *objects.Array, iterable Value) {
	if elements, ok := r.PlainlyIterable(iterable).Storage(); ok {
		first := literal.Len()
		storage := literal.Resize(first + len(elements))[first:]
		for i, element := range elements {
			storage[i] = gojaabi.OrUndefined(element)
		}
		return
	}

	if array := r.PlainlyIterable(iterable); array != nil {
		r.CheckDenseLength(int64(array.Len()))
	}
	iteration, _ := r.Iterate(iterable)
	if iteration == nil {
		panic(r.notIterable(iterable))
	}
	for value := iteration.Next(); value != nil; value = iteration.Next() {
		literal.Append(value)
		r.Machine.Poll()
	}
}

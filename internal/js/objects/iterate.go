package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// An Iteration is the use of an iterator, by a loop, a pattern or a built-in.
type Iteration interface {
	gojaabi.Cursor
	// Close tells an iterator that has not ended that no more is wanted.
	Close()
}

// A Stepper is an iterator of ours that can advance without making a result object.
type Stepper interface {
	// StepsWith reports whether next is the method that Step stands for.
	StepsWith(next Value) bool
	Step() (value Value, done bool)
}

// arrayIteration is the parts of iterating over an array that a script could replace.
type arrayIteration struct {
	prototype    *Object // Of the iterators.
	values, next Value

	iteratorMethod, nextMethod, returnMethod ReadCache
}

func (a *arrayIteration) init(r *Realm) {
	a.values = r.ArrayPrototype.OwnData(iteratorKey)
	a.prototype = r.Adopt(Invoke(a.values.(*goja.Object), r.ArrayPrototype.Value()).(*goja.Object).Prototype())
	a.next = a.prototype.OwnData(nextKey)
	r.QuickenIterators(a.prototype)
	a.iteratorMethod, a.nextMethod, a.returnMethod = r.NewReadCache(iteratorKey), r.NewReadCache(nextKey), r.NewReadCache(returnKey)
}

var (
	iteratorKey        = SymbolKey(goja.SymIterator)
	nextKey, returnKey = NameKey("next"), NameKey("return")
)

// ArrayValues returns what Array.prototype.values was at first.
func (r *Realm) ArrayValues() Value { return r.arrayIteration.values }

// PlainlyIterable returns value if it is an array whose iterator nobody has changed, and else nil.
func (r *Realm) PlainlyIterable(value Value) *Array {
	array, a := r.AdoptArray(value), &r.arrayIteration
	if array == nil || !gojaabi.Identical(a.iteratorMethod.Data(&array.Object), a.values) ||
		!gojaabi.Identical(a.nextMethod.Data(a.prototype), a.next) || a.canClose() {
		return nil
	}
	return array
}

func (a *arrayIteration) canClose() bool {
	return !gojaabi.IsUndefined(a.returnMethod.Data(a.prototype))
}

// An ArrayIteration needs no iterator object.
type ArrayIteration struct {
	array *Array // Nil after the end.
	index int64
}

// Next returns nil at the end.
func (i *ArrayIteration) Next() Value {
	if i.array == nil || i.index >= int64(i.array.length) {
		i.array = nil
		return nil
	}
	i.index++
	if element := i.array.At(i.index - 1); element != nil {
		return element
	}
	return gojaabi.OrUndefined(i.array.GetIdx(i.index-1, nil))
}

// Close matters only if a script has given iterators a return method since the loop began.
func (i *ArrayIteration) Close() {
	if i.array == nil {
		return
	}
	if r := i.array.Realm(); r.arrayIteration.canClose() {
		r.CloseIterator(Invoke(r.arrayIteration.values.(*goja.Object), i.array.Value()).(*goja.Object))
	}
}

// An Iterator is the use of any iterator object.
type Iterator struct {
	// Open names the object until that ends or throws.
	Open       gojaabi.OpenIterator
	NextMethod Value

	realm   *Realm
	stepper Stepper
	native  nativeIterator
}

// Iterate starts to use an iterable. It gives nil if value is not one. The second result
// is nil if there is nothing to close after an exception.
func (r *Realm) Iterate(value Value) (Iteration, *gojaabi.OpenIterator) {
	if array := r.PlainlyIterable(value); array != nil {
		return &ArrayIteration{array: array}, nil
	}
	iterator := r.OpenIterator(value, goja.SymIterator)
	if iterator == nil {
		return nil, nil
	}
	return iterator, &iterator.Open
}

// OpenIterator calls the method of value that has the given key. It gives nil if there is no such function.
func (r *Realm) OpenIterator(value Value, key *goja.Symbol) *Iterator {
	if gojaabi.IsNullish(value) {
		return nil
	}
	method := r.GetProperty(value, SymbolKey(key))
	if !IsCallable(method) {
		return nil
	}
	return r.IteratorFrom(value, method.(*goja.Object), key)
}

// IteratorFrom is OpenIterator for a method that has been read.
func (r *Realm) IteratorFrom(value Value, method *goja.Object, key *goja.Symbol) *Iterator {
	object, ok := Invoke(method, value).(*goja.Object)
	if !ok {
		panic(r.NewError(TypeError, "Result of the %s method is not an object", key))
	}

	iterator := &Iterator{realm: r, NextMethod: gojaabi.OrUndefined(nextKey.Get(object, nil))}
	iterator.Open.Iterator = object
	if stepper, ok := gojaabi.ImplementationOf(object).(Stepper); ok && stepper.StepsWith(iterator.NextMethod) {
		iterator.stepper = stepper
	} else {
		iterator.native = nativeIteratorOf(object, iterator.NextMethod)
	}
	return iterator
}

// Next returns nil at the end.
func (i *Iterator) Next() Value {
	object := i.Open.Iterator
	if object == nil {
		return nil
	}
	i.Open.Iterator = nil // An iterator that throws is not closed.
	value, done := i.step(object)
	if done {
		return nil
	}
	i.Open.Iterator = object
	return value
}

func (i *Iterator) step(object *goja.Object) (value Value, done bool) {
	if i.stepper != nil {
		return i.stepper.Step()
	}
	if i.native.advance != nil {
		return i.native.step(i.realm)
	}

	return i.realm.ReadIteratorResult(i.realm.CallMethod(i.NextMethod, object))
}

// Close calls the return method, unless the iterator has ended.
func (i *Iterator) Close() {
	if object := i.Open.Iterator; object != nil {
		i.Open.Iterator = nil
		i.realm.CloseIterator(object)
	}
}

// CloseIterator calls the return method of an iterator, if it has one.
func (r *Realm) CloseIterator(iterator *goja.Object) {
	if method := Property(iterator, "return"); !gojaabi.IsNullish(method) {
		r.RequireIteratorResult(r.CallMethod(method, iterator))
	}
}

// RequireIteratorResult throws unless result is an object.
func (r *Realm) RequireIteratorResult(result Value) *goja.Object {
	object, ok := result.(*goja.Object)
	if !ok {
		panic(r.NewError(TypeError, "Iterator result %s is not an object", Describe(result)))
	}
	return object
}

// CallMethod is Invoke for a value that may be no function.
func (r *Realm) CallMethod(method, this Value, args ...Value) Value {
	if !IsCallable(method) {
		panic(r.NotAFunction(method))
	}
	return Invoke(method.(*goja.Object), this, args...)
}

// ForEach goes through an iterable, and closes its iterator if visit throws.
func (r *Realm) ForEach(iterable Value, visit func(Value)) {
	iteration, open := r.Iterate(iterable)
	if iteration == nil {
		panic(r.NotIterable(iterable))
	}
	r.Exhaust(iteration, open, visit)
}

// Exhaust is ForEach for an iteration that has begun.
func (r *Realm) Exhaust(iteration Iteration, open *gojaabi.OpenIterator, visit func(Value)) {
	r.Machine.BeginIteration(iteration, open)
	for value := iteration.Next(); value != nil; value = iteration.Next() {
		visit(value)
	}
	r.Machine.EndIteration()
}

// NotIterable makes the error for a value that no expression names.
func (r *Realm) NotIterable(value Value) *goja.Object {
	description := DescribeWithType(value)
	if IsObject(value) {
		description = TypeOf(value)
	}
	return r.NewError(TypeError, "%s is not iterable (cannot read property Symbol(Symbol.iterator))", description)
}

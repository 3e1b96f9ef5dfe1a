package engine

import "github.com/dop251/goja"

// A cursor takes the place of one of goja's iterators in a loop or a pattern. It needs
// no closing.
type cursor interface {
	// next returns nil at the end.
	next() goja.Value
}

// beginLoop stands for an instruction that starts to iterate over the value on top of
// the stack, and then drops so many values. open may return nil.
func beginLoop(o operation, drops int, open func(*Realm, goja.Value) cursor) step {
	return func(m *machine) {
		if c := open(m.realm(), *m.peek(0)); c != nil {
			m.beginIteration(c)
			m.drop(drops)
			m.goTo(o.pc + 1)
		} else {
			o.exec(m)
		}
	}
}

// advanceLoop stands for an instruction that finds the next value, or leaves the loop.
func advanceLoop(o operation) step {
	end := o.pc + o.number()
	return func(m *machine) {
		if c := m.cursor(); c == nil {
			o.exec(m)
		} else if value := c.next(); value == nil {
			m.goTo(end)
		} else {
			m.setLoopValue(value)
			m.goTo(o.pc + 1)
		}
	}
}

// foldIteration returns what stands for an instruction that iterates, or nil. Every
// instruction that can meet a cursor must have one.
func foldIteration(o operation) step {
	switch o.name {
	case "_iterateP":
		return beginLoop(o, 1, (*Realm).elementsOf)
	case "_iterate":
		return beginLoop(o, 0, (*Realm).elementsOf)
	case "iterNext":
		return advanceLoop(o)
	case "iterGetNextOrUndef":
		return fromCursor(o, func(_ *machine, c cursor) goja.Value { return orUndefined(c.next()) })
	case "_newArrayFromIter":
		return fromCursor(o, remainingElements)
	case "_pushSpread":
		return spreadElements(o, pushElements)
	case "_pushArraySpread":
		return spreadElements(o, appendToLiteral)
	}
	return nil
}

func fromCursor(o operation, take func(*machine, cursor) goja.Value) step {
	return func(m *machine) {
		if c := m.cursor(); c != nil {
			m.push(take(m, c))
			m.goTo(o.pc + 1)
		} else {
			o.exec(m)
		}
	}
}

func remainingElements(m *machine, c cursor) goja.Value {
	var rest []goja.Value
	for value := c.next(); value != nil; value = c.next() {
		rest = append(rest, value)
	}
	m.endIteration()
	return m.realm().newArray(rest)
}

// spreadElements stands for an instruction that spreads the top of the stack. use
// reports whether it has taken the elements and dropped their array.
func spreadElements(o operation, use func(*machine, []goja.Value) bool) step {
	return func(m *machine) {
		source := *m.peek(0)
		if elements, dense := arrayOf(source).denseElements(); dense && m.realm().iteratesPlainly(source) && use(m, elements) {
			m.goTo(o.pc + 1)
		} else {
			o.exec(m)
		}
	}
}

func pushElements(m *machine, elements []goja.Value) bool {
	m.drop(1)
	for _, element := range elements {
		m.push(orUndefined(element))
	}
	return true
}

func appendToLiteral(m *machine, elements []goja.Value) bool {
	appended := m.realm().appendElements(*m.peek(1), elements...)
	if appended {
		m.drop(1)
	}
	return appended
}

// iteratesPlainly reports whether value is an array whose iterator nobody has changed.
func (r *Realm) iteratesPlainly(value goja.Value) bool {
	array, b := arrayOf(value), &r.builtins
	return array != nil && array.inheritsOnlyFrom(b.arrayPrototype) &&
		dataOf(ordinaryPart(b.arrayPrototype).symbolEntry(goja.SymIterator)) == b.arrayValues &&
		dataOf(ordinaryPart(b.arrayIterator).table().entries["next"]) == b.arrayNext &&
		!r.iteratorsCanClose()
}

func (r *Realm) iteratorsCanClose() bool {
	for link := r.builtins.arrayIterator; link != nil; link = link.Prototype() {
		if !r.isOrdinary(link) || ordinaryPart(link).table().entries["return"] != nil {
			return true
		}
	}
	return false
}

func (r *Realm) elementsOf(value goja.Value) cursor {
	if !r.iteratesPlainly(value) {
		return nil
	}
	return &elementCursor{array: value.(*goja.Object)}
}

type elementCursor struct {
	array *goja.Object // nil after the end.
	index int64
}

func (c *elementCursor) next() goja.Value {
	if c.array == nil || c.index >= lengthOf(c.array) {
		c.array = nil
		return nil
	}
	c.index++
	return orUndefined(elementOf(c.array, c.index-1))
}

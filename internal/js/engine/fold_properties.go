package engine

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// lookUp reads a property of an object, or a method of a string. It gives nil if
// there is none or if value is anything else.
func lookUp(m *machine, o *operation, value goja.Value, name unistring.String) goja.Value {
	m.goTo(o.pc) // For the stack trace of a getter.
	if object, ok := value.(*goja.Object); ok {
		return getProperty(object, name, value)
	}
	if isString(value) && name != "length" {
		return getProperty(m.realm().builtins.stringPrototype, name, value)
	}
	return nil
}

// readSlowly leaves a read to goja. The first operand is what is read from.
func readSlowly(m *machine, o *operation, operands ...goja.Value) goja.Value {
	if isNullish(operands[0]) {
		return o.evaluateOrThrow(m, operands...)
	}
	return o.evaluate(m, operands...)
}

func (f *folder) readProperty(o *operation, holder expression) expression {
	name, operand := o.text(), holder.compute
	read := func(m *machine) goja.Value {
		value := operand(m)
		if object, ok := value.(*goja.Object); ok {
			m.goTo(o.pc)
			return orUndefined(getProperty(object, name, value))
		}
		return readSlowly(m, o, value)
	}
	if name != "length" {
		return expression{compute: read}
	}

	read = func(m *machine) goja.Value {
		value := operand(m)
		if array := arrayOf(value); array != nil {
			return integerValue(int64(array.size()))
		}
		if text, ok := value.(goja.String); ok {
			return integerValue(int64(text.Length()))
		}
		if length := lookUp(m, o, value, name); length != nil {
			return length
		}
		return readSlowly(m, o, value)
	}
	if holder.isArguments {
		read = f.arguments.length(read)
	}
	return expression{compute: read}
}

// readMethod reads from the value on top of the stack, which stays there as the receiver.
func readMethod(o *operation) computation {
	name := o.text()
	return func(m *machine) goja.Value {
		receiver := *m.peek(0)
		if method := lookUp(m, o, receiver, name); method != nil {
			return method
		}
		return readSlowly(m, o, receiver)
	}
}

func (f *folder) readElement(o *operation, holder, member expression) expression {
	if holder.isArguments {
		return expression{compute: f.arguments.element(o, member.compute)}
	}

	first, second := holder.compute, member.compute
	return expression{compute: func(m *machine) goja.Value {
		value, key := first(m), second(m)
		object, isObject := value.(*goja.Object)
		if !isObject {
			if character := characterAt(value, key); character != nil {
				return character
			}
			return readSlowly(m, o, value, key)
		}

		m.goTo(o.pc)
		if index, ok := integerOf(key); ok {
			return orUndefined(elementOf(object, index))
		}
		if name, ok := asciiOf(key); ok {
			return orUndefined(getProperty(object, unistring.String(name), value))
		}
		if symbol, ok := key.(*goja.Symbol); ok {
			return orUndefined(object.GetSymbol(symbol))
		}
		return o.evaluate(m, value, key)
	}}
}

func (f *folder) writeProperty(o *operation, holder expression, compute computation) step {
	name, strict, operand := o.text(), o.name == "setPropStrictP", holder.compute
	isLength, isThis, next := name == "length", holder.isThis, f.destination(o.pc+1)
	fields := f.fields
	if isThis {
		*fields++
	}

	return func(m *machine) {
		target, value := operand(m), compute(m)
		m.goTo(o.pc)
		if isThis {
			reserve(target, *fields)
		}
		if object, ok := target.(*goja.Object); !ok {
			o.evaluate(m, target, value)
		} else if !isLength || !truncate(target, value) {
			setProperty(object, name, value, strict)
		}
		m.goTo(next)
	}
}

// reserve makes room in an empty object for the properties that its constructor sets.
func reserve(target goja.Value, count int) {
	const smallMap = 8
	if table, plain := plainTable(target); plain && cap(*table.names) == 0 {
		if count > smallMap {
			table.entries = make(map[unistring.String]goja.Value, count)
		}
		ordinaryPart(target.(*goja.Object)).setTable(make([]unistring.String, 0, count), table.entries)
	}
}

func writeElement(o *operation, holder, member, compute computation) step {
	return func(m *machine) {
		target, key, value := holder(m), member(m), compute(m)
		if index, ok := integerOf(key); ok && m.realm().setElement(target, index, value) {
			m.goTo(o.pc + 1)
			return
		}
		m.push(target)
		m.push(key)
		m.push(value)
		m.goTo(o.pc)
		o.exec(m)
	}
}

// A literal is an object or array literal. Nothing can see one before it is finished,
// so it is made at its full size.
type literal struct {
	isArray bool
	names   []unistring.String
	values  []computation
}

// extendLiteral folds an instruction that adds a value to the literal under it.
func (r *run) extendLiteral(o *operation) bool {
	if len(r.pending)-r.pushed < 2 {
		return false
	}
	l := r.pending[len(r.pending)-2].literal
	if l == nil || !l.isArray && slices.Contains(l.names, o.text()) {
		return false
	}
	l.names, l.values = append(l.names, o.text()), append(l.values, r.take().compute)
	return true
}

func (l *literal) computation() computation {
	names, values := sharedNames(l.names...), l.values
	if l.isArray {
		return func(m *machine) goja.Value {
			elements := make([]goja.Value, len(values))
			for i, compute := range values {
				elements[i] = compute(m)
			}
			return m.realm().newArray(elements)
		}
	}
	return func(m *machine) goja.Value {
		object, table := m.realm().newObject(names)
		for i, compute := range values {
			table.entries[names[i]] = compute(m)
		}
		return object
	}
}

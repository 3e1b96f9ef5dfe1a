package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// goja builds `arguments` on entry to a function, as an object with a property for each.
// Most functions only read its length or an element, or pass it to apply. So a folded
// function keeps the bare values in the variable, until it needs the object itself.

// savedArguments stands in a variable for an arguments object. Scripts never see it.
type savedArguments struct {
	goja.Value
	declared, extra []goja.Value
	copied          [3]goja.Value
}

// An argumentsSlot is a function's variable `arguments`, and the instruction that fills it.
type argumentsSlot struct {
	variable
	create *operation
}

// deferArguments does nothing unless the variable is the function's alone, and is never assigned to.
func (f *folder) deferArguments() {
	at := slices.IndexFunc(f.source, func(o operation) bool { return o.name == "createArgsMapped" || o.name == "createArgsUnmapped" })
	if at < 0 || f.dynamicNames || f.source[0].name != "enterFunc" || f.source[at+1].name != "initStack1P" {
		return
	}
	v, _ := variableOf(&f.source[at+1])
	slot := &argumentsSlot{v, &f.source[at]}

	var reads []int
	for pc := at + 2; pc < len(f.source); pc++ {
		other, ok := variableOf(&f.source[pc])
		if ok = ok && slot.holds(other); ok && other.access != reading || f.source[pc].name == "_createArgsRestStash" {
			return
		} else if ok {
			reads = append(reads, pc)
		}
	}

	f.arguments, f.code[at] = slot, slot.save()
	for _, pc := range reads {
		f.code[pc] = step(func(m *machine) {
			m.push(slot.object(m))
			m.goTo(pc + 1)
		})
	}
}

// holds reports whether v is the variable. s may be nil.
func (s *argumentsSlot) holds(v variable) bool {
	return s != nil && v.home == s.home && v.index == s.index
}

func (s *argumentsSlot) save() step {
	parameters, followsParameters := s.create.number(), s.create.name == "createArgsMapped"
	return func(m *machine) {
		saved := &savedArguments{}
		saved.declared, saved.extra = m.savedArguments(parameters)
		if !followsParameters {
			saved.declared = append(saved.copied[:0], saved.declared...)
		}
		m.push(saved)
		m.goTo(s.create.pc + 1)
	}
}

// unmade returns what the variable holds, in either form.
func (s *argumentsSlot) unmade(m *machine) goja.Value { return *m.frameSlot(s.index) }

func (s *argumentsSlot) object(m *machine) goja.Value {
	if saved, ok := s.unmade(m).(*savedArguments); ok {
		m.withSavedArguments(saved.declared, saved.extra, func() {
			object := s.create.evaluate(m)
			*m.frameSlot(s.index) = object
		})
	}
	return s.unmade(m)
}

func (s *argumentsSlot) length(ofObject computation) computation {
	return func(m *machine) goja.Value {
		if _, ok := s.unmade(m).(*savedArguments); ok {
			return integerValue(int64(m.argumentCount()))
		}
		return ofObject(m)
	}
}

func (s *argumentsSlot) element(o *operation, member computation) computation {
	return func(m *machine) goja.Value {
		key := member(m)
		saved, isSaved := s.unmade(m).(*savedArguments)
		index, isIndex := integerOf(key)
		switch {
		case !isSaved || !isIndex || index < 0:
			return o.evaluate(m, s.object(m), key)
		case index < int64(len(saved.declared)):
			return orUndefined(saved.declared[index])
		case index < int64(m.argumentCount()):
			return saved.extra[int(index)-len(saved.declared)]
		case ordinaryPart(m.realm().builtins.objectPrototype).hasIndexes():
			return o.evaluate(m, s.object(m), key)
		}
		return goja.Undefined()
	}
}

func restParameter(declared int) computation {
	return func(m *machine) goja.Value {
		rest := make([]goja.Value, max(m.argumentCount()-declared, 0))
		for i := range rest {
			rest[i] = *m.frameSlot(1 + declared + i)
		}
		return m.realm().newArray(rest)
	}
}

package interpreter

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Scopes and private fields have no names while a program runs. A heap snapshot finds them
// in the code that uses them, as an error message does.

// A Slot is a variable of a Scope, or a private field of a Brand.
type Slot struct {
	Scope *gojaabi.Scope
	Brand *gojaabi.PrivateBrand
	Index int
}

// A capture is a use of what is so many levels outside a function.
type capture struct {
	level, index        int
	isPrivate, isStatic bool
	name                string
}

// Captures remembers what each function's code uses. The zero value is not ready: use make.
type Captures map[*gojaabi.Bytecode][]capture

// Visit names the slots that a function, or any that it may make, refers to.
func (known Captures) Visit(function *goja.Object, visit func(Slot, string)) {
	closure := closureOf(function)
	if closure == nil || closure.code == nil {
		return
	}
	for _, used := range known.of(closure.code.bytecode) {
		if slot, found := closure.slotOf(used); found {
			visit(slot, used.name)
		}
	}
}

func (c *Closure) slotOf(used capture) (Slot, bool) {
	if !used.isPrivate {
		scope := c.scope
		for level := 0; level < used.level && scope != nil; level++ {
			scope = scope.Outer
		}
		return Slot{Scope: scope, Index: used.index}, scope != nil
	}

	class := c.private
	for level := 0; level < used.level && class != nil; level++ {
		class = class.Outer
	}
	switch {
	case class == nil:
		return Slot{}, false
	case used.isStatic:
		return Slot{Brand: class.StaticType, Index: used.index}, true
	}
	return Slot{Brand: class.InstanceType, Index: used.index}, true
}

func (known Captures) of(bytecode *gojaabi.Bytecode) []capture {
	captures, done := known[bytecode]
	if !done && bytecode != nil {
		captures = slices.Collect(maps.Keys(known.find(decompiler{NewFlow(bytecode), bytecode})))
		known[bytecode] = captures
	}
	return captures
}

func (known Captures) find(d decompiler) map[capture]bool {
	if d.Flow == nil {
		return nil
	}
	found, hasClass := map[capture]bool{}, slices.ContainsFunc(d.Operations, func(o gojaabi.Operation) bool { return o.Opcode == gojaabi.NewClass })
	add := func(used capture, pc int) {
		if !used.isPrivate {
			used.level -= d.Depth(pc)
		}
		// Within a class of the function's own, a private name's level counts from that class.
		if used.name != "" && used.level >= 0 && d.Reaches(pc) && (!used.isPrivate || !hasClass) {
			found[used] = true
		}
	}
	for pc := range d.Operations {
		switch o := &d.Operations[pc]; o.Opcode {
		case gojaabi.LoadScoped:
			add(capture{level: o.Level, index: o.N, name: d.variable(o)}, pc)
		case gojaabi.GetPrivate, gojaabi.SetPrivate:
			if member := gojaabi.Operands[gojaabi.PrivateOperands](o); !member.IsMethod {
				add(capture{int(member.Level), int(member.Idx), true, member.IsStatic, "#" + member.Name.String()}, pc)
			}
		case gojaabi.NewFunction, gojaabi.NewClass:
			for _, used := range known.of(o.Children()[0]) {
				add(used, pc)
			}
		}
	}
	return found
}

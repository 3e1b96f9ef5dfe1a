package interpreter

import (
	"cmp"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// V8's errors name the expression that has the wrong value, as in "user.save is not a
// function". Here that is rebuilt from the bytecode, with the names of variables from the source.

const unnamed = "(intermediate value)"

type decompiler struct {
	*Flow
	bytecode *gojaabi.Bytecode
}

// decompiler returns one for the running code, and its current instruction. That is nil if it cannot be followed.
func (r *Realm) decompiler() (decompiler, *gojaabi.Operation) {
	bytecode := runningCode(r.Machine).bytecode
	d := decompiler{NewFlow(bytecode), bytecode}
	if d.Flow == nil {
		return d, nil
	}
	return d, &d.Operations[r.Machine.PC()]
}

// operand returns the expression that is at a depth of the stack before an instruction, or "".
func (d decompiler) operand(user *gojaabi.Operation, depth int) string {
	maker := d.maker(user, depth)
	if maker == nil {
		return ""
	}
	switch maker.Opcode {
	case gojaabi.Constant:
		if gojaabi.IsString(maker.Constant()) {
			return `"` + maker.Constant().String() + `"`
		}
		return maker.Constant().String()
	case gojaabi.LoadGlobal:
		return maker.Name.String()
	case gojaabi.LoadSlot, gojaabi.LoadScoped:
		return d.variable(maker)
	case gojaabi.Duplicate:
		return d.operand(maker, maker.N)
	case gojaabi.RequireObjectCoercible, gojaabi.DropSecond, gojaabi.Count:
		return d.operand(maker, 0)
	case gojaabi.GetProperty:
		return d.holder(maker, 0, ".") + maker.Name.String()
	case gojaabi.GetSuperProperty:
		return unnamed + "." + maker.Name.String()
	case gojaabi.GetPrivate:
		return d.holder(maker, 0, ".#") + gojaabi.Operands[gojaabi.PrivateOperands](maker).Name.String()
	case gojaabi.GetElement:
		key := cmp.Or(d.operand(maker, 0), unnamed)
		if name, isQuoted := strings.CutPrefix(key, `"`); isQuoted {
			return d.holder(maker, 1, ".") + strings.TrimSuffix(name, `"`)
		}
		return d.holder(maker, 1, "[") + key + "]"
	case gojaabi.Call:
		return cmp.Or(d.operand(maker, maker.N), unnamed) + "(...)"
	}
	return unnamed
}

func (d decompiler) holder(access *gojaabi.Operation, depth int, punctuation string) string {
	before := access.PC - 1
	if d.Operations[before].Opcode == gojaabi.Count {
		before--
	}
	if d.Operations[before].Opcode == gojaabi.JumpOverChain {
		punctuation = "?" + punctuation
	}
	return cmp.Or(d.operand(access, depth), unnamed) + punctuation
}

// maker returns the last instruction to put a value in a place of the stack, or nil.
func (d decompiler) maker(user *gojaabi.Operation, depth int) *gojaabi.Operation {
	place := d.Height(user.PC) - 1 - depth
	for pc := user.PC - 1; pc >= 0; pc-- {
		o := &d.Operations[pc]
		effect := o.Effect()
		if lowest := d.Height(pc) - effect.Pops; d.Reaches(pc) && lowest <= place && place < lowest+effect.Pushes {
			return o
		}
	}
	return nil
}

func (d decompiler) variable(load *gojaabi.Operation) string {
	if load.Is(gojaabi.IsThis) || load.Opcode == gojaabi.LoadSlot && load.N == 0 {
		return "this"
	}
	source := d.bytecode.SourceAt(load.PC)
	if source == "" && d.Operations[max(load.PC-1, 0)].Opcode == gojaabi.Constant {
		source = d.bytecode.SourceAt(load.PC - 1) // A call's position is that of its receiver.
	}
	end := 0
	for end < len(source) && IsWordByte(source[end]) {
		end++
	}
	return source[:end]
}

// IsWordByte reports whether a byte of UTF-8 can be part of a name.
func IsWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c == '#' || c >= 0x80
}

// describeOperand names an operand of the current instruction, or else shows its value.
func (r *Realm) describeOperand(depth int, value Value) string {
	if d, current := r.decompiler(); current != nil {
		return cmp.Or(d.operand(current, depth), objects.Describe(value))
	}
	return objects.Describe(value)
}

func (r *Realm) describeCallee(callee Value) string {
	if d, current := r.decompiler(); current != nil {
		return cmp.Or(d.operand(current, current.N), objects.Describe(callee))
	}
	return objects.Describe(callee)
}

func (r *Realm) notCallable(callee Value) *goja.Object {
	if gojaabi.IsUnresolved(callee) {
		callee.ToBoolean() // It throws a ReferenceError.
	}
	return r.NewError(objects.TypeError, "%s is not a function", r.describeCallee(callee))
}

func (r *Realm) notIterable(value Value) *goja.Object {
	d, current := r.decompiler()
	if current == nil {
		return r.NotIterable(value)
	}
	expression := d.operand(current, 0)
	if function, isCall := strings.CutSuffix(expression, "(...)"); isCall {
		return r.NewError(objects.TypeError, "%s is not a function or its return value is not iterable", function)
	}
	isPattern := current.Opcode == gojaabi.BeginForOf && !current.Is(gojaabi.Discard)
	if expression == "" || isPattern && d.maker(current, 0).Opcode == gojaabi.GetProperty {
		return r.NotIterable(value)
	}
	return r.NewError(objects.TypeError, "%s is not iterable", expression)
}

// RequireDestructurable throws if the operand of the object pattern at the current instruction is nullish.
func (r *Realm) RequireDestructurable(value Value) {
	if !gojaabi.IsNullish(value) {
		return
	}
	expression, property := objects.DescribeWithType(value), ""
	if d, current := r.decompiler(); current != nil {
		expression = cmp.Or(d.operand(current, 0), expression)
		name := firstProperty(d.Operations[current.PC+1:])
		if name != "" && strings.HasPrefix(expression, unnamed+"[") { // A pattern within another.
			r.GetProperty(value, objects.StringKey(name))
		}
		if name != "" {
			property = "property '" + name + "' of "
		}
	}
	panic(r.NewError(objects.TypeError, "Cannot destructure %s'%s' as it is %s.", property, expression, value))
}

func firstProperty(pattern []gojaabi.Operation) string {
	if len(pattern) < 2 || pattern[0].Opcode != gojaabi.Duplicate {
		return ""
	}
	switch first := &pattern[1]; first.Opcode {
	case gojaabi.GetProperty:
		return first.Name.String()
	case gojaabi.Constant:
		return first.Constant().String()
	}
	return ""
}

package interpreter

import (
	"math/big"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/floats"
)

// keepWhole follows an instruction that can leave a whole number as a float, as ++ does with "1", and any that rounds to 2**53.
func (r *Realm) keepWhole(o *gojaabi.Operation) {
	m := r.Machine
	o.Exec(m)
	m.SetPC(o.PC)
	m.Replace(1, gojaabi.KeepWhole(m.Peek(0)))
}

// power leaves BigInts to goja.
func (r *Realm) power(o *gojaabi.Operation) {
	m := r.Machine
	base := toNumeric(m.Peek(1))
	exponent := toNumeric(m.Peek(0))
	if goja.IsBigInt(base) || goja.IsBigInt(exponent) {
		r.checkBigPower(base, exponent)
		m.Replace(2, o.Evaluate(m, base, exponent))
	} else {
		m.Replace(2, m.Number(floats.Pow(base.ToFloat(), exponent.ToFloat())))
	}
}

func (r *Realm) checkBigPower(base, exponent Value) {
	const maxBits = 1 << 30
	number, isBig := base.Export().(*big.Int)
	power, isBigToo := exponent.Export().(*big.Int)
	if !isBig || !isBigToo {
		return
	}
	bits := new(big.Int).Mul(power, big.NewInt(int64(number.BitLen()-1)))
	if number.BitLen() > 1 && bits.Cmp(big.NewInt(maxBits)) >= 0 {
		panic(r.NewError(objects.RangeError, "Maximum BigInt size exceeded"))
	}
}

func toNumeric(value Value) Value {
	if object, ok := value.(*goja.Object); ok {
		value = objects.ToPrimitive(object, "number")
	}
	if goja.IsBigInt(value) {
		return value
	}
	return value.ToNumber()
}

func (r *Realm) concatenate(count int) {
	m := r.Machine
	m.Replace(count, r.Concatenate(m.Above(m.Height()-count)))
}

// Concatenate joins the strings of a template literal. It copies only short ones.
func (r *Realm) Concatenate(parts []Value) Value {
	const shortResult = 256

	total := 0
	for _, part := range parts {
		length, _ := gojaabi.LengthOf(part)
		total += length
	}
	if total <= shortResult {
		return gojaabi.Join(parts, nil)
	}
	joined := parts[0]
	for _, part := range parts[1:] {
		joined = r.Concat(joined, part)
	}
	return joined
}

func (r *Realm) instanceOf(*gojaabi.Operation) {
	m := r.Machine
	m.Replace(2, gojaabi.Boolean(r.InstanceOf(m.Peek(1), m.Peek(0))))
}

func (r *Realm) in(*gojaabi.Operation) {
	m := r.Machine
	m.Replace(2, gojaabi.Boolean(r.In(m.Peek(1), m.Peek(0))))
}

// leave replaces an operation's operands with its result, under which a Callee keeps the first.
func (r *Realm) leave(o *gojaabi.Operation, operands int, result Value) {
	switch {
	case o.Is(gojaabi.Discard):
		r.Machine.Drop(operands)
	case o.Is(gojaabi.Callee):
		r.Machine.Replace(operands-1, result)
	default:
		r.Machine.Replace(operands, result)
	}
}

func (r *Realm) getElement(o *gojaabi.Operation) {
	r.leave(o, 2, r.GetElement(r.Machine.Peek(1), r.Machine.Peek(0)))
}

func (r *Realm) getElementKeepingKey(*gojaabi.Operation) {
	m := r.Machine
	m.Replace(1, KeyFor(m.Peek(1), m.Peek(0)))
	m.Push(r.GetElement(m.Peek(1), m.Peek(0)))
}

// KeyFor converts a key that is an object, so that using it twice runs a script once.
func KeyFor(holder, key Value) Value {
	if !objects.IsObject(key) || gojaabi.IsNullish(holder) {
		return key
	}
	return objects.KeyOf(key).Value()
}

func (r *Realm) getSuperProperty(o *gojaabi.Operation) {
	m := r.Machine
	key := objects.NameKey(o.Name)
	if super, ok := m.Peek(0).(*goja.Object); ok {
		r.leave(o, 2, gojaabi.OrUndefined(key.Get(super, m.Peek(1))))
	} else {
		r.GetProperty(m.Peek(0), key) // It throws.
	}
}

func (r *Realm) setProperty(o *gojaabi.Operation) {
	m := r.Machine
	r.SetProperty(m.Peek(1), objects.NameKey(o.Name), m.Peek(0), o.Is(gojaabi.Strict))
	r.leave(o, 2, m.Peek(0))
}

func (r *Realm) setElement(o *gojaabi.Operation) {
	m := r.Machine
	r.SetElement(m.Peek(2), m.Peek(1), m.Peek(0), o.Is(gojaabi.Strict))
	r.leave(o, 3, m.Peek(0))
}

// referToProperty names the property in the error for a holder that is nullish.
func (r *Realm) referToProperty(o *gojaabi.Operation) {
	m := r.Machine
	if gojaabi.IsNullish(m.Peek(0)) && runningCode(m).bytecode.OpcodeAt(o.PC+1) == gojaabi.Plain {
		r.GetProperty(m.Peek(0), objects.NameKey(o.Name))
	}
	o.Exec(m)
	m.SetPC(o.PC)
}

func (r *Realm) deleteProperty(o *gojaabi.Operation) {
	m := r.Machine
	if o.Opcode == gojaabi.DeleteProperty {
		m.Push(gojaabi.NameValue(o.Name))
	}
	m.Replace(2, gojaabi.Boolean(r.DeleteElement(m.Peek(1), m.Peek(0), o.Is(gojaabi.Strict))))
}

func (r *Realm) spreadProperties(*gojaabi.Operation) {
	m := r.Machine
	objects.Plain(m.Peek(1)).CopyFrom(m.Peek(0))
	m.Drop(1)
}

func (r *Realm) copyRest(*gojaabi.Operation) {
	m := r.Machine
	m.Push(r.RestOf(gojaabi.As[gojaabi.PatternSource](m.Peek(0).(*goja.Object))))
}

func (r *Realm) appendSpread(*gojaabi.Operation) {
	m := r.Machine
	r.AppendSpread(objects.ArrayOf(m.Peek(1)), m.Peek(0))
	m.Drop(1)
}

func (r *Realm) beginForOf(o *gojaabi.Operation) {
	r.BeginForOf(r.Machine.Peek(0))
	if o.Is(gojaabi.Discard) {
		r.Machine.Drop(1)
	}
}

func (r *Realm) newRest(o *gojaabi.Operation) {
	m := r.Machine
	switch {
	case o.Is(gojaabi.InScope):
		m.Push(r.ArrayFrom(m.Scope().ExtraArgs...))
	case runningCode(m).hasRestSlot:
		m.Push(m.Slot(o.N + 1))
	default:
		o.Exec(m)
		m.SetPC(o.PC)
	}
}

// returnFromDerived first puts `this` where the caller looks for it.
func (r *Realm) returnFromDerived(o *gojaabi.Operation) {
	m := r.Machine
	scope, own := m.Scope(), closureOf(m.Callee()).scope
	for scope.Outer != own { // After a finally block it may be nearer than the instruction says.
		scope = scope.Outer
	}
	m.SetSlot(0, scope.Values[o.N])
	r.halt(m.Peek(0))
}

// newTemplateObject makes one object for each tagged template, however often that is evaluated.
func (r *Realm) newTemplateObject(o *gojaabi.Operation) {
	script, operands := runningCode(r.Machine).script, gojaabi.Operands[gojaabi.TemplateOperands](o)
	if script.templateObjects[operands] == nil {
		cooked, raw := r.arrayOfEntries(operands.Cooked), r.arrayOfEntries(operands.Raw)
		raw.Restrict(true)
		cooked.PutHidden(objects.NameKey("raw"), raw.Value())
		cooked.Restrict(true)
		if script.templateObjects == nil {
			script.templateObjects = map[*gojaabi.TemplateOperands]*goja.Object{}
		}
		script.templateObjects[operands] = cooked.Value()
	}
	r.Machine.Push(script.templateObjects[operands])
}

func (r *Realm) arrayOfEntries(entries []Value) *objects.Array {
	array := r.NewBlankArray(0, len(entries))
	for _, entry := range entries {
		array.Append(gojaabi.DescriptorOf(entry).Value)
	}
	return array
}

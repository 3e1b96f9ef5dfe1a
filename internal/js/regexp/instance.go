package regexp

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// An Instance is a RegExp object. It takes one allocation.
type Instance struct {
	objects.Object
	expression *expression

	// These are where its first property starts out. See lastIndex.
	slots      [1]value
	descriptor gojaabi.Descriptor
}

func instanceOf(object value) *Instance { return objects.As[Instance](object) }

func (c *class) newInstance(prototype *goja.Object, e *expression) *Instance {
	re := &Instance{expression: e, descriptor: gojaabi.Descriptor{Value: integer(0), Writable: true}}
	re.slots[0] = re.descriptor.Entry()
	re.Init(c.Realm, re, prototype)
	re.Furnish(c.instanceShape, re.slots[:])
	return re
}

func (c *class) requireInstance(this value, method string) *Instance {
	re := instanceOf(this)
	if re == nil {
		panic(c.incompatible(this, method))
	}
	return re
}

// lastIndex returns that property, which is always data and cannot be deleted.
func (re *Instance) lastIndex() *gojaabi.Descriptor { return gojaabi.DescriptorOf(re.FirstEntry()) }

func (re *Instance) setLastIndex(index int) {
	if property := re.lastIndex(); property.Writable {
		property.Value = integer(index)
	} else {
		setLastIndex(re.Value(), integer(index))
	}
}

// untouched returns nil unless an object is a RegExp on which no script could notice
// that a method takes its quick path.
func (c *class) untouched(object value) *Instance {
	re := instanceOf(object)
	if re == nil || !re.Is(c.instanceShape, c.prototype) || !c.flagGetters.Intact() {
		return nil
	}
	if property := re.lastIndex(); !property.Writable || !gojaabi.IsNumber(property.Value) {
		return nil
	}
	if c.execCache.Data(&re.Object) != value(c.builtinExec) {
		return nil
	}
	return re
}

// call is RegExp without `new`, which returns a regular expression as it is.
func (c *class) call(in call) value {
	pattern, flags := in.Argument(0), in.Argument(1)
	isRegExp := c.isRegExp(pattern)
	if isRegExp && gojaabi.IsUndefined(flags) && get(pattern.(*goja.Object), objects.NameKey("constructor")) == value(c.constructor) {
		return pattern
	}
	return c.create(pattern, flags, isRegExp, nil)
}

func (c *class) construct(args []value, newTarget *goja.Object) *goja.Object {
	in := call{Arguments: args}
	return c.create(in.Argument(0), in.Argument(1), c.isRegExp(in.Argument(0)), newTarget)
}

func (c *class) create(pattern, flags value, isRegExp bool, newTarget *goja.Object) *goja.Object {
	keepsFlags := gojaabi.IsUndefined(flags)
	if model := instanceOf(pattern); model != nil {
		e := model.expression
		if keepsFlags {
			return c.newInstance(c.prototypeFor(newTarget), e).Value()
		}
		pattern = e.source
	} else if isRegExp {
		model := pattern.(*goja.Object)
		pattern = get(model, sourceKey)
		if keepsFlags {
			flags = get(model, flagsKey)
		}
	}
	return c.newInstance(c.prototypeFor(newTarget), c.expressionOf(pattern, flags)).Value()
}

func (c *class) prototypeFor(newTarget *goja.Object) *goja.Object {
	if newTarget == nil || newTarget == c.constructor {
		return c.prototype
	}
	return objects.PrototypeFor(newTarget, c.prototype)
}

// compile is Annex B's way to give an object another pattern.
func (c *class) compile(in call) value {
	re := c.requireInstance(in.This, "compile")
	switch model := instanceOf(in.Argument(0)); {
	case model == nil:
		re.expression = c.expressionOf(in.Argument(0), in.Argument(1))
	case gojaabi.IsUndefined(in.Argument(1)):
		re.expression = model.expression
	default:
		panic(c.NewError(objects.TypeError, "Cannot supply flags when constructing one RegExp from another"))
	}
	re.setLastIndex(0)
	return in.This
}

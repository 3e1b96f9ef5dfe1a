package regexp

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

func (c *class) match(object *goja.Object, input subject, _ value) value {
	var all []value
	if re := c.untouched(object); re != nil {
		if !re.expression.Flags.Has(regex.Global) {
			return orNull(c.execInstance(re, input))
		}
		c.findAll(re, input, func(captures []int32) { all = append(all, input.group(captures, 0)) })
	} else {
		flags := flagsIn(c.flagsOf(object))
		if !flags.Has(regex.Global) {
			return orNull(c.callExec(object, input))
		}
		setLastIndex(object, integer(0))
		for match := c.callExec(object, input); match != nil; match = c.callExec(object, input) {
			all = append(all, c.takeMatched(object, match, input, flags))
		}
	}

	if all == nil {
		return gojaabi.Null
	}
	return c.NewArray(all)
}

func (c *class) search(object *goja.Object, input subject, _ value) value {
	if re := c.untouched(object); re != nil {
		if captures := c.find(re.expression, input, 0, re.expression.Flags.Has(regex.Sticky)); captures != nil {
			return integer(int(captures[0]))
		}
		return integer(-1)
	}

	previous := get(object, lastIndexKey)
	if !previous.SameAs(integer(0)) {
		setLastIndex(object, integer(0))
	}
	match := c.callExec(object, input)
	if !get(object, lastIndexKey).SameAs(previous) {
		setLastIndex(object, previous)
	}
	if match == nil {
		return integer(-1)
	}
	return get(match, objects.NameKey("index"))
}

// An iterator is what matchAll returns.
type iterator struct {
	objects.Object
	regExp *goja.Object // Nil once it has finished.
	input  subject
	flags  regex.Flags
}

func (c *class) matchAll(object *goja.Object, input subject, _ value) value {
	species, flags := c.speciesOf(object), c.flagsOf(object)
	copied := objects.ConstructorOf(species)([]value{object, flags}, species)
	setLastIndex(copied, gojaabi.Integer(toLength(get(object, lastIndexKey))))

	if c.iteratorPrototype == nil {
		c.buildIteratorPrototype()
	}
	it := &iterator{regExp: copied, input: input, flags: flagsIn(flags)}
	return it.Init(c.Realm, it, c.iteratorPrototype)
}

func (c *class) buildIteratorPrototype() {
	prototype := c.NewInstance(gojaabi.IteratorPrototype(c.VM), 2)
	prototype.Method("next", 0, c.next)
	tag := &gojaabi.Descriptor{Value: gojaabi.ASCII("RegExp String Iterator"), Configurable: true}
	prototype.AddSym(goja.SymToStringTag, tag.Entry())
	c.iteratorPrototype = prototype.Value()
}

func (c *class) next(in call) value {
	it := objects.As[iterator](in.This)
	if it == nil {
		panic(c.NewError(objects.TypeError,
			"%%RegExpStringIterator%%.prototype.next method called on incompatible receiver %s", objects.Describe(in.This)))
	}

	var match *goja.Object
	regExp := it.regExp
	if regExp != nil {
		match = c.callExec(regExp, it.input)
	}
	if match != nil && it.flags.Has(regex.Global) {
		c.takeMatched(regExp, match, it.input, it.flags)
	} else {
		it.regExp = nil
	}

	if match == nil {
		return c.IteratorResult(gojaabi.Undefined, true)
	}
	return c.IteratorResult(match, false)
}

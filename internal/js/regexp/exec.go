package regexp

import (
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// find returns the bounds of each group, or nil. They are good until the next match.
func (c *class) find(e *expression, input subject, start int, sticky bool) (captures []int32) {
	c.deadline = time.Time{}
	var err error
	if input.Units == nil {
		captures, err = regex.Find(&c.matcher, e.Pattern, gojaabi.BorrowBytes(input.ASCII), start, sticky)
	} else {
		captures, err = regex.Find(&c.matcher, e.Pattern, input.Units, start, sticky)
	}
	if err != nil {
		panic(c.StackOverflow())
	}
	if captures != nil {
		c.last.record(input.value, captures)
	}
	return captures
}

// poll ends a long match if the runtime has been interrupted, or the match is out of time.
func (c *class) poll() {
	c.Machine.Poll()
	switch {
	case *c.limit == 0:
	case c.deadline.IsZero():
		c.deadline = time.Now().Add(*c.limit)
	case time.Now().After(c.deadline):
		panic(c.NewError(objects.RangeError, "Regular expression took longer than %v", *c.limit))
	}
}

// findNext is find as lastIndex and the flags direct.
func (c *class) findNext(re *Instance, input subject) []int32 {
	start := toLength(re.lastIndex().Value)
	e := re.expression // Converting lastIndex may have changed it.
	if !e.Flags.Has(regex.Global | regex.Sticky) {
		return c.find(e, input, 0, false)
	}

	if start <= int64(input.Len()) {
		if captures := c.find(e, input, int(start), e.Flags.Has(regex.Sticky)); captures != nil {
			re.setLastIndex(int(captures[1]))
			return captures
		}
	}
	re.setLastIndex(0)
	return nil
}

// findAll calls visit for each match of a global expression. visit must run no script.
func (c *class) findAll(re *Instance, input subject, visit func(captures []int32)) {
	re.setLastIndex(0)
	e := re.expression
	for start := 0; start <= input.Len(); {
		captures := c.find(e, input, start, e.Flags.Has(regex.Sticky))
		if captures == nil {
			return
		}
		start = int(captures[1])
		if captures[0] == captures[1] {
			start = int(input.advance(int64(start), e.Flags))
		}
		visit(captures)
	}
}

func (c *class) exec(in call) value {
	return orNull(c.execInstance(c.requireInstance(in.This, "exec"), c.subjectOf(in.Argument(0))))
}

func (c *class) test(in call) value {
	object, input := c.receiver(in.This, "test"), c.subjectOf(in.Argument(0))
	exec := c.execCache.Get(object)
	if re := instanceOf(object); re != nil && exec == value(c.builtinExec) {
		return gojaabi.Boolean(c.findNext(re, input) != nil)
	}
	return gojaabi.Boolean(c.execWith(exec, object, input) != nil)
}

// execInstance returns a match object, or nil.
func (c *class) execInstance(re *Instance, input subject) *goja.Object {
	captures := c.findNext(re, input)
	if captures == nil {
		return nil
	}

	e := re.expression
	match := c.NewBlankArray(e.Groups, 0)
	groups := match.Resize(e.Groups)
	for number := range groups {
		groups[number] = input.group(captures, number)
	}
	match.Furnish(c.matchShape, []value{integer(int(captures[0])), input.value, c.byName(e, groups)})
	if e.Flags.Has(regex.HasIndices) {
		match.Put(objects.NameKey("indices"), c.indices(e, captures))
	}
	return match.Value()
}

func (c *class) indices(e *expression, captures []int32) value {
	pairs := make([]value, e.Groups)
	for number := range pairs {
		pairs[number] = gojaabi.Undefined
		if start, end := captures[2*number], captures[2*number+1]; start >= 0 {
			pairs[number] = c.ArrayFrom(integer(int(start)), integer(int(end)))
		}
	}
	indices := c.NewArray(pairs)
	objects.Of(indices).Put(groupsKey, c.byName(e, pairs))
	return indices
}

// byName makes the `groups` of a match from a value for each group. It is undefined if none has a name.
func (c *class) byName(e *expression, numbered []value) value {
	if e.Names == nil {
		return gojaabi.Undefined
	}
	named := c.NewInstance(nil, len(e.Names))
	for _, name := range e.Names {
		chosen := gojaabi.Undefined
		for _, number := range name.Groups {
			if !gojaabi.IsUndefined(numbered[number]) {
				chosen = numbered[number]
			}
		}
		named.Put(objects.StringKey(name.Text), chosen)
	}
	return named.Value()
}

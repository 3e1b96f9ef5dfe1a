package promise

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A combination says which outcomes Promise.all or one of its kin collects. Any other settles it at once.
type combination struct{ values, reasons bool }

var (
	all        = combination{values: true}
	allSettled = combination{values: true, reasons: true}
	anyOne     = combination{reasons: true}
	race       = combination{}
)

func (c combination) collects(rejected bool) bool {
	return rejected && c.reasons || !rejected && c.values
}

// A combiner is one call of such a function.
type combiner struct {
	combination
	realm     *Realm
	outcome   *capability
	collected []Value
	remaining int
}

// An element is the reaction to one of a combiner's promises.
type element struct {
	*combiner
	index int
	heard bool
}

func (r *Realm) combine(kind combination, call goja.FunctionCall) Value {
	class := r.requireClass(call.This, "all")
	c := &combiner{combination: kind, realm: r, outcome: r.newCapability(class), remaining: 1}
	if thrown := r.try(func() { c.subscribeToAll(class, call.Argument(0)) }); thrown != nil {
		c.outcome.finish(thrown, true)
	}
	return c.outcome.promise
}

func (c *combiner) subscribeToAll(class *goja.Object, iterable Value) {
	r := c.realm
	resolve := objects.Property(class, "resolve")
	if !objects.IsCallable(resolve) {
		panic(r.objects.NewError(objects.TypeError, "Promise resolve or reject function is not callable"))
	}
	r.objects.ForEach(iterable, func(value Value) {
		c.collected = append(c.collected, gojaabi.Undefined)
		next := objects.Invoke(resolve.(*goja.Object), class, value)
		c.remaining++
		c.subscribe(next, &element{combiner: c, index: len(c.collected) - 1})
	})
	if c.combination != race {
		c.countDown()
	}
}

func (c *combiner) subscribe(thenable Value, e *element) {
	r := c.realm
	if p := Of(thenable); p != nil && c.outcome.native != nil &&
		gojaabi.Identical(r.intrinsic.thenProperty.Data(&p.Object), r.intrinsic.then) && r.hasPlainSpecies(p) {
		p.Subscribe(e)
		return
	}

	handler := func(rejected bool, settler Value) Value {
		if !c.collects(rejected) {
			return settler
		}
		return r.objects.NewHolder(1, e, func(call goja.FunctionCall) Value {
			e.React(call.Argument(0), rejected)
			return gojaabi.Undefined
		})
	}
	resolve, reject := c.outcome.functions()
	r.invokeThen(thenable, handler(false, resolve), handler(true, reject))
}

func (e *element) React(result Value, rejected bool) {
	switch {
	case !e.collects(rejected):
		e.outcome.finish(result, rejected)
	case !e.heard:
		e.heard = true
		e.collected[e.index] = e.entryFor(result, rejected)
		e.countDown()
	}
}

func (c *combiner) entryFor(result Value, rejected bool) Value {
	if c.combination != allSettled {
		return result
	}
	entry := c.realm.objects.NewObject().Value()
	if rejected {
		return objects.Fill(entry, []string{"status", "reason"}, gojaabi.ASCII("rejected"), result)
	}
	return objects.Fill(entry, []string{"status", "value"}, gojaabi.ASCII("fulfilled"), result)
}

func (c *combiner) countDown() {
	c.remaining--
	if c.remaining > 0 {
		return
	}
	realm := c.realm.objects
	list := realm.NewArray(c.collected)
	if c.combination != anyOne {
		c.outcome.finish(list, false)
		return
	}
	construct := objects.ConstructorOf(realm.ErrorClasses()[objects.AggregateError])
	c.outcome.finish(construct([]Value{list, gojaabi.ASCII("All promises were rejected")}, nil), true)
}

// Package regexp is the RegExp class, on the matcher of package regex. It takes the place of
// goja's, which copies its input for each match and cannot be interrupted.
//
// The specification defines each method in terms of exec and the flags, which scripts may
// replace. So a method has two paths: the one that the specification gives, and a quick one
// for an object of which nothing has been replaced, which makes no match objects.
package regexp

import (
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

type (
	value = goja.Value
	call  = goja.FunctionCall
)

var (
	lastIndexKey = objects.NameKey("lastIndex")
	groupsKey    = objects.NameKey("groups")
	flagsKey     = objects.NameKey("flags")
	sourceKey    = objects.NameKey("source")
)

// A Realm is the regular expressions of one runtime. It holds nothing until one is used.
type Realm struct {
	// MatchLimit, if set, is how long one match may take before it throws.
	MatchLimit time.Duration

	objects *objects.Realm
	built   *class
}

// A class is RegExp, once it has been built.
type class struct {
	*objects.Realm
	constructor, prototype *goja.Object
	iteratorPrototype      *goja.Object // Made on first use.

	instanceShape, matchShape *objects.Shape

	// These tell whether a script has replaced exec or a flag's getter.
	builtinExec *goja.Object
	execCache   objects.ReadCache
	flagGetters *objects.Watch

	limit    *time.Duration
	deadline time.Time // Zero until the match in progress has run long enough to poll.

	matcher regex.Matcher
	recent  map[expressionKey]*expression
	last    lastMatch
}

// Init replaces the global, and the methods of strings that make a RegExp of their argument.
func (r *Realm) Init(realm *objects.Realm) {
	r.objects = realm
	realm.Global.DefineLazy(objects.NameKey("RegExp"), func(*goja.Runtime) value {
		return objects.Hidden(r.class().constructor)
	})

	texts := realm.StringPrototype
	texts.Replace("match", func(c call) value { return r.class().delegate(c, "match", goja.SymMatch, "") })
	texts.Replace("search", func(c call) value { return r.class().delegate(c, "search", goja.SymSearch, "") })
	texts.Replace("matchAll", func(c call) value { return r.class().delegate(c, "matchAll", goja.SymMatchAll, "g") })
}

func (r *Realm) class() *class {
	if r.built == nil {
		r.built = &class{Realm: r.objects, limit: &r.MatchLimit}
		r.built.build()
	}
	return r.built
}

func (c *class) build() {
	c.matcher.Poll = c.poll
	c.instanceShape = c.ClassShape("RegExp", lastIndexKey)
	c.matchShape = c.ArrayShape(objects.NameKey("index"), objects.NameKey("input"), groupsKey)
	c.execCache = c.NewReadCache(objects.NameKey("exec"))

	prototype := c.NewObject()
	c.prototype = prototype.Value()
	c.buildConstructor()
	prototype.PutHidden(objects.NameKey("constructor"), c.constructor)

	c.builtinExec = c.NewFunction("exec", 1, c.exec)
	prototype.PutHidden(objects.NameKey("exec"), c.builtinExec)
	c.defineAccessors(prototype)
	prototype.Method("compile", 2, c.compile)
	prototype.Method("toString", 0, c.toString)
	prototype.Method("test", 1, c.test)

	method := func(symbol *goja.Symbol, length int, body func(*goja.Object, subject, value) value) {
		name := "[" + symbol.String() + "]"
		prototype.PutHidden(objects.SymbolKey(symbol), c.NewFunction(name, length, func(in call) value {
			return body(c.receiver(in.This, name), c.subjectOf(in.Argument(0)), in.Argument(1))
		}))
	}
	method(goja.SymMatch, 1, c.match)
	method(goja.SymMatchAll, 1, c.matchAll)
	method(goja.SymReplace, 2, c.replace)
	method(goja.SymSearch, 1, c.search)
	method(goja.SymSplit, 2, c.split)
}

func (c *class) buildConstructor() {
	c.constructor = c.NewFunction("RegExp", 2, c.call)
	objects.BehaviourOf(c.constructor).Construct = c.construct

	statics := objects.Of(c.constructor)
	statics.AddProp("prototype", c.prototype, false, false, false)
	c.defineLastMatch(statics)
	statics.Method("escape", 1, c.escape)
	statics.PutGetter(objects.SymbolKey(goja.SymSpecies), c.NewFunction("get [Symbol.species]", 0, func(in call) value { return in.This }))
}

// delegate is a method of strings that passes the work to its argument, or to a RegExp made of that.
func (c *class) delegate(in call, name string, symbol *goja.Symbol, flags string) value {
	if gojaabi.IsNullish(in.This) {
		panic(c.NewError(objects.TypeError, "String.prototype.%s called on null or undefined", name))
	}

	key := objects.SymbolKey(symbol)
	if pattern, ok := in.Argument(0).(*goja.Object); ok {
		if flags != "" && c.isRegExp(pattern) {
			c.requireGlobal(pattern)
		}
		if method := get(pattern, key); !gojaabi.IsNullish(method) {
			return c.invoke(method, pattern, in.This)
		}
	}

	text := c.ToString(in.This)
	pattern := c.newInstance(c.prototype, c.expressionOf(in.Argument(0), gojaabi.ASCII(flags))).Value()
	return c.invoke(get(pattern, key), pattern, text)
}

func (c *class) requireGlobal(pattern *goja.Object) {
	flags := get(pattern, flagsKey)
	if gojaabi.IsNullish(flags) {
		panic(c.NewError(objects.TypeError, "The .flags property of the argument to String.prototype.matchAll cannot be null or undefined"))
	}
	if !flagsIn(c.ToString(flags)).Has(regex.Global) {
		panic(c.NewError(objects.TypeError, "String.prototype.matchAll called with a non-global RegExp argument"))
	}
}

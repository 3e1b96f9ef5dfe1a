package regexp

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// These are the specification's abstract operations, which work on any object.

func get(object *goja.Object, key objects.Key) value {
	return gojaabi.OrUndefined(key.GetRemembered(object))
}

func (c *class) invoke(function, this value, args ...value) value {
	if !objects.IsCallable(function) {
		panic(c.NotAFunction(function))
	}
	return objects.Invoke(function.(*goja.Object), this, args...)
}

func toLength(number value) int64 {
	length, ok := gojaabi.AsInteger(number)
	if !ok {
		length = number.ToInteger()
	}
	return min(max(length, 0), gojaabi.MaxInteger-1)
}

func integer(n int) value { return gojaabi.Integer(int64(n)) }

func setLastIndex(object *goja.Object, index value) { lastIndexKey.Set(object, index, true) }

func (c *class) receiver(this value, method string) *goja.Object {
	object, ok := this.(*goja.Object)
	if !ok {
		panic(c.incompatible(this, method))
	}
	return object
}

func (c *class) incompatible(this value, method string) *goja.Object {
	method = strings.NewReplacer("[Symbol.", "@@", "]", "").Replace(method)
	return c.NewError(objects.TypeError, "Method RegExp.prototype.%s called on incompatible receiver %s", method, objects.Describe(this))
}

// isRegExp reports whether a value asks to be treated as a regular expression.
func (c *class) isRegExp(pattern value) bool {
	object, ok := pattern.(*goja.Object)
	if !ok {
		return false
	}
	if matcher := get(object, objects.SymbolKey(goja.SymMatch)); !gojaabi.IsUndefined(matcher) {
		return gojaabi.Truthy(matcher)
	}
	return instanceOf(object) != nil
}

// flagsIn reads what a script gives as its flags, which need not be valid.
func flagsIn(text value) (flags regex.Flags) {
	for _, letter := range text.String() {
		if bit := strings.IndexRune(regex.FlagLetters, letter); bit >= 0 {
			flags |= 1 << bit
		}
	}
	return flags
}

func (c *class) flagsOf(object *goja.Object) value { return c.ToString(get(object, flagsKey)) }

// speciesOf returns the class that an object's copies belong to.
func (c *class) speciesOf(object *goja.Object) *goja.Object {
	constructor := get(object, objects.NameKey("constructor"))
	if gojaabi.IsUndefined(constructor) {
		return c.constructor
	}
	if !objects.IsObject(constructor) {
		panic(c.NewError(objects.TypeError, "The .constructor property is not an object"))
	}

	species := get(constructor.(*goja.Object), objects.SymbolKey(goja.SymSpecies))
	if gojaabi.IsNullish(species) {
		return c.constructor
	}
	if objects.ConstructorOf(species) == nil {
		panic(c.NewError(objects.TypeError, "object.constructor[Symbol.species] is not a constructor"))
	}
	return species.(*goja.Object)
}

// callExec calls whatever an object has for exec. It returns nil if there is no match.
func (c *class) callExec(object *goja.Object, input subject) *goja.Object {
	return c.execWith(c.execCache.Get(object), object, input)
}

func (c *class) execWith(exec value, object *goja.Object, input subject) *goja.Object {
	if exec == value(c.builtinExec) || !objects.IsCallable(exec) {
		return c.execInstance(c.requireInstance(object, "exec"), input)
	}

	result := c.invoke(exec, object, input.value)
	match, isObject := result.(*goja.Object)
	if !isObject && !gojaabi.IsNull(result) {
		panic(c.NewError(objects.TypeError, "%s is not an object or null", objects.Describe(result)))
	}
	return match
}

// takeMatched returns the text of a match, and steps the search over it if it is empty.
func (c *class) takeMatched(object, match *goja.Object, input subject, flags regex.Flags) value {
	matched := c.ToString(get(match, objects.IndexKey(0)))
	if length, _ := gojaabi.LengthOf(matched); length == 0 {
		setLastIndex(object, gojaabi.Integer(input.advance(toLength(get(object, lastIndexKey)), flags)))
	}
	return matched
}

func orNull(match *goja.Object) value {
	if match == nil {
		return gojaabi.Null
	}
	return match
}

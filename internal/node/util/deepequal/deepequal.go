// Package deepequal compares JavaScript values as assert.deepEqual,
// deepStrictEqual and partialDeepStrictEqual do.
package deepequal

import (
	"bytes"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// Mode is a kind of comparison.
type Mode int

// The modes, from the most forgiving on primitives to the least.
const (
	Loose        Mode = iota // == on primitives; prototypes and symbols are ignored
	Partial                  // expected may leave out properties and elements
	AnyPrototype             // Strict, except that prototypes are ignored
	Strict
)

// maxDepth stands in for the stack overflow that Node would meet.
const maxDepth = 10_000

// Comparable is implemented by the Go state of a native object whose identity
// is not in its properties, such as a URL.
type Comparable interface {
	DeepEqual(other goja.Value) bool
}

// Equal reports whether actual matches expected.
func Equal(r *jsbind.Realm, mode Mode, actual, expected goja.Value) bool {
	c := comparison{realm: r, read: brand.ReaderFor(r), mode: mode}
	if _, ok := structured(actual); ok {
		const usualDepth, usualKeys = 4, 16
		c.open, c.keys = make([]*goja.Object, 0, 2*usualDepth), make([]goja.Value, 0, usualKeys)
	}
	return c.values(actual, expected)
}

type comparison struct {
	realm *jsbind.Realm
	read  *brand.Reader
	mode  Mode
	open  []*goja.Object // the objects being compared, to detect cycles
	keys  []goja.Value   // a stack of their keys, or of their values
}

// structured returns v if it is compared by its contents.
func structured(v goja.Value) (*goja.Object, bool) {
	o, ok := v.(*goja.Object)
	return o, ok && !jsbind.IsFunction(o)
}

func (c *comparison) values(actual, expected goja.Value) bool {
	if actual.SameAs(expected) {
		return true
	}
	a, aStructured := structured(actual)
	b, bStructured := structured(expected)
	if !aStructured || !bStructured {
		return c.mode == Loose && !aStructured && !bStructured && actual.Equals(expected)
	}
	kind := c.kindOf(a)
	if kind != c.kindOf(b) || brand.Tag(a) != brand.Tag(b) || c.mode == Strict && !c.sameClass(a, b) {
		return false
	}

	aOpen := slices.Contains(c.open, a)
	bOpen := slices.Contains(c.open, b)
	if aOpen || bOpen {
		return aOpen && bOpen
	}
	if len(c.open) > 2*maxDepth {
		panic(c.realm.NewError("RangeError", "Maximum call stack size exceeded"))
	}
	c.open = append(c.open, a, b)
	equal := c.contents(kind, a, b) && c.properties(kind, a, b)
	c.open = c.open[:len(c.open)-2]
	return equal
}

func (c *comparison) kindOf(o *goja.Object) brand.Kind {
	switch kind := brand.Of(o); {
	case kind == brand.Proxy && jsbind.IsArray(o):
		return brand.Array
	case kind != brand.Proxy && kind != brand.Ordinary:
		return kind
	case c.read.IsError(o):
		return brand.Error
	}
	return brand.Ordinary
}

// sameClass accepts two prototypes that name the same constructor, as those of
// plain and coded errors do.
func (c *comparison) sameClass(a, b *goja.Object) bool {
	if a.Prototype() == b.Prototype() {
		return true
	}
	constructor := jsbind.Get(a, "constructor")
	return !goja.IsUndefined(constructor) && !c.read.HasOwn(a, "constructor") && constructor.SameAs(jsbind.Get(b, "constructor"))
}

// contents compares what the objects hold besides their named properties.
func (c *comparison) contents(kind brand.Kind, a, b *goja.Object) bool {
	same := func(name string) bool { return jsbind.Get(a, name).SameAs(jsbind.Get(b, name)) }
	switch kind {
	case brand.Array:
		return c.arrays(a, b)
	case brand.Map, brand.Set:
		return c.collections(kind, a, b)
	case brand.Date:
		return c.read.Call("Date.prototype.getTime", a).SameAs(c.read.Call("Date.prototype.getTime", b))
	case brand.RegExp:
		return same("source") && same("flags") && same("lastIndex")
	case brand.Error:
		return c.errors(a, b)
	case brand.TypedArray, brand.DataView, brand.ArrayBuffer:
		return c.memory(a, b)
	case brand.WeakMap, brand.WeakSet, brand.Promise:
		return false
	}
	if kind.Boxed() {
		return c.read.Unbox(a).SameAs(c.read.Unbox(b))
	}
	if state, ok := jsbind.StateAs[Comparable](b); ok {
		return state.DeepEqual(a)
	}
	return true
}

func (c *comparison) errors(a, b *goja.Object) bool {
	for _, name := range [...]string{"message", "name", "cause", "errors"} {
		want := jsbind.Get(b, name)
		omitted := goja.IsUndefined(want) || name == "message" && want.String() == ""
		if !(c.mode == Partial && omitted) && !c.values(jsbind.Get(a, name), want) {
			return false
		}
	}
	has, wanted := c.read.HasOwn(a, "cause"), c.read.HasOwn(b, "cause")
	return has == wanted || c.mode == Partial && has
}

func (c *comparison) bytesOf(o *goja.Object) []byte {
	data, ok := jsbind.ArrayBufferBytes(o)
	if !ok {
		data, _ = c.realm.Bytes(o)
	}
	return data
}

func (c *comparison) memory(a, b *goja.Object) bool {
	name := brand.TypedArrayName(a)
	if name != brand.TypedArrayName(b) {
		return false
	}
	have, want := c.bytesOf(a), c.bytesOf(b)
	switch {
	case c.mode == Partial:
		for _, wanted := range want {
			at := bytes.IndexByte(have, wanted)
			if at < 0 {
				return false
			}
			have = have[at+1:]
		}
		return true
	case c.mode == Loose && len(have) == len(want) && len(name) > 0 && name[0] == 'F':
		for i := int64(0); a.GetIdx(i) != nil; i++ {
			if a.GetIdx(i).ToFloat() != b.GetIdx(i).ToFloat() {
				return false
			}
		}
		return true
	}
	return bytes.Equal(have, want)
}

// pushKeys puts an object's enumerable keys on c.keys, and returns them. They leave
// out the indexes of an array.
func (c *comparison) pushKeys(kind brand.Kind, o *goja.Object) []goja.Value {
	start := len(c.keys)
	if plain := objects.Plain(o); plain != nil {
		c.keys = plain.Symbols(false, plain.StringKeys(false, c.keys))
	} else if array := objects.As[objects.Array](o); array != nil {
		c.keys = array.Symbols(false, array.NamedKeys(false, c.keys))
	} else if kind == brand.Array || kind == brand.TypedArray {
		c.keys = append(c.keys, c.read.NamedKeys(o, false)...)
	} else {
		c.keys = append(c.keys, c.read.Keys(o, false)...)
	}
	keys := c.keys[start:]
	for c.mode == Loose && len(keys) > 0 && !goja.IsString(keys[len(keys)-1]) {
		keys = keys[:len(keys)-1]
	}
	return keys
}

func (c *comparison) properties(kind brand.Kind, a, b *goja.Object) bool {
	if have, want, ok := objects.PairedData(a, b); ok {
		return c.lists(have, want)
	}
	start := len(c.keys)
	equal := c.sameProperties(a, b, c.pushKeys(kind, a), c.pushKeys(kind, b))
	c.keys = c.keys[:start]
	return equal
}

// lists compares copies of two lists, since a getter may change them.
func (c *comparison) lists(have, want []goja.Value) bool {
	start := len(c.keys)
	c.keys = append(append(c.keys, have...), want...)
	both := c.keys[start:]
	equal := slices.EqualFunc(both[:len(have)], both[len(have):], c.values)
	c.keys = c.keys[:start]
	return equal
}

func (c *comparison) sameProperties(a, b *goja.Object, have, want []goja.Value) bool {
	if c.mode != Partial && len(have) != len(want) {
		return false
	}
	for i, key := range want {
		present := i < len(have) && have[i].SameAs(key) || c.read.Enumerable(a, key)
		if !present || !c.values(c.read.Get(a, key), c.read.Get(b, key)) {
			return false
		}
	}
	return true
}

package intl

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
	"github.com/gonode/gonode/jsbind"
)

// A class is one of Intl's. As with the language's own classes, its members are hidden
// and refuse any receiver but a true instance.
type class[T any] struct {
	Constructor, Prototype *jsbind.Object

	realm *jsbind.Realm
	name  string
}

func newClass[T any](r *jsbind.Realm, name string, length int, style jsbind.Style, create func(jsbind.Call) *T) class[T] {
	base := jsbind.NewClass[T](r, jsbind.ClassSpec{Name: name, Length: length, Style: style, Init: func(this *jsbind.Object, c jsbind.Call) {
		jsbind.Attach(this, create(c))
	}})
	r.Check(base.Constructor.DefineDataProperty("prototype", base.Prototype, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	defineTag(r, base.Prototype, "Intl."+name)
	return class[T]{base.Constructor, base.Prototype, r, name}
}

// hiddenClass makes a class that has no constructor.
func hiddenClass[T any](r *jsbind.Realm, name string, parent *jsbind.Object) class[T] {
	return class[T]{Prototype: r.CreateObject(parent), realm: r, name: name}
}

func (c class[T]) wrap(state *T) *jsbind.Object {
	object := c.realm.Engine.NewCarrier(c.Prototype)
	jsbind.Attach(object, state)
	return object
}

// A formatter can say what it made of its options.
type formatter[T any] interface {
	*T
	report(out report)
}

// newService makes the class of a formatter, with the members that all of them have.
func newService[T any, F formatter[T]](r *jsbind.Realm, name string, length int, style jsbind.Style, create func(*request) *T) class[T] {
	c := newClass(r, name, length, style, func(call jsbind.Call) *T {
		return create(newRequest(r, name, call.Argument(0), call.Argument(1)))
	})
	c.method("resolvedOptions", 0, func(self *T, _ jsbind.Call) jsbind.Value {
		out := report{r, r.NewObject()}
		F(self).report(out)
		return out.object
	})
	defineMethod(r, c.Constructor, "supportedLocalesOf", 1, func(call jsbind.Call) jsbind.Value {
		q := newRequest(r, name, call.Argument(0), call.Argument(1))
		q.readMatcher()
		return localeNames(r, slices.DeleteFunc(q.locales, func(tag langtag.Tag) bool { return !isSupported(tag) }))
	})
	return c
}

func (c class[T]) self(this jsbind.Value, member string) *T {
	var self *T
	if object, ok := this.(*jsbind.Object); ok {
		self = jsbind.OwnStateOf[T](object)
		if self == nil && objects.IsProxy(object) {
			self = jsbind.StateOf[T](object)
		}
	}
	if self == nil {
		panic(typeError(c.realm, "Method Intl.%s.prototype.%s called on incompatible receiver %s", c.name, member, objects.Describe(this)))
	}
	return self
}

func (c class[T]) method(name string, length int, method func(*T, jsbind.Call) jsbind.Value) {
	defineMethod(c.realm, c.Prototype, name, length, func(call jsbind.Call) jsbind.Value {
		return method(c.self(call.This, name), call)
	})
}

func (c class[T]) getter(name string, get func(*T) jsbind.Value) {
	getter := c.realm.NewFunction("get "+name, 0, func(call jsbind.Call) jsbind.Value { return get(c.self(call.This, name)) })
	c.realm.Check(c.Prototype.DefineAccessorProperty(name, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// boundMethod adds a method that works without its receiver, as in map(f.format). Each
// instance keeps its function in slot.
func (c class[T]) boundMethod(name string, length int, slot func(*T) *jsbind.Value, method func(*T, jsbind.Call) jsbind.Value) {
	c.getter(name, func(self *T) jsbind.Value {
		bound := slot(self)
		if *bound == nil {
			*bound = c.realm.NewFunction("", length, func(call jsbind.Call) jsbind.Value { return method(self, call) })
		}
		return *bound
	})
}

// formatMethods adds a method that returns text, and its twin that returns the parts.
func (c class[T]) formatMethods(name string, length int, format func(*T, jsbind.Call) parts.List) {
	c.method(name, length, func(self *T, call jsbind.Call) jsbind.Value { return c.realm.String(format(self, call).String()) })
	c.method(name+"ToParts", length, func(self *T, call jsbind.Call) jsbind.Value { return partsArray(c.realm, format(self, call)) })
}

func partsArray(r *jsbind.Realm, list parts.List) jsbind.Value {
	items := make([]jsbind.Value, len(list))
	for i, part := range list {
		item := report{r, r.NewObject()}
		item.text("type", part.Type)
		item.value("value", r.String(part.Value))
		item.text("source", part.Source)
		item.text("unit", part.Unit)
		items[i] = item.object
	}
	return r.NewArray(items...)
}

// A report fills in an object for a script to read.
type report struct {
	realm  *jsbind.Realm
	object *jsbind.Object
}

func (r report) value(name string, value jsbind.Value) { jsbind.Define(r.object, name, value) }
func (r report) integer(name string, value int)        { r.value(name, r.realm.Int(value)) }
func (r report) flag(name string, value bool)          { r.value(name, r.realm.Bool(value)) }

// text leaves out an empty value.
func (r report) text(name, value string) {
	if value != "" {
		r.value(name, r.realm.String(value))
	}
}

package objects

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// exoticMethods is how an object that is not ordinary treats its properties. Each method is like
// that of [Key] with a similar name.
type exoticMethods interface {
	gojaabi.Implementation

	get(key Key, receiver Value) Value
	own(key Key) Value
	has(key Key) bool
	set(key Key, value Value, throw bool) bool
	setThrough(key Key, value, receiver Value, throw bool) (done, handled bool)
	define(key Key, change goja.PropertyDescriptor, throw bool) bool
	delete(key Key, throw bool) bool
}

// An exotic is what such an object embeds. It gives each of those methods the three forms that
// a [gojaabi.Implementation] has.
type exotic struct {
	methods        exoticMethods
	gojaabi.Handle // It must not come first, or this would pass for an Object.

	private *Object // Holds the members that classes have given it.
}

func (e *exotic) init(r *Realm, self exoticMethods) *goja.Object {
	e.methods = self
	return e.Bind(r.VM, self)
}

func (e *exotic) GetPrivateEnv(brand *gojaabi.PrivateBrand, create bool) *gojaabi.PrivateElements {
	if e.private == nil {
		e.private = RealmOf(e.Value()).NewInstance(nil, 0)
	}
	return e.private.GetPrivateEnv(brand, create)
}

func (e *exotic) AddProp(name unistring.String, value Value, writable, enumerable, configurable bool) Value {
	e.methods.define(NameKey(name), goja.PropertyDescriptor{
		Value: value, Writable: goja.ToFlag(writable), Enumerable: goja.ToFlag(enumerable), Configurable: goja.ToFlag(configurable),
	}, true)
	return value
}

func (e *exotic) AddSym(symbol *goja.Symbol, entry Value) {
	e.methods.define(SymbolKey(symbol), changeTo(descriptorFor(entry)), true)
}

func (e *exotic) GetStr(name unistring.String, receiver Value) Value {
	return e.methods.get(NameKey(name), receiver)
}

func (e *exotic) GetIdx(index int64, receiver Value) Value {
	return e.methods.get(IndexKey(index), receiver)
}

func (e *exotic) GetSym(symbol *goja.Symbol, receiver Value) Value {
	return e.methods.get(SymbolKey(symbol), receiver)
}

func (e *exotic) GetOwnPropStr(name unistring.String) Value {
	return e.methods.own(NameKey(name))
}

func (e *exotic) GetOwnPropIdx(index int64) Value {
	return e.methods.own(IndexKey(index))
}

func (e *exotic) GetOwnPropSym(symbol *goja.Symbol) Value {
	return e.methods.own(SymbolKey(symbol))
}

func (e *exotic) HasPropertyStr(name unistring.String) bool {
	return e.methods.has(NameKey(name))
}

func (e *exotic) HasPropertyIdx(index int64) bool {
	return e.methods.has(IndexKey(index))
}

func (e *exotic) HasPropertySym(symbol *goja.Symbol) bool {
	return e.methods.has(SymbolKey(symbol))
}

func (e *exotic) HasOwnPropertyStr(name unistring.String) bool {
	return e.methods.own(NameKey(name)) != nil
}

func (e *exotic) HasOwnPropertyIdx(index int64) bool {
	return e.methods.own(IndexKey(index)) != nil
}

func (e *exotic) HasOwnPropertySym(symbol *goja.Symbol) bool {
	return e.methods.own(SymbolKey(symbol)) != nil
}

func (e *exotic) SetOwnStr(name unistring.String, value Value, throw bool) bool {
	return e.methods.set(NameKey(name), value, throw)
}

func (e *exotic) SetOwnIdx(index int64, value Value, throw bool) bool {
	return e.methods.set(IndexKey(index), value, throw)
}

func (e *exotic) SetOwnSym(symbol *goja.Symbol, value Value, throw bool) bool {
	return e.methods.set(SymbolKey(symbol), value, throw)
}

func (e *exotic) SetForeignStr(name unistring.String, value, receiver Value, throw bool) (done, handled bool) {
	return e.methods.setThrough(NameKey(name), value, receiver, throw)
}

func (e *exotic) SetForeignIdx(index int64, value, receiver Value, throw bool) (done, handled bool) {
	return e.methods.setThrough(IndexKey(index), value, receiver, throw)
}

func (e *exotic) SetForeignSym(symbol *goja.Symbol, value, receiver Value, throw bool) (done, handled bool) {
	return e.methods.setThrough(SymbolKey(symbol), value, receiver, throw)
}

func (e *exotic) DefineOwnPropertyStr(name unistring.String, change goja.PropertyDescriptor, throw bool) bool {
	return e.methods.define(NameKey(name), change, throw)
}

func (e *exotic) DefineOwnPropertyIdx(index int64, change goja.PropertyDescriptor, throw bool) bool {
	return e.methods.define(IndexKey(index), change, throw)
}

func (e *exotic) DefineOwnPropertySym(symbol *goja.Symbol, change goja.PropertyDescriptor, throw bool) bool {
	return e.methods.define(SymbolKey(symbol), change, throw)
}

func (e *exotic) DeleteStr(name unistring.String, throw bool) bool {
	return e.methods.delete(NameKey(name), throw)
}

func (e *exotic) DeleteIdx(index int64, throw bool) bool {
	return e.methods.delete(IndexKey(index), throw)
}

func (e *exotic) DeleteSym(symbol *goja.Symbol, throw bool) bool {
	return e.methods.delete(SymbolKey(symbol), throw)
}

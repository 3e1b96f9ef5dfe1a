package objects

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// These make an Object a [gojaabi.Implementation], which documents them.

func (o *Object) ClassName() string   { return o.shape.class }
func (o *Object) TypeOf() goja.String { return objectType }

func (o *Object) AssertCallable() (gojaabi.Native, bool) { return nil, false }
func (o *Object) AssertConstructor() gojaabi.Constructor { return nil }

func (o *Object) GetStr(name unistring.String, receiver Value) Value {
	return o.Get(NameKey(name), receiver)
}

func (o *Object) GetIdx(index int64, receiver Value) Value { return o.Get(IndexKey(index), receiver) }

func (o *Object) GetSym(symbol *goja.Symbol, receiver Value) Value {
	return o.Get(SymbolKey(symbol), receiver)
}

func (o *Object) HasAndGetStr(name unistring.String, receiver Value) (Value, bool) {
	if entry := o.Own(NameKey(name)); entry != nil {
		return ValueOf(entry, o.Value()), true
	}
	if o.prototype == nil {
		return nil, false
	}
	if receiver == nil {
		receiver = o.Value()
	}
	return gojaabi.ImplementationOf(o.prototype).HasAndGetStr(name, receiver)
}

func (o *Object) GetOwnPropStr(name unistring.String) Value { return o.Own(NameKey(name)) }
func (o *Object) GetOwnPropIdx(index int64) Value           { return o.Own(IndexKey(index)) }
func (o *Object) GetOwnPropSym(symbol *goja.Symbol) Value   { return o.Own(SymbolKey(symbol)) }

func (o *Object) HasPropertyStr(name unistring.String) bool { return o.Has(NameKey(name)) }
func (o *Object) HasPropertyIdx(index int64) bool           { return o.Has(IndexKey(index)) }
func (o *Object) HasPropertySym(symbol *goja.Symbol) bool   { return o.Has(SymbolKey(symbol)) }

func (o *Object) HasOwnPropertyStr(name unistring.String) bool { return o.HasOwn(NameKey(name)) }
func (o *Object) HasOwnPropertyIdx(index int64) bool           { return o.HasOwn(IndexKey(index)) }
func (o *Object) HasOwnPropertySym(symbol *goja.Symbol) bool   { return o.HasOwn(SymbolKey(symbol)) }

func (o *Object) SetOwnStr(name unistring.String, value Value, throw bool) bool {
	return o.Set(NameKey(name), value, throw)
}

func (o *Object) SetOwnIdx(index int64, value Value, throw bool) bool {
	return o.Set(IndexKey(index), value, throw)
}

func (o *Object) SetOwnSym(symbol *goja.Symbol, value Value, throw bool) bool {
	return o.Set(SymbolKey(symbol), value, throw)
}

func (o *Object) SetForeignStr(name unistring.String, value, receiver Value, throw bool) (done, handled bool) {
	return o.setThrough(NameKey(name), value, receiver, throw)
}

func (o *Object) SetForeignIdx(index int64, value, receiver Value, throw bool) (done, handled bool) {
	return o.setThrough(IndexKey(index), value, receiver, throw)
}

func (o *Object) SetForeignSym(symbol *goja.Symbol, value, receiver Value, throw bool) (done, handled bool) {
	return o.setThrough(SymbolKey(symbol), value, receiver, throw)
}

func (o *Object) DefineOwnPropertyStr(name unistring.String, change goja.PropertyDescriptor, throw bool) bool {
	return o.Define(NameKey(name), change, throw)
}

func (o *Object) DefineOwnPropertyIdx(index int64, change goja.PropertyDescriptor, throw bool) bool {
	return o.Define(IndexKey(index), change, throw)
}

func (o *Object) DefineOwnPropertySym(symbol *goja.Symbol, change goja.PropertyDescriptor, throw bool) bool {
	return o.Define(SymbolKey(symbol), change, throw)
}

func (o *Object) DeleteStr(name unistring.String, throw bool) bool {
	return o.Delete(NameKey(name), throw)
}
func (o *Object) DeleteIdx(index int64, throw bool) bool { return o.Delete(IndexKey(index), throw) }
func (o *Object) DeleteSym(symbol *goja.Symbol, throw bool) bool {
	return o.Delete(SymbolKey(symbol), throw)
}

func (o *Object) AddProp(name unistring.String, value Value, writable, enumerable, configurable bool) Value {
	if !writable || !enumerable || !configurable {
		value = (&gojaabi.Descriptor{Value: value, Writable: writable, Enumerable: enumerable, Configurable: configurable}).Entry()
	}
	o.store(NameKey(name), value)
	return value
}

func (o *Object) AddSym(symbol *goja.Symbol, entry Value) { o.store(SymbolKey(symbol), entry) }

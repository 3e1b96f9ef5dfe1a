package objects

import (
	"math"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// The well-known symbols that goja lacks. Every runtime shares them, as it does goja's.
var (
	SymDispose      = goja.NewSymbol("Symbol.dispose")
	SymAsyncDispose = goja.NewSymbol("Symbol.asyncDispose")
)

// A Key is what a property is found by: a name, a symbol or an array index.
type Key struct {
	name   unistring.String
	symbol *goja.Symbol
	place  uint32 // An index plus one, or 0.
}

const maxIndex = math.MaxUint32 - 1

// NameKey returns the key for a name, which may be that of an index.
func NameKey(name unistring.String) Key {
	if name != "" && name[0]-'0' <= 9 {
		return numericKey(name)
	}
	return Key{name: name}
}

func numericKey(name unistring.String) Key {
	const maxDigits = 10
	if len(name) > maxDigits || name[0] == '0' && len(name) > 1 {
		return Key{name: name}
	}
	index := int64(0)
	for i := range len(name) {
		if name[i]-'0' > 9 {
			return Key{name: name}
		}
		index = index*10 + int64(name[i]-'0')
	}
	if index > maxIndex {
		return Key{name: name}
	}
	return Key{place: uint32(index) + 1}
}

// StringKey is NameKey for UTF-8 text.
func StringKey(name string) Key { return NameKey(unistring.NewFromString(name)) }

// SymbolKey returns the key for a symbol.
func SymbolKey(symbol *goja.Symbol) Key { return Key{symbol: symbol} }

// IndexKey returns the key for an integer, which is a name if it cannot be an index.
func IndexKey(index int64) Key {
	if uint64(index) > maxIndex {
		return Key{name: unistring.String(strconv.FormatInt(index, 10))}
	}
	return Key{place: uint32(index) + 1}
}

// KeyOf is ToPropertyKey.
func KeyOf(value Value) Key {
	if name, ok := gojaabi.AsASCII(value); ok {
		return NameKey(unistring.String(name))
	}
	if index, ok := gojaabi.AsInteger(value); ok {
		return IndexKey(index)
	}
	if gojaabi.IsString(value) {
		return NameKey(gojaabi.NameOf(value))
	}
	switch value := value.(type) {
	case *goja.Symbol:
		return Key{symbol: value}
	case *goja.Object:
		return KeyOf(ToPrimitive(value, "string"))
	}
	return NameKey(unistring.String(value.String()))
}

// ToPrimitive converts an object, with the hint "default", "number" or "string".
func ToPrimitive(object *goja.Object, hint string) Value {
	r := RealmOf(object)
	if exotic := object.GetSymbol(goja.SymToPrimitive); exotic != nil && !gojaabi.IsNullish(exotic) {
		if result := r.RequireCallable(exotic)(Call{This: object, Arguments: []Value{gojaabi.ASCII(hint)}}); !IsObject(result) {
			return result
		}
		panic(r.NewError(TypeError, "Cannot convert object to primitive value"))
	}

	methods := [...]string{"valueOf", "toString"}
	if hint == "string" {
		methods[0], methods[1] = methods[1], methods[0]
	}
	for _, name := range methods {
		if method := CallableOf(object.Get(name)); method != nil {
			if result := gojaabi.OrUndefined(method(Call{This: object})); !IsObject(result) {
				return result
			}
		}
	}
	panic(r.NewError(TypeError, "Cannot convert object to primitive value"))
}

// IsIndex reports whether the key is an array index.
func (k Key) IsIndex() bool { return k.place != 0 }

// Name is for a key that is neither an index nor a symbol.
func (k Key) Name() unistring.String { return k.name }

func (k Key) index() uint32 { return k.place - 1 }

// Value returns the key as a string or a symbol.
func (k Key) Value() Value {
	switch {
	case k.symbol != nil:
		return k.symbol
	case k.IsIndex():
		return gojaabi.ASCII(k.String())
	}
	return gojaabi.NameValue(k.name)
}

// String is for messages.
func (k Key) String() string {
	switch {
	case k.symbol != nil:
		return "Symbol(" + k.symbol.String() + ")"
	case k.IsIndex():
		return strconv.FormatUint(uint64(k.index()), 10)
	}
	return k.name.String()
}

// hash is quick rather than even.
func (k Key) hash() uint32 {
	length := uint32(len(k.name))
	if length == 0 {
		return uint32(gojaabi.Address(k.symbol) >> 3)
	}
	return length + uint32(k.name[0])*31 + uint32(k.name[length-1])*961 + uint32(k.name[length/2])*29791
}

// The methods below are the internal methods of any object, whoever implements it.

// Get gives nil for a missing property.
func (k Key) Get(object *goja.Object, receiver Value) Value {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.GetSym(k.symbol, receiver)
	case k.IsIndex():
		return self.GetIdx(int64(k.index()), receiver)
	default:
		return self.GetStr(k.name, receiver)
	}
}

// Own returns an entry: nil, plain data or a descriptor.
func (k Key) Own(object *goja.Object) Value {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.GetOwnPropSym(k.symbol)
	case k.IsIndex():
		return self.GetOwnPropIdx(int64(k.index()))
	default:
		return self.GetOwnPropStr(k.name)
	}
}

// In is the `in` operator.
func (k Key) In(object *goja.Object) bool {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.HasPropertySym(k.symbol)
	case k.IsIndex():
		return self.HasPropertyIdx(int64(k.index()))
	default:
		return self.HasPropertyStr(k.name)
	}
}

// IsOwn is Object.hasOwn.
func (k Key) IsOwn(object *goja.Object) bool {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.HasOwnPropertySym(k.symbol)
	case k.IsIndex():
		return self.HasOwnPropertyIdx(int64(k.index()))
	default:
		return self.HasOwnPropertyStr(k.name)
	}
}

// Set is an assignment.
func (k Key) Set(object *goja.Object, value Value, throw bool) bool {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.SetOwnSym(k.symbol, value, throw)
	case k.IsIndex():
		return self.SetOwnIdx(int64(k.index()), value, throw)
	default:
		return self.SetOwnStr(k.name, value, throw)
	}
}

// SetThrough is the part of an assignment that a prototype plays: a setter, or a refusal.
func (k Key) SetThrough(prototype *goja.Object, value, receiver Value, throw bool) (done, handled bool) {
	switch self := gojaabi.ImplementationOf(prototype); {
	case k.symbol != nil:
		return self.SetForeignSym(k.symbol, value, receiver, throw)
	case k.IsIndex():
		return self.SetForeignIdx(int64(k.index()), value, receiver, throw)
	default:
		return self.SetForeignStr(k.name, value, receiver, throw)
	}
}

// Define is [[DefineOwnProperty]].
func (k Key) Define(object *goja.Object, change goja.PropertyDescriptor, throw bool) bool {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.DefineOwnPropertySym(k.symbol, change, throw)
	case k.IsIndex():
		return self.DefineOwnPropertyIdx(int64(k.index()), change, throw)
	default:
		return self.DefineOwnPropertyStr(k.name, change, throw)
	}
}

// Create defines plain data, or throws.
func (k Key) Create(object *goja.Object, value Value) { k.Define(object, PlainData(value), true) }

// PlainData describes a property that is writable, enumerable and configurable.
func PlainData(value Value) goja.PropertyDescriptor {
	return goja.PropertyDescriptor{Value: value, Writable: goja.FLAG_TRUE, Enumerable: goja.FLAG_TRUE, Configurable: goja.FLAG_TRUE}
}

// Delete is the delete operator.
func (k Key) Delete(object *goja.Object, throw bool) bool {
	switch self := gojaabi.ImplementationOf(object); {
	case k.symbol != nil:
		return self.DeleteSym(k.symbol, throw)
	case k.IsIndex():
		return self.DeleteIdx(int64(k.index()), throw)
	default:
		return self.DeleteStr(k.name, throw)
	}
}

package objects

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A trap may not contradict what its target has promised: that a property is not configurable,
// or that there will be no others.

// fixed returns the target's property, or nil unless it has one that is not configurable.
func (t *trap) fixed(key Key) *gojaabi.Descriptor {
	if d := gojaabi.DescriptorOf(key.Own(t.target)); d != nil && !d.Configurable {
		return d
	}
	return nil
}

// requireRemovable throws unless the target could lack a property. Each format takes the key.
func (t *trap) requireRemovable(key Key, ifFixed, ifClosed string) {
	switch entry := key.Own(t.target); {
	case entry == nil:
	case !descriptorFor(entry).Configurable:
		panic(t.failure(ifFixed, key))
	case !t.targetIsExtensible():
		panic(t.failure(ifClosed, key))
	}
}

func (p *Proxy) get(key Key, receiver Value) Value {
	t := p.trap("get")
	if receiver == nil {
		receiver = p.Value()
	}
	if t.function == nil {
		return key.Get(t.target, receiver)
	}

	result := t.run(t.target, key.Value(), receiver)
	switch d := t.fixed(key); {
	case d == nil:
	case !d.Accessor && !d.Writable && !result.SameAs(gojaabi.OrUndefined(d.Value)):
		panic(t.failure("property '%s' is a read-only and non-configurable data property on the proxy target "+
			"but the proxy did not return its actual value (expected '%s' but got '%s')", key, Describe(d.Value), Describe(result)))
	case d.Accessor && d.GetterFunc == nil && !gojaabi.IsUndefined(result):
		panic(t.failure("property '%s' is a non-configurable accessor property on the proxy target "+
			"and does not have a getter function, but the trap did not return 'undefined' (got '%s')", key, Describe(result)))
	}
	return result
}

func (p *Proxy) set(key Key, value Value, throw bool) bool {
	done, _ := p.setThrough(key, value, p.Value(), throw)
	return done
}

func (p *Proxy) setThrough(key Key, value, receiver Value, throw bool) (done, handled bool) {
	t := p.trap("set")
	if t.function == nil {
		return t.realm.SetFor(t.target, key, value, receiver, throw), true
	}
	if !gojaabi.Truthy(t.run(t.target, key.Value(), value, receiver)) {
		return t.refuse(throw, "trap returned falsish for property '%s'", key), true
	}

	const problem = "trap returned truish for property '%s' which exists in the proxy target as a non-configurable and non-writable "
	switch d := t.fixed(key); {
	case d == nil:
	case !d.Accessor && !d.Writable && !value.SameAs(gojaabi.OrUndefined(d.Value)):
		panic(t.failure(problem+"data property with a different value", key))
	case d.Accessor && d.SetterFunc == nil:
		panic(t.failure(problem+"accessor property without a setter", key))
	}
	return true, true
}

func (p *Proxy) has(key Key) bool {
	t := p.trap("has")
	if t.function == nil {
		return key.In(t.target)
	}
	if gojaabi.Truthy(t.run(t.target, key.Value())) {
		return true
	}
	t.requireRemovable(key,
		"trap returned falsish for property '%s' which exists in the proxy target as non-configurable",
		"trap returned falsish for property '%s' but the proxy target is not extensible")
	return false
}

// HasAndGetStr serves a `with` statement.
func (p *Proxy) HasAndGetStr(name unistring.String, receiver Value) (Value, bool) {
	if !p.has(NameKey(name)) {
		return nil, false
	}
	return gojaabi.OrUndefined(p.get(NameKey(name), receiver)), true
}

func (p *Proxy) delete(key Key, throw bool) bool {
	t := p.trap("deleteProperty")
	if t.function == nil {
		return key.Delete(t.target, throw)
	}
	if !gojaabi.Truthy(t.run(t.target, key.Value())) {
		return t.refuse(throw, "trap returned falsish for property '%s'", key)
	}
	t.requireRemovable(key,
		"trap returned truish for property '%s' which is non-configurable in the proxy target",
		"trap returned truish for property '%s' but the proxy target is non-extensible")
	return true
}

func (p *Proxy) own(key Key) Value {
	t := p.trap("getOwnPropertyDescriptor")
	if t.function == nil {
		return key.Own(t.target)
	}
	result := t.run(t.target, key.Value())
	if gojaabi.IsUndefined(result) {
		t.requireRemovable(key,
			"trap returned undefined for property '%s' which is non-configurable in the proxy target",
			"trap returned undefined for property '%s' which exists in the non-extensible proxy target")
		return nil
	}
	if !IsObject(result) {
		panic(t.failure("trap returned neither object nor undefined for property '%s'", key))
	}

	entry, isExtensible := key.Own(t.target), t.targetIsExtensible()
	given, claimed := t.realm.ReadDescriptor(result.(*goja.Object)), gojaabi.Descriptor{Value: gojaabi.Undefined}
	apply(&claimed, &given)
	switch actual := descriptorFor(entry); {
	case entry == nil && !isExtensible || !fits(entry, changeTo(claimed)):
		panic(t.failure("trap returned descriptor for property '%s' that is incompatible with the existing property in the proxy target", key))
	case !claimed.Configurable && actual.Configurable:
		panic(t.failure("trap reported non-configurability for property '%s' which is either non-existent or configurable in the proxy target", key))
	case !claimed.Configurable && !claimed.Writable && actual.Writable:
		panic(t.failure("trap reported non-configurable and non-writable for property '%s' which is non-configurable, writable in the proxy target", key))
	}
	return claimed.Entry()
}

func (p *Proxy) define(key Key, change goja.PropertyDescriptor, throw bool) bool {
	t := p.trap("defineProperty")
	if t.function == nil {
		return key.Define(t.target, change, throw)
	}
	if !gojaabi.Truthy(t.run(t.target, key.Value(), t.realm.describeChange(change))) {
		return t.refuse(throw, "trap returned falsish for property '%s'", key)
	}

	entry, isExtensible := key.Own(t.target), t.targetIsExtensible()
	switch actual := descriptorFor(entry); {
	case entry == nil && !isExtensible:
		panic(t.failure("trap returned truish for adding property '%s'  to the non-extensible proxy target", key))
	case !fits(entry, change):
		panic(t.failure("trap returned truish for adding property '%s'  that is incompatible with the existing property in the proxy target", key))
	case change.Configurable == goja.FLAG_FALSE && actual.Configurable:
		panic(t.failure("trap returned truish for defining non-configurable property '%s' which is either non-existent or configurable in the proxy target", key))
	case !actual.Configurable && actual.Writable && change.Writable == goja.FLAG_FALSE:
		panic(t.failure("trap returned truish for defining non-configurable property '%s' which cannot be non-writable, "+
			"unless there exists a corresponding non-configurable, non-writable own property of the target object.", key))
	}
	return true
}

// fits reports whether a property, which may be nil, could take a change.
func fits(entry Value, change goja.PropertyDescriptor) bool {
	current := descriptorFor(entry)
	return current.Configurable || allows(&current, &change)
}

func (p *Proxy) ownKeys() []Value {
	t := p.trap("ownKeys")
	if t.function == nil {
		return gojaabi.ImplementationOf(t.target).Keys(true, nil)
	}
	keys, unclaimed := t.readKeys(t.run(t.target))

	isExtensible := t.targetIsExtensible()
	for _, key := range gojaabi.ImplementationOf(t.target).Keys(true, nil) {
		isRequired := t.fixed(KeyOf(key)) != nil || !isExtensible
		if isRequired && !unclaimed[KeyOf(key)] {
			panic(t.failure("trap result did not include '%s'", KeyOf(key)))
		}
		delete(unclaimed, KeyOf(key))
	}
	if !isExtensible && len(unclaimed) > 0 {
		panic(t.failure("trap returned extra keys but proxy target is non-extensible"))
	}
	return keys
}

// readKeys returns what the trap has listed, in order and as a set.
func (t *trap) readKeys(result Value) (keys []Value, set map[Key]bool) {
	list, ok := result.(*goja.Object)
	if !ok {
		panic(t.realm.NewError(TypeError, "CreateListFromArrayLike called on non-object"))
	}
	set = map[Key]bool{}
	for i := range t.realm.CheckDenseLength(LengthOf(list)) {
		key := gojaabi.OrUndefined(list.GetIdx(i))
		if !gojaabi.IsString(key) && !isSymbol(key) {
			panic(t.realm.NewError(TypeError, "%s is not a valid property name", Describe(key)))
		}
		keys, set[KeyOf(key)] = append(keys, key), true
		t.realm.Machine.Poll()
	}
	if len(set) < len(keys) {
		panic(t.failure("trap returned duplicate entries"))
	}
	return keys, set
}

func isSymbol(key Value) bool {
	_, ok := key.(*goja.Symbol)
	return ok
}

func (p *Proxy) appendKeys(list []Value, all bool, wanted func(Value) bool) []Value {
	return append(list, slices.DeleteFunc(p.ownKeys(), func(key Value) bool {
		return !wanted(key) || !all && !IsEnumerable(p.own(KeyOf(key)))
	})...)
}

// Keys appends the own keys: the enumerable ones, or all.
func (p *Proxy) Keys(all bool, list []Value) []Value {
	return p.appendKeys(list, all, func(Value) bool { return true })
}

// StringKeys is Keys without the symbols.
func (p *Proxy) StringKeys(all bool, list []Value) []Value {
	return p.appendKeys(list, all, gojaabi.IsString)
}

// Symbols is Keys without the strings.
func (p *Proxy) Symbols(all bool, list []Value) []Value { return p.appendKeys(list, all, isSymbol) }

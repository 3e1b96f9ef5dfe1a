package convert

import (
	"fmt"
	"reflect"
	"unicode"

	"github.com/gonode/gonode/jsbind"
)

// A Reference is a pointer that crosses as itself.
type Reference[T any] struct{ pointer T }

// Refer makes a Reference.
func Refer[T any](pointer T) Reference[T] { return Reference[T]{pointer} }

// Pointer returns what the Reference was made of.
func (r Reference[T]) Pointer() T { return r.pointer }

type referrer interface {
	referent() reflect.Value
	referentType() reflect.Type
}

func (r Reference[T]) referent() reflect.Value { return reflect.ValueOf(r.pointer) }

func (r Reference[T]) referentType() reflect.Type {
	if value := r.referent(); value.IsValid() {
		return value.Type()
	}
	return reflect.TypeFor[T]()
}

// A referent is the Go value that an object stands for.
type referent struct {
	pointer reflect.Value
	loan    *Loan
	// members holds the references that its fields last gave, by name, so that each stays one object.
	members map[string]*jsbind.Object
}

// isOpaque reports whether t is a struct that has state, none of which can be copied.
func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Size() > 0 && len(fieldsOf(t)) == 0
}

// handleFor makes an object that shows nothing, and returns to Go as the pointer.
func (c *Converter) handleFor(pointer reflect.Value) *jsbind.Object {
	object := c.Realm.NewObject()
	c.attach(object, pointer)
	return object
}

func (c *Converter) attach(object *jsbind.Object, pointer reflect.Value) *referent {
	c.hasReferents = true
	state := &referent{pointer: pointer, loan: c.loan}
	jsbind.Attach(object, state)
	return state
}

func (c *Converter) referenceTo(pointer reflect.Value) (jsbind.Value, error) {
	if isNil(pointer) {
		return jsbind.Null, nil
	}
	if pointer.Kind() != reflect.Pointer {
		return nil, fmt.Errorf("a reference needs a pointer, not a %s", pointer.Type())
	}
	object := c.Realm.CreateObject(c.prototypeFor(pointer.Type()))
	state := c.attach(object, pointer)
	if pointer.Elem().Kind() == reflect.Struct {
		for _, f := range fieldsOf(pointer.Type().Elem()) {
			c.Realm.Accessor(object, f.name,
				func(jsbind.Value) jsbind.Value { return c.readField(state, f) },
				func(_, value jsbind.Value) { c.writeField(state, f, value) })
		}
	}
	return object, nil
}

func (c *Converter) useReferent(state *referent, f func() error) {
	state.loan.Check(c.Realm)
	if err := state.loan.use(func() error { return Recovering(f) }); err != nil {
		panic(c.ErrorToJS(err))
	}
}

func (c *Converter) readField(state *referent, f field) (value jsbind.Value) {
	defer c.lend(lending{state.loan, true})()
	c.useReferent(state, func() (err error) {
		member, _ := state.pointer.Elem().FieldByIndexErr(f.index) // With a nil on the way it is null.
		value, err = c.toJS(member, 0)
		return err
	})
	return state.keepIdentity(f.name, value)
}

// keepIdentity gives the object that a field gave before, if that stands for the same pointer.
func (s *referent) keepIdentity(name string, value jsbind.Value) jsbind.Value {
	object, isObject := value.(*jsbind.Object)
	if !isObject || jsbind.OwnStateOf[referent](object) == nil {
		return value
	}
	pointer := jsbind.OwnStateOf[referent](object).pointer
	if known := s.members[name]; known != nil && jsbind.OwnStateOf[referent](known).pointer.Equal(pointer) {
		return known
	}
	if s.members == nil {
		s.members = map[string]*jsbind.Object{}
	}
	s.members[name] = object
	return object
}

func (c *Converter) writeField(state *referent, f field, value jsbind.Value) {
	decoded := reflect.New(state.pointer.Type().Elem().FieldByIndex(f.index).Type).Elem()
	if err := c.ToGo(value, decoded); err != nil {
		panic(c.Realm.TypeError("ERR_INVALID_ARG_TYPE", "Property %s: %v", f.name, err))
	}
	c.useReferent(state, func() error {
		member, err := reach(state.pointer.Elem(), f.index, false)
		if err == nil {
			member.Set(decoded)
		}
		return err
	})
}

// frozenIfShared keeps a script from changing the copy of a reference's slice or map, which
// would be lost without a word.
func (c *Converter) frozenIfShared(copied *jsbind.Object) jsbind.Value {
	if c.byReference {
		c.Realm.Invoke(c.Realm.Intrinsic("Object"), "freeze", copied)
	}
	return copied
}

func (c *Converter) prototypeFor(t reflect.Type) *jsbind.Object {
	if known := c.prototypes[t]; known != nil {
		return known
	}
	r := c.Realm
	prototype := r.NewObject()
	// console.log would show the fields as accessors, without their values.
	jsbind.DefineSymbol(prototype, r.SymbolFor("nodejs.util.inspect.custom"), r.NewFunc(func(call jsbind.Call) jsbind.Value {
		return r.Invoke(r.Intrinsic("Object"), "assign", r.NewObject(), call.This)
	}).Object)
	for method := range t.Methods() {
		signature, err := NewFunc(reflect.Zero(t).Method(method.Index))
		if err != nil {
			continue // It has results that no script could receive.
		}
		signature.Name = t.String() + "." + method.Name
		name := lowerCamel(method.Name)
		r.Method(prototype, name, signature.Length(), func(call jsbind.Call) (result jsbind.Value) {
			state := jsbind.StateOf[referent](call.This)
			if state == nil || state.pointer.Type() != t {
				panic(r.TypeError("ERR_INVALID_THIS", `Value of "this" must be of type %s`, t.Elem().Name()))
			}
			bound := *signature
			bound.value = state.pointer.Method(method.Index)
			args := c.Arguments(&bound, call.Arguments)
			defer c.lend(lending{})()
			c.useReferent(state, func() error {
				result = c.Extension.CallSync(&bound, args)
				return nil
			})
			return result
		})
	}
	if c.prototypes == nil {
		c.prototypes = map[reflect.Type]*jsbind.Object{}
	}
	c.prototypes[t] = prototype
	return prototype
}

// lowerCamel makes "Exec" into "exec", "ID" into "id" and "URLFor" into "urlFor".
func lowerCamel(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		startsWord := i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) && string(letters[i+1:]) != "s"
		if startsWord {
			break
		}
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}

// referentToGo gives back the pointer that an object stands for, if target can take it.
func (c *Converter) referentToGo(v jsbind.Value, target reflect.Value) (handled bool, err error) {
	object, isObject := v.(*jsbind.Object)
	if !isObject || !c.hasReferents {
		return false, nil
	}
	state := jsbind.OwnStateOf[referent](object)
	if state == nil {
		return false, nil
	}
	switch t := state.pointer.Type(); {
	case t.AssignableTo(target.Type()):
		return true, state.loan.use(func() error {
			target.Set(state.pointer)
			return nil
		})
	case t.Elem() == target.Type():
		return true, state.loan.use(func() error {
			target.Set(state.pointer.Elem())
			return nil
		})
	case target.Kind() == reflect.Pointer && !c.Extension.Handles(target.Type()):
		return true, fmt.Errorf("cannot store a %s in a Go %s", t, target.Type())
	}
	return false, nil
}

package jsbind

import (
	"slices"

	"github.com/dop251/goja"
)

// Node keeps an object's state in own, enumerable properties, which packages list and
// copy. Ours are accessors on the prototype. An instance is given them as its own too,
// unless it is of a kind that is made too often to afford that.

// An ownField is a property of a prototype, as instances get it.
type ownField struct {
	name                  string
	value, getter, setter Value // nil until an instance needs them
}

// fieldGetter marks the getter of an own field.
type fieldGetter struct{}

// IsFieldGetter reports whether a getter stands for what is plain data in Node.
func IsFieldGetter(getter Value) bool { return StateOf[fieldGetter](getter) != nil }

// Enumerate lets for…in list properties that the prototype already has.
func (c *Class[T]) Enumerate(names ...string) {
	for _, name := range names {
		must(c.Prototype.DefineAccessorProperty(name, nil, nil, goja.FLAG_NOT_SET, goja.FLAG_TRUE))
	}
}

// OwnFields is Enumerate for properties that [Class.AddOwnFields] gives to instances.
func (c *Class[T]) OwnFields(names ...string) {
	c.Enumerate(names...)
	for _, name := range names {
		c.ownFields = append(c.ownFields, ownField{name: name})
	}
}

// AddOwnFields gives an instance those of the class's own fields that it lacks.
func (c *Class[T]) AddOwnFields(instance *Object) {
	present := instance.GetOwnPropertyNames()
	for i := range c.ownFields {
		field := &c.ownFields[i]
		if field.value == nil {
			c.describe(field)
		}
		switch {
		case slices.Contains(present, field.name):
		case IsUndefined(field.getter):
			Define(instance, field.name, field.value)
		default:
			must(instance.DefineAccessorProperty(field.name, field.getter, field.setter, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
	}
}

func (c *Class[T]) describe(field *ownField) {
	r := c.realm
	describe, _ := AsFunc(r.Intrinsic("Object.getOwnPropertyDescriptor"))
	descriptor := describe.Call(Undefined, c.Prototype, r.String(field.name))
	field.value, field.getter, field.setter = Get(descriptor, "value"), Get(descriptor, "get"), Get(descriptor, "set")
	if getter, ok := field.getter.(*Object); ok {
		Attach(getter, new(fieldGetter))
	}
}

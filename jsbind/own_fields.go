package jsbind

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// Node keeps an object's state in own, enumerable properties, which packages list and
// copy. Ours are accessors on the prototype, which an instance is given as its own too.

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
		key := objects.StringKey(name)
		entry := key.Own(c.Prototype)
		switch descriptor := gojaabi.DescriptorOf(entry); {
		case descriptor == nil:
		case descriptor.Accessor:
			Attach(descriptor.GetterFunc, new(fieldGetter))
		default:
			entry = descriptor.Value
		}
		c.ownFields.Include(key, entry)
	}
}

// AddOwnFields gives an instance those of the class's own fields that it lacks.
func (c *Class[T]) AddOwnFields(instance *Object) {
	o := objects.Of(instance)
	if o == nil {
		o = c.realm.Engine.Adopt(unproxied(instance))
	}
	if o != nil {
		c.ownFields.AddTo(o)
	}
}

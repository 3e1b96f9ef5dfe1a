package clone

import (
	"slices"

	"github.com/gonode/gonode/internal/brand"
	"github.com/gonode/gonode/jsbind"
)

type opener struct {
	*jsbind.Realm
	built   map[*node]*jsbind.Object
	copying bool
}

// Open rebuilds the message's value in a realm, which takes over its buffers.
func (m *Message) Open(r *jsbind.Realm) jsbind.Value {
	if m.root.kind == brand.Primitive {
		return m.root.value
	}
	return opener{r, make(map[*node]*jsbind.Object), false}.value(m.root)
}

// OpenCopy is Open for a message that moved nothing, and that several realms open.
func (m *Message) OpenCopy(r *jsbind.Realm) jsbind.Value {
	return opener{r, make(map[*node]*jsbind.Object), true}.value(m.root)
}

func (o opener) value(n *node) jsbind.Value {
	if n.kind == brand.Primitive {
		return n.value
	}
	object := o.built[n]
	if object == nil {
		// The object exists before its contents, which may refer to it.
		object = o.create(n)
		o.built[n] = object
		o.fill(object, n)
	}
	return object
}

func (o opener) create(n *node) *jsbind.Object {
	if n.host != nil {
		return n.host(o.Realm)
	}
	switch n.kind {
	case brand.Array:
		return o.NewArray()
	case brand.Boolean, brand.Number, brand.String, brand.BigInt:
		return n.value.ToObject(o.VM)
	case brand.Date:
		return o.Construct(o.Intrinsic("Date"), n.value)
	case brand.RegExp:
		return o.Construct(o.Intrinsic("RegExp"), n.value, o.String(n.class))
	case brand.Map:
		return o.Construct(o.Intrinsic("Map"))
	case brand.Set:
		return o.Construct(o.Intrinsic("Set"))
	case brand.Error:
		return o.Construct(o.Intrinsic(n.class))
	case brand.ArrayBuffer:
		if o.copying {
			return o.VM.ToValue(o.VM.NewArrayBuffer(slices.Clone(n.bytes))).(*jsbind.Object)
		}
		return o.VM.ToValue(o.VM.NewArrayBuffer(n.bytes)).(*jsbind.Object)
	case brand.TypedArray, brand.DataView:
		return o.Construct(o.Intrinsic(n.class), o.value(n.children[0]), o.Int(n.offset), o.Int(n.length))
	}
	return o.VM.NewObject()
}

func (o opener) fill(object *jsbind.Object, n *node) {
	define := jsbind.Define
	if n.kind == brand.Error {
		define = jsbind.DefineHidden
	}
	for i, key := range n.keys {
		define(object, key, o.value(n.children[i]))
	}

	switch n.kind {
	case brand.Array:
		jsbind.Set(object, "length", n.value)
	case brand.Map:
		for i := 0; i < len(n.children); i += 2 {
			o.Invoke(object, "set", o.value(n.children[i]), o.value(n.children[i+1]))
		}
	case brand.Set:
		for _, child := range n.children {
			o.Invoke(object, "add", o.value(child))
		}
	}
}

package clone

import (
	"slices"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

type opener struct {
	*jsbind.Realm
	built   map[*node]*jsbind.Object // the nodes that recur
	copying bool
}

// Open rebuilds the message's value in a realm, which takes over its buffers.
func (m *Message) Open(r *jsbind.Realm) jsbind.Value {
	return opener{r, make(map[*node]*jsbind.Object), false}.value(m.root)
}

// OpenCopy is Open for a message that moved nothing, and that several realms open.
func (m *Message) OpenCopy(r *jsbind.Realm) jsbind.Value {
	return opener{r, make(map[*node]*jsbind.Object), true}.value(m.root)
}

func (o opener) value(it item) jsbind.Value {
	n := it.object
	if n == nil {
		return it.primitive
	}
	if n.recurs && o.built[n] != nil {
		return o.built[n]
	}
	// The object exists before its contents, which may refer to it.
	object := o.create(n)
	if n.recurs {
		o.built[n] = object
	}
	o.fill(object, n)
	return object
}

func (o opener) appendValues(values []jsbind.Value, items []item) []jsbind.Value {
	values = slices.Grow(values, len(items))
	for _, it := range items {
		values = append(values, o.value(it))
	}
	return values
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
		return o.Construct(o.Intrinsic(n.class), o.value(n.elements[0]), o.Int(n.offset), o.Int(n.length))
	}
	return o.NewObject()
}

func (o opener) fill(object *jsbind.Object, n *node) {
	switch n.kind {
	case brand.Array:
		objects.SetElements(object, o.appendValues(nil, n.elements))
		if n.value.ToInteger() != int64(len(n.elements)) {
			jsbind.Set(object, "length", n.value)
		}
	case brand.Map:
		for i := 0; i < len(n.elements); i += 2 {
			o.Invoke(object, "set", o.value(n.elements[i]), o.value(n.elements[i+1]))
		}
	case brand.Set:
		for _, element := range n.elements {
			o.Invoke(object, "add", o.value(element))
		}
	case brand.Error:
		for i, key := range n.keys {
			jsbind.DefineHidden(object, key, o.value(n.properties[i]))
		}
		return
	}
	objects.Fill(object, n.keys, o.appendValues(make([]jsbind.Value, 0, 8), n.properties)...)
}

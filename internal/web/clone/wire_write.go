package clone

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/jsbind"
)

type wireWriter struct {
	*jsbind.Realm
	dialect Dialect
	data    []byte
	// ids numbers the objects in the order they were written.
	ids map[*node]int
}

// Serialize returns a value in V8's format. It throws for one that cannot be cloned.
func Serialize(r *jsbind.Realm, value jsbind.Value, dialect Dialect) []byte {
	s := &sealer{Realm: r, read: brand.ReaderFor(r), seen: make(map[*jsbind.Object]*node)}
	root := s.value(value)
	// Unlike a structured clone, this keeps a Buffer a Buffer.
	for object, n := range s.seen {
		if n.class == "Uint8Array" && r.VM.InstanceOf(object, jsbind.Get(r.Require("buffer"), "Buffer").ToObject(r.VM)) {
			n.class = "Buffer"
		}
	}

	w := &wireWriter{Realm: r, dialect: dialect, data: []byte{tagVersion, wireVersion}, ids: map[*node]int{}}
	w.item(root)
	return w.data
}

func (w *wireWriter) tag(tag byte) { w.data = append(w.data, tag) }
func (w *wireWriter) count(n int)  { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *wireWriter) double(tag byte, n float64) {
	w.data = binary.LittleEndian.AppendUint64(append(w.data, tag), math.Float64bits(n))
}

func (w *wireWriter) sized(data []byte) {
	w.count(len(data))
	w.data = append(w.data, data...)
}

func (w *wireWriter) primitive(v jsbind.Value) {
	if text, ok := v.(goja.String); ok {
		w.text(text)
		return
	}
	switch {
	case goja.IsUndefined(v):
		w.tag(tagUndefined)
	case goja.IsNull(v):
		w.tag(tagNull)
	case jsbind.IsTrue(v):
		w.tag(tagTrue)
	case jsbind.IsFalse(v):
		w.tag(tagFalse)
	case goja.IsBigInt(v):
		w.bigInt(tagBigInt, v)
	case v.SameAs(w.Int(int(int32(v.ToInteger())))):
		w.data = binary.AppendVarint(append(w.data, tagInt32), v.ToInteger())
	default:
		w.double(tagDouble, v.ToFloat())
	}
}

func (w *wireWriter) text(text goja.String) {
	for i := range text.Length() {
		if text.CharAt(i) > 0xff {
			units := encoding.UTF16LE.Encode(text)
			// V8 starts the code units at an even offset.
			if (len(w.data)+1+len(binary.AppendUvarint(nil, uint64(len(units)))))%2 != 0 {
				w.tag(tagPadding)
			}
			w.tag(tagUTF16)
			w.sized(units)
			return
		}
	}
	w.tag(tagLatin1)
	w.sized(encoding.Latin1.Encode(text))
}

// bigInt writes a length with the sign in its low bit, and whole 64-bit digits.
func (w *wireWriter) bigInt(tag byte, v jsbind.Value) {
	n := v.Export().(*big.Int)
	digits := n.FillBytes(make([]byte, (n.BitLen()+63)/64*8))
	slices.Reverse(digits)
	w.tag(tag)
	w.count(len(digits)<<1 | max(-n.Sign(), 0))
	w.data = append(w.data, digits...)
}

func (w *wireWriter) item(it item) {
	n := it.object
	if n == nil {
		w.primitive(it.primitive)
		return
	}
	if id, written := w.ids[n]; written {
		w.tag(tagReference)
		w.count(id)
		return
	}
	if n.host != nil {
		panic(w.NewError("Error", "Unserializable host object"))
	}
	w.ids[n] = len(w.ids)

	switch n.kind {
	case brand.Array:
		w.array(n)
	case brand.Boolean, brand.Number, brand.BigInt, brand.String:
		w.box(n)
	case brand.Date:
		w.double(tagDate, n.value.ToFloat())
	case brand.RegExp:
		w.regExp(n)
	case brand.Map:
		w.collection(n, tagMap, tagMapEnd)
	case brand.Set:
		w.collection(n, tagSet, tagSetEnd)
	case brand.Error:
		w.failure(n)
	case brand.ArrayBuffer:
		w.tag(tagArrayBuffer)
		w.sized(n.bytes)
	case brand.TypedArray, brand.DataView:
		w.view(n)
	default:
		w.tag(tagObject)
		w.properties(n, tagObjectEnd)
	}
}

// properties writes them, and then their number.
func (w *wireWriter) properties(n *node, end byte) {
	for i, name := range n.keys {
		key := w.String(name)
		if index, isIndex := brand.Index(key); isIndex {
			key = w.Int(int(index))
		}
		w.primitive(key)
		w.item(n.properties[i])
	}
	w.tag(end)
	w.count(len(n.keys))
}

func (w *wireWriter) array(n *node) {
	length := int(n.value.ToInteger())
	if length != len(n.elements) {
		w.tag(tagSparse)
		w.count(length)
		w.properties(n, tagSparseEnd)
	} else {
		w.tag(tagDense)
		w.count(length)
		for _, element := range n.elements {
			w.item(element)
		}
		w.properties(n, tagDenseEnd)
	}
	w.count(length)
}

func (w *wireWriter) box(n *node) {
	switch {
	case n.kind == brand.Number:
		w.double(tagNumberBox, n.value.ToFloat())
	case n.kind == brand.BigInt:
		w.bigInt(tagBigIntBox, n.value)
	case n.kind == brand.String:
		w.tag(tagStringBox)
		w.primitive(n.value)
	case n.value.ToBoolean():
		w.tag(tagTrueBox)
	default:
		w.tag(tagFalseBox)
	}
}

func (w *wireWriter) regExp(n *node) {
	flags := 0
	for bit, letter := range regExpFlags {
		if strings.ContainsRune(n.class, letter) {
			flags |= 1 << bit
		}
	}
	w.tag(tagRegExp)
	w.primitive(n.value)
	w.count(flags)
}

func (w *wireWriter) collection(n *node, start, end byte) {
	w.tag(start)
	for _, element := range n.elements {
		w.item(element)
	}
	w.tag(end)
	w.count(len(n.elements))
}

func (w *wireWriter) failure(n *node) {
	w.tag(tagError)
	for _, class := range errorClasses {
		if class.name == n.class {
			w.tag(class.letter)
		}
	}
	for _, property := range errorProperties {
		i := slices.Index(n.keys, property.name)
		if i >= 0 && (property.name == "cause" || goja.IsString(n.properties[i].primitive)) {
			w.tag(property.letter)
			w.item(n.properties[i])
		}
	}
	w.tag(tagErrorEnd)
}

// view writes just the bytes in view, not the whole of their ArrayBuffer.
func (w *wireWriter) view(n *node) {
	class := slices.IndexFunc(viewClasses[:], func(class viewClass) bool { return class.name == n.class })
	if class < 0 || n.elements[0].object.host != nil {
		panic(w.NewError("Error", "Unserializable host object"))
	}
	w.tag(tagView)
	if w.dialect == Channel {
		w.count(0)
	}
	w.count(class)
	w.sized(n.elements[0].object.bytes[n.offset:][:n.length*viewClasses[class].itemSize])
}

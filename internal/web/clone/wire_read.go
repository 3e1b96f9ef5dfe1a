package clone

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

type wireReader struct {
	*jsbind.Realm
	dialect Dialect
	data    []byte
	objects []*node
	depth   int
}

// Deserialize rebuilds a value from V8's format. It throws if data is malformed,
// and keeps no reference to it.
func Deserialize(r *jsbind.Realm, data []byte, dialect Dialect) jsbind.Value {
	const oldestVersion = 13
	if len(data) < 2 || data[0] != tagVersion || data[1] < oldestVersion || data[1] > wireVersion {
		panic(r.NewError("Error", "Unable to deserialize cloned data due to invalid or unsupported version."))
	}
	w := &wireReader{Realm: r, dialect: dialect, data: data[2:]}
	return (&Message{w.item()}).Open(r)
}

func (w *wireReader) require(condition bool) {
	if !condition {
		panic(w.NewError("Error", "Unable to deserialize cloned data."))
	}
}

func (w *wireReader) take(size int) []byte {
	w.require(size <= len(w.data))
	taken := w.data[:size]
	w.data = w.data[size:]
	return taken
}

func (w *wireReader) count() int {
	n, size := binary.Uvarint(w.data)
	w.require(size > 0 && n <= math.MaxUint32)
	w.take(size)
	return int(n)
}

func (w *wireReader) double() jsbind.Value {
	return w.Number(math.Float64frombits(binary.LittleEndian.Uint64(w.take(8))))
}

func (w *wireReader) peek() byte {
	w.data = bytes.TrimLeft(w.data, string(rune(tagPadding)))
	w.require(len(w.data) > 0)
	return w.data[0]
}

// accept consumes the next tag if it is the given one.
func (w *wireReader) accept(tag byte) bool {
	found := w.peek() == tag
	if found {
		w.take(1)
	}
	return found
}

func (w *wireReader) item() item {
	tag := w.peek()
	w.take(1)
	if value := w.primitive(tag); value != nil {
		return item{primitive: value}
	}
	if tag == tagReference {
		id := w.count()
		w.require(id < len(w.objects))
		w.objects[id].recurs = true
		return item{object: w.objects[id]}
	}

	w.depth++
	w.require(w.depth <= maxDepth)
	n := &node{kind: brand.Ordinary}
	w.objects = append(w.objects, n)
	w.object(n, tag)
	w.depth--
	return item{object: n}
}

// primitive returns nil for the tag of an object.
func (w *wireReader) primitive(tag byte) jsbind.Value {
	switch tag {
	case tagUndefined:
		return jsbind.Undefined
	case tagNull:
		return jsbind.Null
	case tagTrue, tagFalse:
		return w.Bool(tag == tagTrue)
	case tagInt32:
		zigzag := w.count()
		return w.Int(zigzag>>1 ^ -(zigzag & 1))
	case tagUint32:
		return w.Int(w.count())
	case tagDouble:
		return w.double()
	case tagBigInt:
		return w.bigInt()
	case tagUTF8:
		return encoding.UTF8.Decode(w.VM, w.take(w.count()))
	case tagLatin1:
		return encoding.Latin1.Decode(w.VM, w.take(w.count()))
	case tagUTF16:
		return encoding.UTF16LE.Decode(w.VM, w.take(w.count()))
	}
	return nil
}

func (w *wireReader) bigInt() jsbind.Value {
	header := w.count()
	digits := bytes.Clone(w.take(header >> 1))
	slices.Reverse(digits)
	n := new(big.Int).SetBytes(digits)
	if header&1 != 0 {
		n.Neg(n)
	}
	return w.VM.ToValue(n)
}

func (w *wireReader) text() jsbind.Value {
	text := w.item().primitive
	w.require(goja.IsString(text))
	return text
}

func (w *wireReader) object(n *node, tag byte) {
	switch tag {
	case tagObject:
		w.properties(n, tagObjectEnd)
	case tagSparse, tagDense:
		w.array(n, tag == tagDense)
	case tagDate:
		n.kind, n.value = brand.Date, w.double()
	case tagTrueBox, tagFalseBox:
		n.kind, n.value = brand.Boolean, w.Bool(tag == tagTrueBox)
	case tagNumberBox:
		n.kind, n.value = brand.Number, w.double()
	case tagBigIntBox:
		n.kind, n.value = brand.BigInt, w.bigInt()
	case tagStringBox:
		n.kind, n.value = brand.String, w.text()
	case tagRegExp:
		w.regExp(n)
	case tagMap:
		w.collection(n, brand.Map, tagMapEnd)
		w.require(len(n.elements)%2 == 0)
	case tagSet:
		w.collection(n, brand.Set, tagSetEnd)
	case tagError:
		w.failure(n)
	case tagArrayBuffer:
		n.kind, n.bytes = brand.ArrayBuffer, bytes.Clone(w.take(w.count()))
	case tagView:
		w.view(n)
	default:
		w.require(false)
	}
}

func (w *wireReader) properties(n *node, end byte) {
	for !w.accept(end) {
		key := w.item().primitive
		w.require(key != nil)
		n.addProperty(key.String(), w.item())
	}
	w.count()
}

func (w *wireReader) array(n *node, dense bool) {
	length, end := w.count(), byte(tagSparseEnd)
	n.kind, n.value = brand.Array, w.Int(length)
	if dense {
		end = tagDenseEnd
		for i := range length {
			switch {
			case w.accept(tagHole):
			case i == len(n.elements):
				n.elements = append(n.elements, w.item())
			default:
				n.addProperty(strconv.Itoa(i), w.item())
			}
		}
	}
	w.properties(n, end)
	w.count()
}

func (w *wireReader) regExp(n *node) {
	n.kind, n.value = brand.RegExp, w.text()
	flags := w.count()
	for bit, letter := range regExpFlags {
		if flags&(1<<bit) != 0 {
			n.class += string(letter)
		}
	}
}

func (w *wireReader) collection(n *node, kind brand.Kind, end byte) {
	n.kind = kind
	for !w.accept(end) {
		n.elements = append(n.elements, w.item())
	}
	w.count()
}

func (w *wireReader) failure(n *node) {
	n.kind, n.class = brand.Error, "Error"
	for !w.accept(tagErrorEnd) {
		letter := w.take(1)[0]
		matches := func(entry letterName) bool { return entry.letter == letter }
		if i := slices.IndexFunc(errorClasses[:], matches); i >= 0 {
			n.class = errorClasses[i].name
			continue
		}
		i := slices.IndexFunc(errorProperties[:], matches)
		w.require(i >= 0)
		n.addProperty(errorProperties[i].name, w.item())
	}
}

func (w *wireReader) view(n *node) {
	w.require(w.dialect == Stored || w.count() == 0)
	index := w.count()
	w.require(index < len(viewClasses))
	class, data := viewClasses[index], bytes.Clone(w.take(w.count()))

	if class.name == "Buffer" {
		n.host = func(r *jsbind.Realm) *jsbind.Object { return buffer.New(r, data) }
		return
	}
	n.kind, n.class, n.length = brand.TypedArray, class.name, len(data)/class.itemSize
	n.elements = []item{{object: &node{kind: brand.ArrayBuffer, bytes: data}}}
}

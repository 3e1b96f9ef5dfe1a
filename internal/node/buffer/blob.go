package buffer

import (
	"crypto/rand"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// A Blob is the state of a Blob or File. Its bytes never change, so slices and
// copies share them.
type Blob struct {
	Data []byte
	Type string
	// Stale, if set, reports whether the file that the bytes came from has changed
	// since. It may be called from any realm.
	Stale func() bool
}

// Clone implements clone.Cloneable.
func (blob *Blob) Clone() func(*jsbind.Realm) *jsbind.Object {
	return func(r *jsbind.Realm) *jsbind.Object { return blobsOf(r).blob.Wrap(blob) }
}

type file struct {
	blob         *Blob
	name         string
	lastModified float64
}

// Clone implements clone.Cloneable.
func (f *file) Clone() func(*jsbind.Realm) *jsbind.Object {
	return func(r *jsbind.Realm) *jsbind.Object {
		object := r.CreateObject(blobsOf(r).file.Prototype)
		jsbind.Attach(object, f.blob, f)
		return object
	}
}

// blobs holds a realm's Blob and File classes and its object URLs.
type blobs struct {
	*jsbind.Realm
	blob *jsbind.Class[Blob]
	file *jsbind.Class[file]
	urls map[string]*Blob
}

func blobsOf(r *jsbind.Realm) *blobs { return jsbind.Shared(r, (*blobs).setup) }

// NewBlob makes a Blob that owns data.
func NewBlob(r *jsbind.Realm, data []byte, mediaType string) *jsbind.Object {
	return blobsOf(r).blob.Wrap(&Blob{Data: data, Type: mediaType})
}

func (b *blobs) setup(r *jsbind.Realm) {
	b.Realm, b.urls = r, map[string]*Blob{}
	b.blob = jsbind.NewClass[Blob](r, jsbind.ClassSpec{Name: "Blob", Style: jsbind.Web, Init: func(this *jsbind.Object, c jsbind.Call) {
		jsbind.Attach(this, b.newBlob(c.Argument(0), c.Argument(1)))
	}})
	b.blob.Getter("size", func(blob *Blob) jsbind.Value { return r.Int(len(blob.Data)) })
	b.blob.Getter("type", func(blob *Blob) jsbind.Value { return r.String(blob.Type) })
	b.blob.Method("slice", 0, b.slice)
	b.blob.Method("stream", 0, b.stream)
	b.addReader("arrayBuffer", func(data []byte) jsbind.Value { return r.VM.ToValue(r.VM.NewArrayBuffer(append([]byte{}, data...))) })
	b.addReader("bytes", func(data []byte) jsbind.Value { return NewUint8Array(r, append([]byte{}, data...)) })
	b.addReader("text", func(data []byte) jsbind.Value {
		return r.String(strings.TrimPrefix(Decode(r, encoding.UTF8, data).String(), "\ufeff"))
	})
	b.blob.SymbolMethod(inspect.Custom(r), func(_ *Blob, c jsbind.Call) jsbind.Value {
		return inspect.Properties(r, c, "Blob", "size", "type")
	})

	b.file = jsbind.NewClass[file](r, jsbind.ClassSpec{
		Name: "File", Length: 2, Style: jsbind.Web, Parent: b.blob.Constructor, Init: b.initFile,
	})
	b.file.Getter("name", func(f *file) jsbind.Value { return r.String(f.name) })
	b.file.Getter("lastModified", func(f *file) jsbind.Value { return r.Number(f.lastModified) })
	b.file.SymbolMethod(inspect.Custom(r), func(_ *file, c jsbind.Call) jsbind.Value {
		return inspect.Properties(r, c, "File", "size", "type", "name", "lastModified")
	})
}

func (b *blobs) newBlob(sources, options jsbind.Value) *Blob {
	var parts []jsbind.Value
	if object, ok := sources.(*jsbind.Object); ok && jsbind.IsFunction(object.GetSymbol(goja.SymIterator)) {
		b.VM.ForOf(object, func(part jsbind.Value) bool {
			parts = append(parts, part)
			return true
		})
	} else if !goja.IsUndefined(sources) {
		panic(b.TypeError("ERR_INVALID_ARG_TYPE", "The \"sources\" argument must be a sequence. Received %s", b.Describe(sources)))
	}
	if _, ok := options.(*jsbind.Object); !ok && !jsbind.IsNullish(options) {
		panic(b.InvalidArgType("options", options, "a dictionary"))
	}
	endings := "transparent"
	if v := jsbind.Get(options, "endings"); !goja.IsUndefined(v) {
		endings = b.ToString(v).String()
		if endings != "transparent" && endings != "native" {
			panic(b.InvalidArgValue("options.endings", b.String(endings), "is invalid"))
		}
	}

	blob := new(Blob)
	for _, part := range parts {
		blob.Data = append(blob.Data, b.partBytes(part, endings == "native")...)
	}
	blob.Type = b.mediaType(jsbind.Get(options, "type"))
	return blob
}

func (b *blobs) partBytes(part jsbind.Value, nativeEndings bool) []byte {
	if blob := jsbind.StateOf[Blob](part); blob != nil {
		return blob.Data
	}
	if data, ok := Memory(b.Realm, part); ok {
		return data
	}
	text := b.ToString(part).String()
	if nativeEndings {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return []byte(text)
}

// mediaType lowers a type, and drops one that is not printable ASCII.
func (b *blobs) mediaType(v jsbind.Value) string {
	if goja.IsUndefined(v) {
		return ""
	}
	text := b.ToString(v).String()
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	return strings.ToLower(text)
}

func (b *blobs) initFile(this *jsbind.Object, c jsbind.Call) {
	if len(c.Arguments) < 2 {
		panic(b.MissingArgs("fileBits", "fileName"))
	}
	blob := b.newBlob(c.Argument(0), c.Argument(2))
	f := &file{blob: blob, name: b.ToString(c.Argument(1)).String(), lastModified: float64(time.Now().UnixMilli())}
	if v := jsbind.Get(c.Argument(2), "lastModified"); !goja.IsUndefined(v) {
		f.lastModified = v.ToFloat()
		if math.IsNaN(f.lastModified) {
			f.lastModified = 0
		}
	}
	jsbind.Attach(this, blob, f)
}

// addReader adds a method that promises the contents in some form.
func (b *blobs) addReader(name string, convert func([]byte) jsbind.Value) {
	b.Method(b.blob.Prototype, name, 0, func(c jsbind.Call) jsbind.Value {
		return b.Async(func(d *jsbind.Deferred) { d.Resolve(convert(b.read(b.blob.Self(c.This)))) })
	})
}

// read returns the bytes of a blob, or throws if it is stale.
func (b *blobs) read(blob *Blob) []byte {
	if blob.Stale != nil && blob.Stale() {
		panic(events.NewDOMException(b.Realm, "The blob could not be read", "NotReadableError"))
	}
	return blob.Data
}

func (b *blobs) slice(blob *Blob, c jsbind.Call) jsbind.Value {
	size := float64(len(blob.Data))
	position := func(v jsbind.Value, fallback float64) int {
		n := math.RoundToEven(v.ToFloat())
		switch {
		case goja.IsUndefined(v):
			n = fallback
		case math.IsNaN(n):
			n = 0
		case n < 0:
			n += size
		}
		return int(min(max(n, 0), size))
	}
	start, end := position(c.Argument(0), 0), position(c.Argument(1), size)
	return b.blob.Wrap(&Blob{Data: blob.Data[start:max(start, end)], Type: b.mediaType(c.Argument(2)), Stale: blob.Stale})
}

func (b *blobs) stream(blob *Blob, _ jsbind.Call) jsbind.Value {
	const chunkSize = 64 << 10
	offset, source := 0, b.NewObject()
	jsbind.Define(source, "type", b.String("bytes"))
	b.Method(source, "pull", 1, func(c jsbind.Call) jsbind.Value {
		controller := c.Argument(0).(*jsbind.Object)
		rest := b.read(blob)[offset:]
		if size := min(len(rest), chunkSize); size > 0 {
			chunk := NewUint8Array(b.Realm, append([]byte{}, rest[:size]...))
			offset += size
			return b.Invoke(controller, "enqueue", chunk)
		}
		b.Invoke(controller, "close")
		if request, ok := controller.Get("byobRequest").(*jsbind.Object); ok {
			b.Invoke(request, "respond", b.Int(0))
		}
		return jsbind.Undefined
	})
	return b.Construct(jsbind.Get(b.Require("stream/web"), "ReadableStream"), source)
}

// CreateObjectURL is URL.createObjectURL.
func CreateObjectURL(r *jsbind.Realm, v jsbind.Value) string {
	blob := jsbind.StateOf[Blob](v)
	if blob == nil {
		panic(r.InvalidArgType("obj", v, "Blob"))
	}
	var id [16]byte
	rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // a version 4 UUID
	url := fmt.Sprintf("blob:nodedata:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	blobsOf(r).urls[url] = blob
	return url
}

// RevokeObjectURL is URL.revokeObjectURL.
func RevokeObjectURL(r *jsbind.Realm, url string) { delete(blobsOf(r).urls, url) }

func (b *blobs) resolve(url jsbind.Value) jsbind.Value {
	if blob := b.urls[b.ToString(url).String()]; blob != nil {
		return b.blob.Wrap(blob)
	}
	return jsbind.Undefined
}

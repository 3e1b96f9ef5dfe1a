// Package zlib is node:zlib. The formats themselves are in package compress;
// everything asynchronous runs on the thread pool.
package zlib

import (
	"errors"
	"hash/crc32"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A mode is one of the stream classes.
type mode struct {
	name   string
	format compress.Format
	decode bool
}

func modes() []mode {
	return []mode{
		{"Deflate", compress.Zlib, false}, {"Inflate", compress.Zlib, true},
		{"Gzip", compress.Gzip, false}, {"Gunzip", compress.Gzip, true},
		{"DeflateRaw", compress.Raw, false}, {"InflateRaw", compress.Raw, true}, {"Unzip", compress.Unzip, true},
		{"BrotliCompress", compress.Brotli, false}, {"BrotliDecompress", compress.Brotli, true},
		{"ZstdCompress", compress.Zstd, false}, {"ZstdDecompress", compress.Zstd, true},
	}
}

// module is a realm's zlib.
type module struct {
	*jsbind.Realm
	cache     compress.Cache
	maxLength int
	base      *jsbind.Class[engine] // nil until a stream is needed
	handles   *jsbind.Class[handle] // likewise
	// markers are the empty chunks that carry each kind of flush through a write queue.
	markers [maxFlush + 1]*jsbind.Object
}

// Module builds node:zlib.
func Module(r *jsbind.Realm) jsbind.Value {
	m, exports := &module{Realm: r}, r.NewObject()
	m.maxLength = int(jsbind.Get(r.Require("buffer"), "kMaxLength").ToInteger())
	r.Method(exports, "crc32", 1, m.crc32)
	for _, mode := range modes() {
		var constructor jsbind.Value
		class := func() jsbind.Value {
			if constructor == nil {
				constructor = m.newClass(mode)
			}
			return constructor
		}
		r.Lazy(exports, mode.name, class)
		r.Method(exports, "create"+mode.name, 1, func(c jsbind.Call) jsbind.Value { return r.Construct(class(), c.Argument(0)) })

		name, operation := strings.ToLower(mode.name[:1])+mode.name[1:], m.oneShot(mode, class)
		r.Method(exports, name, 3, r.CallbackForm("callback", operation))
		r.Method(exports, name+"Sync", 2, r.SyncForm(operation))
	}
	addConstants(r, exports)
	return exports
}

// input returns the bytes of a string, view or ArrayBuffer.
func (m *module) input(v jsbind.Value) []byte {
	if text, ok := v.(goja.String); ok {
		return encoding.UTF8.Encode(text)
	}
	data, ok := m.Bytes(v)
	if !ok {
		data, ok = jsbind.ArrayBufferBytes(v)
		if !ok {
			panic(m.InvalidArgType("buffer", v, "string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"))
		}
	}
	return data
}

// oneShot is the operation behind gzip, gzipSync and the like. It needs no stream.
func (m *module) oneShot(mode mode, class func() jsbind.Value) jsbind.Operation {
	return func(c jsbind.Call) jsbind.Job {
		options := c.Argument(1)
		config, input := m.configure(mode, options), m.input(c.Argument(0))
		var step compress.Step
		return jsbind.Job{
			Work: func() (err error) {
				step, err = compress.All(config.Options, input, config.ending(config.finishFlush), config.maxOutput)
				return config.wrap(err)
			},
			Result: func() jsbind.Value {
				if !jsbind.Get(options, "info").ToBoolean() {
					return buffer.New(m.Realm, step.Output)
				}
				info, stream := m.NewObject(), m.Construct(class(), options)
				jsbind.StateOf[engine](stream).consumed = step.Consumed
				jsbind.Define(info, "buffer", buffer.New(m.Realm, step.Output))
				jsbind.Define(info, "engine", stream)
				return info
			},
		}
	}
}

// codecError is a compress.Error as a script sees it.
type codecError struct{ cause *compress.Error }

func (e codecError) Error() string { return e.cause.Message }

// JSValue implements jsbind.Throwable.
func (e codecError) JSValue(r *jsbind.Realm) jsbind.Value {
	err := r.NewError("Error", e.cause.Message)
	jsbind.Define(err, "errno", r.Int(e.cause.Errno))
	jsbind.Define(err, "code", r.String(e.cause.Code))
	return err
}

func (c *config) wrap(err error) error {
	if errors.Is(err, compress.ErrTooLarge) {
		return c.tooLarge()
	}
	if cause, ok := errors.AsType[*compress.Error](err); ok {
		return codecError{cause}
	}
	return err
}

func (m *module) crc32(c jsbind.Call) jsbind.Value {
	data, ok := m.Bytes(c.Argument(0))
	if text, isText := c.Argument(0).(goja.String); isText {
		data = encoding.UTF8.Encode(text)
	} else if !ok {
		panic(m.InvalidArgType("data", c.Argument(0), "Buffer", "TypedArray", "DataView", "string"))
	}
	initial := 0
	if !goja.IsUndefined(c.Argument(1)) {
		initial = m.CheckInt(c.Argument(1), "value", 0, math.MaxUint32)
	}
	return m.Int(int(crc32.Update(uint32(initial), crc32.IEEETable, data)))
}

package fetch

import (
	"bytes"
	"strings"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/web/webstream"
	"github.com/gonode/gonode/jsbind"
)

// gather reads all of a body. The chunks are only lent.
func (m *module) gather(b *body, done func(chunks [][]byte), fail func(jsbind.Value)) {
	var chunks [][]byte
	size := 0
	keep := func(chunk []byte) (tooLarge jsbind.Value) {
		chunks = append(chunks, chunk)
		size = size + len(chunk)
		if size > maxWholeBody {
			return m.RangeError("ERR_BUFFER_TOO_LARGE", "Cannot gather a body larger than %d bytes", maxWholeBody)
		}
		return nil
	}
	var next func()
	switch {
	case b.stream != nil:
		reader := b.stream.Lock()
		request := webstream.Request{End: func(jsbind.Value) { done(chunks) }, Fail: fail, Chunk: func(chunk jsbind.Value) {
			if data, _ := m.Bytes(chunk); !jsbind.IsUint8Array(chunk) {
				fail(m.typeError("Received non-Uint8Array chunk"))
			} else if err := keep(bytes.Clone(data)); err != nil {
				fail(err)
			} else {
				m.QueueMicrotask(next)
			}
		}}
		next = func() { reader.Read(request) }
	case b.feed != nil:
		b.used = true
		next = func() {
			chunk, ended := b.feed.take(m)
			for ; chunk != nil; chunk, ended = b.feed.take(m) {
				if err := keep(chunk); err != nil {
					b.feed.fail(err)
				}
			}
			if !ended {
				b.feed.wake = next
			} else {
				b.finish()
				if b.feed.failure != nil {
					fail(b.feed.failure)
				} else {
					done(chunks)
				}
			}
		}
	default:
		b.used = true
		next = func() { done([][]byte{b.source}) }
	}
	next()
}

// defineBody adds the members of the standard's Body mixin.
func defineBody[T any](m *module, class *jsbind.Class[T], of func(*T) message) {
	class.Getter("headers", func(self *T) jsbind.Value { return m.headersValue(of(self).headers) })
	class.Getter("body", func(self *T) jsbind.Value {
		if b := of(self).body; b != nil {
			return m.streamOf(b).Object
		}
		return jsbind.Null
	})
	class.Getter("bodyUsed", func(self *T) jsbind.Value { return m.Bool(of(self).body.disturbed()) })

	reader := func(name string, convert func(data []byte, h *headers) jsbind.Value) {
		m.Method(class.Prototype, name, 0, func(c jsbind.Call) jsbind.Value {
			return m.Async(func(d *jsbind.Deferred) {
				content := of(class.Self(c.This))
				if content.body.unusable() {
					panic(m.typeError("Body is unusable: Body has already been read"))
				}
				done := func(chunks [][]byte) {
					if thrown := m.Try(func() { d.Resolve(convert(bytes.Join(chunks, nil), content.headers)) }); thrown != nil {
						d.Reject(thrown)
					}
				}
				if content.body == nil {
					done(nil)
				} else {
					m.gather(content.body, done, d.Reject)
				}
			})
		})
	}
	text := func(data []byte, _ *headers) jsbind.Value {
		buffer.CheckStringLength(m.Realm, encoding.UTF8, len(data))
		return encoding.UTF8.Adopt(m.VM, bytes.TrimPrefix(data, []byte("\ufeff")))
	}
	reader("text", text)
	reader("json", func(data []byte, _ *headers) jsbind.Value {
		return m.Invoke(m.Intrinsic("JSON"), "parse", text(data, nil))
	})
	reader("bytes", func(data []byte, _ *headers) jsbind.Value { return buffer.NewUint8Array(m.Realm, data) })
	reader("arrayBuffer", func(data []byte, _ *headers) jsbind.Value { return m.VM.ToValue(m.VM.NewArrayBuffer(data)) })
	reader("formData", func(data []byte, h *headers) jsbind.Value { return m.decodeForm(data, h.get("content-type")) })
	reader("blob", func(data []byte, h *headers) jsbind.Value {
		return buffer.NewBlob(m.Realm, data, strings.ToLower(m.normalMediaType(h.get("content-type"), "")))
	})
}

func (m *module) normalMediaType(text, fallback string) (normal string) {
	normal = fallback
	m.Try(func() { normal = m.text(m.Construct(jsbind.Get(m.Require("util"), "MIMEType"), m.latin1(text))) })
	return normal
}

package fetch

import (
	"bytes"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/web/webstream"
	"github.com/gonode/gonode/jsbind"
)

// maxWholeBody is the most that text, json and their kin will gather.
const maxWholeBody = 1<<32 - 1

// A body is the content of a request or a response. It becomes a stream only if a
// script asks for one.
type body struct {
	source []byte // the whole content if that is known, which never changes; else nil
	feed   *feed
	stream *webstream.Readable
	used   bool   // it was taken without a stream
	done   func() // if set, is told when nothing is left to read
}

func bodyOf(data []byte) *body {
	if data == nil {
		data = []byte{}
	}
	return &body{source: data}
}

// A message is what requests and responses have in common. The body may be nil.
type message struct {
	headers *headers
	body    *body
}

// extractBody reads a BodyInit, and says what media type it implies.
func (m *module) extractBody(v jsbind.Value) (*body, string) {
	object, ok := v.(*jsbind.Object)
	if !ok {
		return bodyOf(encoding.UTF8.Encode(m.ToString(v))), "text/plain;charset=UTF-8"
	}
	if stream := webstream.ReadableOf(v); stream != nil {
		if stream.Locked() || stream.Disturbed() {
			panic(m.typeError("Response body object should not be disturbed or locked"))
		}
		return &body{stream: stream}, ""
	}
	if blob := jsbind.StateOf[buffer.Blob](v); blob != nil {
		return bodyOf(blob.Data), blob.Type
	}
	if form := jsbind.StateOf[formData](v); form != nil {
		data, mediaType := form.encode()
		return bodyOf(data), mediaType
	}
	if data, ok := buffer.Memory(m.Realm, v); ok {
		return bodyOf(bytes.Clone(data)), ""
	}
	if jsbind.IsFunction(object.GetSymbol(m.WellKnownSymbol("asyncIterator"))) {
		return &body{stream: m.streamOfIterable(v)}, ""
	}
	if m.VM.InstanceOf(v, jsbind.Get(m.Require("url"), "URLSearchParams").ToObject(m.VM)) {
		return bodyOf([]byte(m.text(v))), "application/x-www-form-urlencoded;charset=UTF-8"
	}
	return m.extractBody(m.ToString(v))
}

// streamOfIterable makes a byte stream of the strings and buffers that an iterable yields.
func (m *module) streamOfIterable(iterable jsbind.Value) (stream *webstream.Readable) {
	items := webstream.From(m.Realm, iterable)
	reader := items.Lock()
	var pull func()
	pull = func() {
		reader.Read(webstream.Request{
			Chunk: func(item jsbind.Value) {
				data, ok := buffer.Memory(m.Realm, item)
				if !ok {
					data = []byte(m.text(item))
				}
				stream.EnqueueBytes(bytes.Clone(data))
				if len(data) == 0 {
					pull()
				}
			},
			End:  func(jsbind.Value) { stream.Close() },
			Fail: stream.Fail,
		})
	}
	stream = webstream.NewByteStream(m.Realm, webstream.Source{Cancel: items.Cancel, Pull: func() *webstream.Promise {
		pull()
		return nil
	}})
	return stream
}

func (b *body) disturbed() bool {
	return b != nil && (b.used || b.stream != nil && b.stream.Disturbed())
}

func (b *body) unusable() bool {
	return b.disturbed() || b != nil && b.stream != nil && b.stream.Locked()
}

func (b *body) finish() {
	if done := b.done; done != nil {
		b.done = nil
		done()
	}
}

// streamOf returns the body's stream, and makes it if need be.
func (m *module) streamOf(b *body) *webstream.Readable {
	if b.stream != nil {
		return b.stream
	}
	if b.used {
		b.stream = webstream.NewByteStream(m.Realm, webstream.Source{})
		b.stream.Lock()
		b.stream.Cancel(jsbind.Undefined)
		return b.stream
	}
	if b.feed == nil {
		b.feed = &feed{ended: true}
		if len(b.source) > 0 {
			b.feed.push(bytes.Clone(b.source))
		}
	}
	var stream *webstream.Readable
	var pull func()
	pull = func() {
		switch chunk, ended := b.feed.take(m); {
		case chunk != nil:
			stream.EnqueueBytes(chunk[:len(chunk):len(chunk)])
		case !ended:
			b.feed.wake = pull
		case b.feed.failure != nil:
			b.finish()
			stream.Fail(b.feed.failure)
		default:
			b.finish()
			stream.Close()
		}
	}
	stream = webstream.NewByteStream(m.Realm, webstream.Source{
		Pull: func() *webstream.Promise {
			pull()
			return nil
		},
		Cancel: func(reason jsbind.Value) *webstream.Promise {
			b.finish()
			b.feed.fail(reason)
			return nil
		},
	})
	b.stream = stream
	return stream
}

func (m *module) cloneMessage(original message, where string) message {
	b, copied := original.body, message{headers: original.headers.clone()}
	switch {
	case b.unusable():
		panic(m.typeError("%s: Body has already been consumed.", where))
	case b == nil:
	case b.stream == nil && b.source != nil:
		copied.body = bodyOf(b.source)
	default:
		copied.body = &body{source: b.source}
		b.stream, copied.body.stream = m.streamOf(b).Tee()
	}
	return copied
}

// moveBody gives a body's content to a new one, and leaves the old one used.
func (m *module) moveBody(b *body) *body {
	moved := &body{source: b.source, feed: b.feed}
	if b.source == nil && b.stream != nil {
		through := m.Construct(jsbind.Get(m.Require("stream/web"), "TransformStream"))
		moved.stream = webstream.ReadableOf(m.Invoke(b.stream.Object, "pipeThrough", through))
	} else {
		moved.feed = nil
	}
	b.used = true
	return moved
}

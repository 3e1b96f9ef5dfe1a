package fs

import (
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// maxStalledWrites is how many writes in a row may take nothing.
const maxStalledWrites = 5

// writeStream is the state of an fs.WriteStream.
type writeStream struct {
	fileStream
	// These describe the batch in flight; written is the callback of its writes.
	unwritten []byte
	stalls    int
	done      stream.Done
	written   value
}

func newWriteStreamClass(r *jsbind.Realm) *jsbind.Class[writeStream] {
	class := newStreamClass[writeStream](r, "WriteStream", "Writable", (*module).startWriteStream)
	class.Value("destroySoon", class.Prototype.Get("end"))

	class.Method("close", 1, func(s *writeStream, c call) value {
		if callback, ok := jsbind.AsFunc(c.Argument(0)); ok && s.Closed() {
			r.NextTickCall(callback)
			return nil
		} else if ok {
			events.OnFunc(r, s.Object, "close", callback)
		}

		switch {
		case s.AutoDestroy:
		case s.Writable.Finished():
			s.Destroy(nil)
		default:
			events.On(r, s.Object, "finish", func([]value) { s.Destroy(nil) })
		}
		r.Invoke(s.Object, "end")
		return nil
	})
	return class
}

func (m *module) startWriteStream(this *jsbind.Object, path value, o options) {
	r, s := m.r, &writeStream{fileStream: fileStream{m: m}}
	s.flush = s.m.flag(o.object, "flush", false)
	base := s.configure(this, path, &o, "w")
	if s.offers("write") || !s.offers("writev") {
		s.require("write")
	}
	if s.offers("writev") {
		s.require("writev")
	}
	if s.flush {
		s.require("fsync")
	}

	jsbind.Define(this, "bytesWritten", r.Int(0))
	jsbind.Define(base, "decodeStrings", r.Bool(true))
	if o.hasEncoding {
		jsbind.Define(base, "defaultEncoding", r.String(o.encoding.String()))
	}
	s.become(stream.NewWritable(r, this, base, s), &o)
	s.written = s.callback(s.finishWrite)
}

func (s *writeStream) offers(operation string) bool {
	return jsbind.Get(s.operations, operation).ToBoolean()
}

// OnWrite implements stream.Sink. A batch is copied into one piece, which is
// cheaper than a Buffer for each of many small writes.
func (s *writeStream) OnWrite(chunks []stream.Chunk, done stream.Done) {
	s.stalls, s.done = 0, done
	if len(chunks) == 1 {
		s.unwritten = chunks[0].Bytes()
		s.write(!s.offers("write"))
		return
	}

	size := 0
	for _, chunk := range chunks {
		size += chunk.Len()
	}
	s.unwritten = make([]byte, 0, size)
	for _, chunk := range chunks {
		s.unwritten = chunk.Append(s.unwritten)
	}
	s.write(s.offers("writev"))
}

func (s *writeStream) write(asVector bool) {
	r, data := s.m.r, buffer.New(s.m.r, s.unwritten)
	s.transferring = true
	if asVector {
		r.Invoke(s.operations, "writev", s.get("fd"), r.NewArray(data), s.get("pos"), s.written)
	} else {
		r.Invoke(s.operations, "write", s.get("fd"), data, r.Int(0), r.Int(len(s.unwritten)), s.get("pos"), s.written)
	}
}

// finishWrite goes on until the batch is written or a write fails.
func (s *writeStream) finishWrite(failure, result value) {
	r := s.m.r
	count := min(max(int(result.ToInteger()), 0), len(s.unwritten))
	if jsbind.Get(failure, "code").String() == "EAGAIN" {
		failure, count = nil, 0
	}

	s.stalls++
	if failure == nil && count > 0 {
		s.unwritten, s.stalls = s.unwritten[count:], 0
		s.add("pos", count)
		s.add("bytesWritten", count)
	}

	switch {
	case failure != nil:
	case s.get("destroyed").ToBoolean():
		failure = stream.DestroyedError(r, "write")
	case s.stalls > maxStalledWrites:
		failure = r.Error("ERR_SYSTEM_ERROR", "A system error occurred: write made no progress")
	case len(s.unwritten) > 0:
		s.write(!s.offers("write"))
		return
	}

	s.unwritten, s.transferring = nil, false
	s.done(failure)
	if !s.transferring {
		s.endTransfer(failure)
	}
}

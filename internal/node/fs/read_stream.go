package fs

import (
	"bytes"
	"fmt"
	"math"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

const (
	readStreamHighWaterMark = 64 << 10
	maxSpareChunks          = 64
)

// readStream is the state of an fs.ReadStream.
type readStream struct {
	fileStream
	// filling is the buffer of the read in flight, and filled that read's callback.
	filling chunk
	filled  value
}

// A chunk is a Buffer together with its memory.
type chunk struct {
	buffer *jsbind.Object
	data   []byte
}

func newReadStreamClass(r *jsbind.Realm) *jsbind.Class[readStream] {
	class := newStreamClass[readStream](r, "ReadStream", "Readable", (*module).startReadStream)

	class.Method("close", 1, func(s *readStream, c call) value {
		if done := stream.DoneFrom(c.Argument(0)); done != nil {
			stream.Finished(r, s.Object, stream.FinishedOptions{}, done)
		}
		s.Destroy(nil)
		return nil
	})
	return class
}

func (m *module) startReadStream(this *jsbind.Object, path value, o options) {
	r, s := m.r, &readStream{fileStream: fileStream{m: m}}
	base := s.configure(this, path, &o, "r")
	s.require("read")

	start, end := o.get("start"), orDefault(o.get("end"), r.Number(math.Inf(1)))
	if !end.StrictEquals(r.Number(math.Inf(1))) {
		last := r.CheckInt(end, "end", 0, jsbind.MaxSafeInteger)
		if !jsbind.IsUndefined(start) && start.ToInteger() > int64(last) {
			panic(r.OutOfRange("start", fmt.Sprintf(`<= "end" (here: %d)`, last), start))
		}
	}
	jsbind.Define(this, "end", end)
	jsbind.Define(this, "bytesRead", r.Int(0))

	jsbind.Define(base, "highWaterMark", orDefault(o.get("highWaterMark"), r.Int(readStreamHighWaterMark)))
	if !o.hasEncoding {
		jsbind.Define(base, "encoding", jsbind.Undefined)
	} else {
		jsbind.Define(base, "encoding", r.String(o.encoding.String()))
	}
	s.become(stream.NewReadable(r, this, base, s), &o)
	s.filled = s.callback(s.finishRead)
}

// OnRead implements stream.Source.
func (s *readStream) OnRead(size int) {
	r, position := s.m.r, s.get("pos")
	done := orDefault(position, s.get("bytesRead"))
	if size > maxFileSize {
		size = readStreamHighWaterMark // No read could fill such a mark, so it does not ask for a chunk size.
	}
	left := min(s.get("end").ToFloat()-done.ToFloat()+1, float64(size))
	if !(left > 0) {
		s.Readable.PushEnd()
		return
	}

	s.filling, s.transferring = s.m.takeChunk(int(left)), true
	r.Invoke(s.operations, "read", s.get("fd"), s.filling.buffer, r.Int(0), r.Int(int(left)), position, s.filled)
}

func (m *module) takeChunk(size int) chunk {
	if last := len(m.spareChunks) - 1; last >= 0 && size == readStreamHighWaterMark {
		spare := m.spareChunks[last]
		m.spareChunks = m.spareChunks[:last]
		return spare
	}
	data := make([]byte, size)
	return chunk{buffer.New(m.r, data), data}
}

func (s *readStream) finishRead(failure, result value) {
	read := s.filling
	s.filling = chunk{}
	if read.buffer == nil || !s.endTransfer(failure) { // A script's read may call back twice.
		return
	}
	if failure != nil {
		s.Fail(failure)
		return
	}

	count := min(max(int(result.ToInteger()), 0), len(read.data))
	s.add("pos", count)
	s.add("bytesRead", count)
	lent := s.Readable.Lend(read.data[:count])
	if !lent && count == len(read.data) {
		s.Readable.Push(read.buffer)
		return
	}

	// Every file ends with a short read or two. Copying those lets the big buffer
	// serve again, instead of being kept alive by a few bytes.
	if count == 0 {
		s.Readable.PushEnd()
	} else if !lent {
		s.Readable.PushBytes(bytes.Clone(read.data[:count]))
	}
	if len(read.data) == readStreamHighWaterMark && len(s.m.spareChunks) < maxSpareChunks {
		s.m.spareChunks = append(s.m.spareChunks, read)
	}
}

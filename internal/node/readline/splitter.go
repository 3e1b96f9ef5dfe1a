package readline

import (
	"bytes"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// separatorLead is the first byte of U+2028 and U+2029.
const separatorLead = 0xe2

// A splitter cuts a stream of UTF-8 chunks into lines.
type splitter struct {
	*jsbind.Realm
	target    *jsbind.Object // the Interface, which emits the lines
	intercept jsbind.Func    // takes the next line instead, to answer a question
	crlfDelay float64        // in milliseconds

	partial     []byte    // the line so far
	endedWithCR time.Time // when the last chunk came, if it ended with \r
}

// newSplitter returns {write(chunk), end(), intercept(fn)}. End returns the unfinished line.
func newSplitter(r *jsbind.Realm, target *jsbind.Object, crlfDelay float64) jsbind.Value {
	s, object := &splitter{Realm: r, target: target, crlfDelay: crlfDelay}, r.NewObject()
	r.Method(object, "write", 1, func(c jsbind.Call) jsbind.Value {
		if text, ok := c.Argument(0).(goja.String); ok {
			s.write(encoding.UTF8.View(text))
		} else if !goja.IsUndefined(c.Argument(0)) {
			s.write(r.CheckBytes(c.Argument(0), "buf"))
		}
		return jsbind.Undefined
	})
	r.Method(object, "end", 0, func(jsbind.Call) jsbind.Value { return s.take(nil) })
	r.Method(object, "intercept", 1, func(c jsbind.Call) jsbind.Value {
		s.intercept, _ = jsbind.AsFunc(c.Argument(0))
		return jsbind.Undefined
	})
	return object
}

// take returns the line that ends with tail.
func (s *splitter) take(tail []byte) jsbind.Value {
	if len(s.partial) > 0 {
		tail, s.partial = append(s.partial, tail...), nil
	}
	return encoding.UTF8.Decode(s.VM, tail)
}

func (s *splitter) write(chunk []byte) {
	if len(chunk) == 0 {
		return
	}
	if !s.endedWithCR.IsZero() && chunk[0] == '\n' && float64(time.Since(s.endedWithCR).Milliseconds()) <= s.crlfDelay {
		chunk = chunk[1:]
	}
	s.endedWithCR = time.Time{}
	// A three-byte separator may be split between chunks.
	if held := encoding.IncompleteUTF8(s.partial); held > 0 {
		cut := len(s.partial) - held
		chunk, s.partial = append(bytes.Clone(s.partial[cut:]), chunk...), s.partial[:cut]
	}
	s.emitLines(chunk)
}

func (s *splitter) emitLines(chunk []byte) {
	onlyNewlines := bytes.IndexByte(chunk, '\r') < 0 && bytes.IndexByte(chunk, separatorLead) < 0
	var whole goja.String // If the chunk is ASCII, its lines are slices of one string.
	if encoding.IsASCII(chunk) {
		whole = encoding.ASCII.Decode(s.VM, chunk)
	}
	for start := 0; ; {
		length, size := lineEnd(chunk[start:], onlyNewlines)
		if length < 0 {
			s.partial = append(s.partial, chunk[start:]...)
			return
		}
		end := start + length
		if chunk[end] == '\r' && end == len(chunk)-1 {
			s.endedWithCR = time.Now()
		}
		if whole != nil && len(s.partial) == 0 {
			s.emit(whole.Substring(start, end))
		} else {
			s.emit(s.take(chunk[start:end]))
		}
		start = end + size
	}
}

func (s *splitter) emit(line jsbind.Value) {
	if s.intercept.Valid() {
		s.intercept.Call(jsbind.Undefined, line)
	} else {
		events.Emit(s.Realm, s.target, "line", line)
	}
}

// lineEnd finds the first \n, \r\n, \r, U+2028 or U+2029. It returns -1 if there is none.
func lineEnd(text []byte, onlyNewlines bool) (at, size int) {
	if onlyNewlines {
		return bytes.IndexByte(text, '\n'), 1
	}
	for i, c := range text {
		switch {
		case c > '\r' && c != separatorLead:
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
			return i, 2
		case c == '\r', c == '\n':
			return i, 1
		case bytes.HasPrefix(text[i:], []byte("\u2028")), bytes.HasPrefix(text[i:], []byte("\u2029")):
			return i, 3
		}
	}
	return -1, 0
}

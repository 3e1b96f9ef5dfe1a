package wasmbinary

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// A formatError travels as a panic from a reader to [Prepare].
type formatError struct{ error }

// A reader consumes part of a module.
type reader struct {
	data   []byte // the module, up to the end of the part
	offset int
}

func (r *reader) fail(format string, args ...any) {
	panic(formatError{fmt.Errorf("%s @+%d", fmt.Sprintf(format, args...), r.offset)})
}

func (r *reader) unsupported(feature string) {
	r.fail("gonode does not support the WebAssembly feature %q", feature)
}

func (r *reader) more() bool { return r.offset < len(r.data) }

func (r *reader) rest() []byte { return r.take(len(r.data) - r.offset) }

func (r *reader) since(start int) []byte { return r.data[start:r.offset] }

func (r *reader) take(count int) []byte {
	if count > len(r.data)-r.offset {
		r.fail("expected %d bytes, fell off end", count)
	}
	r.offset += count
	return r.since(r.offset - count)
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) uint() uint32 {
	value, size := binary.Uvarint(r.data[r.offset:])
	if size <= 0 || size > binary.MaxVarintLen32 || value>>32 != 0 {
		r.fail("invalid integer")
	}
	r.offset += size
	return uint32(value)
}

func (r *reader) skipInteger() {
	for r.byte()&0x80 != 0 {
		continue
	}
}

// count reads the length of a vector. Each item takes a byte at least, which bounds what is allocated for it.
func (r *reader) count() int {
	count := int(r.uint())
	if count > len(r.data)-r.offset {
		r.fail("length %d is out of bounds", count)
	}
	return count
}

func (r *reader) index(what string, count int) uint32 {
	index := r.uint()
	if int(index) >= count {
		r.fail("invalid %s index: %d", what, index)
	}
	return index
}

// part reads something that begins with its size.
func (r *reader) part() *reader {
	size := r.count()
	r.offset += size
	return &reader{r.data[:r.offset], r.offset - size}
}

func (r *reader) name() string {
	name := r.take(r.count())
	if !utf8.Valid(name) {
		r.fail("no valid UTF-8 string")
	}
	return string(name)
}

func (r *reader) valueType() ValueType {
	t := r.byte()
	switch {
	case t == 0x63, t == 0x64:
		r.unsupported("typed function references")
	case t > ExnRef && t < ExternRef, t > FuncRef && t < 0x75:
		r.unsupported("garbage collection")
	}
	return t
}

func (r *reader) valueTypes() []ValueType {
	types := make([]ValueType, r.count())
	for i := range types {
		types[i] = r.valueType()
	}
	return types
}

func (r *reader) limits() Limits {
	flags := r.byte()
	if flags > 3 {
		r.unsupported("memory64")
	}
	limits := Limits{Min: r.uint(), HasMax: flags&1 != 0, Shared: flags&2 != 0}
	if limits.HasMax {
		limits.Max = r.uint()
	}
	return limits
}

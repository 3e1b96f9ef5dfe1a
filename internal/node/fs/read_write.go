package fs

import (
	"fmt"
	"io"
	"math"
	"math/big"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// defaultReadSize is the size of the buffer that read makes if it is given none.
const defaultReadSize = 16 << 10

// transfer makes the job for a read or write.
func (m *module) transfer(echo value, move func() (int, error)) job {
	var count int
	return job{
		Work: func() (err error) {
			count, err = move()
			return err
		},
		Result: func() value { return m.r.Int(count) },
		Echo:   echo,
	}
}

// readSync is stricter than read: it needs a buffer, and a length with an offset.
func (m *module) readSync(c call) job {
	m.descriptor(c.Argument(0))
	m.r.CheckBytes(c.Argument(1), "buffer")
	if len(c.Arguments) == 3 && !jsbind.IsNullish(c.Argument(2)) {
		m.r.CheckObject(c.Argument(2), "options")
	}
	return m.read(c)
}

// read takes (fd, buffer, offset, length, position), (fd, buffer, options) or
// (fd, options).
func (m *module) read(c call) job {
	r := m.r
	file := m.descriptor(c.Argument(0))
	target, offset, length, position := c.Argument(1), c.Argument(2), c.Argument(3), c.Argument(4)

	options := jsbind.Undefined
	data, isView := r.Bytes(target)
	switch {
	case !isView && len(c.Arguments) <= 2:
		options = target
		target = jsbind.Get(options, "buffer")
		if jsbind.IsUndefined(target) {
			target = buffer.New(r, make([]byte, defaultReadSize))
		}
	case len(c.Arguments) == 3 && !goja.IsNumber(offset), isObject(offset):
		options, offset = offset, jsbind.Undefined
	}
	if !isView {
		data = r.CheckBytes(target, "buffer")
	}
	if !jsbind.IsNullish(options) {
		r.CheckObject(options, "options")
		offset, length, position = rangeOptions(options)
	}

	data = m.readRange(target, data, offset, length)
	at := m.readPosition(position, len(data))
	reader := m.hostReader(file)
	return m.transfer(target, func() (int, error) {
		if len(data) == 0 {
			return 0, nil
		}
		if reader != nil {
			return readSome(reader, data)
		}
		return file.Read(data, at)
	})
}

// readSome reads as a file does: nothing means the end, which is no error.
func readSome(reader io.Reader, data []byte) (int, error) {
	count, err := io.ReadAtLeast(reader, data, 1)
	if err == io.EOF {
		err = nil
	}
	return count, err
}

func isObject(v value) bool {
	_, ok := v.(*jsbind.Object)
	return ok
}

func rangeOptions(options value) (offset, length, position value) {
	return jsbind.Get(options, "offset"), jsbind.Get(options, "length"), jsbind.Get(options, "position")
}

func (m *module) offset(v value) int {
	if jsbind.IsNullish(v) {
		return 0
	}
	return m.r.CheckInt(v, "offset", 0, jsbind.MaxSafeInteger)
}

func (m *module) readRange(target value, data []byte, offset, length value) []byte {
	start := m.offset(offset)
	size := len(data) - start
	if !jsbind.IsNullish(length) {
		size = int(length.ToInteger())
	}
	switch {
	case size == 0:
		return nil
	case len(data) == 0:
		panic(m.r.InvalidArgValue("buffer", target, "is empty and cannot be written"))
	}
	return m.within(data, start, size)
}

func (m *module) within(data []byte, start, size int) []byte {
	switch {
	case size < 0:
		panic(m.r.OutOfRange("length", ">= 0", m.r.Int(size)))
	case size > len(data)-start:
		panic(m.r.OutOfRange("length", fmt.Sprint("<= ", len(data)-start), m.r.Int(size)))
	}
	return data[start : start+size]
}

func (m *module) readPosition(v value, size int) int64 {
	switch {
	case jsbind.IsNullish(v):
		return uv.CurrentPosition
	case goja.IsNumber(v):
		return int64(m.r.CheckInt(v, "position", -1, jsbind.MaxSafeInteger))
	case !goja.IsBigInt(v):
		panic(m.r.InvalidArgType("position", v, "integer", "bigint"))
	}
	position, last := v.Export().(*big.Int), math.MaxInt64-int64(size)
	if !position.IsInt64() || position.Int64() < -1 || position.Int64() > last {
		panic(m.r.OutOfRange("position", fmt.Sprint(">= -1 && <= ", last), v))
	}
	return position.Int64()
}

// loosePosition takes anything but a whole number to mean the current position.
func loosePosition(v value) int64 {
	if goja.IsBigInt(v) || goja.IsNumber(v) && v.ToFloat() == float64(v.ToInteger()) {
		return max(toInt64(v), uv.CurrentPosition)
	}
	return uv.CurrentPosition
}

// write takes (fd, buffer, offset, length, position), (fd, buffer, options) or
// (fd, string, position, encoding).
func (m *module) write(c call) job {
	file, source := m.descriptor(c.Argument(0)), c.Argument(1)
	var data []byte
	position := c.Argument(2)
	if text, ok := source.(goja.String); ok {
		data = m.encodeText(text, c.Argument(3))
	} else {
		offset, length := c.Argument(2), c.Argument(3)
		position = c.Argument(4)
		if isObject(offset) {
			offset, length, position = rangeOptions(offset)
		}
		data = m.writeRange(m.content(source, "buffer", encoding.UTF8), offset, length)
	}

	if report, ok := m.hostWrite(file, data); ok {
		return m.transfer(source, report)
	}
	at := loosePosition(position)
	return m.transfer(source, func() (int, error) { return file.Write(data, at) })
}

func (m *module) encodeText(text goja.String, name value) []byte {
	as := encoding.UTF8
	if goja.IsString(name) {
		as, _ = encoding.Parse(name.String()) // An unknown name means UTF-8 here.
	}
	if as == encoding.Hex && text.Length()%2 != 0 {
		panic(m.r.InvalidArgValue("encoding", name, fmt.Sprint("is invalid for data of length ", text.Length())))
	}
	return as.View(text)
}

func (m *module) writeRange(data []byte, offset, length value) []byte {
	start := m.offset(offset)
	if start > len(data) {
		panic(m.r.OutOfRange("offset", fmt.Sprint("<= ", len(data)), offset))
	}
	if !goja.IsNumber(length) {
		length = m.r.Int(len(data) - start)
	}
	data = m.within(data, start, int(length.ToInteger()))
	m.r.CheckInt(length, "length", 0, math.MaxInt32)
	return data
}

func (m *module) readv(c call) job {
	file, buffers, at := m.descriptor(c.Argument(0)), m.buffers(c.Argument(1)), loosePosition(c.Argument(2))
	return m.transfer(c.Argument(1), func() (int, error) { return file.Readv(buffers, at) })
}

func (m *module) writev(c call) job {
	file, buffers, at := m.descriptor(c.Argument(0)), m.buffers(c.Argument(1)), loosePosition(c.Argument(2))
	if report, ok := m.hostWrite(file, buffers...); ok {
		return m.transfer(c.Argument(1), report)
	}
	return m.transfer(c.Argument(1), func() (int, error) { return file.Writev(buffers, at) })
}

func (m *module) buffers(views value) (buffers [][]byte) {
	valid := jsbind.IsArray(views)
	if valid {
		for _, view := range jsbind.Items(views.(*jsbind.Object)) {
			data, ok := m.r.Bytes(view)
			buffers, valid = append(buffers, data), valid && ok
		}
	}
	if !valid {
		panic(m.r.InvalidArgType("buffers", views, "ArrayBufferView[]"))
	}
	return buffers
}

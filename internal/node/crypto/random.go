package crypto

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// fill cannot fail: crypto/rand ends the process if the system has no randomness.
func fill(data []byte) []byte {
	const large = 4 << 10
	if len(data) < large {
		_, _ = rand.Read(data)
		return data
	}
	// The kernel gives about 400 MB/s, so a large request is the AES-256 key stream of a
	// key that serves only once.
	seed := fill(make([]byte, 32+aes.BlockSize))
	block, _ := aes.NewCipher(seed[:32]) // The size is valid.
	clear(data)
	cipher.NewCTR(block, seed[32:]).XORKeyStream(data, data)
	return data
}

func (m *module) defineRandom() {
	m.export("randomBytes", 2, m.eitherForm(1, func(c jsbind.Call) jsbind.Job {
		size := m.checkSpan(c.Argument(0), "size", 1, math.MaxInt32)
		return m.bytesJob(func() ([]byte, error) { return fill(make([]byte, size)), nil })
	}))
	m.exportBothForms("randomFill", 3, m.randomFill)
	m.export("randomInt", 3, m.randomInt)
	m.export("randomUUID", 1, func(c jsbind.Call) jsbind.Value { return m.randomUUID(c, randomUUIDVersion) })
	m.export("randomUUIDv7", 1, func(c jsbind.Call) jsbind.Value { return m.randomUUID(c, timedUUIDVersion) })
	m.export("getRandomValues", 1, m.getRandomValues)
	m.export("timingSafeEqual", 2, func(c jsbind.Call) jsbind.Value {
		a, b := m.checkMemory(c.Argument(0), "buf1"), m.checkMemory(c.Argument(1), "buf2")
		if len(a) != len(b) {
			panic(m.RangeError("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length"))
		}
		return m.Bool(subtle.ConstantTimeCompare(a, b) == 1)
	})
}

func (m *module) checkMemory(v jsbind.Value, name string) []byte {
	data, ok := buffer.Memory(m.Realm, v)
	if !ok {
		panic(m.InvalidArgType(name, v, "ArrayBuffer", "Buffer", "TypedArray", "DataView"))
	}
	return data
}

// checkSpan accepts a count of elements, and returns it in bytes.
func (m *module) checkSpan(v jsbind.Value, name string, elementSize, limit int) int {
	size := m.CheckNumber(v, name) * float64(elementSize)
	if !(size >= 0 && size <= float64(limit)) {
		panic(m.OutOfRange(name, fmt.Sprintf(">= 0 && <= %d", limit), m.Number(size)))
	}
	return int(size)
}

func (m *module) randomFill(c jsbind.Call) jsbind.Job {
	target := c.Argument(0)
	data := m.checkMemory(target, "buf")
	elementSize := max(int(jsbind.Get(target, "BYTES_PER_ELEMENT").ToInteger()), 1)
	offset := 0
	if !jsbind.IsUndefined(c.Argument(1)) {
		offset = m.checkSpan(c.Argument(1), "offset", elementSize, min(len(data), math.MaxInt32))
	}
	end := len(data)
	if !jsbind.IsUndefined(c.Argument(2)) {
		end = offset + m.checkSpan(c.Argument(2), "size", elementSize, math.MaxInt32)
		if end > len(data) {
			panic(m.OutOfRange("size + offset", fmt.Sprintf("<= %d", len(data)), m.Int(end)))
		}
	}
	return jsbind.Job{
		Work:   func() error { fill(data[offset:end]); return nil },
		Result: func() jsbind.Value { return target },
	}
}

func (m *module) randomInt(c jsbind.Call) jsbind.Value {
	lowValue, highValue, callback := c.Argument(0), c.Argument(1), c.Argument(2)
	rangeName := "max - min"
	if jsbind.IsUndefined(highValue) || jsbind.IsFunction(highValue) {
		lowValue, highValue, callback, rangeName = m.Int(0), lowValue, highValue, "max"
	}
	if !jsbind.IsUndefined(callback) {
		m.CheckFunc(callback, "callback")
	}
	safe := func(v jsbind.Value, name string) int64 {
		if jsbind.TypeOf(v) != "number" || v.ToFloat() != math.Trunc(v.ToFloat()) || math.Abs(v.ToFloat()) > jsbind.MaxSafeInteger {
			panic(m.InvalidArgType(name, v, "a safe integer"))
		}
		return v.ToInteger()
	}
	low, high := safe(lowValue, "min"), safe(highValue, "max")
	if high <= low {
		panic(m.OutOfRange("max", fmt.Sprintf(`greater than the value of "min" (%d)`, low), highValue))
	}
	if high-low >= 1<<48 {
		panic(m.OutOfRange(rangeName, "<= 281474976710655", m.Int(int(high-low))))
	}
	chosen, err := rand.Int(rand.Reader, big.NewInt(high-low))
	m.Check(err)
	result := m.Int(int(low + chosen.Int64()))
	if done, ok := jsbind.AsFunc(callback); ok {
		m.NextTickCall(done, jsbind.Undefined, result)
		return nil
	}
	return result
}

const (
	randomUUIDVersion = 4
	timedUUIDVersion  = 7
)

func (m *module) randomUUID(c jsbind.Call, version byte) jsbind.Value {
	if !jsbind.IsUndefined(c.Argument(0)) {
		m.BoolOption(m.CheckObject(c.Argument(0), "options"), "disableEntropyCache", false)
	}
	var id [16]byte
	fill(id[:])
	if version == timedUUIDVersion {
		copy(id[:6], binary.BigEndian.AppendUint64(nil, uint64(m.Now().UnixMilli()))[2:])
	}
	id[6], id[8] = id[6]&0x0f|version<<4, id[8]&0x3f|0x80 // variant 1
	text := make([]byte, 0, 37)
	for _, group := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
		text = append(hex.AppendEncode(text, group), '-')
	}
	return encoding.ASCII.Decode(m.VM, text[:36])
}

func (m *module) getRandomValues(c jsbind.Call) jsbind.Value {
	if kind := brand.TypedArrayName(c.Argument(0)); kind == "" || strings.HasPrefix(kind, "Float") {
		panic(events.NewDOMException(m.Realm, "The data argument must be an integer-type TypedArray", "TypeMismatchError"))
	}
	data, _ := m.Bytes(c.Argument(0))
	if len(data) > 65536 {
		panic(events.NewDOMException(m.Realm, "The requested length exceeds 65,536 bytes", "QuotaExceededError"))
	}
	fill(data)
	return c.Argument(0)
}

package buffer

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A layout is how a number is stored.
type layout struct {
	size      int // in bytes; 0 if the caller passes it
	signed    bool
	bigEndian bool
}

func (l layout) load(field []byte) (bits uint64) {
	for i := range field {
		if !l.bigEndian {
			i = len(field) - 1 - i
		}
		bits = bits<<8 | uint64(field[i])
	}
	return bits
}

func (l layout) store(field []byte, bits uint64) {
	for i := range field {
		if l.bigEndian {
			i = len(field) - 1 - i
		}
		field[i] = byte(bits)
		bits >>= 8
	}
}

// addNumberMethods adds readUInt8, writeDoubleBE and all their kin.
func (b *class) addNumberMethods() {
	for _, order := range [...]string{"LE", "BE"} {
		bigEndian := order == "BE"
		for _, kind := range [...]string{"UInt", "Int"} {
			signed := kind == "Int"
			b.addInteger(kind+order, layout{0, signed, bigEndian})
			b.addInteger(kind+"16"+order, layout{2, signed, bigEndian})
			b.addInteger(kind+"32"+order, layout{4, signed, bigEndian})
			b.addBigInteger("Big"+kind+"64"+order, layout{8, signed, bigEndian})
		}
		b.addFloat("Float"+order, layout{4, true, bigEndian})
		b.addFloat("Double"+order, layout{8, true, bigEndian})
	}
	b.addInteger("UInt8", layout{size: 1})
	b.addInteger("Int8", layout{size: 1, signed: true})
}

// numberMethod adds a method, under both spellings of "UInt".
func (b *class) numberMethod(name string, length int, method func(data []byte, c jsbind.Call) jsbind.Value) {
	function := b.method(name, length, method)
	if alias := strings.Replace(name, "UInt", "Uint", 1); alias != name {
		jsbind.Define(b.prototype, alias, function)
	}
}

// field returns the size bytes at an offset, and the offset after them.
func (b *class) field(data []byte, offset jsbind.Value, size int) ([]byte, int) {
	start := 0
	if !goja.IsUndefined(offset) {
		start = b.wholeNumber(offset, "offset")
	}
	if len(data) < size {
		panic(b.outOfBounds(""))
	}
	if start < 0 || start > len(data)-size {
		panic(b.OutOfRange("offset", ">= 0 and <= "+strconv.Itoa(len(data)-size), offset))
	}
	return data[start : start+size], start + size
}

func (b *class) wholeNumber(v jsbind.Value, name string) int {
	if n := b.CheckNumber(v, name); n != math.Floor(n) {
		panic(b.OutOfRange(name, "an integer", v))
	}
	return int(v.ToInteger())
}

// sizeOf returns the size of an integer, which may be the argument after its offset.
func (b *class) sizeOf(l layout, c jsbind.Call, offsetIndex int) int {
	if l.size > 0 {
		return l.size
	}
	size := b.wholeNumber(c.Argument(offsetIndex+1), "byteLength")
	if size < 1 || size > 6 {
		panic(b.OutOfRange("byteLength", ">= 1 and <= 6", c.Argument(offsetIndex+1)))
	}
	b.CheckNumber(c.Argument(offsetIndex), "offset")
	return size
}

func (b *class) addInteger(name string, l layout) {
	b.numberMethod("read"+name, 0, func(data []byte, c jsbind.Call) jsbind.Value {
		field, _ := b.field(data, c.Argument(0), b.sizeOf(l, c, 0))
		if unused := 64 - 8*len(field); l.signed {
			return b.Int(int(l.load(field)<<unused) >> unused)
		}
		return b.Int(int(l.load(field)))
	})
	b.numberMethod("write"+name, 1, func(data []byte, c jsbind.Call) jsbind.Value {
		size, value := b.sizeOf(l, c, 1), c.Argument(0).ToFloat()
		low, high := 0, 1<<(8*size)-1
		if l.signed {
			low, high = -1<<(8*size-1), high>>1
		}
		if value < float64(low) || value > float64(high) {
			valid := fmt.Sprintf(">= %d and <= %d", low, high)
			if size > 4 {
				valid = powerRange(size, l.signed, "")
			}
			panic(b.OutOfRange("value", valid, b.Number(value)))
		}
		field, end := b.field(data, c.Argument(1), size)
		l.store(field, uint64(wrapInteger(value)))
		return b.Int(end)
	})
}

// powerRange words the range of a wide integer. The suffix is "n" for a BigInt.
func powerRange(size int, signed bool, suffix string) string {
	if signed {
		return fmt.Sprintf(">= -(2%[1]s ** %[2]d%[1]s) and < 2%[1]s ** %[2]d%[1]s", suffix, 8*size-1)
	}
	return fmt.Sprintf(">= 0%[1]s and < 2%[1]s ** %[2]d%[1]s", suffix, 8*size)
}

func (b *class) addBigInteger(name string, l layout) {
	b.numberMethod("read"+name, 0, func(data []byte, c jsbind.Call) jsbind.Value {
		field, _ := b.field(data, c.Argument(0), l.size)
		if l.signed {
			return b.VM.ToValue(big.NewInt(int64(l.load(field))))
		}
		return b.VM.ToValue(new(big.Int).SetUint64(l.load(field)))
	})
	b.numberMethod("write"+name, 1, func(data []byte, c jsbind.Call) jsbind.Value {
		if !goja.IsBigInt(c.Argument(0)) {
			panic(b.NewError("TypeError", "Cannot mix BigInt and other types, use explicit conversions"))
		}
		value := c.Argument(0).Export().(*big.Int)
		bits, fits := value.Uint64(), value.IsUint64()
		if l.signed {
			bits, fits = uint64(value.Int64()), value.IsInt64()
		}
		if !fits {
			panic(b.OutOfRange("value", powerRange(l.size, l.signed, "n"), c.Argument(0)))
		}
		field, end := b.field(data, c.Argument(1), l.size)
		l.store(field, bits)
		return b.Int(end)
	})
}

func (b *class) addFloat(name string, l layout) {
	b.method("read"+name, 0, func(data []byte, c jsbind.Call) jsbind.Value {
		field, _ := b.field(data, c.Argument(0), l.size)
		if l.size == 4 {
			return b.Number(float64(math.Float32frombits(uint32(l.load(field)))))
		}
		return b.Number(math.Float64frombits(l.load(field)))
	})
	b.method("write"+name, 1, func(data []byte, c jsbind.Call) jsbind.Value {
		const quietNaN = 0x7ff8 << 48 // Go's own NaN has another payload
		value := c.Argument(0).ToFloat()
		if math.IsNaN(value) {
			value = math.Float64frombits(quietNaN)
		}
		field, end := b.field(data, c.Argument(1), l.size)
		if l.size == 4 {
			l.store(field, uint64(math.Float32bits(float32(value))))
		} else {
			l.store(field, math.Float64bits(value))
		}
		return b.Int(end)
	})
}

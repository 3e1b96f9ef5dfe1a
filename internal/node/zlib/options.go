package zlib

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/jsbind"
)

// Values of the constants that this package acts on.
const (
	zSyncFlush, zFullFlush, zFinish, maxFlush = 2, 3, 4, 5
	zHuffmanOnly, maxStrategy                 = 2, 4
	// Brotli and zstd number their operations alike.
	operationFlush, operationFinish = 1, 2

	brotliQuality, brotliWindow, brotliNoContextModeling, maxBrotliParam = 1, 2, 4, 8
	zstdLevel, zstdWindowLog, zstdStrategy, zstdChecksum, maxZstdParam   = 100, 101, 107, 201, 402
	zstdWindowLogMax                                                     = 100

	// maxAllocation bounds an output held in memory, since Go cannot survive running out.
	maxAllocation = 1 << 32
)

// config is the checked form of a stream's options.
type config struct {
	compress.Options
	chunkSize, maxOutput, strategy int
	// The format's numbers for kinds of flush.
	flush, finishFlush, fullFlush, lastFlush int
}

func (c *config) isZlib() bool { return c.Format < compress.Brotli }

// flushKind translates one of the format's numbers.
func (c *config) flushKind(flag int) compress.Flush {
	switch {
	case flag == 0:
		return compress.NoFlush
	case c.isZlib() && flag == zFinish, !c.isZlib() && flag == operationFinish:
		return compress.Finish
	case c.isZlib() && flag == zFullFlush:
		return compress.FullFlush
	}
	return compress.SyncFlush
}

// ending is flushKind for the last input. Any flush but a finish tells a decoder
// to accept a truncated stream.
func (c *config) ending(flag int) compress.Flush {
	if kind := c.flushKind(flag); kind == compress.Finish || !c.Decode {
		return kind
	}
	return compress.Truncate
}

func (c *config) tooLarge() error {
	return &jsbind.CodedError{
		Kind: "RangeError", Code: "ERR_BUFFER_TOO_LARGE",
		Message: fmt.Sprintf("Cannot create a Buffer larger than %d bytes", c.maxOutput),
	}
}

// number reads an optional number, for which NaN also means the default. A high
// of math.MaxInt is no limit.
func (m *module) number(v jsbind.Value, name string, fallback, low, high int) int {
	if goja.IsUndefined(v) || math.IsNaN(m.CheckNumber(v, name)) {
		return fallback
	}
	switch n := v.ToFloat(); {
	case math.IsInf(n, 0):
		panic(m.OutOfRange(name, "a finite number", v))
	case n < float64(low) && high == math.MaxInt:
		panic(m.OutOfRange(name, fmt.Sprint(">= ", low), v))
	case n < float64(low) || n > float64(high):
		panic(m.OutOfRange(name, fmt.Sprintf(">= %d and <= %d", low, high), v))
	}
	return int(v.ToInteger())
}

func (m *module) option(options jsbind.Value, name string, fallback, low, high int) int {
	return m.number(jsbind.Get(options, name), "options."+name, fallback, low, high)
}

func (m *module) configure(mode mode, options jsbind.Value) *config {
	c := &config{Options: compress.Options{Format: mode.format, Decode: mode.decode, Size: -1, Cache: &m.cache}}
	c.fullFlush, c.finishFlush = operationFlush, operationFinish
	switch mode.format {
	case compress.Brotli:
		c.lastFlush = 3
		m.configureBrotli(c, options)
	case compress.Zstd:
		c.lastFlush = operationFinish
		m.configureZstd(c, options)
	default:
		c.fullFlush, c.finishFlush, c.lastFlush = zFullFlush, zFinish, maxFlush
		m.configureZlib(c, options)
	}
	c.chunkSize = m.option(options, "chunkSize", 16<<10, 64, math.MaxInt)
	c.flush = m.option(options, "flush", 0, 0, c.lastFlush)
	c.finishFlush = m.option(options, "finishFlush", c.finishFlush, 0, c.lastFlush)
	c.maxOutput = min(m.option(options, "maxOutputLength", m.maxLength, 1, m.maxLength), maxAllocation)
	if limit := int(m.Host.NativeMemory); limit > 0 {
		c.maxOutput = min(c.maxOutput, limit)
	}
	return c
}

func (m *module) dictionary(options jsbind.Value) []byte {
	v := jsbind.Get(options, "dictionary")
	data, ok := m.Bytes(v)
	if !ok && !goja.IsUndefined(v) {
		data, ok = jsbind.ArrayBufferBytes(v)
		if !ok {
			panic(m.InvalidArgType("options.dictionary", v, "Buffer", "TypedArray", "DataView", "ArrayBuffer"))
		}
	}
	if len(data) == 0 {
		return nil
	}
	return bytes.Clone(data)
}

func (m *module) configureZlib(c *config, options jsbind.Value) {
	// A decoder takes 0 to mean the size in the stream's header.
	if bits := jsbind.Get(options, "windowBits"); !c.Decode || c.Format == compress.Raw || bits.ToBoolean() {
		lowest := 8
		if c.Format == compress.Gzip && !c.Decode {
			lowest = 9
		}
		c.WindowBits = m.option(options, "windowBits", 15, lowest, 15)
	}
	c.Level = m.option(options, "level", -1, -1, 9)
	m.option(options, "memLevel", 8, 1, 9)
	c.strategy = m.option(options, "strategy", 0, 0, maxStrategy)
	c.HuffmanOnly = c.strategy == zHuffmanOnly
	if dictionary := m.dictionary(options); c.Format != compress.Gzip {
		c.Dictionary = dictionary
	}
}

// params reads options.params, whose keys are numbers up to last.
func (m *module) params(options jsbind.Value, last int, code, library string) map[int]int {
	params := map[int]int{}
	given, ok := jsbind.Get(options, "params").(*jsbind.Object)
	if !ok {
		return params
	}
	for _, name := range given.Keys() {
		key, err := strconv.Atoi(name)
		if _, repeated := params[key]; err != nil || key < 0 || key > last || repeated {
			panic(m.RangeError(code, "%s is not a valid %s parameter", name, library))
		}
		value := given.Get(name)
		if !goja.IsNumber(value) && !jsbind.IsBool(value) {
			panic(m.InvalidArgType("options.params[key]", value, "number"))
		}
		params[key] = int(value.ToInteger())
	}
	return params
}

func (m *module) configureBrotli(c *config, options jsbind.Value) {
	params := m.params(options, maxBrotliParam, "ERR_BROTLI_INVALID_PARAM", "Brotli")
	if m.dictionary(options) != nil {
		panic(m.Unsupported("A Brotli dictionary"))
	}
	if flag := params[brotliNoContextModeling]; flag != 0 && flag != 1 {
		panic(m.Error("ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed"))
	}
	c.Level, c.WindowBits = 11, 22
	if quality, ok := params[brotliQuality]; ok {
		c.Level = min(max(quality, 0), 11)
	}
	if bits, ok := params[brotliWindow]; ok {
		c.WindowBits = min(max(bits, 10), 24)
	}
}

func (m *module) configureZstd(c *config, options jsbind.Value) {
	last := maxZstdParam
	if c.Decode {
		last = zstdWindowLogMax
	}
	params := m.params(options, last, "ERR_ZSTD_INVALID_PARAM", "zstd")
	param := func(key, fallback, low, high int) int {
		value := params[key]
		if value == 0 {
			return fallback
		}
		if value < low || value > high {
			panic(m.Error("ERR_ZLIB_INITIALIZATION_FAILED", "Setting parameter failed"))
		}
		return value
	}
	c.Dictionary = m.dictionary(options)
	if c.Decode {
		c.WindowBits = param(zstdWindowLogMax, compress.ZstdWindowLimit, 10, 31)
		return
	}
	param(zstdStrategy, 0, 1, 9)
	c.Level = param(zstdLevel, 3, math.MinInt, math.MaxInt)
	c.WindowBits = min(param(zstdWindowLog, 21, 10, 31), 29)
	c.Checksum = params[zstdChecksum] != 0
	c.Size = int64(m.IntOption(options, "pledgedSrcSize", -1, 0, jsbind.MaxSafeInteger))
}

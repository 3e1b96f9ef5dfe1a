package fs

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const (
	defaultFileMode = 0o666
	defaultDirMode  = 0o777
)

func (m *module) descriptorNumber(v value) int { return m.r.CheckInt(v, "fd", 0, math.MaxInt32) }

func (m *module) descriptor(v value) uv.File { return m.fileOf(m.descriptorNumber(v)) }

// isDescriptor tells the two meanings of readFile's first argument apart.
func isDescriptor(v value) bool {
	return goja.IsNumber(v) && v.ToFloat() == float64(int32(v.ToInteger()))
}

// mode accepts permission bits, as a number or in octal.
func (m *module) mode(v value) uint32 {
	if goja.IsString(v) {
		bits, err := strconv.ParseUint(v.String(), 8, 63)
		if err != nil {
			panic(m.r.InvalidArgValue("mode", v, "must be a 32-bit unsigned integer or an octal string"))
		}
		v = m.r.Int(int(bits))
	}
	return uint32(m.r.CheckInt(v, "mode", 0, math.MaxUint32))
}

func (m *module) modeOr(v value, fallback uint32) uint32 {
	if jsbind.IsNullish(v) {
		return fallback
	}
	return m.mode(v)
}

// modeBits accepts the three-bit mode of access and copyFile.
func (m *module) modeBits(v value) int {
	switch {
	case jsbind.IsNullish(v):
		return 0
	case !goja.IsNumber(v):
		panic(m.r.TypeError("ERR_INVALID_ARG_TYPE", "mode must be int32 or null/undefined"))
	case math.IsNaN(v.ToFloat()) || v.ToInteger() < 0 || v.ToInteger() > 7:
		panic(m.r.RangeError("ERR_OUT_OF_RANGE", "mode is out of range: >= 0 && <= 7"))
	}
	return int(v.ToInteger())
}

// flags accepts the flags of open, as a number or as letters.
func (m *module) flags(v value, fallback string) int {
	if goja.IsNumber(v) {
		return m.r.CheckInt(v, "flags", math.MinInt32, math.MaxInt32)
	}
	if jsbind.IsNullish(v) {
		return parseFlags(fallback)
	}
	if goja.IsString(v) {
		if flags := parseFlags(v.String()); flags >= 0 {
			return flags
		}
	}
	panic(m.r.InvalidArgValue("flags", v, "is invalid"))
}

// parseFlags returns -1 for letters that mean nothing.
func parseFlags(letters string) int {
	const create, extend = unix.O_CREAT | unix.O_TRUNC, unix.O_CREAT | unix.O_APPEND

	letters, both := strings.CutSuffix(letters, "+")
	var flags int
	switch letters {
	case "r":
	case "rs", "sr":
		flags = unix.O_SYNC
	case "w":
		flags = create
	case "wx", "xw":
		flags = create | unix.O_EXCL
	case "a":
		flags = extend
	case "ax", "xa":
		flags = extend | unix.O_EXCL
	case "as", "sa":
		flags = extend | unix.O_SYNC
	default:
		return -1
	}

	switch {
	case both:
		return flags | unix.O_RDWR
	case flags&unix.O_CREAT != 0:
		return flags | unix.O_WRONLY
	}
	return flags
}

// owner accepts the uid and gid that follow the first argument.
func (m *module) owner(c call) (uid, gid int) {
	return m.r.CheckInt(c.Argument(1), "uid", -1, math.MaxUint32), m.r.CheckInt(c.Argument(2), "gid", -1, math.MaxUint32)
}

// seconds accepts a Date, or seconds since the epoch as a number or a string. A
// negative number means now.
func (m *module) seconds(v value, name string) float64 {
	if object, ok := v.(*jsbind.Object); ok && object.ClassName() == "Date" {
		return m.r.Invoke(object, "getTime").ToFloat() / 1000
	}
	switch {
	case goja.IsString(v) && !math.IsNaN(v.ToFloat()):
		return v.ToFloat()
	case !goja.IsNumber(v) || goja.IsNaN(v) || goja.IsInfinity(v):
		panic(m.r.InvalidArgType(name, v, "Date", "Time in seconds"))
	case v.ToFloat() < 0:
		return float64(time.Now().UnixMilli()) / 1000
	}
	return v.ToFloat()
}

// times accepts the access and modification times that follow the first argument.
func (m *module) times(c call, atimeName, mtimeName string) (accessed, modified uv.Timespec) {
	return timespec(m.seconds(c.Argument(1), atimeName)), timespec(m.seconds(c.Argument(2), mtimeName))
}

// timespec rounds to the microsecond, which is all that a float holds of a date.
func timespec(seconds float64) uv.Timespec {
	if math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return uv.Timespec{Nsec: uv.KeepTime}
	}
	t := time.UnixMicro(int64(math.Round(seconds * 1e6)))
	return uv.Timespec{Sec: t.Unix(), Nsec: int64(t.Nanosecond())}
}

// options is an options argument that may also be just an encoding's name.
type options struct {
	// object is undefined if there is none.
	object value
	signal *jsbind.Object

	encoding encoding.Encoding
	// hasEncoding is false if none is named, and asBuffer true if "buffer" is.
	hasEncoding, asBuffer bool
}

func (o *options) get(name string) value { return jsbind.Get(o.object, name) }

func (m *module) options(v value) options {
	o := options{object: jsbind.Undefined}
	name := v
	if jsbind.IsNullish(v) || jsbind.IsFunction(v) {
		return o
	} else if _, isObject := v.(*jsbind.Object); isObject {
		o.object, name = v, jsbind.Get(v, "encoding")
	} else if !goja.IsString(v) {
		panic(m.r.InvalidArgType("options", v, "string", "Object"))
	}

	if name.ToBoolean() {
		if goja.IsString(name) {
			o.encoding, o.hasEncoding = encoding.Parse(name.String())
			o.asBuffer = name.String() == "buffer"
		}
		if !o.hasEncoding && !o.asBuffer {
			panic(m.r.InvalidArgValue("encoding", name, "is invalid encoding"))
		}
	}
	o.signal = m.r.CheckSignal(o.get("signal"), "options.signal")
	return o
}

// name converts a file's name as the options ask.
func (m *module) name(name string, o *options) value {
	if o.asBuffer {
		return buffer.New(m.r, []byte(name))
	}
	return o.encoding.Decode(m.r.VM, []byte(name))
}

// flag reads an optional boolean property, for which null is as good as absent.
func (m *module) flag(options value, name string, fallback bool) bool {
	if v := jsbind.Get(options, name); !jsbind.IsNullish(v) {
		return m.r.CheckBool(v, "options."+name)
	}
	return fallback
}

// strictFlag is flag for the options in which even undefined is an error.
func (m *module) strictFlag(options value, name string, fallback bool) bool {
	if object, ok := options.(*jsbind.Object); ok && slices.Contains(object.Keys(), name) {
		return m.r.CheckBool(object.Get(name), "options."+name)
	}
	return fallback
}

// content accepts the data to write to a file.
func (m *module) content(v value, name string, as encoding.Encoding) []byte {
	if text, ok := v.(goja.String); ok {
		return as.View(text)
	}
	data, ok := m.r.Bytes(v)
	if !ok {
		panic(m.r.InvalidArgType(name, v, "string", "Buffer", "TypedArray", "DataView"))
	}
	return data
}

// prepend returns a call with one more argument in front.
func prepend(first value, c call) call {
	return call{This: c.This, Arguments: append([]value{first}, c.Arguments...)}
}

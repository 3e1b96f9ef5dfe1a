package util

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/console"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) styleText(c jsbind.Call) value {
	text, options := m.CheckString(c.Argument(1), "text"), c.Argument(2)
	colored := true
	if m.BoolOption(options, "validateStream", true) {
		stream := jsbind.Get(options, "stream")
		if goja.IsUndefined(stream) {
			stream = jsbind.Get(m.Require("process"), "stdout")
		} else if !jsbind.IsFunction(jsbind.Get(stream, "on")) && !jsbind.IsFunction(jsbind.Get(stream, "getWriter")) {
			panic(m.InvalidArgType("stream", stream, "ReadableStream", "WritableStream", "Stream"))
		}
		colored = console.ShowsColors(m.Realm, stream)
	}
	formats := []value{c.Argument(0)}
	if jsbind.IsArray(formats[0]) {
		formats = jsbind.Items(formats[0].(*object))
	}

	colors := inspect.Function(m.Realm).Get("colors").ToObject(m.VM)
	var opening, closing string
	for _, format := range formats {
		if format.StrictEquals(m.String("none")) {
			continue
		}
		codes := jsbind.Get(colors, format.String())
		if !goja.IsString(format) || jsbind.IsNullish(codes) {
			m.CheckOneOf(format, "format", colors.GetOwnPropertyNames()...)
		}
		if colored {
			on, off := "\x1b["+jsbind.Get(codes, "0").String()+"m", "\x1b["+jsbind.Get(codes, "1").String()+"m"
			opening, closing, text = opening+on, off+closing, resume(text, on, off)
		}
	}
	return m.String(opening + text + closing)
}

// resume turns a style back on wherever nested text turns it off.
func resume(text, on, off string) string {
	inner, endsOff := strings.CutSuffix(text, off)
	if off == "\x1b[22m" {
		on = off + on // bold and dim add up, so the nested one must still end
	}
	inner = strings.ReplaceAll(inner, off, on)
	if endsOff {
		return inner + off
	}
	return inner
}

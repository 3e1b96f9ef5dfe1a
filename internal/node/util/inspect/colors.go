package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A styler decorates text as a kind of value, such as "number".
type styler func(text, kind string) string

func plain(text, _ string) string { return text }

func (p *printer) style(text, kind string) string {
	if !p.Colors {
		if p.stylize.Valid() {
			return p.stylize.Call(jsbind.Undefined, p.realm.String(text), p.realm.String(kind)).String()
		}
		return text
	}
	function := Function(p.realm)
	color := jsbind.Get(jsbind.Get(function, "styles"), kind)
	codes, ok := jsbind.Get(jsbind.Get(function, "colors"), color.String()).(*goja.Object)
	if !ok {
		return text
	}
	return "\x1b[" + jsbind.Get(codes, "0").String() + "m" + text + "\x1b[" + jsbind.Get(codes, "1").String() + "m"
}

// newStyles makes util.inspect.styles.
func newStyles(r *jsbind.Realm) *goja.Object {
	styles := r.CreateObject(nil)
	for _, style := range [...][2]string{
		{"special", "cyan"}, {"number", "yellow"}, {"bigint", "yellow"}, {"boolean", "yellow"},
		{"undefined", "grey"}, {"null", "bold"}, {"string", "green"}, {"symbol", "green"},
		{"date", "magenta"}, {"regexp", "red"}, {"module", "underline"},
	} {
		jsbind.Define(styles, style[0], r.String(style[1]))
	}
	return styles
}

// newColors makes util.inspect.colors: the codes that turn each effect on and off.
func newColors(r *jsbind.Realm) *goja.Object {
	colors := r.CreateObject(nil)
	add := func(name string, on, off int) { jsbind.Define(colors, name, r.NewArray(r.Int(on), r.Int(off))) }
	palette := func(background bool, suffix string, first, off int) {
		for i, name := range strings.Fields("black red green yellow blue magenta cyan white") {
			name += suffix
			if name == "blackBright" {
				name = "gray"
			}
			if background {
				name = "bg" + strings.ToUpper(name[:1]) + name[1:]
			}
			add(name, first+i, off)
		}
	}
	add("reset", 0, 0)
	add("bold", 1, 22)
	add("dim", 2, 22)
	add("italic", 3, 23)
	add("underline", 4, 24)
	add("blink", 5, 25)
	add("inverse", 7, 27)
	add("hidden", 8, 28)
	add("strikethrough", 9, 29)
	add("doubleunderline", 21, 24)
	palette(false, "", 30, 39)
	palette(true, "", 40, 49)
	add("framed", 51, 54)
	add("overlined", 53, 55)
	palette(false, "Bright", 90, 39)
	palette(true, "Bright", 100, 49)

	for _, alias := range [...][2]string{
		{"grey", "gray"}, {"blackBright", "gray"}, {"bgGrey", "bgGray"}, {"bgBlackBright", "bgGray"},
		{"faint", "dim"}, {"crossedout", "strikethrough"}, {"strikeThrough", "strikethrough"},
		{"crossedOut", "strikethrough"}, {"conceal", "hidden"}, {"swapColors", "inverse"},
		{"swapcolors", "inverse"}, {"doubleUnderline", "doubleunderline"},
	} {
		r.HiddenAccessor(colors, alias[0],
			func(goja.Value) goja.Value { return colors.Get(alias[1]) },
			func(_, codes goja.Value) { jsbind.Set(colors, alias[1], codes) })
	}
	return colors
}

// withoutColors removes the sequences that style adds.
func withoutColors(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		if rest := strings.TrimLeft(after, "0123456789"); strings.HasPrefix(rest, "m") {
			text = rest[1:]
		} else {
			out.WriteString("\x1b[")
			text = after
		}
	}
}

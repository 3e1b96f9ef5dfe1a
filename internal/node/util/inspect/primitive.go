package inspect

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/segmentio/asm/ascii"
)

// minSplitLength is the length up to which a string always stays on one line.
const minSplitLength = 16

func (p *printer) primitive(v goja.Value, style styler) string {
	switch v := v.(type) {
	case goja.String:
		return p.text(v, style)
	case *goja.Symbol:
		return style(symbolText(v), "symbol")
	}
	switch {
	case goja.IsNumber(v):
		return style(p.number(v), "number")
	case goja.IsBigInt(v):
		return style(p.separated(v.String())+"n", "bigint")
	case goja.IsUndefined(v), goja.IsNull(v):
		return style(v.String(), v.String())
	}
	return style(v.String(), "boolean")
}

func symbolText(symbol *goja.Symbol) string { return "Symbol(" + symbol.String() + ")" }

func (p *printer) number(v goja.Value) string {
	if n := v.ToFloat(); n == 0 && math.Signbit(n) {
		return "-0"
	}
	return p.separated(v.String())
}

// separated groups the digits of a decimal number in threes, if the options say so.
func (p *printer) separated(number string) string {
	if !p.NumericSeparator || strings.ContainsAny(number, "eIN") {
		return number
	}
	whole, fraction, hasFraction := strings.Cut(number, ".")
	for i := len(whole) - 3; i > strings.Count(whole, "-"); i -= 3 {
		whole = whole[:i] + "_" + whole[i:]
	}
	if !hasFraction {
		return whole
	}
	for i := 3; i < len(fraction); i += 4 {
		fraction = fraction[:i] + "_" + fraction[i:]
	}
	return whole + "." + fraction
}

// text quotes a string. A long one is cut short, and split after each newline.
func (p *printer) text(s goja.String, style styler) string {
	trailer := ""
	if float64(s.Length()) > p.MaxStringLength {
		kept := int(max(p.MaxStringLength, 0))
		trailer = "... " + plural(s.Length()-kept, "more character")
		s = s.Substring(0, kept)
	}
	length := s.Length()
	if p.Compact == CompactLegacy || length <= minSplitLength || float64(length) <= p.BreakLength-float64(p.indent)-4 {
		return style(Quote(s), "string") + trailer
	}
	var lines []string
	for start, i := 0, 0; i < length; i++ {
		if s.CharAt(i) == '\n' || i == length-1 {
			lines = append(lines, style(Quote(s.Substring(start, i+1)), "string"))
			start = i + 1
		}
	}
	return strings.Join(lines, " +"+p.newline(2)) + trailer
}

func plural(count int, noun string) string {
	if count > 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// Quote writes s as a literal, with the kind of quote that needs no escaping.
func Quote(s goja.String) string {
	quote, text := "'", s.String()
	if !strings.ContainsFunc(text, mayNeedEscape) {
		return quote + text + quote
	}
	if strings.Contains(text, "'") {
		if !strings.Contains(text, `"`) {
			quote = `"`
		} else if !strings.Contains(text, "`") && !strings.Contains(text, "${") {
			quote = "`"
		}
	}
	return quote + escape(s, quote == "'") + quote
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == '\'' }

func escape(s goja.String, singleQuotes bool) string {
	length := s.Length()
	out := make([]byte, 0, length)
	for i := 0; i < length; i++ {
		r := rune(s.CharAt(i))
		if utf16.IsSurrogate(r) && i+1 < length {
			if pair := utf16.DecodeRune(r, rune(s.CharAt(i+1))); pair != utf8.RuneError {
				r = pair
				i++
			}
		}
		switch {
		case r == '\\', r == '\'' && singleQuotes:
			out = append(out, '\\', byte(r))
		case '\b' <= r && r <= '\r' && r != '\v':
			out = append(out, '\\', "btnvfr"[r-'\b'])
		case r < ' ', 0x7f <= r && r <= 0x9f:
			out = fmt.Appendf(out, `\x%02X`, r)
		case utf16.IsSurrogate(r):
			out = fmt.Appendf(out, `\u%x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// length returns the length that text would have in JavaScript.
func length(text string) int {
	if ascii.ValidString(text) {
		return len(text)
	}
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

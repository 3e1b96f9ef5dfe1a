package weburl

import (
	"encoding/hex"
	"strings"

	"github.com/gonode/gonode/internal/lib/utf8text"
)

// An escapeSet is the printable ASCII characters to percent-encode. Controls
// and bytes outside ASCII are in every set.
type escapeSet struct{ low, high uint64 }

// The standard's sets, as bitmaps of the characters below and above '@'.
const (
	fragmentLow     = 1<<' ' | 1<<'"' | 1<<'<' | 1<<'>'
	queryLow        = fragmentLow | 1<<'#'
	pathLow         = queryLow | 1<<'?'
	userinfoLow     = pathLow | 1<<'/' | 1<<':' | 1<<';' | 1<<'='
	componentLow    = userinfoLow | 1<<'$' | 1<<'%' | 1<<'&' | 1<<'+' | 1<<','
	formLow         = componentLow | 1<<'!' | 1<<'\'' | 1<<'(' | 1<<')'
	fragmentHigh    = 1 << ('`' - '@')
	pathHigh        = fragmentHigh | 1<<('^'-'@') | 1<<('{'-'@') | 1<<('}'-'@')
	userinfoHigh    = pathHigh | 1 | 1<<('['-'@') | 1<<('\\'-'@') | 1<<(']'-'@') | 1<<('|'-'@')
	formHigh        = userinfoHigh | 1<<('~'-'@')
	upperHexDigits  = "0123456789ABCDEF"
	specialQueryLow = queryLow | 1<<'\''
)

var (
	controlSet      = escapeSet{}
	fragmentSet     = escapeSet{fragmentLow, fragmentHigh}
	querySet        = escapeSet{queryLow, 0}
	specialQuerySet = escapeSet{specialQueryLow, 0}
	pathSet         = escapeSet{pathLow, pathHigh}
	userinfoSet     = escapeSet{userinfoLow, userinfoHigh}
	componentSet    = escapeSet{componentLow, userinfoHigh}
	formSet         = escapeSet{formLow, formHigh}
)

func (set escapeSet) has(c byte) bool {
	if c < '@' {
		return c < ' ' || set.low>>c&1 != 0
	}
	return c > '~' || set.high>>(c-'@')&1 != 0
}

// escape percent-encodes the bytes of s that are in set.
func escape(s string, set escapeSet) string {
	i := 0
	for i < len(s) && !set.has(s[i]) {
		i++
	}
	if i == len(s) {
		return s
	}
	out := append(make([]byte, 0, len(s)+16), s[:i]...)
	for _, c := range []byte(s[i:]) {
		if set.has(c) {
			out = append(out, '%', upperHexDigits[c>>4], upperHexDigits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Escape percent-encodes controls, bytes outside ASCII, and the characters in extra.
func Escape(s, extra string) string {
	var set escapeSet
	for _, c := range []byte(extra) {
		if c < '@' {
			set.low |= 1 << c
		} else {
			set.high |= 1 << (c - '@')
		}
	}
	return escape(s, set)
}

// EscapeComponent encodes s as encodeURIComponent does.
func EscapeComponent(s string) string { return escape(s, componentSet) }

// UnescapeBytes decodes percent escapes, and keeps malformed ones as they are.
func UnescapeBytes(s string) []byte {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '%' && i+2 < len(s) {
			if decoded, err := hex.AppendDecode(out, []byte(s[i+1:i+3])); err == nil {
				out = decoded
				i += 2
				continue
			}
		}
		out = append(out, s[i])
	}
	return out
}

// Unescape is UnescapeBytes read as UTF-8.
func Unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	return utf8text.Valid(UnescapeBytes(s))
}

// Param is one name and value of a form.
type Param struct{ Name, Value string }

// ParseForm parses application/x-www-form-urlencoded text.
func ParseForm(s string) []Param {
	if s == "" {
		return nil
	}
	params := make([]Param, 0, strings.Count(s, "&")+1)
	for pair := range strings.SplitSeq(strings.ReplaceAll(s, "+", " "), "&") {
		if pair != "" {
			name, value, _ := strings.Cut(pair, "=")
			params = append(params, Param{Unescape(name), Unescape(value)})
		}
	}
	return params
}

// FormatForm serialises params as application/x-www-form-urlencoded text.
func FormatForm(params []Param) string {
	var out strings.Builder
	for i, param := range params {
		if i > 0 {
			out.WriteByte('&')
		}
		out.WriteString(escape(param.Name, formSet))
		out.WriteByte('=')
		out.WriteString(escape(param.Value, formSet))
	}
	return strings.ReplaceAll(out.String(), "%20", "+")
}

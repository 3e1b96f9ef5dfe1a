// Package terminal measures text as a terminal shows it: escape sequences take
// no room, and a character takes no, one or two columns.
package terminal

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// escapes matches an operating-system command up to its terminator, or a
// control sequence.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	const (
		introducer = `[\x1b\x{9b}][\[\]()#;?]*`
		word       = `[-a-zA-Z\d/#&.:=?%@~_]`
		command    = `(?:(?:;` + word + `+)*|[a-zA-Z\d]+(?:;` + word + `*)*)?(?:\x07|\x1b\\|\x{9c})`
		control    = `(?:\d{1,4}(?:;\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]`
	)
	return regexp.MustCompile(introducer + `(?:` + command + `|` + control + `)`)
})

// StripEscapes removes ANSI escape sequences.
func StripEscapes(s string) string {
	if !strings.Contains(s, "\x1b") && !strings.Contains(s, "\u009b") {
		return s
	}
	return escapes().ReplaceAllLiteralString(s, "")
}

// Width returns the number of columns that s takes.
func Width(s string) int {
	columns := 0
	for _, r := range norm.NFC.String(StripEscapes(s)) {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	const softHyphen = 0xad
	switch {
	case ' ' <= r && r <= '~', r == softHyphen:
		return 1
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Me, unicode.Mn), 0x1f3fb <= r && r <= 0x1f3ff:
		return 0 // the range holds the skin tones
	case 0x1f1e6 <= r && r <= 0x1f1ff:
		return 2 // regional indicators
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

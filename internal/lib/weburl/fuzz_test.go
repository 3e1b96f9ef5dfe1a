package weburl_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/lib/weburl"
)

func FuzzSerializedURLParsesToItself(f *testing.F) {
	for _, seed := range []string{"https://u:p@EXAMPLE.com:443/a/../%2e/b c?q'#`", "//[::ffff:1.2.3.4]:8", "http://0x7f.1", "file:///C|/..", "web+x:/.//p", "data:a b #", "ws://bücher.test\\x"} {
		f.Add(seed)
	}
	base, _ := weburl.Parse("http://base.test/a/b?c", nil)
	f.Fuzz(func(t *testing.T, input string) {
		if !utf8.ValidString(input) {
			t.Skip()
		}
		u, ok := weburl.Parse(input, &base)
		if !ok {
			return
		}
		text := u.String()
		if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
			t.Errorf("%q is not printable ASCII", text)
		}
		if again, ok := weburl.Parse(text, nil); !ok || again.String() != text {
			t.Errorf("%q parses to %q (valid: %v)", text, again.String(), ok)
		}
	})
}

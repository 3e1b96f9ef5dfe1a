package encoding

import (
	"math/rand/v2"
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/internal/lib/utf8text"
)

// Strings are made in a way that the engine package learns from its first realm.
func TestMain(m *testing.M) {
	engine.New(goja.New(), optimize.Auto)
	m.Run()
}

func TestEncodeForgivesMalformedInput(t *testing.T) {
	vm := goja.New()
	for _, c := range []struct {
		encoding    Encoding
		input, want string
	}{
		{Base64, "aG k\n=ignored", "hi"},
		{Base64, "-_-_", "\xfb\xff\xbf"},
		{Base64URL, "+/+/a", "\xfb\xff\xbf"},
		{Hex, "6869zz70", "hi"},
		{Hex, "686", "h"},
		{Latin1, "é€", "\xe9\xac"},
		{UTF16LE, "a€", "a\x00\xac\x20"},
	} {
		if got := c.encoding.Encode(vm.ToValue(c.input).(goja.String)); string(got) != c.want {
			t.Errorf("%v %q: got %q, want %q", c.encoding, c.input, got, c.want)
		}
	}
}

func TestLoneSurrogateBecomesReplacementInUTF8(t *testing.T) {
	if got := UTF8.Encode(goja.StringFromUTF16([]uint16{'a', 0xd800})); string(got) != "a\ufffd" {
		t.Errorf("got %q", got)
	}
}

func TestIllFormedUTF8IsReplacedByMaximalSubsequence(t *testing.T) {
	for input, want := range map[string]string{
		"\xf0\x9f\x8ea": "\ufffda",
		"\xed\xa0\x80":  "\ufffd\ufffd\ufffd",
		"\xc0\xaf":      "\ufffd\ufffd",
		"é\xe2\x82":     "é\ufffd",
	} {
		if got := utf8text.Valid([]byte(input)); got != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestDecoderResultDoesNotDependOnChunking(t *testing.T) {
	vm := goja.New()
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		data := make([]byte, random.IntN(24))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		encoding := Encoding(random.IntN(int(Hex) + 1))
		decoder := NewDecoder(encoding)
		got := decoder.Write(vm, nil)
		for rest := data; len(rest) > 0; {
			n := random.IntN(len(rest) + 1)
			got = got.Concat(decoder.Write(vm, rest[:n]))
			rest = rest[n:]
		}
		got = got.Concat(decoder.End(vm))
		if want := encoding.Decode(vm, data); !got.SameAs(want) {
			t.Fatalf("%v % x: got %q, want %q", encoding, data, got, want)
		}
	}
}

package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// What patterns mean is compared with Node in internal/js/regexp/testdata.

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func mustParse(t testing.TB, source string) *Pattern {
	pattern, err := Parse(units(source), 0)
	if err != nil {
		t.Fatal(source, err)
	}
	return pattern
}

// Go's matcher takes none of our shortcuts, and agrees with ECMAScript on these atoms.
func TestShortcutsKeepTheMatch(t *testing.T) {
	atoms := strings.Fields(`a b ab . [ab] [^a] \w \s (?:a|bc) (?:a|b|ab|ca|cc|bb) (?:a+b)`)
	quantifiers := []string{"", "", "*", "+", "?", "*?", "+?", "{2}", "{1,3}", "{0,2}?", "|", "$", `\b`}
	random := rand.New(rand.NewPCG(1, 2))

	var m Matcher
	for range 5000 {
		source, text := "", make([]byte, random.IntN(12))
		for range 1 + random.IntN(4) {
			source += atoms[random.IntN(len(atoms))] + quantifiers[random.IntN(len(quantifiers))]
		}
		for i := range text {
			text[i] = "aabbc "[random.IntN(6)]
		}

		var want []int32
		for _, at := range regexp.MustCompile(source).FindIndex(text) {
			want = append(want, int32(at))
		}
		pattern := mustParse(t, source)
		if got, _ := Find(&m, pattern, text, 0, false); !slices.Equal(got, want) {
			t.Fatalf("/%s/ on %q: %v, want %v", source, text, got, want)
		}
		if got, _ := Find(&m, pattern, units(string(text)), 0, false); !slices.Equal(got, want) {
			t.Fatalf("/%s/ on %q in UTF-16: %v, want %v", source, text, got, want)
		}
	}
}

func TestMatchingAllocatesNothing(t *testing.T) {
	var m Matcher
	pattern, text := mustParse(t, `(\w+)@(?:(\w+)\.)+com`), []byte("write to someone@mail.example.com")
	if allocations := testing.AllocsPerRun(10, func() { _, _ = Find(&m, pattern, text, 0, false) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestPollCanAbandonAMatch(t *testing.T) {
	stop := errors.New("stop")
	defer func() {
		if cause := recover(); cause != stop {
			t.Errorf("recovered %v", cause)
		}
	}()
	m := Matcher{Poll: func() { panic(stop) }}
	_, _ = Find(&m, mustParse(t, `^(a+)+$`), []byte(strings.Repeat("a", 60)+"!"), 0, false)
}

func TestWorkIsLinear(t *testing.T) {
	text := []byte(strings.Repeat(" ", 1<<20) + "x")
	for _, source := range []string{`\s+$`, `(\s*)y`, `^\s+?y`, `(?: |x)*y`} {
		polls := 0
		m := Matcher{Poll: func() {
			polls++
			if polls > 1000 {
				t.Fatalf("/%s/ is slow", source)
			}
		}}
		if found, err := Find(&m, mustParse(t, source), text, 0, false); found != nil || err != nil {
			t.Errorf("/%s/: %v, %v", source, found, err)
		}
	}
}

func FuzzNoPatternPanics(f *testing.F) {
	f.Add(`(?<=(a)\1)[\w--\q{b|cd}]{1,3}?(?<n>é|$)\k<n>`, uint8(UnicodeSets|IgnoreCase), "aaxé😀")
	f.Fuzz(func(t *testing.T, source string, flags uint8, text string) {
		pattern, err := Parse(units(source), Flags(flags))
		if err != nil {
			return
		}
		m := Matcher{Poll: t.SkipNow}
		_, _ = Find(&m, pattern, units(text), 0, false)
	})
}

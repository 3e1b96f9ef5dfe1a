package glob

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct{ pattern, matches, misses string }{
		{"*.js", "a.js é.js", ".a.js a.jsx a/b.js"},
		{".*", ".a", "a .."},
		{"a?c", "abc aéc", "ac abbc"},
		{"[!a-c][[:digit:]]", "d1", "a1 dd"},
		{"[]*][", "][ *[", "a["},
		{"a/**", "a/b a/b/c a/", "a a/.b"},
		{"**/b", "b a/b /a/c/b", ".a/b a/b/c"},
		{"/a//./b/", "/a/b/", "a/b/ /a/b"},
		{"{a,b{c,d}}{01..03..2}", "a01 bd03", "a02 b01 a1"},
		{"{a}", "{a}", "a"},
		{"+(ab|c).?(x)", "abc. cab.x", ".x ab.xx"},
		{"!(*.test).js", "a.js", "a.test.js .a.js"},
		{strings.Repeat("*(*a)", 20) + "b?", "aabc", strings.Repeat("a", 60)},
	} {
		patterns, err := Compile(test.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for paths, want := range map[string]bool{test.matches: true, test.misses: false} {
			for path := range strings.FieldsSeq(paths) {
				if slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Match(path) }) != want {
					t.Errorf("%q against %q: want %v", path, test.pattern, want)
				}
			}
		}
	}
}

func TestExplosiveBracesAreRefused(t *testing.T) {
	for _, pattern := range []string{strings.Repeat("{a,b}", 30), "{1..2000000000}"} {
		if _, err := Compile(pattern); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

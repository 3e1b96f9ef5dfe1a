package engine_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/optimize"
)

// textFunction compiles a function of strings in a repaired engine.
func textFunction(f *testing.F, source string) func(args ...string) (string, error) {
	vm := goja.New()
	engine.New(vm, optimize.Auto)
	value, err := vm.RunString(source)
	if err != nil {
		f.Fatal(err)
	}
	var function func(args ...string) (string, error)
	if err := vm.ExportTo(value, &function); err != nil {
		f.Fatal(err)
	}
	return function
}

func FuzzJSONAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,null,true],"__proto__":{},"1":"é"}`, `"\ud83c\udf89\u0000\/"`, `[1,]`, `01`, "\"\t\"", ` -0 `} {
		f.Add(seed)
	}
	roundTrip := textFunction(f, `(text) => JSON.stringify(JSON.parse(text))`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 4000 {
			t.Skip()
		}
		again, err := roundTrip(text)
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("encoding/json finds validity %v, but we give %v", valid, err)
		}
		// Go refuses a number that overflows, and merges keys that differ in a lone surrogate.
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil || strings.Contains(again, `\ud`) {
			return
		}
		if err := json.Unmarshal([]byte(again), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("came back as %s (%v)", again, err)
		}
	})
}

// The flags d and v are translated, and the same pattern without them is not.
func FuzzRegExpFlagsKeepTheMatch(f *testing.F) {
	for _, seed := range []string{`(?<x>a+)(b)?\1`, `[^\d\-a-c]+`, `[\p{L}--[a-z]]`, `[[a-z]&&[^b]\q{ab}]`, `[\uD800-\uDBFF](?!a)`, `(?<=a)\u{1F389}|.`} {
		f.Add(seed, "aabaa🎉-1")
	}
	match := textFunction(f, `(pattern, flags, text) => JSON.stringify(new RegExp(pattern, flags).exec(text))`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		// Backtracking is exponential, and a count makes it so even on short text.
		if len(pattern) > 40 || len(text) > 12 || !utf8.ValidString(pattern+" "+text) || hasLongNumber(pattern) {
			t.Skip()
		}
		usesSets := strings.Count(pattern, "[") > 1 || strings.Contains(pattern, "&&") || strings.Contains(pattern, "--") || strings.Contains(pattern, `\q`)
		for plain, translated := range map[string]string{"": "d", "u": "v"} {
			want, plainErr := match(pattern, plain, text)
			got, err := match(pattern, translated, text)
			if plainErr == nil && err == nil && got != want && (translated == "d" || !usesSets) {
				t.Errorf("flag %s gives %s, want %s", translated, got, want)
			}
		}
	})
}

func hasLongNumber(pattern string) bool {
	for digits := range strings.FieldsFuncSeq(pattern, func(c rune) bool { return c == '{' || c == ',' || c == '}' }) {
		if len(digits) > 1 && strings.Trim(digits, "0123456789") == "" {
			return true
		}
	}
	return false
}

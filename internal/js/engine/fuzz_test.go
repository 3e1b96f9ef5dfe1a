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

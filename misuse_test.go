package gonode_test

import (
	"context"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

var misuseCalls = flag.Int("misuse", 4, "how many times TestMisuseIsAScriptError calls each function")

// The zero Config grants nothing, so no call can reach a file, process or address.
func TestMisuseIsAScriptError(t *testing.T) {
	script, err := os.ReadFile("testdata/misuse.js")
	check(t, err)
	var modules []string
	check(t, start(t, gonode.Config{}).Eval(t.Context(), `process.getBuiltinModule("module").builtinModules`, &modules))

	// The test runner and the REPL take over their runtime, and the rest are aliases.
	modules = slices.DeleteFunc(modules, func(name string) bool {
		return name[0] == '_' || slices.Contains([]string{"node:test", "repl", "sys", "assert/strict", "path/posix"}, name)
	})
	for _, name := range append(modules, "globalThis") {
		t.Run(strings.ReplaceAll(name, "/", "_"), func(t *testing.T) {
			t.Parallel()
			misuse(t, string(script), name)
		})
	}
}

func misuse(t *testing.T, script, module string) {
	latest := make(chan string, 1)
	latest <- "nothing"
	var panics []string
	host := gonode.Exports{
		"module": module,
		"calls":  *misuseCalls,
		"begin":  func(call string) { <-latest; latest <- call },
		"panicked": func(call, message string) {
			// One report for each place is enough.
			if place := panicPlace(message); !slices.Contains(panics, place) {
				panics = append(panics, place)
				t.Errorf("%s: %s", call, place)
			}
		},
	}
	rt := start(t, gonode.Config{Modules: map[string]gonode.HostModule{"host": host}, CallbackTimeout: 20 * time.Second})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	if err := rt.RunSource(ctx, "misuse.js", script); err != nil {
		t.Errorf("after %s: %v", <-latest, err)
	}
}

// panicPlace shortens the report of a Go panic to its cause and our innermost frames.
func panicPlace(message string) string {
	cause, _, _ := strings.Cut(message, "\n")
	_, stack, _ := strings.Cut(message[max(strings.LastIndex(message, "\npanic("), 0):], "\n")
	place := []string{cause}
	for line := range strings.Lines(stack) {
		ours := strings.Contains(line, "/internal/") || strings.Contains(line, "/jsbind/")
		if ours && strings.HasPrefix(line, "\t") && len(place) < 3 {
			place = append(place, strings.Fields(line)[0])
		}
	}
	return strings.Join(place, "\n\t")
}

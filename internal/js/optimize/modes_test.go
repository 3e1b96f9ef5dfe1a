package optimize_test

import (
	_ "embed"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/optimize"
	"github.com/gonode/gonode/internal/js/transform"
)

var (
	programs  = flag.Uint64("programs", 40, "how many programs to generate")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first program")
	node      = flag.String("node", "", "a Node.js to compare with as well")
)

//go:embed testdata/harness.js
var harness string

func sourceFor(seed uint64) string { return "(function () {" + harness + generate(seed) + "})()" }

// output runs a script and its promise jobs in a new runtime, and returns the lines that it prints.
func output(script *engine.Script, mode optimize.Mode, showMessages bool) (lines []string) {
	r := engine.New(goja.New(), mode)
	r.Global.Method("print", 1, func(call goja.FunctionCall) goja.Value {
		lines = append(lines, call.Argument(0).String())
		return nil
	})
	if showMessages {
		r.Global.Method("showMessages", 0, nil)
	}

	r.Machine.Hold(func() {
		if exception := r.VM.Try(func() { r.RunScript(script) }); exception != nil {
			lines = append(lines, "uncaught: "+exception.String())
		}
		for jobs := gojaabi.JobsOf(r.VM); len(*jobs) > 0; *jobs = (*jobs)[1:] {
			(*jobs)[0]()
		}
	})
	return lines
}

func requireSame(t *testing.T, seed uint64, name string, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			from := max(i-2, 0)
			t.Fatalf("seed %d, %s, line %d:\ngot  %q\nwant %q\n%s", seed, name, i, got[from:min(i+1, len(got))], want[from:min(i+1, len(want))], generate(seed))
		}
	}
}

// The runtimes share one script and run at once, so the race detector sees anything else that they share.
func TestEveryModeGivesTheSameResults(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		script, err := transform.Script(transform.File{Name: "generated", Text: sourceFor(seed)})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var outputs [3][]string
		var runtimes sync.WaitGroup
		for _, mode := range []optimize.Mode{optimize.Off, optimize.Auto, optimize.Always} {
			runtimes.Go(func() { outputs[mode] = output(script, mode, true) })
		}
		runtimes.Wait()

		if want := outputs[optimize.Off]; len(want) < 350 {
			t.Fatalf("seed %d printed only %d lines, ending %q", seed, len(want), want[max(len(want)-1, 0):])
		}
		requireSame(t, seed, "auto", outputs[optimize.Auto], outputs[optimize.Off])
		requireSame(t, seed, "always", outputs[optimize.Always], outputs[optimize.Off])

		if *node != "" {
			requireSame(t, seed, "beside Node", output(script, optimize.Auto, false), outputOfNode(t, sourceFor(seed)))
		}
	}
}

func outputOfNode(t *testing.T, source string) []string {
	command := exec.Command(*node, "--unhandled-rejections=none", "-")
	command.Stdin = strings.NewReader(fmt.Sprintf("const lines = [], print = (line) => lines.push(line); %s; setImmediate(() => console.log(lines.join('\\n')))", source))
	printed, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n")
}

// Without this, the comparison above could pass by never compiling anything.
func TestOnlyHotCodeIsCompiled(t *testing.T) {
	const source = "function cold() {} function hot() {} cold(); for (let i = 0; i < 100; i++) hot();"
	script := interpreter.NewScript(goja.MustCompile("hot", source, false), nil)

	for mode, want := range map[optimize.Mode]int{optimize.Off: 0, optimize.Auto: 2, optimize.Always: 3} {
		r, compiled := engine.New(goja.New(), mode), 0
		if compile := r.Optimizer.Compile; compile != nil {
			r.Optimizer.Compile = func(code *interpreter.Code) interpreter.Optimized {
				optimized := compile(code)
				if optimized != nil {
					compiled++
				}
				return optimized
			}
		}
		r.Machine.Hold(func() { r.Run(script) })
		if compiled != want {
			t.Errorf("mode %d compiled %d functions, want %d", mode, compiled, want)
		}
	}
}

package gonode_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gonode/gonode"
)

func programConfig(source string, loop gonode.LoopConfig) gonode.Config {
	return gonode.Config{Source: fstest.MapFS{"main.js": {Data: []byte(source)}}, Permissions: gonode.AllowAll(), Loop: loop}
}

func startLoop(t *testing.T, config gonode.Config) *gonode.Runtime {
	t.Helper()
	rt, err := gonode.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	return rt
}

// printedBy runs a program to its end, and returns its standard output.
func printedBy(t *testing.T, source string, loop gonode.LoopConfig) string {
	t.Helper()
	var output strings.Builder
	config := programConfig(source, loop)
	config.Stdout = &output
	if err := startLoop(t, config).Run(t.Context(), "/main.js"); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func TestBrowserLoopMatchesChromium(t *testing.T) {
	programs, _ := filepath.Glob("internal/web/browser/testdata/chromium/*.js")
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range programs {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			want, missing := os.ReadFile(strings.TrimSuffix(path, ".js") + ".out")
			if err := errors.Join(err, missing); err != nil {
				t.Fatal(err)
			}
			if got := printedBy(t, string(source), gonode.LoopConfig{Browser: true, VirtualTime: true}); got != string(want) {
				t.Errorf("printed:\n%sChromium:\n%s", got, want)
			}
		})
	}
}

func TestVirtualTime(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"every clock follows": {`
			const [date, mark, hr] = [Date.now(), performance.now(), process.hrtime.bigint()];
			setTimeout(() => console.log(Date.now() - date, Math.round(performance.now() - mark),
				Math.round(Number(process.hrtime.bigint() - hr) / 1e6)), 864e5);`, "86400000 86400000 86400000\n"},
		"a reading takes a microsecond": {`console.log(-(process.hrtime.bigint() - process.hrtime.bigint()))`, "1000n\n"},
		"a busy wait ends":              {`for (const end = Date.now() + 20; Date.now() < end;); console.log('done')`, "done\n"},
		"a spin on immediates ends":     {`let due; setTimeout(() => console.log(due = 1), 5); (function f() { due || setImmediate(f) })()`, "1\n"},
		"pool work comes first": {`
			setTimeout(() => console.log('timer'), 1);
			require('crypto').pbkdf2('a', 'b', 50000, 32, 'sha256', () => console.log('work'));`, "work\ntimer\n"},
		"a child stops the jump": {`
			const timer = setTimeout(() => console.log('timer'), 1e6);
			require('child_process').exec('sleep 0.05', () => { clearTimeout(timer); console.log('child'); });`, "child\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := printedBy(t, c.source, gonode.LoopConfig{VirtualTime: true}); got != c.want {
				t.Errorf("printed %q, want %q", got, c.want)
			}
		})
	}
}

func TestExploreFindsTheOrdersOfNode(t *testing.T) {
	const prelude = "const fs = require('fs'), say = (word) => () => process.stdout.write(word);\n"
	for name, c := range map[string]struct {
		source string
		want   []string
	}{
		"timer against immediate": {`setTimeout(say('t')); setImmediate(say('i'))`, []string{"it", "ti"}},
		"the same after I/O":      {`fs.stat('/', () => { setTimeout(say('t')); setImmediate(say('i')) })`, []string{"it"}},
		"two reads":               {`fs.readFile('/dev/null', say('a')); fs.readFile('/dev/null', say('b'))`, []string{"ab", "ba"}},
		"a read takes turns":      {`fs.readFile('/dev/null', say('r')); setImmediate(say('i'))`, []string{"ir"}},
		"stat against a timer":    {`fs.stat('/', say('s')); setTimeout(say('t'), 10)`, []string{"st", "ts"}},
		"neighbouring delays":     {`setTimeout(say('2'), 2); setTimeout(say('1'), 1)`, []string{"12", "21"}},
		"equal delays":            {`setTimeout(say('a'), 2); setTimeout(say('b'), 2)`, []string{"ab"}},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := gonode.Explore(t.Context(), programConfig(prelude+c.source, gonode.LoopConfig{}), "/main.js", 0)
			if err != nil || !found.Complete || found.Unstable {
				t.Fatalf("%+v, %v", found, err)
			}
			var outputs []string
			for _, outcome := range found.Outcomes {
				outputs = append(outputs, outcome.Output)
				if again := printedBy(t, prelude+c.source, gonode.LoopConfig{Replay: outcome.Token}); again != outcome.Output {
					t.Errorf("%s replays %q, not %q", outcome.Token, again, outcome.Output)
				}
			}
			slices.Sort(outputs)
			if !slices.Equal(outputs, c.want) {
				t.Errorf("found %q, want %q", outputs, c.want)
			}
		})
	}
}

func TestExploreAdmitsToASample(t *testing.T) {
	source := `for (let i = 0; i < 6; i++) require('fs').stat('/', () => console.log(i))`
	found, err := gonode.Explore(t.Context(), programConfig(source, gonode.LoopConfig{}), "/main.js", 10)
	if err != nil || found.Complete || found.Runs != 10 {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestChromeTraceHasSlicesAndArrows(t *testing.T) {
	var text strings.Builder
	printedBy(t, `const fs = require('fs'); fs.stat('/', () => setTimeout(() => process.exit()))`, gonode.LoopConfig{TraceJSON: &text})
	var trace struct {
		TraceEvents []struct {
			Name, Cat, Ph string
			Tid           int
		}
	}
	if err := json.Unmarshal([]byte(text.String()), &trace); err != nil {
		t.Fatal(err)
	}
	var drawn []string
	ends := map[string]int{}
	for _, e := range trace.TraceEvents {
		ends[e.Ph]++
		if e.Ph == "X" {
			drawn = append(drawn, e.Cat+" "+e.Name)
		}
		if e.Ph == "X" && (e.Cat == "pool") == (e.Tid == 1) {
			t.Errorf("%+v is on the wrong track", e)
		}
	}
	slices.Sort(drawn)
	want := []string{"callback fs.stat", "callback script", "callback timer", "phase main", "phase poll", "phase timers", "pool fs.stat"}
	if !slices.Equal(drawn, want) || ends["s"] != 3 || ends["f"] != 3 {
		t.Errorf("slices %q, events %v", drawn, ends)
	}
}

func TestTextTraceFoldsSilentRepeats(t *testing.T) {
	var trace strings.Builder
	printedBy(t, `(async () => { for (let i = 0; i < 1000; i++) await i })()`, gonode.LoopConfig{TracePhases: &trace})
	if text := trace.String(); strings.Count(text, "\n") != 4 || !strings.Contains(text, "and 999 more") {
		t.Error(text)
	}
}

func TestTraceNamesTheLineOfEachAwait(t *testing.T) {
	var trace strings.Builder
	printedBy(t, `async function f() {
			await null;
			await 0;
			const promise = Promise.resolve();
			await promise;
			await 'last';
		}
		f();`, gonode.LoopConfig{TracePhases: &trace})
	lines := regexp.MustCompile(`main\.js:\d`).FindAllString(trace.String(), -1)
	if !slices.Equal(lines, []string{"main.js:2", "main.js:3", "main.js:5", "main.js:6"}) {
		t.Error(trace.String())
	}
}

func TestWarnBlockedReportsWhileItHappens(t *testing.T) {
	for source, want := range map[string]string{
		"function spin() { for (;;); }\nsetTimeout(spin)":  "scheduled at main.js:2\n    at spin (main.js:1:",
		"(function again() { process.nextTick(again) })()": " ticks after the main script",
		"(async () => { for (;;) await 0 })()":             " microtasks after the main script",
	} {
		// The programs never end, so only the report can stop them.
		ctx, stop := context.WithCancelCause(t.Context())
		rt := startLoop(t, programConfig(source, gonode.LoopConfig{
			WarnBlocked: 200 * time.Millisecond,
			Report: func(text string) {
				if strings.Contains(text, want) {
					stop(nil)
				}
			},
		}))
		giveUp := time.AfterFunc(time.Minute, func() { stop(errors.New("no report")) })
		_ = rt.Run(ctx, "/main.js")
		giveUp.Stop()
		if !errors.Is(context.Cause(ctx), context.Canceled) {
			t.Errorf("%s: nothing said %q", source, want)
		}
	}
}

func TestLoopToolsServeCallsFromGo(t *testing.T) {
	rt := startLoop(t, programConfig(`exports.nap = () => new Promise((resolve) => setTimeout(resolve, 864e5, 'awake'));
		exports.listen = () => { require('net').createServer().listen(0, '127.0.0.1'); };`,
		gonode.LoopConfig{VirtualTime: true, WhyAlive: true}))
	mod, err := rt.Import(t.Context(), "/main.js")
	check(t, err)
	expectCall(t, mod, "nap", "awake")

	check(t, mod.Call(t.Context(), "listen", nil))
	if report, err := rt.WhyAlive(t.Context()); err != nil || !strings.Contains(report, "main.js:2") {
		t.Errorf("%q, %v", report, err)
	}
}

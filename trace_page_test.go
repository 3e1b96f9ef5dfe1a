package gonode_test

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gonode/gonode"
)

// A tracePage is the part of a page's data that these tests read. How a browser shows it is
// tested in internal/tools/trace/browsertest.
type tracePage struct {
	html string

	Script    string
	Callbacks int
	Events    int
	ThrownAt  int
	Ending    struct {
		Kind, Report string
		Code         int
	}
	Files []struct{ Name, Text string }
	Sites []struct {
		File, Line int
		Function   string
	}
	Sections []struct{ Dropped int }
	Steps    []tracedStep
	Moments  []struct {
		Type, Kind, Text string
		Step, Site       int
		Joined           bool
	}
	Slowest []struct {
		Longest int
		Samples []struct{ Stack []int }
	}
	Busiest []struct{ Ran, Count int }
}

type tracedStep struct {
	ID, Parent, Site, Ran int
	Kind                  string
}

func recordPage(t *testing.T, source string) *tracePage {
	t.Helper()
	var html strings.Builder
	rt, err := gonode.New(programConfig(source, gonode.LoopConfig{TraceHTML: &html}))
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	_ = rt.Run(t.Context(), "/main.js") // The page says how it ended.

	page := &tracePage{html: html.String()}
	_, data, _ := strings.Cut(page.html, `type="application/json">`)
	data, _, _ = strings.Cut(data, "</script>")
	if err := json.Unmarshal([]byte(data), page); err != nil {
		t.Fatal(err)
	}
	return page
}

func (p *tracePage) step(id int) (found tracedStep) {
	if index := slices.IndexFunc(p.Steps, func(s tracedStep) bool { return s.ID == id }); index >= 0 {
		found = p.Steps[index]
	}
	return found
}

func (p *tracePage) function(site int) string {
	if site == 0 {
		return ""
	}
	return p.Sites[site-1].Function
}

func (p *tracePage) output() string {
	var text strings.Builder
	for _, moment := range p.Moments {
		text.WriteString(moment.Text)
	}
	return text.String()
}

func TestTracePageKeepsTextAsText(t *testing.T) {
	page := recordPage(t, "console.log('</script><!--<img src=x>/*SCRIPT*/\\u2028'); // \xff")
	if strings.Contains(page.html, "<img") || strings.Contains(page.html, "<!--") || strings.Count(page.html, "</script>") != 2 {
		t.Error("the script's text became markup")
	}
	if got := page.output(); got != "</script><!--<img src=x>/*SCRIPT*/\u2028\n" {
		t.Errorf("the output is %q", got)
	}
}

func TestTracePageCutsOutputBetweenCharacters(t *testing.T) {
	page := recordPage(t, `for (const byte of Buffer.from('é')) process.stdout.write(Buffer.of(byte));
		process.stdout.write('€'.repeat(30000));`)
	if got := page.output(); got != "é"+strings.Repeat("€", 21845)+"… [24465 more bytes]\n" {
		t.Errorf("the output ends in %q", got[max(len(got)-40, 0):])
	}
}

func TestTracePageKeepsTheStartTheEndAndTheSlowest(t *testing.T) {
	page := recordPage(t, `function spin() {
			const cpu = () => process.cpuUsage().user + process.cpuUsage().system;
			for (const end = cpu() + 300_000; cpu() < end; ) for (let i = 0; i < 1e5; i++);
		}
		let count = 0;
		setImmediate(function next() {
			if ([0, 30_000, 49_999, 50_001, 99_999].includes(count)) console.log(count);
			if (count === 50_000) setImmediate(function slow() { spin(); });
			if (++count < 100_000) setImmediate(next);
		});`)

	// Whatever the machine happened to hold up is kept too.
	if got := strings.Replace(page.output(), "30000\n", "", 1); got != "0\n49999\n50001\n99999\n" {
		t.Errorf("the output is %q", got)
	}
	dropped := 0
	for _, section := range page.Sections {
		dropped += section.Dropped
	}
	if kept := page.Events - dropped; kept > 150_000 || kept < 120_000 || page.Callbacks != 100_002 {
		t.Errorf("%d of %d events were kept, from %d callbacks", kept, page.Events, page.Callbacks)
	}
	if !slices.ContainsFunc(page.Busiest, func(site struct{ Ran, Count int }) bool { return site.Count == 99_999 }) {
		t.Errorf("the totals are %+v", page.Busiest)
	}

	for _, slow := range page.Slowest {
		step := page.step(slow.Longest)
		if page.function(step.Ran) != "slow" {
			continue
		}
		if len(slow.Samples) == 0 || page.function(page.step(step.Parent).Ran) != "next" {
			t.Errorf("the slow callback is %+v, %+v", slow, step)
		}
		return
	}
	t.Error("the slow callback was not kept")
}

func TestTracePageKeepsTheCausesOfWhatItKeeps(t *testing.T) {
	page := recordPage(t, `let count = 0;
		const last = Promise.withResolvers();
		(function next() {
			if (++count === 30_000) setImmediate(function subscribe() { last.promise.then(function finish() {}); });
			if (count < 90_000) setImmediate(next);
			else last.resolve();
		})();`)
	var chain []string
	for step := page.Steps[len(page.Steps)-1]; len(chain) < 3; step = page.step(step.Parent) {
		chain = append(chain, page.function(step.Ran))
	}
	if !slices.Equal(chain, []string{"finish", "subscribe", "next"}) {
		t.Errorf("the last step's chain is %q", chain)
	}
}

func TestTracePageMemoryDoesNotGrowWithTheRun(t *testing.T) {
	var sizes []int64
	config := programConfig(`const { measure } = require('heap');
		(async () => {
			for (let round = 0; round < 2; round++) {
				for (let i = 0; i < 150_000; i++) await (i % 100 ? i : new Promise(setImmediate));
				measure();
			}
		})();`, gonode.LoopConfig{TraceHTML: new(strings.Builder)})
	config.Modules = map[string]gonode.HostModule{"heap": gonode.Exports{"measure": func() {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		sizes = append(sizes, int64(stats.HeapAlloc))
	}}}
	rt, err := gonode.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()

	// Keeping the second round's steps would take 25 MB.
	if err := rt.Run(t.Context(), "/main.js"); err != nil || sizes[1]-sizes[0] > 10<<20 {
		t.Errorf("the heap had %v bytes: %v", sizes, err)
	}
}

func TestTracePageSaysHowTheRunEnded(t *testing.T) {
	for _, want := range []struct {
		source, kind string
		code, line   int
	}{
		{"require('fs').stat('/', () => {})", "exit", 0, 0},
		{"process.exit(3)", "exit", 3, 0},
		{"setTimeout(() => {\nnull.x })", "crash", 1, 2},
		{"\n\nPromise.reject(new Error())", "crash", 1, 3},
		{"\nlet = = 1", "crash", 1, 2},
		{"throw 1", "crash", 1, 0},
	} {
		page := recordPage(t, want.source)
		line := 0
		if page.ThrownAt > 0 {
			line = page.Sites[page.ThrownAt-1].Line
		}
		if page.Ending.Kind != want.kind || page.Ending.Code != want.code || line != want.line {
			t.Errorf("%s: %+v on line %d", want.source, page.Ending, line)
		}
		if page.Script != "main.js" || page.Files[0].Text != want.source {
			t.Errorf("%s: the page is of %s, with %+v", want.source, page.Script, page.Files)
		}
	}
}

func TestTracePageKnowsWhichReactionsWereQueued(t *testing.T) {
	page := recordPage(t, `const { promise, resolve } = Promise.withResolvers();
		promise.then(() => {});
		new Promise(() => {}).then(() => {});
		resolve();
		promise.then(() => {});
		process.exit();`)
	var joined []bool
	for _, moment := range page.Moments {
		if moment.Kind == "promise" {
			joined = append(joined, moment.Joined)
		}
	}
	if !slices.Equal(joined, []bool{false, false, true}) {
		t.Errorf("queued at once: %v", joined)
	}
}

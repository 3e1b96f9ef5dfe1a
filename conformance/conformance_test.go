package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// scriptedSuite gives the verdicts that it holds for "RUNTIME NAME", in turn. Other runs pass.
type scriptedSuite map[string][]bool

func (scriptedSuite) checkVerdicts(context.Context, []string) error { return nil }
func (scriptedSuite) row(name string) string                        { return path.Dir(name) }

func (s scriptedSuite) run(_ context.Context, runtime []string, name string) verdict {
	key := runtime[0] + " " + name
	if len(s[key]) == 0 {
		return verdict{passed: true}
	}
	passed := s[key][0]
	s[key] = s[key][1:]
	return verdict{passed, "output\nof " + name}
}

func TestOutcomeIsComparedWithTheLists(t *testing.T) {
	suite := scriptedSuite{
		"gonode a/broken":   {false, false},
		"gonode a/known":    {false},
		"gonode a/unsteady": {false, true},
		"gonode b/excluded": {false, false},
		"gonode b/shared":   {false},
		"node b/shared":     {false},
	}
	names := []string{"a/broken", "a/known", "a/mended", "a/unsteady", "b/excluded", "b/shared", "b/sound"}
	known := expectations{failing: set{"a/known": true, "a/mended": true}, excluded: set{"b/excluded": true}}
	runner := runner{suite: suite, runtime: []string{"gonode"}, reference: []string{"node"}, jobs: 1, logs: t.TempDir()}

	changes, err := runner.compare(t.Context(), names, known)
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	changes.print(&report)
	known.apply(changes)
	report.WriteString(known.table(suite, names))

	want := `fails on Node too: b/shared
unsteady: a/unsteady
new pass: a/mended
regression: a/broken: output of a/broken
| Tests | Pass | Of | Rate |
| --- | --: | --: | --: |
| a | 2 | 4 | 50.0% |
| b | 1 | 1 | 100.0% |
| **All** | 3 | 5 | 60.0% |
`
	if report.String() != want {
		t.Errorf("reported:\n%s\nwant:\n%s", &report, want)
	}
	if log, _ := os.ReadFile(filepath.Join(runner.logs, "a/known.log")); string(log) != "output\nof a/known" {
		t.Errorf("logged %q", log)
	}
}

// writeProject fills a new working directory with files.
func writeProject(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(path.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func TestARunReportsAndUpdates(t *testing.T) {
	writeProject(t, map[string]string{
		// A stand-in for a runtime. Its arguments are a flag, the host, the mode and the test.
		"runtime":                                "#!/bin/sh\n[ $1 = --flag ] && grep -q '1, 1' $4",
		"checkout/test/annexB/sound.js":          "assert.sameValue(1, 1);",
		"checkout/test/built-ins/Temporal/a.js":  "",
		"checkout/test/language/a_FIXTURE.js":    "",
		"checkout/test/language/if/broken.js":    "assert.sameValue(1, 2);",
		"conformance/lists/test262-failing.txt":  "annexB/ sound",
		"conformance/lists/test262-excluded.txt": "",
		tablePage:                                "before\n<!-- conformance test262 -->\nold\n\n<!-- end -->\nafter",
	})
	run := func(update bool, selection ...string) error {
		o := options{suite: "test262", checkout: "checkout", runtime: "./runtime", flags: "--flag", jobs: 2, update: update, selection: selection}
		return o.run(t.Context(), t.Output())
	}

	if run(false) == nil {
		t.Error("a regression went unreported")
	}
	if err := run(false, "annexB"); err != nil {
		t.Errorf("a folder without regressions: %v", err)
	}
	if run(false, "annex") == nil {
		t.Error("a folder that does not exist was accepted")
	}
	if err := run(true); err != nil {
		t.Fatal(err)
	}
	if err := run(false); err != nil {
		t.Errorf("after an update: %v", err)
	}
	if list, _ := os.ReadFile(listFile("test262", "failing")); string(list) != "language/if/ broken\n" {
		t.Errorf("the list is %q", list)
	}
	if page, _ := os.ReadFile(tablePage); !strings.HasSuffix(string(page), "| **All** | 1 | 2 | 50.0% |\n\n<!-- end -->\nafter") {
		t.Errorf("the page is:\n%s", page)
	}
}

func TestARuntimeThatPassesEverythingGetsNoScore(t *testing.T) {
	suite := test262{scratch: t.TempDir()}
	if suite.checkVerdicts(t.Context(), []string{"true"}) == nil {
		t.Error("the probes passed")
	}
}

func TestListsReadBackAsWritten(t *testing.T) {
	names := set{"a/b/15.4.4-1": true, "a/c.mjs": true}
	for i := range 100 {
		names[fmt.Sprint("a/test-", i)] = true
	}
	file := filepath.Join(t.TempDir(), "list")
	if err := writeList(file, names); err != nil {
		t.Fatal(err)
	}
	if got, err := readList(file); err != nil || !maps.Equal(got, names) {
		t.Errorf("read %v, %v", got, err)
	}
}

func TestFrontMatterHasTwoFormsOfList(t *testing.T) {
	got := parseFrontMatter("/*---\nflags: [async, onlyStrict]\nincludes:\n  - a.js\n  - sm/b-c.js\nnegative:\n  phase: parse\n  type: SyntaxError\n---*/")
	want := frontMatter{[]string{"async", "onlyStrict"}, []string{"a.js", "sm/b-c.js"}, "SyntaxError"}
	if !reflect.DeepEqual(got, want) || got.mode() != "strict" || !slices.Contains(got.harness(), "doneprintHandle.js") {
		t.Errorf("got %+v", got)
	}
}

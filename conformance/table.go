package main

import (
	"fmt"
	"os"
	"strings"
)

const tablePage = "docs/compatibility.md"

// table returns the pass rates of some tests, in Markdown.
func (e expectations) table(suite suite, names []string) string {
	passed, counted := map[string]int{}, map[string]int{}
	for _, name := range names {
		if e.excluded[name] {
			continue
		}
		counted[suite.row(name)]++
		if !e.failing[name] {
			passed[suite.row(name)]++
		}
	}

	var table strings.Builder
	writeRow := func(label string, passed, counted int) {
		fmt.Fprintf(&table, "| %s | %d | %d | %.1f%% |\n", label, passed, counted, 100*float64(passed)/float64(max(counted, 1)))
	}
	table.WriteString("| Tests | Pass | Of | Rate |\n| --- | --: | --: | --: |\n")
	allPassed, allCounted := 0, 0
	for _, row := range sortedKeys(counted) {
		writeRow(row, passed[row], counted[row])
		allPassed += passed[row]
		allCounted += counted[row]
	}
	writeRow("**All**", allPassed, allCounted)
	return table.String()
}

// replaceTable rewrites what stands between a suite's two comments in the docs.
func replaceTable(suite, table string) error {
	page, err := os.ReadFile(tablePage)
	if err != nil {
		return err
	}
	start, end := "<!-- conformance "+suite+" -->\n", "\n<!-- end -->"
	before, rest, _ := strings.Cut(string(page), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s lacks %q or the %q after it", tablePage, start, end)
	}
	return os.WriteFile(tablePage, []byte(before+start+table+end+after), 0o644)
}

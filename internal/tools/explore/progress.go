package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// marker starts a message from node:test to the process that runs its file.
const marker = "\x1egonode:test\x1e"

// progress is what node:test says, during a replay, as each test starts and ends.
type progress struct {
	ID, Parent int
	Name, File string
	Line       int
	IsSuite    bool
	Finished   bool
	// Counts is false for a test that is skipped or to do, or whose failure is another's.
	Counts  bool
	Failure string
}

// ReadTests finds the results in the output of a test file's run. unfinished is the failure of
// whatever had not ended when the process did, or "" if that exited by itself. The last result is
// that of the file, which fails if the process did and no test explains it.
func ReadTests(run Run, unfinished string) (results []TestResult) {
	tests, printed := readProgress(run.Output)
	ending := unfinished
	if ending == "" {
		ending = fmt.Sprint("the process exited with code ", run.Code)
	}

	waiting := map[int]bool{}
	for _, test := range tests {
		waiting[test.Parent] = waiting[test.Parent] || !test.Finished
	}
	repeats := map[TestID]int{}
	for _, test := range tests {
		id := TestID{Name: test.Name, File: test.File, Line: test.Line, IsSuite: test.IsSuite}
		result := TestResult{TestID: id, Failure: test.Failure}
		result.Repeat = repeats[id]
		repeats[id]++
		switch {
		case !test.Counts || waiting[test.ID]:
			continue
		case !test.Finished:
			result.Failure = "did not finish: " + ending
		}
		results = append(results, result)
	}

	var file TestResult
	if run.Code != 0 || unfinished != "" {
		if slices.ContainsFunc(results, func(result TestResult) bool { return result.Failure != "" }) {
			return results
		}
		file.Failure = strings.TrimSpace(ending + "\n" + printed)
	}
	return append(results, file)
}

// readProgress returns the last word on each test, in the order of declaration, and the end of
// what else was printed.
func readProgress(output string) (tests []progress, printed string) {
	const shownLines = 12

	latest := map[int]progress{}
	var lines []string
	for line := range strings.Lines(output) {
		text, encoded, _ := strings.Cut(line, marker)
		var message struct {
			Progress *progress
			Note     string
		}
		_ = json.Unmarshal([]byte(encoded), &message) // Most lines hold none.
		if message.Progress != nil {
			latest[message.Progress.ID] = *message.Progress
		}
		lines = slices.AppendSeq(lines, strings.Lines(text))
		if message.Note != "" {
			summary, _, _ := strings.Cut(message.Note, "\n")
			lines = append(lines, summary+"\n")
		}
	}
	for _, test := range latest {
		tests = append(tests, test)
	}
	slices.SortFunc(tests, func(a, b progress) int { return a.ID - b.ID })
	return tests, strings.Join(lines[max(len(lines)-shownLines, 0):], "")
}

// Package coverage turns the counters of running code into V8's format for coverage, and sums that
// format up by line, branch and function.
package coverage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A Script is the layout of one compiled text's counters. Its offsets count bytes.
type Script struct {
	// Name is a path, a URL or anything else.
	Name, Text string
	// Functions starts with the top level.
	Functions []*Function
	// Counts is what the running code adds to.
	Counts []int64
}

// A Function is an extent with the counter of its calls.
type Function struct {
	Name       string
	Start, End int
	Counter    int
	Blocks     []Block
}

// A Block is a part of a function that has its own counter.
type Block struct{ Start, End, Counter int }

// Open is the End of a block that goes on until the next one, or to the end of the one around it.
const Open = -1

// Narrow makes a script out to be just the body of one of its functions.
func (s *Script) Narrow(body string) {
	shift := strings.LastIndex(s.Text, body)
	wrappers := 0
	for _, function := range s.Functions {
		if function.Start < shift {
			wrappers++
		}
		function.Start, function.End = max(function.Start-shift, 0), min(function.End-shift, len(body))
		for i, block := range function.Blocks {
			function.Blocks[i].Start -= shift
			if block.End != Open {
				function.Blocks[i].End -= shift
			}
		}
	}
	s.Text, s.Functions = body, s.Functions[max(wrappers-1, 0):]
}

// ScriptCoverage is the inspector protocol's Profiler.ScriptCoverage.
type ScriptCoverage struct {
	ScriptID  string             `json:"scriptId"`
	URL       string             `json:"url"`
	Functions []FunctionCoverage `json:"functions"`
}

// FunctionCoverage has the range of a function, and then those within it that ran another number of times.
type FunctionCoverage struct {
	Name            string  `json:"functionName"`
	Ranges          []Range `json:"ranges"`
	IsBlockCoverage bool    `json:"isBlockCoverage"`
}

// A Range counts UTF-16 code units.
type Range struct {
	Start int   `json:"startOffset"`
	End   int   `json:"endOffset"`
	Count int64 `json:"count"`
}

// A Recording holds the scripts of one runtime, on whose goroutine it is used.
type Recording struct{ scripts []*Script }

// Add takes a script that has been compiled, and may yet run.
func (r *Recording) Add(script *Script) { r.scripts = append(r.scripts, script) }

// Scripts returns all that have been added.
func (r *Recording) Scripts() []*Script { return r.scripts }

// Take reports what has run since it was last called. urlOf converts the scripts' names.
func (r *Recording) Take(urlOf func(name string) string) []ScriptCoverage {
	result := []ScriptCoverage{}
	for i, script := range r.scripts {
		if functions := script.take(); len(functions) > 0 {
			result = append(result, ScriptCoverage{strconv.Itoa(i + 1), urlOf(script.Name), functions})
		}
	}
	return result
}

// take leaves out a function that did not run, unless the one around it did.
func (s *Script) take() (reported []FunctionCoverage) {
	slices.SortStableFunc(s.Functions, func(a, b *Function) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var around []Range
	for _, function := range s.Functions {
		for len(around) > 0 && around[len(around)-1].End <= function.Start {
			around = around[:len(around)-1]
		}
		whole := Range{function.Start, function.End, s.Counts[function.Counter]}
		blocks := blockRanges(whole, function.Blocks, s.Counts)
		ran := whole.Count > 0 || len(blocks) > 0
		if ran || len(around) > 0 && around[len(around)-1].Count > 0 {
			reported = append(reported, FunctionCoverage{function.Name, append([]Range{whole}, blocks...), ran})
			around = append(around, whole)
		}
	}
	clear(s.Counts)
	if len(reported) > 0 {
		countInUnits(s.Text, reported)
	}
	return reported
}

// countInUnits changes offsets from bytes to UTF-16 code units.
func countInUnits(text string, functions []FunctionCoverage) {
	var ends, saved []int // Of each character beyond ASCII, and by all up to it.
	total := 0
	for offset, char := range text {
		if size := len(string(char)); size > 1 {
			total += size - utf16.RuneLen(char)
			ends, saved = append(ends, offset+size), append(saved, total)
		}
	}
	convert := func(offset *int) {
		if before, _ := slices.BinarySearch(ends, *offset+1); before > 0 {
			*offset -= saved[before-1]
		}
	}
	for _, function := range functions {
		for i := range function.Ranges {
			convert(&function.Ranges[i].Start)
			convert(&function.Ranges[i].End)
		}
	}
}

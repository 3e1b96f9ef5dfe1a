package coverage

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// A line has offsets in UTF-16 code units, which leave out its ending.
type line struct {
	start, end int
	count      int64
	ignored    bool
}

type lineList []line

var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/\* node:coverage (enable|disable|ignore next)(?: (\d+))? \*/`)
})

// splitLines also obeys the node:coverage comments.
func splitLines(text string) lineList {
	lines := lineList{}
	offset, toIgnore, disabled := 0, 0, false
	for content := range strings.Lines(text) {
		next := line{start: offset, end: offset + lengthInUnits(strings.TrimRight(content, "\r\n")), ignored: disabled || toIgnore > 0}
		offset += lengthInUnits(content)
		toIgnore = max(toIgnore-1, 0)
		if next.start == next.end {
			next.count = 1
		}
		lines = append(lines, next)

		directive := directivePattern().FindStringSubmatch(content)
		switch {
		case directive == nil:
		case directive[1] != "ignore next":
			disabled, toIgnore = directive[1] == "disable", 0
		case !next.ignored:
			toIgnore, _ = strconv.Atoi(directive[2]) // With no number it is one line.
			toIgnore = max(toIgnore, 1)
		}
	}
	return lines
}

// indexAt returns the line that an offset is on, or the last.
func (l lineList) indexAt(offset int) int {
	return max(sort.Search(len(l), func(i int) bool { return l[i].start > offset })-1, 0)
}

// paint gives a range's count to the lines that are wholly in it. It returns the number of
// its first line, and whether all that it touches are ignored.
func (l lineList) paint(r Range) (number int, ignored bool) {
	first := l.indexAt(r.Start)
	ignored = true
	for i := first; i < len(l) && (i == first || l[i].start < r.End); i++ {
		if r.Start <= l[i].start && l[i].end <= r.End {
			l[i].count = r.Count
		}
		ignored = ignored && l[i].ignored
	}
	return first + 1, ignored
}

package transform

import "strings"

// findOrigins pairs the tokens that esbuild printed with those that were written. Its source map
// places only some, such as the start of each expression. Those between are found by their text.
func findOrigins(u *unit, printed, written tokenList) []int {
	origins := mappedOrigins(u, printed, written)
	previous := -1
	for next, origin := range origins {
		if origin < 0 {
			continue
		}
		if previous >= 0 {
			matchBetween(printed[previous+1:next], origins[previous+1:next], written, origins[previous], origin)
		}
		previous = next
	}
	return origins
}

func mappedOrigins(u *unit, printed, written tokenList) []int {
	lineStarts := []int{0}
	for line := range strings.Lines(u.source.Text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}

	// esbuild prints only ASCII outside regular expressions, so a column is as good as an offset.
	origins := make([]int, len(printed))
	line, lineStart, scanned, previous := 1, 0, 0, -1
	for i, t := range printed {
		passed := u.code[scanned:t.start]
		if breaks := strings.Count(passed, "\n"); breaks > 0 {
			line, lineStart = line+breaks, scanned+strings.LastIndexByte(passed, '\n')+1
		}
		scanned = t.start

		originalLine, column := u.source.Map(line, t.start-lineStart)
		origin := written.around(lineStarts[min(originalLine, len(lineStarts))-1] + column)
		origins[i] = -1
		if origin != previous && (previous >= 0 || written[origin].text == t.text) {
			origins[i], previous = origin, origin
		}
	}
	origins[len(origins)-1] = len(written) - 1
	return origins
}

// matchBetween finds the origins of a run of tokens, between two written ones. Types may have
// been taken out there. So what closes something is sought from the start, and the rest from the end.
func matchBetween(run tokenList, origins []int, written tokenList, after, before int) {
	closers := 0
	for i, t := range run {
		if strings.Contains(")]};", t.text) {
			closers = i + 1
		}
	}
	for i, t := range run[:closers] {
		for candidate := after + 1; candidate < before; candidate++ {
			if written[candidate].text == t.text {
				origins[i], after = candidate, candidate
				break
			}
		}
	}
	for i := len(run) - 1; i >= closers; i-- {
		for candidate := before - 1; candidate > after; candidate-- {
			if written[candidate].text == run[i].text {
				origins[i], before = candidate, candidate
				break
			}
		}
	}
}

// original returns the offsets in the file of the code between two tokens, unless esbuild made it up.
func (x *extents) original(first, last int) (start, end int, written bool) {
	if first < 0 || last < first {
		return 0, 0, false
	}
	if x.origins != nil {
		if x.origins[first] < 0 {
			return 0, 0, false
		}
		first, last = x.origins[first], x.originOfEnd(last)
		last = x.written.balanced(first, last)
	}
	return x.written[first].start + x.shift, x.endOffset(last), first <= last
}

// originalEnd returns the offset in the file just after a token.
func (x *extents) originalEnd(last int) (end int, written bool) {
	if x.origins != nil {
		last = x.originOfEnd(last)
	}
	return x.endOffset(last), last >= 0
}

// originOfEnd goes back over what esbuild has added, such as a semicolon.
func (x *extents) originOfEnd(last int) int {
	for last > 0 && x.origins[last] < 0 {
		last--
	}
	return x.origins[last]
}

func (x *extents) endOffset(last int) int {
	t := x.written[max(last, 0)]
	return t.start + len(t.text) + x.shift
}

// balanced goes on from last until every bracket that was opened since first is closed.
func (l tokenList) balanced(first, last int) int {
	for last >= 0 && last < len(l)-1 && l[last].depth > l[first].depth {
		last++
	}
	return last
}

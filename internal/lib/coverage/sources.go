package coverage

import (
	"encoding/json"
	"slices"

	"github.com/go-sourcemap/sourcemap"
)

// A mapper takes the ranges of a generated script back to its sources.
type mapper struct {
	*Tally
	positions *sourcemap.Consumer
	generated lineList
}

// addSources counts a script's functions in the files that they came from, if its map can be used.
func (t *Tally) addSources(functions []FunctionCoverage, sourceMap SourceMap) bool {
	content, _ := json.Marshal(sourceMap.Data) // It was read as JSON.
	positions, err := sourcemap.Parse("", content)
	var sources []string
	if err != nil || json.Unmarshal(sourceMap.Data["sources"], &sources) != nil || len(sourceMap.LineLengths) == 0 {
		return false
	}

	m := mapper{Tally: t, positions: positions}
	offset := 0
	for _, length := range sourceMap.LineLengths {
		m.generated = append(m.generated, line{start: offset, end: offset + length})
		offset += length + 1
	}

	mapped := map[string][]FunctionCoverage{}
	for _, function := range functions {
		if function.Name == "" && function.Ranges[0].Start == 0 {
			for _, source := range sources {
				mapped[source] = append(mapped[source], m.topLevel(function, source))
			}
		} else if whole, source := m.original(function.Ranges[0]); source != "" {
			function.Ranges = m.within(whole, source, function.Ranges[1:])
			mapped[source] = append(mapped[source], function)
		}
	}
	for source, functions := range mapped {
		if path, wanted := t.pathOf(source); wanted {
			t.functions[path] = mergeFunctions(t.functions[path], functions)
		}
	}
	return true
}

func (m mapper) topLevel(function FunctionCoverage, source string) FunctionCoverage {
	whole := Range{Count: function.Ranges[0].Count}
	if lines := m.sourceLines(source); len(lines) > 0 {
		whole.End = lines[len(lines)-1].end
	}
	function.Ranges = m.within(whole, source, function.Ranges[1:])
	return function
}

// within returns whole, and then those of some blocks that came from inside it.
func (m mapper) within(whole Range, source string, blocks []Range) (ranges []Range) {
	for _, block := range blocks {
		if r, from := m.original(block); from == source && whole.Start <= r.Start && r.End <= whole.End {
			ranges = append(ranges, r)
		}
	}
	slices.SortStableFunc(ranges, outerFirst)
	return append([]Range{whole}, ranges...)
}

// sourceLines prefers a source's file to the map's copy of it.
func (m mapper) sourceLines(source string) lineList {
	path, wanted := m.pathOf(source)
	if !wanted {
		return nil
	}
	if m.linesOf(path) == nil {
		m.texts[path] = splitLines(m.positions.SourceContent(source))
	}
	return m.texts[path]
}

// original gives no source for a range that did not come from one place.
func (m mapper) original(r Range) (Range, string) {
	source, start := m.locate(r.Start)
	endSource, last := m.locate(r.End - 1)
	if source != endSource || last < start {
		return r, ""
	}
	return Range{start, last + 1, r.Count}, source
}

// locate maps the offset of a character. A map places only the starts of tokens, so what is at
// or past the end of a generated line is taken to be so in the source.
func (m mapper) locate(offset int) (source string, original int) {
	index := m.generated.indexAt(offset)
	generated := m.generated[index]
	source, _, number, column, found := m.positions.Source(index+1, offset-generated.start)
	lines := m.sourceLines(source)
	if !found || number < 1 || number > len(lines) {
		return "", 0
	}
	written := lines[number-1]
	if offset >= generated.end-1 {
		return source, max(written.end+offset-generated.end, written.start)
	}
	return source, min(written.start+column, written.end)
}

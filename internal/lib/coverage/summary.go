package coverage

import (
	"maps"
	"net/url"
	"slices"
)

// Totals counts what there is, and what ran or is to be ignored.
type Totals struct {
	Lines            int     `json:"totalLineCount"`
	Branches         int     `json:"totalBranchCount"`
	Functions        int     `json:"totalFunctionCount"`
	CoveredLines     int     `json:"coveredLineCount"`
	CoveredBranches  int     `json:"coveredBranchCount"`
	CoveredFunctions int     `json:"coveredFunctionCount"`
	LinePercent      float64 `json:"coveredLinePercent"`
	BranchPercent    float64 `json:"coveredBranchPercent"`
	FunctionPercent  float64 `json:"coveredFunctionPercent"`
}

// A Summary is in the form of node:test's coverage event.
type Summary struct {
	Files  []FileSummary `json:"files"`
	Totals Totals        `json:"totals"`
}

// A FileSummary has the count of each function, branch and line of a file.
type FileSummary struct {
	Path string `json:"path"`
	Totals
	FunctionCounts []FunctionCount `json:"functions"`
	BranchCounts   []LineCount     `json:"branches"`
	LineCounts     []LineCount     `json:"lines"`
}

// A FunctionCount says how often the function that starts on a line was called.
type FunctionCount struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Line  int    `json:"line"`
}

// A LineCount says how often a line, or a branch that starts on it, ran.
type LineCount struct {
	Line  int   `json:"line"`
	Count int64 `json:"count"`
}

// A Tally adds up the reports of several processes.
type Tally struct {
	// Wanted chooses files by their paths. ReadFile reads those.
	Wanted   func(path string) bool
	ReadFile func(path string) ([]byte, error)
	// FollowMaps counts a script that has a source map as its sources.
	FollowMaps bool

	functions map[string][]FunctionCoverage // By path, as are texts.
	texts     map[string]lineList
}

// Add takes one report.
func (t *Tally) Add(report Report) {
	if t.functions == nil {
		t.functions, t.texts = map[string][]FunctionCoverage{}, map[string]lineList{}
	}
	for _, script := range report.Result {
		functions := slices.DeleteFunc(script.Functions, func(f FunctionCoverage) bool { return len(f.Ranges) == 0 })
		if sourceMap := report.SourceMaps[script.URL]; t.FollowMaps && t.addSources(functions, sourceMap) {
			continue
		}
		if path, wanted := t.pathOf(script.URL); wanted {
			t.functions[path] = mergeFunctions(t.functions[path], functions)
		}
	}
}

func (t *Tally) pathOf(address string) (path string, wanted bool) {
	location, err := url.Parse(address)
	if err != nil || location.Scheme != "file" {
		return "", false
	}
	return location.Path, t.Wanted(location.Path)
}

// linesOf returns nil for a file that has gone, as a test's temporary one may have.
func (t *Tally) linesOf(path string) lineList {
	lines, known := t.texts[path]
	if !known {
		if content, err := t.ReadFile(path); err == nil {
			lines = splitLines(string(content))
		}
		t.texts[path] = lines
	}
	return lines
}

// Summary sums up all that has been added.
func (t *Tally) Summary() Summary {
	summary := Summary{Files: []FileSummary{}}
	for _, path := range slices.Sorted(maps.Keys(t.functions)) {
		if lines := t.linesOf(path); lines != nil {
			file := summarize(path, slices.Clone(lines), t.functions[path])
			summary.Files = append(summary.Files, file)
			summary.Totals.add(file.Totals)
		}
	}
	summary.Totals.setPercents()
	return summary
}

func summarize(path string, lines lineList, functions []FunctionCoverage) FileSummary {
	file := FileSummary{Path: path, FunctionCounts: []FunctionCount{}, BranchCounts: []LineCount{}, LineCounts: []LineCount{}}
	for _, function := range functions {
		for i, r := range function.Ranges {
			number, ignored := lines.paint(r)
			covered := oneIf(r.Count > 0 || ignored)
			if function.IsBlockCoverage {
				file.BranchCounts = append(file.BranchCounts, LineCount{number, r.Count})
				file.CoveredBranches += covered
			}
			if isTopLevel := function.Name == "" && r.Start == 0; i == 0 && !isTopLevel {
				file.FunctionCounts = append(file.FunctionCounts, FunctionCount{function.Name, r.Count, number})
				file.CoveredFunctions += covered
			}
		}
	}
	for i, line := range lines {
		if !line.ignored {
			file.LineCounts = append(file.LineCounts, LineCount{i + 1, line.count})
		}
		file.CoveredLines += oneIf(line.count > 0 || line.ignored)
	}
	file.Lines, file.Branches, file.Functions = len(lines), len(file.BranchCounts), len(file.FunctionCounts)
	file.setPercents()
	return file
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t *Totals) add(more Totals) {
	t.Lines += more.Lines
	t.Branches += more.Branches
	t.Functions += more.Functions
	t.CoveredLines += more.CoveredLines
	t.CoveredBranches += more.CoveredBranches
	t.CoveredFunctions += more.CoveredFunctions
}

func (t *Totals) setPercents() {
	t.LinePercent = percent(t.CoveredLines, t.Lines)
	t.BranchPercent = percent(t.CoveredBranches, t.Branches)
	t.FunctionPercent = percent(t.CoveredFunctions, t.Functions)
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 100
	}
	return float64(part) / float64(whole) * 100
}

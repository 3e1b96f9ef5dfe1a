package test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/coverage"
	"github.com/gonode/gonode/internal/lib/glob"
	v8 "github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/jsbind"
)

// addCoverage gives the scripts their ways to this realm's coverage, and to the sum of reports.
func addCoverage(r *jsbind.Realm, parts *jsbind.Object) {
	r.Method(parts, "saveCoverageIn", 1, func(c jsbind.Call) jsbind.Value {
		v8.SaveCoverageIn(r, c.Argument(0).String())
		return nil
	})
	r.Method(parts, "takeCoverage", 0, func(jsbind.Call) jsbind.Value {
		r.Check(v8.TakeCoverage(r))
		return nil
	})
	r.Method(parts, "summarizeCoverage", 2, func(c jsbind.Call) jsbind.Value {
		settings := c.Argument(1)
		filter := fileFilter{
			cwd:      jsbind.Get(settings, "cwd").String(),
			included: compileGlobs(r, jsbind.Get(settings, "include")),
			excluded: compileGlobs(r, jsbind.Get(settings, "exclude")),
		}
		tally := coverage.Tally{Wanted: filter.wants, ReadFile: r.Host.Files().ReadFile, FollowMaps: jsbind.Get(settings, "sourceMaps").ToBoolean()}
		for _, name := range jsbind.Items(c.Argument(0).ToObject(r.VM)) {
			r.Check(addReport(&tally, name.String()))
		}
		summary, err := json.Marshal(tally.Summary())
		r.Check(err)
		return r.Engine.JSON.Parse(string(summary))
	})
}

func addReport(tally *coverage.Tally, path string) error {
	content, err := tally.ReadFile(path)
	if err != nil {
		return err
	}
	var report coverage.Report
	if err := json.Unmarshal(content, &report); err != nil {
		return fmt.Errorf("failed to parse coverage file %s: %w", path, err)
	}
	tally.Add(report)
	return nil
}

func compileGlobs(r *jsbind.Realm, globs jsbind.Value) (patterns []glob.Pattern) {
	for _, source := range jsbind.Items(globs.ToObject(r.VM)) {
		compiled, err := glob.Compile(source.String())
		r.Check(err)
		patterns = append(patterns, compiled...)
	}
	return patterns
}

// A fileFilter chooses the files of a report.
type fileFilter struct {
	cwd                string
	included, excluded []glob.Pattern
}

func (f fileFilter) wants(path string) bool {
	relative, _ := filepath.Rel(f.cwd, path) // Both are absolute.
	matches := func(pattern glob.Pattern) bool { return pattern.Match(relative) || pattern.Match(path) }
	switch {
	case slices.ContainsFunc(f.excluded, matches):
		return false
	case len(f.included) > 0:
		return slices.ContainsFunc(f.included, matches)
	}
	return !strings.Contains(path, "/node_modules/")
}

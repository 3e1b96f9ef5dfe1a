package module

import (
	"path"
	"strings"

	"github.com/gonode/gonode/internal/lib/coverage"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// RecordCoverage makes the code that a realm compiles from now on count what runs, and returns
// where it does so. Such code is neither shared with other realms nor compiled ahead.
func RecordCoverage(r *jsbind.Realm) *coverage.Recording {
	l := loaderOf(r)
	if l.coverage == nil {
		l.coverage = new(coverage.Recording)
	}
	return l.coverage
}

// StopCoverage undoes RecordCoverage.
func StopCoverage(r *jsbind.Realm) { loaderOf(r).coverage = nil }

// RecordsCoverage reports whether RecordCoverage is in force.
func RecordsCoverage(r *jsbind.Realm) bool {
	l := jsbind.Existing[loader](r.Main())
	return l != nil && l.coverage != nil
}

// ScriptURL returns what a script is called in a report.
func ScriptURL(name string) string {
	if path.IsAbs(name) {
		return resolve.FileURL(name).String()
	}
	return name
}

// A SourceMapLink is the map that a script names.
type SourceMapLink struct {
	// Reference is as the script has it. Base is the URL that the map's sources are relative to.
	Reference, Base string
	// Content is nil if the map cannot be read.
	Content []byte
}

// SourceMapOf reads the map that a script names, if it names one. It runs no JavaScript.
func SourceMapOf(r *jsbind.Realm, name, code string) (link SourceMapLink, named bool) {
	l := loaderOf(r)
	link.Reference = sourceMapReference(code)
	if link.Reference == "" || strings.Contains(name, "/node_modules/") && !l.sourceMaps.covers(name) {
		return link, false
	}
	link.Base, link.Content = l.readSourceMap(name, code)
	return link, true
}

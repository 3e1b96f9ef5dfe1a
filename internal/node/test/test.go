// Package test is node:test: the in-process runner, the runner of files behind
// --test, their reporter, and mocks.
package test

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed runner.js
	runnerSource string
	//go:embed reporter.js
	reporterSource string
	//go:embed mock.js
	mockSource string
	//go:embed mock_timers.js
	mockTimersSource string
	//go:embed files.js
	filesSource string

	runnerScript   = jsbind.NewScript("node:test", runnerSource)
	reporterScript = jsbind.NewScript("node:internal/test_runner/reporter", reporterSource)
	mockScript     = jsbind.NewScript("node:internal/test_runner/mock", mockSource)
	timersScript   = jsbind.NewScript("node:internal/test_runner/mock_timers", mockTimersSource)
	filesScript    = jsbind.NewScript("node:internal/test_runner/files", filesSource)
)

// Module builds node:test.
func Module(r *jsbind.Realm) jsbind.Value {
	return runnerScript.Run(r, newParts(r))
}

// RunFiles runs the test files that the patterns match, each in its own process.
// With no patterns it looks where Node does.
func RunFiles(r *jsbind.Realm, patterns []string) {
	parts := newParts(r)
	jsbind.Define(parts, "patterns", r.Strings(patterns))
	filesScript.Run(r, parts)
}

// newParts makes the object through which the scripts reach each other.
func newParts(r *jsbind.Realm) *jsbind.Object {
	parts := r.NewObject()
	r.Method(parts, "flag", 1, func(c jsbind.Call) jsbind.Value { return r.Strings(r.Host.Flags[c.Argument(0).String()]) })
	r.Lazy(parts, "MockTimers", func() jsbind.Value { return timersScript.Run(r, nil) })
	r.Lazy(parts, "reporter", func() jsbind.Value { return reporterScript.Run(r, parts) })
	r.Lazy(parts, "MockTracker", func() jsbind.Value { return mockScript.Run(r, parts) })
	return parts
}

// Package test is node:test: the in-process runner, its reporter, and mocks.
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

	runnerScript   = jsbind.NewScript("node:test", runnerSource)
	reporterScript = jsbind.NewScript("node:internal/test_runner/reporter", reporterSource)
	mockScript     = jsbind.NewScript("node:internal/test_runner/mock", mockSource)
)

// Module builds node:test.
func Module(r *jsbind.Realm) jsbind.Value {
	parts := r.VM.NewObject()
	r.Lazy(parts, "reporter", func() jsbind.Value { return reporterScript.Run(r, nil) })
	r.Lazy(parts, "MockTracker", func() jsbind.Value { return mockScript.Run(r, nil) })
	return runnerScript.Run(r, parts)
}

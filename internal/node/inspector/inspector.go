// Package inspector is node:inspector with no debugger. A Session in the script's own thread has
// the methods of the protocol for coverage and heap snapshots.
package inspector

import (
	_ "embed"
	"encoding/json"
	"runtime"

	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/unsupported"
	v8 "github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed session.js
	sessionSource string
	sessionScript = jsbind.NewScript("node:inspector", sessionSource)
)

// Module builds node:inspector.
func Module(r *jsbind.Realm) jsbind.Value { return exports(r, "Session") }

// Promises builds node:inspector/promises.
func Promises(r *jsbind.Realm) jsbind.Value { return exports(r, "PromiseSession") }

func exports(r *jsbind.Realm, class string) jsbind.Value {
	result := r.NewObject()
	r.Lazy(result, "Session", func() jsbind.Value { return jsbind.Get(jsbind.Shared(r, (*sessions).setup).classes, class) })
	unsupported.Add(r, result, "inspector", "open waitForDebugger")
	for _, name := range []string{"url", "close"} {
		r.Method(result, name, 0, func(jsbind.Call) jsbind.Value { return jsbind.Undefined })
	}
	return result
}

type sessions struct{ classes jsbind.Value }

func (s *sessions) setup(r *jsbind.Realm) {
	native := r.NewObject()
	action := func(name string, act func()) {
		r.Method(native, name, 0, func(jsbind.Call) jsbind.Value {
			act()
			return nil
		})
	}
	action("permit", func() {
		if r.Host.HasFlag("permission") && !r.Host.HasFlag("allow-inspector") {
			r.Check(&jsbind.AccessError{Access: "Inspector", Resource: "Connect"})
		}
	})
	action("collectGarbage", func() {
		if r.Host.Role != jsbind.Embedded { // The collector is the whole process's.
			runtime.GC()
		}
	})
	action("startCoverage", func() { module.RecordCoverage(r) })
	action("stopCoverage", func() {
		if !v8.SavesCoverage(r) {
			module.StopCoverage(r)
		}
	})
	r.Method(native, "takeCoverage", 0, func(jsbind.Call) jsbind.Value {
		text, err := json.Marshal(module.RecordCoverage(r).Take(module.ScriptURL))
		r.Check(err)
		return r.Engine.JSON.Parse(string(text))
	})
	r.Method(native, "takeSnapshot", 0, func(jsbind.Call) jsbind.Value {
		var texts []string
		for _, chunk := range *v8.TakeSnapshot(r) {
			texts = append(texts, string(chunk))
		}
		return r.Strings(texts)
	})
	s.classes = sessionScript.Run(r, native)
}

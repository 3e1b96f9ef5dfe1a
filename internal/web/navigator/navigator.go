// Package navigator owns the navigator global.
package navigator

import (
	"runtime"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

type navigator struct{}

// Module builds navigator and its class.
func Module(r *jsbind.Realm) jsbind.Value {
	class := jsbind.NewClass[navigator](r, jsbind.ClassSpec{Name: "Navigator", Style: jsbind.Web})
	constant := func(name string, value jsbind.Value) {
		class.Getter(name, func(*navigator) jsbind.Value { return value })
	}
	major, _, _ := strings.Cut(jsbind.Get(r.Require("process"), "version").String(), ".")
	constant("hardwareConcurrency", r.Int(runtime.NumCPU()))
	constant("language", r.String("en-US"))
	constant("languages", r.Invoke(r.Intrinsic("Object"), "freeze", r.Strings([]string{"en-US"})))
	constant("userAgent", r.String("Node.js/"+strings.TrimPrefix(major, "v")))
	constant("platform", r.String(platform()))
	class.Getter("locks", func(*navigator) jsbind.Value { return jsbind.Get(r.Require("worker_threads"), "locks") })

	exports := r.NewObject()
	jsbind.Define(exports, "Navigator", class.Constructor)
	jsbind.Define(exports, "navigator", class.Wrap(new(navigator)))
	return exports
}

// platform is the system's name as browsers spell it.
func platform() string {
	switch {
	case runtime.GOOS == "darwin":
		return "MacIntel"
	case runtime.GOOS == "freebsd":
		return "FreeBSD " + runtime.GOARCH
	case runtime.GOARCH == "amd64":
		return "Linux x86_64"
	}
	return "Linux " + runtime.GOARCH
}

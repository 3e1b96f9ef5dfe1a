package jsbind

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// ToString converts a value as a template literal does: a symbol throws.
func (r *Realm) ToString(v Value) goja.String {
	text, _ := gojaabi.AsString(r.Engine.ToString(OrUndefined(v)))
	return text
}

// CalledFromPackage reports whether the nearest script on the call stack is in
// node_modules. Some deprecations warn only about the application's own code.
func (r *Realm) CalledFromPackage() bool {
	for _, frame := range r.VM.CaptureCallStack(10, nil) {
		if name := frame.SrcName(); name != "<native>" && !strings.HasPrefix(name, "node:") {
			return strings.Contains(name, "/node_modules/") || strings.Contains(name, `\node_modules\`)
		}
	}
	return false
}

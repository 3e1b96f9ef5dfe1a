package unsupported

import (
	"github.com/gonode/gonode/jsbind"
)

// Inspector builds node:inspector, as it is when no debugger is listening.
func Inspector(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	Add(r, exports, "inspector", "Session open waitForDebugger")
	for _, name := range []string{"url", "close"} {
		r.Method(exports, name, 0, func(jsbind.Call) jsbind.Value { return jsbind.Undefined })
	}
	return exports
}

// SEA builds node:sea, as it is outside a single executable application.
func SEA(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	Add(r, exports, "sea", "getAsset getAssetAsBlob getAssetKeys getRawAsset")
	r.Method(exports, "isSea", 0, func(jsbind.Call) jsbind.Value { return r.Bool(false) })
	return exports
}

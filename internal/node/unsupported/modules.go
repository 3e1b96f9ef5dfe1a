package unsupported

import (
	"github.com/gonode/gonode/jsbind"
)

// SEA builds node:sea, as it is outside a single executable application.
func SEA(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	Add(r, exports, "sea", "getAsset getAssetAsBlob getAssetKeys getRawAsset")
	r.Method(exports, "isSea", 0, func(jsbind.Call) jsbind.Value { return r.Bool(false) })
	return exports
}

// Package buffer owns node:buffer.
package buffer

import "github.com/gonode/gonode/jsbind"

// New wraps data in a Buffer without copying it.
func New(r *jsbind.Realm, data []byte) *jsbind.Object {
	return r.Construct(r.Intrinsic("Uint8Array"), r.VM.ToValue(r.VM.NewArrayBuffer(data)))
}

// Package wasm gives every runtime in the program the WebAssembly global and node:wasi.
// Import it for that effect:
//
//	import _ "github.com/gonode/gonode/ext/wasm"
package wasm

import (
	"github.com/gonode/gonode/internal/host/platform"
	"github.com/gonode/gonode/internal/node/wasi"
	"github.com/gonode/gonode/internal/web/webassembly"
)

func init() {
	platform.Link("WebAssembly", webassembly.Namespace)
	platform.Link("node:wasi", wasi.Module)
}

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

// CacheIn keeps compiled modules in a directory, for later runs of the program. Call it before any runtime
// starts. The files are machine code that the program will run, so no confined script may be able to write there.
func CacheIn(directory string) { webassembly.CacheDirectory = directory }

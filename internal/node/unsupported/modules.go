package unsupported

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// http2Constants has a name and a value on each line.
//
//go:embed http2_constants.txt
var http2Constants string

// HTTP2 builds node:http2, of which only the constants work.
func HTTP2(r *jsbind.Realm) jsbind.Value {
	exports, constants := r.NewObject(), r.NewObject()
	Add(r, exports, "http2", `connect createServer createSecureServer getDefaultSettings getPackedSettings
		getUnpackedSettings performServerHandshake Http2ServerRequest Http2ServerResponse`)
	for line := range strings.Lines(http2Constants) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		value := r.String(text)
		if number, err := strconv.Atoi(text); err == nil {
			value = r.Int(number)
		}
		jsbind.DefineConstant(constants, name, value)
	}
	jsbind.Define(exports, "constants", constants)
	jsbind.Define(exports, "sensitiveHeaders", goja.NewSymbol("sensitiveHeaders"))
	return exports
}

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

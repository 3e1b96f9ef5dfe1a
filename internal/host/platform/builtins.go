package platform

import (
	"strings"

	"github.com/gonode/gonode/internal/js/intl"
	"github.com/gonode/gonode/internal/js/sharedmemory"
	"github.com/gonode/gonode/internal/js/weakref"
	"github.com/gonode/gonode/internal/node/assert"
	"github.com/gonode/gonode/internal/node/asynchooks"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/childprocess"
	"github.com/gonode/gonode/internal/node/cluster"
	"github.com/gonode/gonode/internal/node/console"
	"github.com/gonode/gonode/internal/node/constants"
	"github.com/gonode/gonode/internal/node/crypto"
	"github.com/gonode/gonode/internal/node/dgram"
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/dns"
	"github.com/gonode/gonode/internal/node/domain"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/internal/node/http2"
	"github.com/gonode/gonode/internal/node/inspector"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/os"
	"github.com/gonode/gonode/internal/node/path"
	"github.com/gonode/gonode/internal/node/perf"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/punycode"
	"github.com/gonode/gonode/internal/node/querystring"
	"github.com/gonode/gonode/internal/node/readline"
	"github.com/gonode/gonode/internal/node/repl"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/stringdecoder"
	"github.com/gonode/gonode/internal/node/test"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/internal/node/tls"
	"github.com/gonode/gonode/internal/node/tty"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/internal/node/util"
	"github.com/gonode/gonode/internal/node/v8"
	"github.com/gonode/gonode/internal/node/vm"
	"github.com/gonode/gonode/internal/node/worker"
	"github.com/gonode/gonode/internal/node/zlib"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/internal/web/fetch"
	"github.com/gonode/gonode/internal/web/navigator"
	"github.com/gonode/gonode/internal/web/webevents"
	"github.com/gonode/gonode/internal/web/websocket"
	"github.com/gonode/gonode/internal/web/webstream"
	"github.com/gonode/gonode/jsbind"
)

// builtins lists the built-in modules. One that needs the "node:" prefix is
// listed with it.
func builtins() map[string]jsbind.Module {
	return map[string]jsbind.Module{
		"dns/promises":        dns.Promises,
		"dgram":               dgram.Module,
		"_tls_common":         tls.Module,
		"_tls_wrap":           tls.Module,
		"https":               tls.HTTPS,
		"tls":                 tls.Module,
		"_http_common":        http.Common,
		"_http_server":        http.Module,
		"_http_outgoing":      http.Module,
		"_http_incoming":      http.Module,
		"_http_client":        http.Module,
		"_http_agent":         http.Module,
		"#fetch":              fetch.Module,
		"http2":               http2.Module,
		"http":                http.Module,
		"child_process":       childprocess.Module,
		"node:test":           test.Module,
		"node:test/reporters": test.Reporters,
		"perf_hooks":          perf.Module,
		"readline":            readline.Module,
		"readline/promises":   jsbind.Export("readline", "promises"),
		"repl":                repl.Module,
		"sys":                 util.Sys,
		"tty":                 tty.Module,
		"v8":                  v8.Module,
		"cluster":             cluster.Module,
		"worker_threads":      worker.Module,
		"dns":                 dns.Module,
		"net":                 net.Module,
		"assert":              assert.Module,
		"assert/strict":       jsbind.Export("assert", "strict"),
		"async_hooks":         asynchooks.Module,
		"buffer":              buffer.Module,
		"console":             console.Module,
		"constants":           constants.Module,
		"crypto":              crypto.Module,
		"diagnostics_channel": diagnostics.Module,
		"events":              events.Module,
		"fs":                  fs.Module,
		"fs/promises":         fs.Promises,
		"module":              module.Module,
		"os":                  os.Module,
		"path":                path.Module,
		"path/posix":          jsbind.Export("path", "posix"),
		"path/win32":          jsbind.Export("path", "win32"),
		"process":             process.Module,
		"punycode":            punycode.Module,
		"querystring":         querystring.Module,
		"stream":              stream.Module,
		"stream/consumers":    stream.Consumers,
		"stream/promises":     stream.Promises,
		"_stream_duplex":      jsbind.Export("stream", "Duplex"),
		"_stream_passthrough": jsbind.Export("stream", "PassThrough"),
		"_stream_readable":    jsbind.Export("stream", "Readable"),
		"_stream_transform":   jsbind.Export("stream", "Transform"),
		"_stream_writable":    jsbind.Export("stream", "Writable"),
		"string_decoder":      stringdecoder.Module,
		"timers":              timers.Module,
		"vm":                  vm.Module(completeLanguage),
		"timers/promises":     timers.Promises,
		"url":                 url.Module,
		"util":                util.Module,
		"util/types":          util.Types,
		"zlib":                zlib.Module,

		"stream/web":           webstream.Module,
		"#web-stream-adapters": webstream.Adapters,
		"#web-events":          webevents.Module,
		"#event-target":        events.TargetInternals,
		"#websocket":           websocket.Module,
		"#spawn-sync":          childprocess.SyncBinding,
		"#navigator":           navigator.Module,
		"#sqlite-version":      sqliteVersion,
		"domain":               domain.Module,

		"inspector":          inspector.Module,
		"inspector/promises": inspector.Promises,
		"trace_events":       unsupported.Module("trace_events", "createTracing getEnabledCategories"),
		"wasi":               extension("node:wasi", "wasm", "WASI"),
		"node:sea":           unsupported.SEA,
		"node:sqlite":        extension("node:sqlite", "sqlite", "DatabaseSync StatementSync backup"),
	}
}

// A global is a property of the global object that is built on first use.
type global struct {
	name  string
	build jsbind.Module
}

// enumerableGlobals are the few that Node lets for-in see.
func enumerableGlobals() []global {
	return []global{
		{"clearImmediate", jsbind.Export("timers", "clearImmediate")},
		{"setImmediate", jsbind.Export("timers", "setImmediate")},
		{"clearInterval", jsbind.Export("timers", "clearInterval")},
		{"clearTimeout", jsbind.Export("timers", "clearTimeout")},
		{"setInterval", jsbind.Export("timers", "setInterval")},
		{"setTimeout", jsbind.Export("timers", "setTimeout")},
		{"queueMicrotask", timers.QueueMicrotask},
		{"structuredClone", clone.StructuredClone},
		{"fetch", fetch.Function},
		{"navigator", jsbind.Export("#navigator", "navigator")},
		{"atob", jsbind.Export("buffer", "atob")},
		{"btoa", jsbind.Export("buffer", "btoa")},
		{"crypto", crypto.Global("webcrypto")},
		{"performance", jsbind.Export("perf_hooks", "performance")},
	}
}

// languageGlobals are those that V8 has and the engine lacks. A vm context has them too.
func languageGlobals() []global {
	return []global{
		{"AsyncDisposableStack", disposal("AsyncDisposableStack")},
		{"Atomics", sharedmemory.Atomics},
		{"DisposableStack", disposal("DisposableStack")},
		{"FinalizationRegistry", weakref.FinalizationRegistry},
		{"Intl", intl.Global},
		{"SharedArrayBuffer", sharedmemory.SharedArrayBuffer},
		{"SuppressedError", disposal("SuppressedError")},
		{"WeakRef", weakref.WeakRef},
		{"WebAssembly", extension("WebAssembly", "wasm", `compile compileStreaming instantiate instantiateStreaming validate
			Module Instance Memory Table Global Tag Exception CompileError LinkError RuntimeError`)},
	}
}

func hiddenGlobals() []global {
	return []global{
		{"AbortController", events.Web("AbortController")},
		{"AbortSignal", events.Web("AbortSignal")},
		{"Blob", jsbind.Export("buffer", "Blob")},
		{"Buffer", buffer.Constructor},
		{"Crypto", crypto.Global("Crypto")},
		{"CryptoKey", crypto.Global("CryptoKey")},
		{"SubtleCrypto", crypto.Global("SubtleCrypto")},
		{"CustomEvent", events.Web("CustomEvent")},
		{"DOMException", events.DOMException},
		{"Event", events.Web("Event")},
		{"EventTarget", events.Web("EventTarget")},
		{"Performance", jsbind.Export("perf_hooks", "Performance")},
		{"PerformanceEntry", jsbind.Export("perf_hooks", "PerformanceEntry")},
		{"PerformanceMark", jsbind.Export("perf_hooks", "PerformanceMark")},
		{"PerformanceMeasure", jsbind.Export("perf_hooks", "PerformanceMeasure")},
		{"PerformanceObserver", jsbind.Export("perf_hooks", "PerformanceObserver")},
		{"PerformanceObserverEntryList", jsbind.Export("perf_hooks", "PerformanceObserverEntryList")},
		{"PerformanceResourceTiming", jsbind.Export("perf_hooks", "PerformanceResourceTiming")},
		{"File", jsbind.Export("buffer", "File")},
		{"TextDecoder", util.TextDecoder},
		{"TextEncoder", util.TextEncoder},
		{"URL", url.Constructor},
		{"URLPattern", url.PatternConstructor},
		{"URLSearchParams", url.SearchParamsConstructor},
		{"console", func(r *jsbind.Realm) jsbind.Value { return r.Require("console") }},
		{"process", process.Module},
	}
}

// webGlobals are the web platform's classes, which are not enumerable either.
func webGlobals() (globals []global) {
	add := func(module, names string) {
		for name := range strings.FieldsSeq(names) {
			globals = append(globals, global{name, jsbind.Export(module, name)})
		}
	}
	add("stream/web", `ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest
		ReadableStreamDefaultController ReadableByteStreamController TransformStream TransformStreamDefaultController
		WritableStream WritableStreamDefaultWriter WritableStreamDefaultController ByteLengthQueuingStrategy
		CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream DecompressionStream`)
	add("worker_threads", "MessageChannel MessagePort BroadcastChannel")
	add("#web-events", "MessageEvent CloseEvent")
	add("#fetch", "Headers FormData Request Response")
	add("#websocket", "WebSocket")
	add("#navigator", "Navigator")
	return globals
}

func disposal(class string) jsbind.Module {
	return func(r *jsbind.Realm) jsbind.Value { return r.Engine.Builtins.DisposalClass(class) }
}

// Package http2 owns node:http2. The protocol is package h2's. Sessions, streams and
// the compatibility API are Go; what runs once for a server or a connection is in the
// embedded scripts.
package http2

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/h2"
	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed constants.txt
	constantList string // a name and a value on each line
	//go:embed settings.js
	settingsSource string
	//go:embed socket_views.js
	socketViewsSource string
	//go:embed sessions.js
	sessionsSource string
	//go:embed files.js
	filesSource string
	//go:embed client.js
	clientSource string
	//go:embed servers.js
	serversSource string
)

// scripts run in order. Each adds to the one object that all get as native.
var scripts = []*jsbind.Script{
	jsbind.NewScript("node:internal/http2/settings", settingsSource),
	jsbind.NewScript("node:internal/http2/socket_views", socketViewsSource),
	jsbind.NewScript("node:internal/http2/sessions", sessionsSource),
	jsbind.NewScript("node:internal/http2/files", filesSource),
	jsbind.NewScript("node:internal/http2/client", clientSource),
	jsbind.NewScript("node:internal/http2/servers", serversSource),
}

type module struct {
	realm     *jsbind.Realm
	internals *jsbind.Object
	sensitive *goja.Symbol

	session                    *jsbind.Class[session]
	serverStream, clientStream *jsbind.Class[httpStream]
	request                    *jsbind.Class[serverRequest]
	response                   *jsbind.Class[serverResponse]
	compat                     compatShared

	date         http.DateCache
	recentDate   recentText
	recentFields [32]struct{ name, value recentText } // by their place in a block

	output []byte     // lent to whichever session is flushing
	fields []h2.Field // likewise, for a block that is encoded at once
}

// Module builds node:http2.
func Module(r *jsbind.Realm) jsbind.Value {
	m := &module{realm: r, internals: r.NewObject(), sensitive: goja.NewSymbol("sensitiveHeaders")}
	m.defineSession()
	m.defineStreams()
	m.defineCompatibility()
	m.addServerInternals()
	jsbind.Define(m.internals, "constants", constants(r))
	jsbind.Define(m.internals, "sensitiveHeaders", m.sensitive)
	for _, script := range scripts {
		r.Invoke(r.Intrinsic("Object"), "assign", m.internals, script.Run(r, m.internals))
	}
	exports := r.NewObject()
	for name := range strings.FieldsSeq(`connect constants createServer createSecureServer getDefaultSettings getPackedSettings
		getUnpackedSettings performServerHandshake sensitiveHeaders Http2ServerRequest Http2ServerResponse`) {
		jsbind.Define(exports, name, m.internals.Get(name))
	}
	return exports
}

func constants(r *jsbind.Realm) *jsbind.Object {
	object := r.NewObject()
	for line := range strings.Lines(constantList) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		value := r.String(text)
		if number, err := strconv.Atoi(text); err == nil {
			value = r.Int(number)
		}
		jsbind.DefineConstant(object, name, value)
	}
	return object
}

// flag adds a boolean getter to a class.
func flag[T any](r *jsbind.Realm, class *jsbind.Class[T], name string, get func(*T) bool) {
	class.Getter(name, func(self *T) jsbind.Value { return r.Bool(get(self)) })
}

// A number is a property of a record.
type number struct {
	name  string
	value float64
}

func record(r *jsbind.Realm, numbers ...number) *jsbind.Object {
	object := r.NewObject()
	for _, n := range numbers {
		jsbind.Define(object, n.name, r.Number(n.value))
	}
	return object
}

// optionsAt returns an argument that is an object, or nil if it is left out.
func optionsAt(r *jsbind.Realm, c jsbind.Call, i int, name string) jsbind.Value {
	if jsbind.IsUndefined(c.Argument(i)) {
		return nil
	}
	return r.CheckObject(c.Argument(i), name)
}

package http2

import (
	"strings"

	"github.com/gonode/gonode/internal/node/http"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) warnOfStatusMessage() {
	if !m.compat.warnedOfStatusMessage {
		m.compat.warnedOfStatusMessage = true
		m.realm.Warn("Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)", "UnsupportedWarning", "")
	}
}

func normalName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// admitHeader checks a header for a response or its trailers, and gives its name in
// lower case. That is empty for one that code written for HTTP/1 sets, and is dropped.
func (m *module) admitHeader(given string, value jsbind.Value) string {
	r, name := m.realm, normalName(given)
	if strings.HasPrefix(name, ":") {
		panic(r.TypeError("ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED", "Cannot set HTTP/2 pseudo-headers"))
	}
	http.CheckHeaderName(r, name)
	if jsbind.IsNullish(value) {
		panic(r.TypeError("ERR_HTTP2_INVALID_HEADER_VALUE", "Invalid value \"%s\" for header \"%s\"", value, name))
	}
	if name != "connection" {
		return name
	}
	if !m.compat.warnedOfConnection {
		m.compat.warnedOfConnection = true
		r.Warn("The provided connection header is not valid, the value will be dropped from the header and will never be in use.",
			"UnsupportedWarning", "")
	}
	return ""
}

func (m *module) setHeader(list *headerList, given string, value jsbind.Value) {
	if name := m.admitHeader(given, value); name != "" {
		list.set(name, value)
	}
}

func (res *serverResponse) appendHeader(given string, value jsbind.Value) {
	name := res.module.admitHeader(given, value)
	if name == "" {
		return
	}
	if res.headers.has(name) {
		value = res.Realm.NewArray(append(valuesOf(res.headers.get(name)), valuesOf(value)...)...)
	}
	res.headers.set(name, value)
}

// mergeHeaders takes those of writeHead: an object, a flat array or an array of pairs.
func (res *serverResponse) mergeHeaders(given *jsbind.Object) {
	r, m := res.Realm, res.module
	isArray := jsbind.IsArray(given)
	if isArray && jsbind.IsArray(given.Get("0")) {
		given = r.Invoke(given, "flat").ToObject(r.VM)
	}
	list := m.readHeaders(given)
	res.headers.sensitive = list.sensitive
	if !isArray {
		for _, h := range list.items {
			m.setHeader(&res.headers, h.name, h.value)
		}
		return
	}
	for _, h := range list.items {
		res.headers.remove(normalName(h.name))
	}
	for _, h := range list.items {
		res.appendHeader(h.name, h.value)
	}
}

func (m *module) addResponseHeaders() {
	r, class := m.realm, m.response
	name := func(c jsbind.Call) string { return normalName(r.CheckString(c.Argument(0), "name")) }
	change := func(method string, length int, body func(res *serverResponse, name string, value jsbind.Value)) {
		class.Method(method, length, func(res *serverResponse, c jsbind.Call) jsbind.Value {
			given := name(c)
			res.checkUnsent()
			body(res, given, c.Argument(1))
			return nil
		})
	}
	change("setHeader", 2, func(res *serverResponse, name string, value jsbind.Value) { m.setHeader(&res.headers, name, value) })
	change("appendHeader", 2, (*serverResponse).appendHeader)
	change("removeHeader", 1, func(res *serverResponse, name string, _ jsbind.Value) {
		res.sendDate = res.sendDate && name != "date"
		res.headers.remove(name)
	})
	class.Method("getHeader", 1, func(res *serverResponse, c jsbind.Call) jsbind.Value { return res.headers.get(name(c)) })
	class.Method("hasHeader", 1, func(res *serverResponse, c jsbind.Call) jsbind.Value { return r.Bool(res.headers.has(name(c))) })
	class.Method("getHeaders", 0, func(res *serverResponse, _ jsbind.Call) jsbind.Value { return m.headersObject(res.headers) })
	class.Method("getHeaderNames", 0, func(res *serverResponse, _ jsbind.Call) jsbind.Value {
		return r.Strings(m.headersObject(res.headers).Keys())
	})
	class.Method("setTrailer", 2, func(res *serverResponse, c jsbind.Call) jsbind.Value {
		m.setHeader(&res.trailers, name(c), c.Argument(1))
		return nil
	})
	class.Method("addTrailers", 1, func(res *serverResponse, c jsbind.Call) jsbind.Value {
		for _, h := range m.readHeaders(c.Argument(0)).items {
			r.Invoke(res.Object, "setTrailer", r.String(h.name), h.value)
		}
		return nil
	})
}

package fetch

import (
	"maps"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

type request struct {
	message
	method    string
	url       weburl.URL
	settings  map[string]string // those that were given
	keepalive bool
	signal    *jsbind.Object // the caller's, or nil
	follower  jsbind.Value   // the request's own signal, once a script has asked
	// dispatcher is undici's extension, and may be nil.
	dispatcher jsbind.Value
}

// settings lists a request's string options. The first choice is the default, and a lone one allows any value.
var settings = [...]struct {
	name    string
	choices []string
}{
	{"referrer", []string{"about:client"}},
	{"referrerPolicy", referrerPolicies},
	{"mode", []string{"cors", "same-origin", "no-cors"}},
	{"credentials", []string{"same-origin", "omit", "include"}},
	{"cache", []string{"default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"}},
	{"redirect", []string{"follow", "manual", "error"}},
	{"integrity", []string{""}},
	{"duplex", []string{"half", "half"}},
}

func (m *module) defineRequest() {
	class := exportClass(m, "Request", 1, m.newRequest)
	m.request = class
	class.Getter("method", func(q *request) jsbind.Value { return m.String(q.method) })
	class.Getter("url", func(q *request) jsbind.Value { return m.String(q.url.String()) })
	class.Getter("destination", func(*request) jsbind.Value { return m.String("") })
	for _, setting := range settings {
		class.Getter(setting.name, func(q *request) jsbind.Value {
			if value, given := q.settings[setting.name]; given {
				return m.String(value)
			}
			return m.String(setting.choices[0])
		})
	}
	class.Getter("keepalive", func(q *request) jsbind.Value { return m.Bool(q.keepalive) })
	class.Getter("isReloadNavigation", func(*request) jsbind.Value { return m.Bool(false) })
	class.Getter("isHistoryNavigation", func(*request) jsbind.Value { return m.Bool(false) })
	class.Getter("signal", func(q *request) jsbind.Value {
		if q.follower == nil {
			sources := m.NewArray()
			if q.signal != nil {
				sources = m.NewArray(q.signal)
			}
			q.follower = m.Invoke(events.Web("AbortSignal")(m.Realm).ToObject(m.VM), "any", sources)
		}
		return q.follower
	})
	class.Method("clone", 0, func(q *request, _ jsbind.Call) jsbind.Value {
		copied := *q
		copied.message, copied.follower = m.cloneMessage(q.message, "Request.clone"), nil
		return class.Wrap(&copied)
	})
	defineBody(m, class, func(q *request) message { return q.message })
	class.SymbolMethod(inspect.Custom(m.Realm), func(_ *request, c jsbind.Call) jsbind.Value {
		return inspect.Properties(m.Realm, c, "Request", "method", "url", "headers", "destination", "referrer", "referrerPolicy",
			"mode", "credentials", "cache", "redirect", "integrity", "keepalive", "isReloadNavigation", "isHistoryNavigation", "signal")
	})
}

func (m *module) newRequest(c jsbind.Call) *request {
	m.needArguments(c, "Request constructor", 1)
	input, init := c.Argument(0), c.Argument(1)
	m.checkDictionary(init, "Request constructor")

	q := &request{method: "GET"}
	if original := jsbind.StateOf[request](input); original != nil {
		*q = *original
		q.headers, q.settings, q.follower = q.headers.clone(), maps.Clone(q.settings), nil
	} else {
		text := m.text(input)
		q.url, q.headers = m.parseURL(text), new(headers)
		if q.url.Username != "" || q.url.Password != "" {
			panic(m.typeError("Request cannot be constructed from a URL that includes credentials: %s", text))
		}
	}
	if !jsbind.IsNullish(init) {
		m.applyOptions(q, init)
	}
	if dispatcher := jsbind.Get(init, "dispatcher"); !jsbind.IsNullish(dispatcher) {
		q.dispatcher = dispatcher
	}

	given := jsbind.Get(init, "body")
	if (q.body != nil || !jsbind.IsNullish(given)) && (q.method == "GET" || q.method == "HEAD") {
		panic(m.typeError("Request with GET/HEAD method cannot have body."))
	}
	switch {
	case !jsbind.IsNullish(given):
		var mediaType string
		q.body, mediaType = m.extractBody(given)
		if q.body.source == nil && jsbind.IsUndefined(jsbind.Get(init, "duplex")) {
			panic(m.typeError("RequestInit: duplex option is required when sending a body."))
		}
		q.headers.addDefault("content-type", mediaType)
	case q.body.unusable():
		panic(m.typeError("Cannot construct a Request with a Request object that has already been used."))
	case q.body != nil:
		q.body = m.moveBody(q.body)
	}
	return q
}

func (m *module) applyOptions(q *request, init jsbind.Value) {
	if q.settings != nil && hasOptions(init) {
		delete(q.settings, "referrer")
		delete(q.settings, "referrerPolicy")
	}
	for _, setting := range settings {
		if v := jsbind.Get(init, setting.name); !jsbind.IsUndefined(v) {
			value := m.text(v)
			if len(setting.choices) > 1 && !slices.Contains(setting.choices, value) {
				panic(m.typeError("Request constructor: %s is not an accepted type. Expected one of %s.", value, strings.Join(setting.choices, ", ")))
			}
			if setting.name == "referrer" {
				value = m.checkReferrer(value)
			}
			if q.settings == nil {
				q.settings = map[string]string{}
			}
			q.settings[setting.name] = value
		}
	}
	if v := jsbind.Get(init, "method"); !jsbind.IsUndefined(v) {
		q.method = m.checkMethod(m.byteString(v))
	}
	if v := jsbind.Get(init, "headers"); !jsbind.IsUndefined(v) {
		q.headers = m.newHeaders(v)
	}
	if v := jsbind.Get(init, "keepalive"); !jsbind.IsUndefined(v) {
		q.keepalive = v.ToBoolean()
	}
	if v := jsbind.Get(init, "signal"); !jsbind.IsNullish(v) {
		q.signal = m.CheckSignal(v, "init.signal")
	} else if !jsbind.IsUndefined(v) {
		q.signal = nil
	}
}

func (m *module) checkMethod(method string) string {
	if !httpparser.IsToken(method) {
		panic(m.typeError("'%s' is not a valid HTTP method.", method))
	}
	switch upper := strings.ToUpper(method); upper {
	case "CONNECT", "TRACE", "TRACK":
		panic(m.typeError("'%s' HTTP method is unsupported.", method))
	case "DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT":
		return upper
	}
	return method
}

func (m *module) parseURL(text string) weburl.URL {
	url, ok := weburl.Parse(text, nil)
	if !ok {
		cause := m.TypeError("ERR_INVALID_URL", "Invalid URL")
		jsbind.Define(cause, "input", m.String(text))
		panic(m.causedError("Failed to parse URL from "+text, cause))
	}
	return url
}

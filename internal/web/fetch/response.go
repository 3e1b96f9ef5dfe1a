package fetch

import (
	"fmt"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

type response struct {
	message
	kind, url, statusText string
	status                int
	redirected            bool
}

func isRedirect(status int) bool {
	return status >= 301 && status <= 303 || status == 307 || status == 308
}

func forbidsBody(status int) bool { return status == 204 || status == 205 || status == 304 }

func (m *module) defineResponse() {
	class := exportClass(m, "Response", 0, func(c jsbind.Call) *response {
		if jsbind.IsNullish(c.Argument(0)) {
			return m.newResponse(nil, "", c.Argument(1))
		}
		content, mediaType := m.extractBody(c.Argument(0))
		return m.newResponse(content, mediaType, c.Argument(1))
	})
	m.response = class
	class.Getter("type", func(s *response) jsbind.Value { return m.String(s.kind) })
	class.Getter("url", func(s *response) jsbind.Value { return m.String(s.url) })
	class.Getter("redirected", func(s *response) jsbind.Value { return m.Bool(s.redirected) })
	class.Getter("status", func(s *response) jsbind.Value { return m.Int(s.status) })
	class.Getter("ok", func(s *response) jsbind.Value { return m.Bool(s.status/100 == 2) })
	class.Getter("statusText", func(s *response) jsbind.Value { return m.latin1(s.statusText) })
	class.Method("clone", 0, func(s *response, _ jsbind.Call) jsbind.Value {
		copied := *s
		copied.message = m.cloneMessage(s.message, "Response.clone")
		return class.Wrap(&copied)
	})
	defineBody(m, class, func(s *response) message { return s.message })
	class.SymbolMethod(inspect.Custom(m.Realm), func(_ *response, c jsbind.Call) jsbind.Value {
		return inspect.Properties(m.Realm, c, "Response", "status", "statusText", "headers", "body", "bodyUsed", "ok", "redirected", "type", "url")
	})

	m.Method(class.Constructor, "error", 0, func(jsbind.Call) jsbind.Value {
		return class.Wrap(&response{message: message{headers: &headers{immutable: true}}, kind: "error"})
	})
	m.Method(class.Constructor, "json", 1, func(c jsbind.Call) jsbind.Value {
		text := m.Invoke(m.Intrinsic("JSON"), "stringify", c.Argument(0))
		if jsbind.IsUndefined(text) {
			panic(m.typeError("Value is not JSON serializable"))
		}
		content, _ := m.extractBody(text)
		return class.Wrap(m.newResponse(content, "application/json", c.Argument(1)))
	})
	m.Method(class.Constructor, "redirect", 1, func(c jsbind.Call) jsbind.Value {
		target := m.parseURL(m.text(c.Argument(0)))
		s := &response{message: message{headers: &headers{immutable: true}}, kind: "default", status: 302}
		if !jsbind.IsUndefined(c.Argument(1)) {
			s.status = int(c.Argument(1).ToInteger())
		}
		if !isRedirect(s.status) {
			panic(m.NewError("RangeError", fmt.Sprintf("Invalid status code %d", s.status)))
		}
		s.headers.add("location", target.String())
		return class.Wrap(s)
	})
}

func (m *module) newResponse(content *body, mediaType string, init jsbind.Value) *response {
	m.checkDictionary(init, "Response constructor")
	s := &response{message: message{m.newHeaders(jsbind.Get(init, "headers")), content}, kind: "default", status: 200}
	if v := jsbind.Get(init, "status"); !jsbind.IsUndefined(v) {
		s.status = int(uint16(v.ToInteger()))
		if s.status < 200 || s.status > 599 {
			panic(m.NewError("RangeError", `init["status"] must be in the range of 200 to 599, inclusive.`))
		}
	}
	if v := jsbind.Get(init, "statusText"); !jsbind.IsUndefined(v) {
		s.statusText = m.byteString(v)
		if !httpparser.IsFieldValue(s.statusText) {
			panic(m.typeError("Invalid statusText"))
		}
	}
	if content != nil && forbidsBody(s.status) {
		panic(m.typeError("Response constructor: Invalid response status code %d", s.status))
	}
	s.headers.addDefault("content-type", mediaType)
	return s
}

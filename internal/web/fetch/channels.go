package fetch

import (
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/jsbind"
)

// The diagnostics channels on which Node's fetch, undici, reports each request.
const (
	createChannel      = "undici:request:create"
	sendHeadersChannel = "undici:client:sendHeaders"
	bodySentChannel    = "undici:request:bodySent"
	headersChannel     = "undici:request:headers"
	trailersChannel    = "undici:request:trailers"
	errorChannel       = "undici:request:error"
)

var requestChannels = []string{createChannel, sendHeadersChannel, bodySentChannel, headersChannel, trailersChannel, errorChannel}

// announce shows the request to subscribers, if there are any, and returns the head with the headers that they add.
func (x *exchange) announce(head []byte, length int) []byte {
	f, q := x.call, x.call.query
	if !slices.ContainsFunc(requestChannels, func(name string) bool { return diagnostics.Active(f.Realm, name) != nil }) {
		return head
	}

	var shown []string
	for _, line := range strings.Split(strings.TrimSpace(string(head)), "\r\n")[1:] {
		name, value, _ := strings.Cut(line, ": ")
		if !isFraming(name) {
			shown = append(shown, name, value)
		}
	}
	request, headers, contentLength := f.NewObject(), f.Strings(shown), jsbind.Null
	if q.body != nil && length != chunked {
		contentLength = f.Int(length)
	}
	jsbind.Define(request, "origin", f.String(q.url.Origin()))
	jsbind.Define(request, "method", f.String(q.method))
	jsbind.Define(request, "path", f.String(q.url.Path+q.url.Query))
	jsbind.Define(request, "headers", headers)
	jsbind.Define(request, "contentLength", contentLength)
	jsbind.Define(request, "completed", f.Bool(false))
	f.Method(request, "addHeader", 2, func(c jsbind.Call) jsbind.Value {
		f.Invoke(headers, "push", c.Argument(0), c.Argument(1))
		return c.This
	})
	x.announced = request
	x.publish(createChannel)

	head = head[:len(head)-len("\r\n")]
	all := jsbind.Items(headers)
	for i := len(shown); i+1 < len(all); i += 2 {
		name, value := all[i].String(), all[i+1].String()
		if !httpparser.IsToken(name) || !httpparser.IsFieldValue(value) || isFraming(name) {
			panic(x.invalidHeader(name))
		}
		head = httpparser.AppendField(head, name, value)
	}
	return httpparser.EndLine(head)
}

// isFraming reports whether a header is the client's own to set.
func isFraming(name string) bool {
	return slices.Contains([]string{"host", "connection", "content-length", "transfer-encoding"}, strings.ToLower(name))
}

func (x *exchange) publish(channel string, fields ...diagnostics.Field) {
	if x.announced != nil {
		diagnostics.Announce(x.call.Realm, channel, append([]diagnostics.Field{{Name: "request", Value: x.announced}}, fields...)...)
	}
}

func (x *exchange) announceSending(head []byte) {
	if x.announced != nil && x.connection != nil {
		x.publish(sendHeadersChannel,
			diagnostics.Field{Name: "headers", Value: x.call.String(strings.TrimSuffix(string(head), "\r\n"))},
			diagnostics.Field{Name: "socket", Value: x.connection.socket.Object})
	}
}

func (x *exchange) announceResponse(s *response) {
	if x.announced == nil {
		return
	}
	f := x.call
	var raw []jsbind.Value
	for _, each := range s.headers.fields {
		raw = append(raw, buffer.New(f.Realm, []byte(each.Name)), buffer.New(f.Realm, []byte(each.Value)))
	}
	shown := f.NewObject()
	jsbind.Define(shown, "statusCode", f.Int(s.status))
	jsbind.Define(shown, "headers", f.NewArray(raw...))
	jsbind.Define(shown, "statusText", f.String(s.statusText))
	x.publish(headersChannel, diagnostics.Field{Name: "response", Value: shown})
}

// announceEnd reports, once, that the request is complete or, if failure is not nil, that it has failed.
func (x *exchange) announceEnd(failure jsbind.Value) {
	if x.announced == nil {
		return
	}
	if failure != nil {
		x.publish(errorChannel, diagnostics.Field{Name: "error", Value: failure})
	} else {
		jsbind.Set(x.announced, "completed", x.call.Bool(true))
		x.publish(trailersChannel, diagnostics.Field{Name: "trailers", Value: x.call.NewArray()})
	}
	x.announced = nil
}

package http

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// response is a ServerResponse.
type response struct {
	outgoing
	request    jsbind.Value
	incoming   *incoming   // nil if a script made the response itself
	connection *connection // likewise
	onClose    *events.Listener

	status, reason           jsbind.Value // nil until set
	expectsContinue, invited bool
}

func (m *module) initResponse(object *jsbind.Object, res *response, request jsbind.Value) {
	res.request = request
	res.init(m, object, res)
	res.framing.sendDate = true
	jsbind.Attach(object, &res.Emitter, &res.outgoing, res)
	m.response.AddOwnFields(object)
}

// suit adapts the response to what the request allows.
func (res *response) suit(method string, major, minor int64, acceptsChunks bool) {
	f := &res.framing
	f.hasBody = method != "HEAD"
	if major < 1 || minor < 1 {
		f.chunksByDefault, f.keepAlive = acceptsChunks, false
	}
}

func (m *module) newResponse(class *jsbind.Object, in *incoming) *response {
	if class != m.response.Constructor {
		return m.response.Self(m.realm.Construct(class, in.Object))
	}
	object, res := m.response.BlankWithState()
	m.initResponse(object, res, in.Object)
	codings := ""
	if in.head.Minor < 1 {
		codings, _ = in.field("te")
	}
	res.suit(in.head.Method, int64(in.head.Major), int64(in.head.Minor), hasToken(codings, "chunked"))
	return res
}

func (res *response) fixHead() {
	status := res.Find(&res.module.builtin.statusCode)
	if !res.Replaced(&res.module.builtin.writeHead) {
		res.writeHead(status, nil, nil)
	} else {
		res.Realm.Invoke(res.Object, "writeHead", status)
	}
}

func (res *response) sent() {
	if res.connection != nil {
		res.connection.responseSent(res)
	}
}

func (res *response) writeHead(statusValue, reason, fields jsbind.Value) {
	r := res.Realm
	res.checkHeadOpen("write")
	status := int(int32(statusValue.ToInteger()))
	if status < 100 || status > 999 {
		shown := statusValue.String()
		if !goja.IsString(statusValue) {
			shown = r.Hooks.Inspect(r, statusValue)
		}
		panic(r.RangeError("ERR_HTTP_INVALID_STATUS_CODE", "Invalid status code: %s", shown))
	}
	if goja.IsString(reason) {
		res.reason = reason
	} else {
		if jsbind.IsNullish(fields) {
			fields = reason
		}
		if !jsbind.Truthy(res.reason) {
			res.reason = res.module.reasonFor(status)
		}
	}
	res.status = r.Int(status)
	fields = res.mergeFields(fields)
	phrase, ok := toWire(res.reason)
	if !ok {
		panic(r.TypeError("ERR_INVALID_CHAR", "Invalid character in statusMessage"))
	}

	f := &res.framing
	f.hasBody = f.hasBody && status >= 200 && status != 204 && status != 304
	// The client may or may not send the body that it was never asked for.
	f.keepAlive = f.keepAlive && (!res.expectsContinue || res.invited)
	head := res.newHead()
	head.text = httpparser.AppendStatusLine(head.text, status, phrase)
	head.store(fields)
}

func (res *response) statusForbidsBody() bool {
	status := jsbind.OrUndefined(res.status).ToInteger()
	return status == 204 || status == 304
}

// mergeFields joins the fields given to writeHead with those set before. If none
// were, it returns the given ones to be written as they are.
func (res *response) mergeFields(given jsbind.Value) jsbind.Value {
	if !jsbind.Truthy(given) {
		return nil
	}
	if !res.fields.used {
		return given
	}
	each := func(apply func(name, value jsbind.Value)) {
		eachField(res.Realm, given, func(name, value jsbind.Value) {
			if name.ToBoolean() {
				apply(name, value)
			}
		})
	}
	if jsbind.IsArray(given) {
		each(func(name, _ jsbind.Value) { res.Realm.Invoke(res.Object, "removeHeader", name) })
		each(func(name, value jsbind.Value) { res.Realm.Invoke(res.Object, "appendHeader", name, value) })
	} else {
		each(res.callSetHeader)
	}
	return nil
}

// inform sends an interim response.
func (res *response) inform(status int, fields []byte, callback jsbind.Value) {
	head := append(httpparser.AppendStatusLine(nil, status, statusText(status)), fields...)
	res.invited = res.invited || status == 100
	res.sendRaw(httpparser.EndLine(head), stream.CallbackFrom(callback))
}

var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<[^>]*>(\s*;\s*[^;"\s]+(=("[^;"\s]*"|[^;"\s]*))?)*$`)
})

// EarlyHintLinks checks the link property of early hints, and joins it. It gives "" if there is none.
func EarlyHintLinks(r *jsbind.Realm, hints *jsbind.Object) string {
	link := jsbind.Get(hints, "link")
	values := []jsbind.Value{link}
	if jsbind.IsArray(link) {
		values = jsbind.Items(link.(*jsbind.Object))
	}
	if jsbind.IsNullish(link) || len(values) == 0 {
		return ""
	}
	links := make([]string, len(values))
	for i, value := range values {
		if !goja.IsString(value) || !linkPattern().MatchString(value.String()) {
			panic(r.InvalidArgValue("hints", value, `must be an array or string of format "</styles.css>; rel=preload; as=style"`))
		}
		links[i] = checkValue(r, "Link", value)
	}
	return strings.Join(links, ", ")
}

func (res *response) writeEarlyHints(hints *jsbind.Object, callback jsbind.Value) {
	r, links := res.Realm, EarlyHintLinks(res.Realm, hints)
	if links == "" {
		return
	}
	fields := httpparser.AppendField(nil, "Link", links)
	for _, name := range hints.Keys() {
		if name != "link" {
			fields = httpparser.AppendField(fields, checkToken(r, r.String(name), "Header name"), checkValue(r, name, hints.Get(name)))
		}
	}
	res.inform(103, fields, callback)
}

// takeTurn calls assignSocket.
func (res *response) takeTurn(w wire) {
	if res.Replaced(&res.module.builtin.assignSocket) {
		res.Realm.Invoke(res.Object, "assignSocket", w.object)
	} else {
		res.assign(w)
	}
}

// takeFirstTurn is takeTurn for a response that is new. Unless a subclass's constructor
// has run, it has no listener to tell and nothing to flush.
func (res *response) takeFirstTurn(w wire) {
	m := res.module
	if res.Object.Prototype() != m.response.Prototype || res.Replaced(&m.builtin.assignSocket) {
		res.takeTurn(w)
	} else {
		res.attach(w)
	}
}

// endTurn calls detachSocket.
func (res *response) endTurn(w wire) {
	if res.Replaced(&res.module.builtin.detachSocket) {
		res.Realm.Invoke(res.Object, "detachSocket", w.object)
	} else {
		res.detach()
	}
}

func (res *response) assign(w wire) {
	res.attach(w)
	res.Emit("socket", w.object)
	res.flush()
}

func (res *response) detach() {
	res.onClose.Remove()
	if res.wire.present() {
		res.module.currentMessage.Set(res.wire.object, jsbind.Null)
	}
	res.wire = wire{}
}

func (m *module) defineResponse() {
	r := m.realm
	class := jsbind.NewClass[response](r, jsbind.ClassSpec{
		Name: "ServerResponse", Length: 2, Style: jsbind.Mixin, Parent: m.outgoing.Constructor,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			request := c.Argument(0)
			version := func(name string) int64 {
				if part := jsbind.Get(request, name); !jsbind.IsUndefined(part) {
					return part.ToInteger()
				}
				return 1
			}
			major, minor := version("httpVersionMajor"), version("httpVersionMinor")
			res := new(response)
			m.initResponse(this, res, request)
			res.suit(jsbind.Get(request, "method").String(), major, minor,
				minor < 1 && hasToken(jsbind.Get(jsbind.Get(request, "headers"), "te").String(), "chunked"))
		},
	})
	m.response = class
	class.Field("req", func(res *response) jsbind.Value { return res.request })
	class.Accessor("statusMessage",
		func(res *response) jsbind.Value { return res.reason },
		func(res *response, v jsbind.Value) { res.reason = v })
	class.Accessor("statusCode", func(res *response) jsbind.Value {
		if res.status == nil {
			return r.Int(200)
		}
		return res.status
	}, func(res *response, v jsbind.Value) { res.status = v })

	writeHead := chained(class, "writeHead", 3, func(res *response, c jsbind.Call) {
		res.writeHead(c.Argument(0), c.Argument(1), c.Argument(2))
	})
	class.Value("writeHeader", writeHead)
	action(class, "writeContinue", 1, func(res *response, c jsbind.Call) { res.inform(100, nil, c.Argument(0)) })
	action(class, "writeProcessing", 1, func(res *response, c jsbind.Call) { res.inform(102, nil, c.Argument(0)) })
	action(class, "writeEarlyHints", 2, func(res *response, c jsbind.Call) {
		res.writeEarlyHints(r.CheckObject(c.Argument(0), "hints"), c.Argument(1))
	})
	action(class, "assignSocket", 1, func(res *response, c jsbind.Call) {
		w := wireOf(r, c.Argument(0).ToObject(r.VM))
		if w.flag("_httpMessage") {
			panic(r.Error("ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket"))
		}
		res.onClose = w.on("close", func([]jsbind.Value) { res.emitClose() })
		res.assign(w)
	})
	action(class, "detachSocket", 1, func(res *response, _ jsbind.Call) { res.detach() })
	class.OwnFields("req")
	class.Enumerate("statusCode", "statusMessage")
}

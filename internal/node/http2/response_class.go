package http2

import (
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

func (m *module) defineResponse() {
	r := m.realm
	m.response = jsbind.NewClass[serverResponse](r, jsbind.ClassSpec{
		Name: "Http2ServerResponse", Length: 2, Style: jsbind.Strict, Parent: stream.Class(r, "Stream"),
		Init: func(this *jsbind.Object, c jsbind.Call) { m.initResponse(this, m.streamArgument(c)) },
	})
	jsbind.Define(m.internals, "Http2ServerResponse", m.response.Constructor)
	m.addResponseProperties()
	m.addResponseHeaders()
	m.addResponseMethods()
}

func (m *module) addResponseProperties() {
	r, class := m.realm, m.response
	for _, name := range []string{"headersSent", "_header"} {
		flag(r, class, name, func(res *serverResponse) bool { return res.sink.headersSent })
	}
	for _, name := range []string{"writableEnded", "finished"} {
		flag(r, class, name, func(res *serverResponse) bool { return res.ending })
	}
	for _, name := range []string{
		"writableCorked", "writableHighWaterMark", "writableObjectMode", "writableFinished", "writableLength", "writableNeedDrain",
	} {
		class.Getter(name, func(res *serverResponse) jsbind.Value { return res.sink.Lookup(name) })
	}
	for _, name := range []string{"socket", "connection"} {
		class.Getter(name, func(res *serverResponse) jsbind.Value {
			if res.closed {
				return jsbind.Undefined
			}
			return res.sink.socketView()
		})
	}
	class.Value("writable", r.Bool(true))
	class.Getter("stream", func(res *serverResponse) jsbind.Value { return res.sink.Object })
	class.Field("req", func(res *serverResponse) jsbind.Value {
		if req := res.sink.compat.request; req != nil {
			return req.Object
		}
		return jsbind.Undefined
	})
	class.Accessor("statusCode", func(res *serverResponse) jsbind.Value { return r.Int(res.status) }, (*serverResponse).setStatus)
	class.Accessor("sendDate", func(res *serverResponse) jsbind.Value { return r.Bool(res.sendDate) },
		func(res *serverResponse, value jsbind.Value) { res.sendDate = value.ToBoolean() })
	class.Accessor("statusMessage", func(*serverResponse) jsbind.Value {
		m.warnOfStatusMessage()
		return r.String("")
	}, func(*serverResponse, jsbind.Value) { m.warnOfStatusMessage() })
}

func (m *module) addResponseMethods() {
	r, class := m.realm, m.response
	m.compat.writeHead.Name, m.compat.write.Name = "writeHead", "write"
	m.compat.writeHead.Builtin = class.Method("writeHead", 3, (*serverResponse).writeHeadMethod)
	m.compat.write.Builtin = class.Method("write", 3, func(res *serverResponse, c jsbind.Call) jsbind.Value {
		return r.Bool(res.write(stream.WriteArguments(c)))
	})
	class.Method("end", 3, (*serverResponse).endMethod)
	class.Method("createPushResponse", 2, (*serverResponse).createPushResponseMethod)
	class.Method("writeEarlyHints", 1, (*serverResponse).writeEarlyHintsMethod)
	class.Method("writeContinue", 0, func(res *serverResponse, _ jsbind.Call) jsbind.Value { return res.inform(100, headerList{}) })
	class.Method("flushHeaders", 0, func(res *serverResponse, _ jsbind.Call) jsbind.Value {
		res.flushHead()
		return nil
	})
	class.Method("destroy", 1, func(res *serverResponse, c jsbind.Call) jsbind.Value {
		res.destroyed = true
		res.sink.Destroy(stream.AsError(c.Argument(0)))
		return nil
	})
	for _, name := range []string{"cork", "uncork", "setTimeout"} {
		class.Method(name, 0, func(res *serverResponse, c jsbind.Call) jsbind.Value {
			r.Invoke(res.sink.Object, name, c.Arguments...)
			return nil
		})
	}
}

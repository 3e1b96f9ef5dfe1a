package http

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/gonode/gonode/internal/lib/httpparser"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// Common builds _http_common, of which packages use the two checks and the parser.
func Common(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	jsbind.Define(exports, "methods", r.Strings(httpparser.Methods))
	jsbind.Define(exports, "HTTPParser", parserClass(r))
	r.Method(exports, "_checkIsHttpToken", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(httpparser.IsToken(c.Argument(0).String()))
	})
	r.Method(exports, "_checkInvalidHeaderChar", 1, func(c jsbind.Call) jsbind.Value {
		_, valid := toWire(c.Argument(0))
		return r.Bool(!valid)
	})
	return exports
}

// A script sets an HTTPParser's callbacks at these indexes.
const (
	onMessageBegin = iota
	onHeaders
	onHeadersComplete
	onBody
	onMessageComplete
	onExecute
	onTimeout
)

const (
	parsesRequests = iota + 1
	parsesResponses
)

// A scriptParser is an HTTPParser. Mocking libraries, such as nock, use one to
// read what a client writes to their sockets.
type scriptParser struct {
	realm     *jsbind.Realm
	object    *jsbind.Object
	parser    httpparser.Parser
	upgrading bool
}

func parserClass(r *jsbind.Realm) *jsbind.Object {
	class := jsbind.NewClass[scriptParser](r, jsbind.ClassSpec{
		Name: "HTTPParser",
		Init: func(this *jsbind.Object, _ jsbind.Call) { jsbind.Attach(this, &scriptParser{realm: r, object: this}) },
	})
	for name, value := range map[string]int{
		"REQUEST": parsesRequests, "RESPONSE": parsesResponses,
		"kOnMessageBegin": onMessageBegin, "kOnHeaders": onHeaders, "kOnHeadersComplete": onHeadersComplete,
		"kOnBody": onBody, "kOnMessageComplete": onMessageComplete, "kOnExecute": onExecute, "kOnTimeout": onTimeout,
	} {
		jsbind.Define(class.Constructor, name, r.Int(value))
	}

	action(class, "initialize", 0, func(p *scriptParser, c jsbind.Call) {
		p.parser = httpparser.Parser{
			Responses:   c.Argument(0).ToInteger() == parsesResponses,
			MaxHeadSize: int(max(c.Argument(2).ToInteger(), 0)),
		}
	})
	class.Method("execute", 0, func(p *scriptParser, c jsbind.Call) jsbind.Value {
		return p.execute(r.CheckBytes(c.Argument(0), "buffer"))
	})
	class.Method("finish", 0, func(p *scriptParser, _ jsbind.Call) jsbind.Value {
		ended, err := p.parser.Finish()
		if err != nil {
			return parseError(r, err, nil, 0)
		}
		if ended {
			p.notify(onMessageComplete)
		}
		return nil
	})
	// A parser is in no pool or list, and holds nothing but memory.
	for _, name := range []string{"close", "free", "remove"} {
		action(class, name, 0, func(*scriptParser, jsbind.Call) {})
	}
	return class.Constructor
}

// execute returns how many bytes were HTTP, or an error.
func (p *scriptParser) execute(data []byte) jsbind.Value {
	r := p.realm
	for rest := data; ; {
		event, body, left, err := p.parser.Next(rest)
		if err != nil {
			return parseError(r, err, data, len(data)-len(rest))
		}
		rest = left

		switch event {
		case httpparser.NeedMore:
			return r.Int(len(data))
		case httpparser.HeadDone:
			p.deliverHead()
		case httpparser.Body:
			p.notify(onBody, buffer.New(r, bytes.Clone(body)))
		case httpparser.End:
			if len(p.parser.Trailers) > 0 {
				p.notify(onHeaders, rawFields(r, p.parser.Trailers), r.String(""))
			}
			p.notify(onMessageComplete)
			if p.upgrading {
				return r.Int(len(data) - len(rest))
			}
		}
	}
}

func (p *scriptParser) deliverHead() {
	r, head := p.realm, p.parser.Head
	method, target, status, reason := jsbind.Undefined, jsbind.Undefined, jsbind.Undefined, jsbind.Undefined
	if p.parser.Responses {
		status, reason = r.Int(head.StatusCode), FromWire(r, head.Reason)
	} else {
		method, target = r.Int(slices.Index(httpparser.Methods, head.Method)), FromWire(r, head.Target)
	}

	p.notify(onMessageBegin)
	// The callback answers 1 if no body follows, and 2 if no more HTTP does either.
	answer := p.notify(onHeadersComplete, r.Int(head.Major), r.Int(head.Minor), rawFields(r, head.Fields),
		method, target, status, reason, r.Bool(head.Upgrade), r.Bool(head.KeepAlive)).ToInteger()
	p.upgrading = head.Upgrade || answer == 2
	if answer == 1 || answer == 2 {
		p.parser.SkipBody()
	}
}

func (p *scriptParser) notify(index int, args ...jsbind.Value) jsbind.Value {
	if callback, ok := jsbind.AsFunc(jsbind.Get(p.object, strconv.Itoa(index))); ok {
		return callback.Call(p.object, args...)
	}
	return jsbind.Undefined
}

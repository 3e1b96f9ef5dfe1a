package stream

import (
	"github.com/gonode/gonode/jsbind"
)

// status answers questions about anything that acts like a stream: one of ours,
// an HTTP message, or a package's own implementation. So it reads properties.
type status struct {
	realm              *jsbind.Realm
	object             jsbind.Value
	readable, writable jsbind.Value // _readableState and _writableState
}

func statusOf(r *jsbind.Realm, v jsbind.Value) status {
	s := status{realm: r, object: v}
	s.readable, s.writable = s.get("_readableState"), s.get("_writableState")
	return s
}

func (s status) read(from jsbind.Value, name string) jsbind.Value {
	if object, ok := from.(*jsbind.Object); ok {
		return jsbind.OrUndefined(s.realm.Lookup(object, name))
	}
	return jsbind.Undefined
}

func (s status) get(name string) jsbind.Value { return s.read(s.object, name) }
func (s status) has(method string) bool       { return jsbind.IsFunction(s.get(method)) }

// either reads a property that both sides keep.
func (s status) either(name string) jsbind.Value {
	if value := s.read(s.writable, name); value.ToBoolean() || !s.readable.ToBoolean() {
		return value
	}
	return s.read(s.readable, name)
}

func (s status) hasState() bool { return s.readable.ToBoolean() || s.writable.ToBoolean() }

func (s status) isStream() bool {
	return s.hasState() || s.has("on") && (s.has("write") || s.has("pipe"))
}

func (s status) canRead() bool {
	return s.has("pipe") && s.has("on") &&
		(!s.writable.ToBoolean() || s.readable.ToBoolean() && !jsbind.IsFalse(s.read(s.readable, "readable")))
}

func (s status) canWrite() bool {
	return s.has("write") && s.has("on") &&
		(!s.readable.ToBoolean() || !jsbind.IsFalse(s.read(s.writable, "writable")))
}

func (s status) isOutgoingMessage() bool {
	return jsbind.IsBool(s.get("_closed")) && s.has("setHeader")
}

func (s status) isClientRequest() bool { return s.has("setHeader") && s.has("abort") }

func (s status) isIncomingMessage() bool {
	return jsbind.IsBool(s.get("_consuming")) && jsbind.IsBool(s.get("_dumped"))
}

func (s status) destroyed() bool {
	return s.get("destroyed").ToBoolean() || s.either("destroyed").ToBoolean()
}

func (s status) closed() bool {
	if closed := s.get("closed"); jsbind.IsBool(closed) {
		return closed.ToBoolean()
	}
	return s.either("closed").ToBoolean() || s.isOutgoingMessage() && s.get("_closed").ToBoolean()
}

// failure returns the error that the stream ended with, or nil.
func (s status) failure() jsbind.Value {
	if err := s.either("errored"); !jsbind.IsBool(err) {
		return AsError(err)
	}
	return nil
}

// emittedEnd reports whether the end event has come, with no error before it.
func (s status) emittedEnd() bool {
	return jsbind.IsTrue(s.read(s.readable, "endEmitted")) && !s.read(s.readable, "errored").ToBoolean()
}

// readAll is emittedEnd, or about to be.
func (s status) readAll() bool {
	return s.emittedEnd() || s.drained(s.readable, "endEmitted")
}

func (s status) emittedFinish() bool {
	return s.canWrite() && (jsbind.IsTrue(s.get("writableFinished")) ||
		jsbind.IsTrue(s.read(s.writable, "finished")) && !s.read(s.writable, "errored").ToBoolean())
}

// wroteAll is emittedFinish, or about to be.
func (s status) wroteAll() bool {
	return s.emittedFinish() || s.canWrite() && s.drained(s.writable, "finished")
}

func (s status) drained(state jsbind.Value, doneFlag string) bool {
	return jsbind.IsBool(s.read(state, doneFlag)) && jsbind.IsTrue(s.read(state, "ended")) &&
		s.read(state, "length").ToInteger() == 0 && !s.read(state, "errored").ToBoolean()
}

// openToRead says whether the side can still be used. It is unset if the stream does not say.
func (s status) openToRead() toggle {
	if !jsbind.IsBool(s.get("readable")) {
		return unset
	}
	return toggleOf(!s.destroyed() && s.canRead() && s.get("readable").ToBoolean() && !s.emittedEnd())
}

func (s status) openToWrite() toggle {
	if !jsbind.IsBool(s.get("writable")) {
		return unset
	}
	ended := jsbind.IsTrue(s.get("writableEnded")) || jsbind.IsTrue(s.read(s.writable, "ended"))
	return toggleOf(!s.destroyed() && s.canWrite() && s.get("writable").ToBoolean() && !ended)
}

// willClose reports whether a close event is certain to come.
func (s status) willClose() bool {
	if !s.hasState() {
		return s.isOutgoingMessage() && !s.isClientRequest()
	}
	return s.either("autoDestroy").ToBoolean() && s.either("emitClose").ToBoolean() && jsbind.IsFalse(s.either("closed"))
}

// webStatus returns what a web stream says of itself under a shared symbol, or nil.
func webStatus(r *jsbind.Realm, v jsbind.Value, name string) jsbind.Value {
	if object, ok := v.(*jsbind.Object); ok {
		if value := object.GetSymbol(r.SymbolFor("nodejs." + name)); !jsbind.IsUndefined(value) {
			return value
		}
	}
	return nil
}

func (m *module) defineQueries(exports *jsbind.Object) {
	r := m.realm
	query := func(name, webName string, answer func(status) jsbind.Value) {
		r.Method(exports, name, 1, func(c jsbind.Call) jsbind.Value {
			return orElse(webStatus(r, c.Argument(0), "stream."+webName), func() jsbind.Value {
				return answer(statusOf(r, c.Argument(0)))
			})
		})
	}
	query("isReadable", "readable", func(s status) jsbind.Value { return s.openToRead().value(r) })
	query("isWritable", "writable", func(s status) jsbind.Value { return s.openToWrite().value(r) })
	query("isErrored", "errored", func(s status) jsbind.Value {
		return r.Bool(s.either("errored").ToBoolean() || s.either("errorEmitted").ToBoolean())
	})
	query("isDisturbed", "disturbed", func(s status) jsbind.Value {
		return r.Bool(s.get("readableDidRead").ToBoolean() || s.get("readableAborted").ToBoolean())
	})
	query("isDestroyed", "destroyed", func(s status) jsbind.Value {
		if !s.isStream() {
			return jsbind.Null
		}
		return r.Bool(s.destroyed())
	})
}

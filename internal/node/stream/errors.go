package stream

import "github.com/gonode/gonode/jsbind"

// AsError returns what a script passed as an error, or nil if that is falsy.
func AsError(v jsbind.Value) jsbind.Value {
	if jsbind.Truthy(v) {
		return v
	}
	return nil
}

func orElse(err jsbind.Value, fallback func() jsbind.Value) jsbind.Value {
	if err != nil {
		return err
	}
	return fallback()
}

// combine keeps both errors when there are two. The outer one comes first.
func (s *Stream) combine(inner, outer jsbind.Value) jsbind.Value {
	if inner == nil || outer == nil || inner.SameAs(outer) {
		return orElse(inner, func() jsbind.Value { return outer })
	}
	r := s.Realm
	both := r.Construct(r.Intrinsic("AggregateError"), r.NewArray(outer, inner), jsbind.Get(outer, "message"))
	jsbind.Define(both, "code", jsbind.Get(outer, "code"))
	return both
}

func (s *Stream) multipleCallback() jsbind.Value {
	return s.Realm.Error("ERR_MULTIPLE_CALLBACK", "Callback called multiple times")
}

// DestroyedError is the error of calling a method on a destroyed stream.
func DestroyedError(r *jsbind.Realm, method string) jsbind.Value {
	return r.Error("ERR_STREAM_DESTROYED", "Cannot call %s after a stream was destroyed", method)
}

// WriteAfterEndError is the error of writing to a stream that has ended.
func WriteAfterEndError(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_STREAM_WRITE_AFTER_END", "write after end")
}

// AlreadyFinishedError is the error of ending a stream that has finished.
func AlreadyFinishedError(r *jsbind.Realm) jsbind.Value {
	return r.Error("ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished")
}

// NullValueError is the error of writing null.
func NullValueError(r *jsbind.Realm) jsbind.Value {
	return r.TypeError("ERR_STREAM_NULL_VALUES", "May not write null values to stream")
}

func notImplemented(r *jsbind.Realm, method string) jsbind.Value {
	return r.Error("ERR_METHOD_NOT_IMPLEMENTED", "The %s() method is not implemented", method)
}

func invalidChunk(r *jsbind.Realm, chunk jsbind.Value) jsbind.Value {
	return r.InvalidArgType("chunk", chunk, "string", "Buffer", "TypedArray", "DataView")
}

package net

import (
	"math"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func (m *module) defineSocket() {
	r := m.realm
	m.socket = jsbind.NewClass[Socket](r, jsbind.ClassSpec{
		Name: "Socket", Length: 1, Parent: stream.Class(r, "Duplex"), Init: m.constructSocket,
	})
	stream.Implement[*Socket](r, m.socket.Prototype)
	m.addSocketMethods()
	m.addSocketControls()
	m.addSocketProperties()
	m.addAddresses()
}

func (m *module) constructSocket(this *jsbind.Object, c jsbind.Call) {
	r, options := m.realm, c.Argument(0)
	for _, name := range []string{"objectMode", "readableObjectMode", "writableObjectMode"} {
		if value := jsbind.Get(options, name); value.ToBoolean() {
			panic(r.InvalidArgValue("options."+name, value, "is not supported"))
		}
	}
	s := InitSocket(r, this, options)
	if view := jsbind.StateOf[handleView](jsbind.Get(options, "handle")); view != nil {
		s.Adopt(view.handle)
	} else if fd := jsbind.Get(options, "fd"); !jsbind.IsUndefined(fd) {
		handle, err := OpenDescriptor(r, r.CheckInt(fd, "fd", 0, math.MaxInt32))
		if err != nil {
			panic(CallError(r, "open", err))
		}
		s.Adopt(handle)
	} else {
		return
	}
	s.start(options)
}

// OpenDescriptor makes a TCP or pipe handle, whichever suits, for a descriptor.
func OpenDescriptor(r *jsbind.Realm, fd int) (Transport, error) {
	if err := r.Host.Permit(jsbind.Descriptors, strconv.Itoa(fd)); err != nil {
		return nil, err
	}
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return nil, err
	}
	if kind := info.Mode & unix.S_IFMT; kind != unix.S_IFSOCK && kind != unix.S_IFIFO {
		return nil, &jsbind.CodedError{Kind: "TypeError", Code: "ERR_INVALID_FD_TYPE", Message: "Unsupported fd type: FILE"}
	}
	var handle interface {
		Transport
		Open(fd int) error
	}
	switch name, _ := unix.Getsockname(fd); name.(type) {
	case *unix.SockaddrInet4, *unix.SockaddrInet6:
		handle = r.Loop.NewTCP()
	default:
		handle = r.Loop.NewPipe()
	}
	if err := handle.Open(fd); err != nil {
		handle.Close(nil)
		return nil, err
	}
	return handle, nil
}

func (m *module) addSocketMethods() {
	r, class := m.realm, m.socket
	class.Method("connect", 0, func(s *Socket, c jsbind.Call) jsbind.Value {
		s.connect(normalizeArguments(r, c.Arguments))
		return c.This
	})
	m.write.Name, m.setTimeout.Name = "write", "setTimeout"
	m.write.Builtin = class.Method("write", 3, func(s *Socket, c jsbind.Call) jsbind.Value {
		value, encoding, callback := stream.WriteArguments(c)
		if !s.sawFIN || !s.Writable.Ending() || jsbind.Truthy(s.Lookup("allowHalfOpen")) {
			return r.Bool(s.Writable.Write(value, encoding, callback))
		}
		err := r.Error("EPIPE", "This socket has been ended by the other party")
		r.NextTick(func() { callback.Call(err) })
		s.Destroy(err)
		return r.Bool(false)
	})
	class.Method("pause", 0, func(s *Socket, c jsbind.Call) jsbind.Value {
		if s.reader != nil {
			s.stopReading()
		}
		s.Readable.StopFlow()
		return c.This
	})
	class.Method("resume", 0, func(s *Socket, c jsbind.Call) jsbind.Value {
		if s.reader != nil {
			s.reader.resume(s)
		}
		s.Readable.StartFlow()
		return c.This
	})
	setEncoding := r.CheckFunc(class.Prototype.Get("setEncoding"), "setEncoding")
	class.Method("setEncoding", 1, func(s *Socket, c jsbind.Call) jsbind.Value {
		if s.ServesHTTP {
			panic(r.Error("ERR_HTTP_SOCKET_ENCODING", "Changing the socket encoding is not allowed per RFC7230 Section 3."))
		}
		return setEncoding.Call(c.This, c.Arguments...)
	})
	class.Method("destroySoon", 0, func(s *Socket, _ jsbind.Call) jsbind.Value {
		s.destroySoon()
		return nil
	})
	class.Method("resetAndDestroy", 0, func(s *Socket, c jsbind.Call) jsbind.Value {
		if s.handle == nil {
			s.Destroy(r.Error("ERR_SOCKET_CLOSED", "Socket is closed"))
			return c.This
		}
		if _, ok := s.transport.(*uv.TCP); !ok {
			panic(r.TypeError("ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent"))
		}
		s.afterConnect(func() {
			s.resets = true
			s.Destroy(nil)
		})
		return c.This
	})
}

// WritesNatively reports whether the socket's write method is still its own.
func (s *Socket) WritesNatively() bool { return !s.Replaced(&s.module.write) }

// CheckTimeout reads a duration in milliseconds, cut down to what a timer can hold.
func CheckTimeout(r *jsbind.Realm, value jsbind.Value, name string) float64 {
	milliseconds := r.CheckNumber(value, name)
	if milliseconds < 0 || math.IsNaN(milliseconds) || math.IsInf(milliseconds, 0) {
		panic(r.OutOfRange(name, "a non-negative finite number", value))
	}
	if milliseconds > timers.MaxDelay {
		r.Warn(value.String()+" does not fit into a 32-bit signed integer.\nTimer duration was truncated to 2147483647.",
			"TimeoutOverflowWarning", "")
		return timers.MaxDelay
	}
	return milliseconds
}

func (m *module) addSocketControls() {
	r, class := m.realm, m.socket
	control := func(name string, length int, apply func(*Socket, jsbind.Call)) *jsbind.Object {
		return class.Method(name, length, func(s *Socket, c jsbind.Call) jsbind.Value {
			apply(s, c)
			return c.This
		})
	}
	m.setTimeout.Builtin = control("setTimeout", 2, func(s *Socket, c jsbind.Call) {
		if s.Destroyed() {
			return
		}
		milliseconds := int64(math.Ceil(CheckTimeout(r, c.Argument(0), "msecs")))
		s.setTimeout(milliseconds)
		if jsbind.IsUndefined(c.Argument(1)) {
			return
		}
		if callback := r.CheckFunc(c.Argument(1), "callback"); milliseconds == 0 {
			r.Invoke(s.Object, "removeListener", r.String("timeout"), callback.Object)
		} else {
			events.OnceFunc(r, s.Object, "timeout", callback)
		}
	})
	control("setNoDelay", 1, func(s *Socket, c jsbind.Call) {
		s.SetNoDelay(jsbind.IsUndefined(c.Argument(0)) || c.Argument(0).ToBoolean())
	})
	control("setKeepAlive", 2, func(s *Socket, c jsbind.Call) {
		s.setKeepAlive(c.Argument(0).ToBoolean(), time.Duration(c.Argument(1).ToInteger())*time.Millisecond)
	})
	control("ref", 0, func(s *Socket, _ jsbind.Call) { s.SetRef(true) })
	control("unref", 0, func(s *Socket, _ jsbind.Call) { s.SetRef(false) })
	control("_unrefTimer", 0, func(s *Socket, _ jsbind.Call) { s.touch() })
	control("_onTimeout", 0, func(s *Socket, _ jsbind.Call) { s.idled() })
}

func (m *module) addSocketProperties() {
	r, class := m.realm, m.socket
	for _, name := range []string{"server", "_server", "_host", "_parent"} {
		jsbind.DefineHidden(class.Prototype, name, jsbind.Null)
	}
	class.Field("connecting", func(s *Socket) jsbind.Value { return r.Bool(s.dial != nil) })
	class.Field("_connecting", func(s *Socket) jsbind.Value { return r.Bool(s.dial != nil) })
	class.Field("pending", func(s *Socket) jsbind.Value { return r.Bool(s.handle == nil || s.dial != nil) })
	class.Field("timeout", func(s *Socket) jsbind.Value {
		if s.idle == nil {
			return jsbind.Undefined
		}
		return r.Int(int(s.idleAfter))
	})
	class.Field("bytesRead", func(s *Socket) jsbind.Value { return r.Int(s.bytesRead) })
	class.Field("bytesWritten", func(s *Socket) jsbind.Value {
		total := s.bytesWritten
		for _, chunk := range s.Writable.Queued() {
			total += len(chunk.Bytes())
		}
		return r.Int(total)
	})
	class.Field("bufferSize", func(s *Socket) jsbind.Value {
		if s.handle == nil {
			return jsbind.Undefined
		}
		return r.Int(s.Writable.Length())
	})
	class.Field("readyState", func(s *Socket) jsbind.Value {
		readable := s.Readable.Open()
		writable := s.Writable.Open()
		switch {
		case s.dial != nil:
			return r.String("opening")
		case readable && writable:
			return r.String("open")
		case readable:
			return r.String("readOnly")
		case writable:
			return r.String("writeOnly")
		}
		return r.String("closed")
	})
	class.Field("_handle", func(s *Socket) jsbind.Value {
		if s.handle == nil {
			return jsbind.Null
		}
		if s.view == nil {
			s.view = handleValue(r, s.handle)
		}
		return s.view
	})
	class.OwnFields("connecting", "_parent", "_host", "server", "_server")
}

// handleView is _handle, which is not documented but which packages look into.
type handleView struct{ handle Transport }

type handleViews struct{ class *jsbind.Class[handleView] }

// handleValue wraps a handle for scripts. They can pass it to listen, or as the
// handle option of a Socket.
func handleValue(r *jsbind.Realm, handle Transport) *jsbind.Object {
	return jsbind.Shared(r, (*handleViews).setup).class.Wrap(&handleView{handle})
}

// HandleOf returns the handle of a socket, a server or a handleValue, or nil.
func HandleOf(v jsbind.Value) Transport {
	for _, candidate := range []jsbind.Value{v, jsbind.Get(v, "_handle"), jsbind.Get(v, "handle")} {
		if view := jsbind.StateOf[handleView](candidate); view != nil {
			return view.handle
		}
	}
	return nil
}

func (h *handleViews) setup(r *jsbind.Realm) {
	h.class = jsbind.NewClass[handleView](r, jsbind.ClassSpec{Name: "Handle"})
	action := func(name string, act func(Transport, jsbind.Call)) {
		h.class.Method(name, 0, func(v *handleView, c jsbind.Call) jsbind.Value {
			act(v.handle, c)
			return r.Int(0)
		})
	}
	h.class.Getter("fd", func(v *handleView) jsbind.Value { return r.Int(v.handle.Fd()) })
	h.class.Getter("writeQueueSize", func(v *handleView) jsbind.Value { return r.Int(v.handle.WriteQueueSize()) })
	h.class.Field("_parentWrap", func(v *handleView) jsbind.Value {
		if under, ok := v.handle.(*borrowed); ok {
			return under.asSocket()
		}
		return jsbind.Undefined
	})
	h.class.Method("hasRef", 0, func(v *handleView, _ jsbind.Call) jsbind.Value { return r.Bool(v.handle.HasRef()) })
	action("ref", func(handle Transport, _ jsbind.Call) { handle.Ref() })
	action("unref", func(handle Transport, _ jsbind.Call) { handle.Unref() })
	action("setBlocking", func(handle Transport, c jsbind.Call) {
		if own, ok := handle.(interface{ SetBlocking(bool) }); ok {
			own.SetBlocking(c.Argument(0).ToBoolean())
			return
		}
		_ = syscall.SetNonblock(handle.Fd(), !c.Argument(0).ToBoolean())
	})
	action("close", func(handle Transport, c jsbind.Call) {
		callback := stream.DoneFrom(c.Argument(0))
		handle.Close(func() {
			if callback != nil {
				r.Enter(nil, func() { callback(nil) })
			}
		})
	})
}

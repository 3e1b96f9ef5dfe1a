package net

import (
	"bytes"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// socketSettings are wishes that outlast, or come before, a socket's handle.
type socketSettings struct {
	noDelay, keepAlive, unref bool
	keepAliveDelay            time.Duration
}

func (s *socketSettings) read(r *jsbind.Realm, options jsbind.Value) {
	s.noDelay = s.noDelay || jsbind.Get(options, "noDelay").ToBoolean()
	s.keepAlive = s.keepAlive || jsbind.Get(options, "keepAlive").ToBoolean()
	if delay := jsbind.Get(options, "keepAliveInitialDelay"); !jsbind.IsUndefined(delay) {
		s.keepAliveDelay = time.Duration(r.CheckNumber(delay, "options.keepAliveInitialDelay")) * time.Millisecond
	}
}

// apply ignores failures: the socket may already have been reset, which the next
// read or write reports.
func (s *socketSettings) apply(socket *Socket) {
	if s.unref {
		socket.handle.Unref()
	}
	if tcp := socket.tcp(); tcp != nil {
		if s.noDelay {
			_ = tcp.SetNoDelay(true)
		}
		if s.keepAlive {
			_ = tcp.SetKeepAlive(true, s.keepAliveDelay)
		}
	}
}

// SetNoDelay is the setNoDelay method.
func (s *Socket) SetNoDelay(enable bool) {
	if tcp := s.tcp(); tcp != nil && enable != s.settings.noDelay {
		_ = tcp.SetNoDelay(enable)
	}
	s.settings.noDelay = enable
}

// setKeepAlive is the setKeepAlive method.
func (s *Socket) setKeepAlive(enable bool, delay time.Duration) {
	if tcp := s.tcp(); tcp != nil && (enable != s.settings.keepAlive || delay != s.settings.keepAliveDelay) {
		_ = tcp.SetKeepAlive(enable, delay)
	}
	s.settings.keepAlive, s.settings.keepAliveDelay = enable, delay
}

// SetRef says whether the socket keeps the loop alive.
func (s *Socket) SetRef(ref bool) {
	s.settings.unref = !ref
	if s.handle != nil && ref {
		s.handle.Ref()
	} else if s.handle != nil {
		s.handle.Unref()
	}
}

// ownBuffer is the onread option: the script supplies the memory to read into.
type ownBuffer struct {
	source   jsbind.Value // a buffer, or a function that returns one
	target   jsbind.Value
	callback jsbind.Func
	backlog  []byte // what arrived after the script asked for a pause
}

func newOwnBuffer(option jsbind.Value) *ownBuffer {
	source := jsbind.Get(option, "buffer")
	callback, ok := jsbind.AsFunc(jsbind.Get(option, "callback"))
	if !ok || !jsbind.IsUint8Array(source) && !jsbind.IsFunction(source) {
		return nil
	}
	o := &ownBuffer{source: source, target: source, callback: callback}
	o.nextTarget()
	return o
}

func (o *ownBuffer) nextTarget() {
	if next, ok := jsbind.AsFunc(o.source); ok {
		o.target = next.Call(jsbind.Undefined)
	}
}

// deliver reports whether the script wants more.
func (o *ownBuffer) deliver(s *Socket, data []byte) bool {
	r := s.Realm
	for len(data) > 0 && !s.Destroyed() {
		target := o.target
		memory, _ := r.Bytes(target)
		if len(memory) == 0 {
			s.Destroy(r.InvalidArgValue("onread.buffer", target, "must be a buffer that is not empty"))
			return false
		}
		n := copy(memory, data)
		data = data[n:]
		more := !jsbind.IsFalse(o.callback.Call(s.Object, r.Int(n), target))
		o.nextTarget()
		if !more || !s.reading {
			o.backlog = bytes.Clone(data)
			return false
		}
	}
	return true
}

func (o *ownBuffer) resume(s *Socket) {
	if s.reading || s.dial != nil {
		return
	}
	s.startReading()
	if backlog := o.backlog; len(backlog) > 0 {
		o.backlog = nil
		s.Realm.NextTick(func() {
			if !o.deliver(s, backlog) {
				s.stopReading()
			}
		})
	}
}

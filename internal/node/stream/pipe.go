package stream

import (
	"slices"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// A pipe feeds a Readable's data to one destination, which may be any object
// that acts like a Writable.
type pipe struct {
	source      *Readable
	destination *jsbind.Object
	stream      *Stream  // nil unless the destination is one of ours
	borrower    Borrower // nil unless the destination is one

	listeners         events.Group
	onEnd, onDrain    *events.Listener
	onData, onError   *events.Listener
	onClose, onFinish *events.Listener

	blocked  bool // waiting for the destination's drain
	detached bool
}

// pipe is the pipe method. If end is set, the source's end ends the destination.
func (r *Readable) pipe(destination *jsbind.Object, end bool) {
	s := r.stream
	realm := s.Realm
	p := &pipe{source: r, destination: destination, stream: jsbind.OwnStateOf[Stream](destination), borrower: borrowerOf(destination)}
	r.pipes = append(r.pipes, p)

	ended := func([]jsbind.Value) { p.unpipe() }
	if end && !jsbind.Truthy(destination.Get("_isStdio")) {
		ended = func([]jsbind.Value) { realm.Invoke(destination, "end") }
	}
	if r.endEmitted {
		realm.NextTick(func() { ended(nil) })
	} else {
		p.onEnd = events.Once(realm, s.Object, "end", ended)
	}
	p.listeners.Add(events.On(realm, destination, "unpipe", p.unpiped))
	p.onData = events.On(realm, s.Object, "data", func(args []jsbind.Value) { p.forward(events.Arg(args, 0)) })
	p.listeners.Add(p.onData)
	p.onError = events.Prepend(realm, destination, "error", p.destinationFailed)
	p.onClose = events.Once(realm, destination, "close", func([]jsbind.Value) {
		p.onFinish.Remove()
		p.unpipe()
	})
	p.onFinish = events.Once(realm, destination, "finish", func([]jsbind.Value) {
		p.onClose.Remove()
		p.unpipe()
	})

	events.Emit(realm, destination, "pipe", s.Object)
	if jsbind.IsTrue(destination.Get("writableNeedDrain")) {
		p.block()
	} else if r.flow.flowing != on {
		r.Resume()
	}
}

func (p *pipe) forward(chunk jsbind.Value) {
	realm := p.source.stream.Realm
	if thrown := realm.Try(func() {
		var room bool
		if s := p.stream; s != nil && s.Writable != nil && !s.Replaced(&s.module.methods.write) {
			room, _ = s.Writable.writeValue(chunk, nil, Callback{})
		} else {
			room = !jsbind.IsFalse(realm.Invoke(p.destination, "write", chunk))
		}
		if !room {
			p.block()
		}
	}); thrown != nil {
		realm.Invoke(p.destination, "destroy", thrown)
	}
}

// solePipe returns nil unless emitting data would only feed one pipe, which can then be fed directly.
func (r *Readable) solePipe() *pipe {
	if len(r.pipes) == 1 && r.pipes[0].onData != nil && r.stream.ReachesOnly(r.pipes[0].onData) {
		return r.pipes[0]
	}
	return nil
}

// block pauses the source until the destination drains.
func (p *pipe) block() {
	if p.detached {
		return
	}
	p.blocked = true
	p.source.Pause()
	if p.onDrain == nil {
		p.onDrain = events.On(p.source.stream.Realm, p.destination, "drain", p.drained)
	}
}

func (p *pipe) drained([]jsbind.Value) {
	p.blocked = false
	if r := p.source; len(r.blockedPipes()) == 0 && r.stream.Count("data") > 0 {
		r.Resume()
	}
}

func (r *Readable) blockedPipes() (blocked []*pipe) {
	for _, p := range r.pipes {
		if p.blocked {
			blocked = append(blocked, p)
		}
	}
	return blocked
}

// forgetBlockedPipes runs before each chunk, for which every pipe answers anew.
func (r *Readable) forgetBlockedPipes() {
	for _, p := range r.pipes {
		p.blocked = false
	}
}

// destinationFailed breaks the pipe, without counting as a handler of the error.
func (p *pipe) destinationFailed(args []jsbind.Value) {
	realm, err := p.source.stream.Realm, events.Arg(args, 0)
	p.unpipe()
	p.onError.Remove()
	if events.Count(realm, p.destination, "error") > 0 {
		return
	}
	if s := Of(p.destination); s != nil && !s.errorEmitted {
		s.Fail(err)
	} else {
		events.Emit(realm, p.destination, "error", err)
	}
}

func (p *pipe) unpipe() {
	s := p.source.stream
	s.Realm.Invoke(s.Object, "unpipe", p.destination)
}

// unpiped detaches one pipe for each unpipe event, even if the same two streams
// are joined by several.
func (p *pipe) unpiped(args []jsbind.Value) {
	realm := p.source.stream.Realm
	info, ok := events.Arg(args, 1).(*jsbind.Object)
	if !ok || events.Arg(args, 0) != jsbind.Value(p.source.stream.Object) || !jsbind.IsFalse(info.Get("hasUnpiped")) {
		return
	}
	jsbind.Set(info, "hasUnpiped", realm.Bool(true))
	p.listeners.Add(p.onClose, p.onFinish, p.onDrain, p.onError, p.onEnd)
	p.listeners.Remove()
	p.detached = true
	// The drain that the source is waiting for will never reach it.
	if p.blocked {
		p.drained(nil)
	}
}

// unpipe is the unpipe method. A nil destination means all.
func (r *Readable) unpipe(destination *jsbind.Object) {
	var removed []*pipe
	if destination == nil {
		removed, r.pipes = r.pipes, nil
	} else if i := slices.IndexFunc(r.pipes, func(p *pipe) bool { return p.destination == destination }); i >= 0 {
		removed, r.pipes = []*pipe{r.pipes[i]}, slices.Concat(r.pipes[:i], r.pipes[i+1:])
	}
	if len(removed) == 0 {
		return
	}
	if len(r.pipes) == 0 {
		r.Pause()
	}
	realm := r.stream.Realm
	for _, p := range removed {
		info := realm.NewObject()
		jsbind.Set(info, "hasUnpiped", realm.Bool(false))
		events.Emit(realm, p.destination, "unpipe", r.stream.Object, info)
	}
}

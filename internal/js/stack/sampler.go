package stack

import (
	"sync/atomic"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Sampler lets other goroutines see the stack of a running script.
type Sampler struct {
	realm   *Realm
	receive func([]Frame)
	wanted  atomic.Bool
}

// A Frame is one call on a stack.
type Frame struct {
	Function     string
	FunctionLine int // Where the function starts.
	Position
}

// NewSampler takes a function for the script's own frames, innermost first. That runs on the
// runtime's goroutine, and must not use the runtime.
func (r *Realm) NewSampler(receive func([]Frame)) *Sampler {
	s := &Sampler{realm: r, receive: receive}
	r.Machine.OnSample(s.take)
	return s
}

// Request asks for the stack at the next call, turn of a loop or return of a native function.
// Any goroutine may call it.
func (s *Sampler) Request() {
	s.wanted.Store(true)
	s.realm.Machine.RequestSample()
}

// OwnFrames returns the script's own frames among the innermost depth, without following source maps.
func (r *Realm) OwnFrames(depth int) (stack []Frame) {
	for _, frame := range ownFrames(r.VM.CaptureCallStack(depth, nil)) {
		stack = append(stack, Frame{frame.FuncName(), r.unmappedPosition(gojaabi.AtStart(frame)).Line, r.unmappedPosition(frame)})
	}
	return stack
}

func (s *Sampler) take() {
	const maxFrames = 64

	if s.wanted.Swap(false) {
		s.receive(s.realm.OwnFrames(maxFrames))
	}
}

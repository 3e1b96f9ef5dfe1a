package engine

import (
	"slices"
	"sync/atomic"

	"github.com/dop251/goja"
)

// The states of a request to goja's profiler, as goja numbers them.
const (
	sampleNone int32 = iota
	sampleWanted
	sampleReady
)

// A Sampler lets one other goroutine see the stack of a running script. It is a
// tracker of goja's profiler that belongs to a single runtime.
type Sampler struct {
	realm  *Realm
	state  *int32
	count  *int
	frames []goja.StackFrame
}

// A Frame is one call on a stack.
type Frame struct {
	Function string
	Position
}

// NewSampler makes the realm check for a request after each instruction. Call it
// once, before any script runs.
func (r *Realm) NewSampler() *Sampler {
	s := &Sampler{realm: r}
	s.state, s.count, s.frames = r.installProfileTracker()
	return s
}

// Request asks for the stack at the end of the current instruction, which may be a
// long call of a native function.
func (s *Sampler) Request() { atomic.StoreInt32(s.state, sampleWanted) }

// Take returns the script's own frames, innermost first, once they are ready.
func (s *Sampler) Take() (stack []Frame, ready bool) {
	if !atomic.CompareAndSwapInt32(s.state, sampleReady, sampleNone) {
		return nil, false
	}
	s.realm.sourcesLock.Lock()
	defer s.realm.sourcesLock.Unlock()
	for _, frame := range s.realm.ownFrames(slices.Clone(s.frames[:min(*s.count, len(s.frames))])) {
		at := frame.Position()
		position := Position{File: at.Filename, Line: at.Line, Column: at.Column}
		if source := s.realm.sources[at.Filename]; source != nil {
			position = source.locateFrame(at.Line, at.Column-1)
		}
		stack = append(stack, Frame{frame.FuncName(), position})
	}
	return stack, true
}

package stream

import "github.com/gonode/gonode/internal/node/events"

// Most HTTP requests have no body and no listeners. Resuming one would take four
// ticks to emit readable, resume, end and close to nobody. This file owns the
// shortcut past that: both the test that no script could tell, and the jump.

// CloseIfUnobserved closes an empty stream that has ended, in one step, if no script
// could run before resuming it had done the same. Related is an emitter whose events
// would fall among the stream's. It reports whether it closed the stream.
func (r *Readable) CloseIfUnobserved(related *events.Emitter) bool {
	s := r.stream
	drained := r.ended && r.flow.flowing == unset && r.buffer.length == 0
	if !drained || !s.AutoDestroy || s.destroyed || r.otherTicksPending() ||
		s.Observed() || related.Observed() || s.overridesLifeCycle() {
		return false
	}
	r.SkipToClosed()
	return true
}

// otherTicksPending overlooks the tick in which this stream announces its end.
func (r *Readable) otherTicksPending() bool {
	ticks, _ := r.stream.Realm.Backlog()
	return ticks > 1 || ticks == 1 && !r.emittedReadable
}

func (s *Stream) overridesLifeCycle() bool {
	m := s.module
	return s.Replaced(&m.methods.resume) || s.Replaced(&m.methods.read) ||
		s.Replaced(&m.methods.destroy) || s.Replaced(&m.bridges.destroy)
}

// SkipToClosed puts an empty stream in its final state, and emits nothing.
func (r *Readable) SkipToClosed() {
	s := r.stream
	r.ended, r.endEmitted = true, true
	r.flow = flowState{flowing: on, paused: off}
	s.destroyed, s.closed, s.closeEmitted = true, true, true
}

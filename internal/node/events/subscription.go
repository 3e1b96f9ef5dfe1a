package events

import "github.com/gonode/gonode/jsbind"

// A subscription is what once and on listen to, on an emitter or an event target.
type subscription struct {
	realm     *jsbind.Realm
	source    *jsbind.Object
	signal    *jsbind.Object // may be nil
	isEmitter bool
	method    string // with which to listen to an emitter

	listeners Group
	stops     []func()
	holds     any // what its handlers keep
}

// subscribe checks the arguments (emitter, name, [options]).
func subscribe(r *jsbind.Realm, c jsbind.Call, method string) subscription {
	s := subscription{realm: r, method: method}
	if options := c.Argument(2); !jsbind.IsUndefined(options) {
		s.signal = r.CheckSignal(jsbind.Get(r.CheckObject(options, "options"), "signal"), "options.signal")
		if Aborted(s.signal) {
			panic(AbortError(r, s.signal))
		}
	}
	s.source, _ = c.Argument(0).(*jsbind.Object)
	s.isEmitter = s.source != nil && jsbind.IsFunction(r.Lookup(s.source, "on"))
	if !s.isEmitter && !jsbind.IsFunction(jsbind.Get(s.source, "addEventListener")) {
		panic(r.InvalidArgType("emitter", c.Argument(0), "EventEmitter"))
	}
	return s
}

func (s *subscription) listen(event key, handler Handler) {
	r, listener := s.realm, &Listener{handler: handler, holds: s.holds}
	if s.isEmitter {
		s.listeners.Add(listen(r, s.source, event, listener, s.method))
		return
	}
	name, function := event.value(r), listener.original(r)
	jsbind.Holding(listener.fn.Object, s.holds)
	r.Invoke(s.source, "addEventListener", name, function)
	s.stops = append(s.stops, func() { r.Invoke(s.source, "removeEventListener", name, function) })
}

// listenForFailure reports an error event, unless that is the awaited one, or an abort.
func (s *subscription) listenForFailure(awaited key, fail func(err jsbind.Value)) {
	if failure := (key{name: "error"}); s.isEmitter && awaited != failure {
		s.listen(failure, func(args []jsbind.Value) { fail(Arg(args, 0)) })
	}
	if s.signal != nil {
		s.stops = append(s.stops, OnAbort(s.realm, s.signal, func() { fail(AbortError(s.realm, s.signal)) }))
	}
}

func (s *subscription) end() {
	stops := s.stops
	s.stops = nil
	s.listeners.Remove()
	for _, stop := range stops {
		stop()
	}
}

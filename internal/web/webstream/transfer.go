package webstream

import (
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// newRelay makes a transform that passes on a structured clone of each chunk.
func (m *module) newRelay() *transform {
	relay := m.newTransform(strategy{highWaterMark: 1}, strategy{highWaterMark: 1}, m.resolved())
	relay.onTransform = m.NewFunc(func(c jsbind.Call) jsbind.Value {
		relay.enqueue(clone.Seal(m.Realm, c.Argument(0), nil).Open(m.Realm))
		return jsbind.Undefined
	})
	relay.transformer, relay.controller = jsbind.Undefined, m.NewObject()
	return relay
}

// local hands over an object that cannot leave its realm.
func (m *module) local(object *jsbind.Object) clone.Builder {
	return func(r *jsbind.Realm) *jsbind.Object {
		if r != m.Realm {
			panic(r.Unsupported("transferring a web stream to another thread"))
		}
		return object
	}
}

// Transfer implements clone.Transferable.
func (s *Readable) Transfer() clone.Builder {
	relay := s.module.newRelay()
	// The copy ends only once the original has been unlocked.
	s.pipeTo(relay.input, pipeOptions{preventClose: true}).then(func(jsbind.Value) { relay.input.close() }, nil)
	return s.module.local(relay.output.Object)
}

// Transfer implements clone.Transferable.
func (s *writable) Transfer() clone.Builder {
	relay := s.module.newRelay()
	relay.output.pipeTo(s, pipeOptions{})
	return s.module.local(relay.input.object)
}

// Transfer implements clone.Transferable.
func (t *transform) Transfer() clone.Builder {
	input, output := t.input.Transfer(), t.output.Transfer()
	return func(r *jsbind.Realm) *jsbind.Object {
		m := moduleOf(r)
		object := r.CreateObject(jsbind.Get(m.exports.Get("TransformStream"), "prototype").ToObject(r.VM))
		jsbind.Attach(object, &transform{module: m, input: jsbind.StateOf[writable](input(r)), output: ReadableOf(output(r))})
		return object
	}
}

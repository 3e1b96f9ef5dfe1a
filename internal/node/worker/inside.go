package worker

import (
	"slices"

	"github.com/gonode/gonode/internal/node/fs"
	loader "github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// A birth is what a worker's thread is given, and what it leaves behind. The
// parent does not touch it while that runs.
type birth struct {
	entry       entry
	name        string
	servesHooks bool // for module.register
	limits      limits
	// keepsFiles is the opposite of the option trackUnmanagedFds.
	keepsFiles bool
	parentPort *end // nil once the script has it
	// data holds workerData and the environment data.
	data       envelope
	workerData jsbind.Value

	// failure is the exception that ended the thread, if one did.
	failure func(*jsbind.Realm) jsbind.Value
}

// run is the first callback of a worker's thread.
func (m *module) run(online func()) {
	r, b := m.r, m.birth
	process.BecomeWorker(r, func(thrown jsbind.Value) { b.failure = sealFailure(r, thrown) })
	fs.BecomeWorker(r, !b.keepsFiles)
	sealed := b.data
	b.data = envelope{}
	data, _ := m.unseal(sealed)
	b.workerData = jsbind.Get(data, "0")
	m.environmentData, _ = jsbind.Get(data, "1").(*jsbind.Object)
	online()

	switch {
	case b.servesHooks:
		loader.ServeHooks(r)
	case b.entry.path != "":
		loader.RunMain(r, b.entry.path)
	case b.entry.dataURL != "":
		loader.RunURL(r, b.entry.dataURL)
	default:
		loader.RunSource(r, evalName, b.entry.source, func(jsbind.Value) {})
	}
}

// sealFailure copies an uncaught exception. Unlike a message, an error keeps its
// name and its own properties, and what cannot be copied is described or left out.
func sealFailure(r *jsbind.Realm, thrown jsbind.Value) func(*jsbind.Realm) jsbind.Value {
	seal := func(read func() jsbind.Value) (message *clone.Message) {
		r.Try(func() { message = clone.Seal(r, read(), nil) })
		return message
	}
	if !jsbind.IsError(thrown) {
		if message := seal(func() jsbind.Value { return thrown }); message != nil {
			return message.Open
		}
		text := "[object Object]"
		r.Try(func() { text = r.Hooks.Inspect(r, thrown) })
		return func(r *jsbind.Realm) jsbind.Value { return r.String(text) }
	}

	type property struct {
		name       string
		value      *clone.Message
		enumerable bool
	}
	object, kind := thrown.ToObject(r.VM), "Error"
	for _, name := range []string{"EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"} {
		if r.VM.InstanceOf(object, r.Intrinsic(name)) {
			kind = name
		}
	}
	var properties []property
	enumerable := object.Keys()
	for _, name := range append([]string{"name", "message"}, object.GetOwnPropertyNames()...) {
		if value := seal(func() jsbind.Value { return object.Get(name) }); value != nil {
			properties = append(properties, property{name, value, slices.Contains(enumerable, name)})
		}
	}
	return func(r *jsbind.Realm) jsbind.Value {
		copied := r.NewError(kind, "")
		jsbind.DefineHidden(copied, "stack", jsbind.Undefined)
		for _, p := range properties {
			if p.enumerable {
				jsbind.Define(copied, p.name, p.value.Open(r))
			} else {
				jsbind.DefineHidden(copied, p.name, p.value.Open(r))
			}
		}
		return copied
	}
}

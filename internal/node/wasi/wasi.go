// Package wasi is node:wasi, on wazero's implementation of preview 1.
package wasi

import (
	"context"
	"crypto/rand"
	_ "embed"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	preview1 "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/internal/web/webassembly"
	"github.com/gonode/gonode/jsbind"
)

//go:embed wasi.js
var source string

var script = jsbind.NewScript("node:wasi", source)

// Module builds node:wasi.
func Module(r *jsbind.Realm) jsbind.Value {
	r.Warn("WASI is an experimental feature and might change at any time", "ExperimentalWarning", "")
	native := r.NewObject()
	r.Method(native, "newSystem", 6, func(c jsbind.Call) jsbind.Value {
		s := &system{Realm: r, forwarded: map[string]jsbind.Native{}}
		s.configure(c)
		return s.object()
	})
	return script.Run(r, native)
}

// systemCalls holds no state: each of its functions works on the memory and descriptors of its caller.
type systemCalls struct {
	api.Module
	names      []string
	signatures []wasmbinary.Signature
}

var sharedCalls = sync.OnceValues(func() (calls systemCalls, err error) {
	ctx := context.Background()
	code, err := preview1.NewBuilder(webassembly.Compiler()).Compile(ctx)
	if err != nil {
		return calls, err
	}
	definitions := code.ExportedFunctions()
	calls.names = slices.Sorted(maps.Keys(definitions))
	for _, name := range calls.names {
		calls.signatures = append(calls.signatures, wasmbinary.Signature{Params: definitions[name].ParamTypes(), Results: definitions[name].ResultTypes()})
	}
	calls.Module, err = webassembly.InstantiateOnce(ctx, code, wazero.NewModuleConfig(), nil)
	return calls, err
})

func (s *system) configure(c jsbind.Call) {
	r := s.Realm
	stringsAt := func(position int) (texts []string) {
		for _, item := range r.CheckArray(c.Argument(position), "list") {
			texts = append(texts, item.String())
		}
		return texts
	}
	streamAt := func(position int) stream { return stream{r, c.Argument(position)} }

	config := wazero.NewModuleConfig().WithArgs(stringsAt(0)...).
		WithStdin(streamAt(3)).WithStdout(streamAt(4)).WithStderr(streamAt(5)).
		WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader).WithOsyield(runtime.Gosched).
		WithNanosleep(func(nanoseconds int64) { sleep(r, time.Duration(nanoseconds)) })
	for variable := range slices.Chunk(stringsAt(1), 2) {
		config = config.WithEnv(variable[0], variable[1])
	}
	mounts := wazero.NewFSConfig()
	for preopen := range slices.Chunk(stringsAt(2), 2) {
		mounts = mounts.(sysfs.FSConfig).WithSysFSMount(s.preopen(preopen[1]), preopen[0])
	}
	s.config = config.WithFSConfig(mounts)
}

// sleep wakes now and then to let an interrupt in.
func sleep(r *jsbind.Realm, duration time.Duration) {
	defer webassembly.CarryPanic()
	for end := time.Now().Add(duration); time.Now().Before(end); {
		time.Sleep(min(time.Until(end), 10*time.Millisecond))
		r.Engine.Machine.Poll()
	}
}

// A system is the state behind one WASI object.
type system struct {
	*jsbind.Realm
	config wazero.ModuleConfig
	// forwarder makes the system calls for the script's module, whose memory it shares. Closing it would
	// free that memory, so files that the module leaves open are closed when they are collected.
	forwarder api.Module
	// forwarded holds those of its functions that have been called.
	forwarded map[string]jsbind.Native

	// exactCode is how the current call has failed, if wazero would not say so.
	exactCode int
	// located, if set, receives the path of the current call, which then does nothing.
	located *location
}

func (s *system) object() *jsbind.Object {
	shared, err := sharedCalls()
	s.Check(err)
	object, calls := s.NewObject(), s.NewObject()
	for _, name := range shared.names {
		s.Method(calls, name, 0, func(c jsbind.Call) jsbind.Value { return s.Int(s.call(name, c.Arguments)) })
	}
	jsbind.Define(object, "calls", calls)
	s.Method(object, "bind", 1, func(c jsbind.Call) jsbind.Value {
		s.bind(shared, c.Argument(0))
		return jsbind.Undefined
	})
	return object
}

func (s *system) bind(calls systemCalls, memory jsbind.Value) {
	holder, limits := webassembly.MemoryHolder(s.Realm, memory)
	if holder == nil {
		panic(s.TypeError("ERR_INVALID_ARG_TYPE", `"instance.exports.memory" property must be a WebAssembly.Memory object`))
	}
	code, err := webassembly.Compiler().CompileModule(s.Host.Lifetime, wasmbinary.Forwarder(limits, calls.names, calls.signatures))
	s.Check(err)
	s.forwarder, err = webassembly.InstantiateOnce(s.Host.Lifetime, code, s.config, func(name string) api.Module {
		if name == wasmbinary.FunctionsModule {
			return calls.Module
		}
		return holder
	})
	s.Check(err)
}

package webassembly

import (
	"context"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
)

const features = api.CoreFeaturesV2 | experimental.CoreFeaturesThreads | experimental.CoreFeaturesTailCall |
	experimental.CoreFeaturesExtendedConst | experimental.CoreFeaturesExceptionHandling

// CacheDirectory, if it is set before the first compilation, keeps machine code from one run to the next.
var CacheDirectory string

// The cache holds wazero's engine, in which equal modules share their machine code.
var engineConfig = sync.OnceValue(func() wazero.RuntimeConfig {
	cache := wazero.NewCompilationCache()
	if CacheDirectory != "" {
		// As in Node, a directory that cannot be used only makes things slower.
		if onDisk, err := wazero.NewCompilationCacheWithDir(CacheDirectory); err == nil {
			cache = onDisk
		}
	}
	return wazero.NewRuntimeConfig().WithCoreFeatures(features).WithCompilationCache(cache)
})

// Compiler returns the runtime that compiles for the whole process, so that all modules agree on
// the numbers of their types. Nothing is instantiated in it. Any goroutine may use it.
var Compiler = sync.OnceValue(func() wazero.Runtime {
	return wazero.NewRuntimeWithConfig(context.Background(), engineConfig())
})

// A compiled module belongs to no realm.
type compiled struct {
	*wasmbinary.Module
	code wazero.CompiledModule
}

func compile(ctx context.Context, source []byte) (*compiled, error) {
	prepared, err := wasmbinary.Prepare(source)
	if err != nil {
		return nil, err
	}
	const bytesPerWorker = 64 << 10
	ctx = experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), len(source)/bytesPerWorker))
	code, err := Compiler().CompileModule(ctx, prepared.Binary)
	if err != nil {
		return nil, err
	}
	prepared.Binary = nil
	result := &compiled{prepared, code}
	runtime.AddCleanup(result, release, code)
	return result, nil
}

// validate uses the interpreter, which gets through a module ten times as fast as the compiler.
func validate(ctx context.Context, source []byte) bool {
	prepared, err := wasmbinary.Prepare(source)
	if err != nil {
		return false
	}
	interpreter := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(features))
	_, err = interpreter.CompileModule(ctx, prepared.Binary)
	return err == nil
}

// release lets the engine forget a module. Its instances go on working.
func release(code wazero.CompiledModule) {
	_ = code.Close(context.Background()) // It cannot fail.
}

// instantiate links a module to what resolve finds. A wazero runtime keeps its instances until they
// are closed, so each gets one of its own, and Go's collector frees the two together.
func instantiate(ctx context.Context, code wazero.CompiledModule, config wazero.ModuleConfig, resolve experimental.ImportResolver) (api.Module, error) {
	ctx = experimental.WithImportResolver(ctx, resolve)
	return wazero.NewRuntimeWithConfig(ctx, engineConfig()).InstantiateModule(ctx, code, config.WithStartFunctions())
}

// InstantiateOnce instantiates a module that [Compiler] has compiled, and releases its code.
func InstantiateOnce(ctx context.Context, code wazero.CompiledModule, config wazero.ModuleConfig, resolve experimental.ImportResolver) (api.Module, error) {
	defer release(code)
	return instantiate(ctx, code, config, resolve)
}

// An export is a table, memory, global or tag, by the name that an instance of wazero's has for it.
type export struct {
	owner api.Module
	name  string
}

// hold instantiates a [wasmbinary.Holder], which may import from an owner.
func hold(ctx context.Context, binary []byte, owner api.Module) (export, error) {
	code, err := Compiler().CompileModule(ctx, binary)
	if err != nil {
		return export{}, err
	}
	holder, err := InstantiateOnce(ctx, code, wazero.NewModuleConfig(), func(string) api.Module { return owner })
	return export{holder, wasmbinary.HeldName}, err
}

// An external is what tables, memories, globals and tags have in common.
type external struct {
	export
	wasmbinary.Type
}

// holder returns a module from which any other can import the thing.
func (m *module) holder(e *external) api.Module {
	if e.name != wasmbinary.HeldName {
		held, err := hold(m.ctx, wasmbinary.Holder(e.Type, e.name), e.owner)
		m.Check(err)
		e.export = held
	}
	return e.owner
}

// define makes a new table, memory, global or tag.
func (m *module) define(ctx context.Context, t wasmbinary.Type) external {
	held, err := hold(ctx, wasmbinary.Holder(t, ""), nil)
	if err != nil {
		panic(m.NewError("RangeError", "WebAssembly: could not allocate the "+t.Kind.String()+": "+err.Error()))
	}
	return external{held, t}
}

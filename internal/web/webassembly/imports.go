package webassembly

import (
	"fmt"
	"strconv"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

// link reads an import object, and returns the modules that the prepared module imports, by name.
func (m *module) link(i *instance, imports jsbind.Value) map[string]api.Module {
	if !objects.IsObject(imports) && (len(i.source.Imports) > 0 || !jsbind.IsUndefined(imports)) {
		panic(m.typeError("WebAssembly.Instance(): Imports argument must be present and must be an object"))
	}
	providers := map[string]api.Module{}
	functions := Compiler().NewHostModuleBuilder(wasmbinary.FunctionsModule)
	functions.NewFunctionBuilder().WithGoFunction(api.GoFunc(m.poll), nil, []api.ValueType{wasmbinary.I32}).Export(wasmbinary.PollName)

	for position, imported := range i.source.Imports {
		where := fmt.Sprintf("WebAssembly.Instance(): Import #%d %q", position, imported.Module)
		namespace := jsbind.Get(imports, imported.Module)
		if !objects.IsObject(namespace) {
			panic(m.typeError(where + ": module is not an object or function"))
		}
		value, t := jsbind.Get(namespace, imported.Name), i.source.Types[imported.Kind][imported.Index]

		var problem string
		if imported.Kind == wasmbinary.Function {
			problem = i.importFunction(imported.Index, t.Signature, value)
			callee, _ := jsbind.AsFunc(value)
			host := m.hostFunction(callee, t.Signature, i.links)
			functions.NewFunctionBuilder().WithGoFunction(host, t.Signature.Params, t.Signature.Results).Export(strconv.Itoa(position))
		} else {
			providers[strconv.Itoa(position)], problem = m.importExternal(i, imported.Item, t, value)
		}
		if problem != "" {
			m.Check(&apiError{"LinkError", fmt.Sprintf("%s %q: %s", where, imported.Name, problem)})
		}
	}

	code, err := functions.Compile(m.ctx)
	m.Check(err)
	providers[wasmbinary.FunctionsModule], err = InstantiateOnce(m.ctx, code, wazero.NewModuleConfig(), nil)
	m.Check(err)
	return providers
}

func (i *instance) importFunction(index uint32, signature wasmbinary.Signature, value jsbind.Value) (problem string) {
	if !jsbind.IsFunction(value) {
		return "function import requires a callable"
	}
	if f := functionOf(value); f != nil {
		if !f.signature.Equal(signature) {
			return "imported function does not match the expected type"
		}
		// It keeps its identity if it is exported again.
		i.functions[index] = f
		i.links.join(f.instance.links)
	}
	return ""
}

// importExternal leaves it to wazero to compare limits and types.
func (m *module) importExternal(i *instance, item wasmbinary.Item, t wasmbinary.Type, value jsbind.Value) (holder api.Module, problem string) {
	var e *external
	switch item.Kind {
	case wasmbinary.Table:
		imported := jsbind.StateOf[table](value)
		if imported == nil {
			return nil, "table import requires a WebAssembly.Table"
		}
		i.links.join(imported.links)
		e = &imported.external
	case wasmbinary.Memory:
		imported := jsbind.StateOf[memory](value)
		if imported == nil {
			return nil, "memory import must be a WebAssembly.Memory object"
		}
		if imported.Limits.Shared != t.Limits.Shared {
			return nil, "mismatch in shared state of memory declaration and import"
		}
		e = &imported.external
	case wasmbinary.Global:
		imported := jsbind.StateOf[global](value)
		if imported == nil {
			if problem := constantProblem(t, value); problem != "" {
				return nil, problem
			}
			imported = m.makeGlobal(t, i.links, m.encode(i.links, t.Value, value))
			value = m.globals.Wrap(imported)
		}
		if _, isVariable := imported.variable.(api.MutableGlobal); isVariable && !imported.Mutable {
			return nil, "gonode does not support importing a reference as an immutable global"
		}
		if isReference(t.Value) {
			i.links.join(imported.links)
		}
		e = &imported.external
	default:
		imported := jsbind.StateOf[tag](value)
		if imported == nil {
			return nil, "tag import requires a WebAssembly.Tag"
		}
		e = &imported.external
	}
	i.objects[item] = value.(*jsbind.Object)
	return m.holder(e), ""
}

// constantProblem says why a plain value cannot be imported as a global, or is empty.
func constantProblem(t wasmbinary.Type, value jsbind.Value) string {
	switch {
	case t.Mutable:
		return "imported mutable global must be a WebAssembly.Global object"
	case isReference(t.Value), t.Value == wasmbinary.I64 && goja.IsBigInt(value), t.Value != wasmbinary.I64 && goja.IsNumber(value):
		return ""
	default:
		return "global import must be a number, valid Wasm reference, or WebAssembly.Global object"
	}
}

package vm

import (
	_ "embed"

	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed modules.js
	modulesSource string
	modulesScript = jsbind.NewScript("node:internal/vm/module", modulesSource)
)

func (n natives) addModules() {
	n.add("defineModules", func(jsbind.Call) jsbind.Value { return modulesScript.Run(n.Realm, n.object) })
	n.add("compileModule", func(c jsbind.Call) jsbind.Value {
		context, importFunction, newMeta := n.realmOf(c.Argument(2)), c.Argument(3).(*jsbind.Object), n.CheckFunc(c.Argument(4), "newMeta")
		return n.handleOf(module.NewSourceTextModule(context, fileOf(c), importFunction, func() jsbind.Value {
			return newMeta.Call(jsbind.Undefined)
		}))
	})
	n.add("synthesize", func(c jsbind.Call) jsbind.Value {
		exports, run := c.Argument(1).(*jsbind.Object), n.CheckFunc(c.Argument(2), "run")
		return n.handleOf(module.NewSyntheticModule(n.realmOf(c.Argument(0)), exports.Keys(), exports.Get, func() { run.Call(jsbind.Undefined) }))
	})

	method := func(name string, body func(m *module.VMModule, argument jsbind.Value) jsbind.Value) {
		n.add(name, func(c jsbind.Call) jsbind.Value { return body(moduleOf(c.Argument(0)), c.Argument(1)) })
	}
	method("requests", func(m *module.VMModule, _ jsbind.Value) jsbind.Value { return m.Requests() })
	method("awaits", func(m *module.VMModule, _ jsbind.Value) jsbind.Value { return n.Bool(m.Awaits()) })
	method("status", func(m *module.VMModule, _ jsbind.Value) jsbind.Value { return n.String(m.Status()) })
	method("failure", func(m *module.VMModule, _ jsbind.Value) jsbind.Value { return m.Failure() })
	method("namespace", func(m *module.VMModule, _ jsbind.Value) jsbind.Value { return m.Namespace() })
	method("supply", func(m *module.VMModule, handles jsbind.Value) jsbind.Value {
		var dependencies []*module.VMModule
		for _, handle := range jsbind.Items(handles.(*jsbind.Object)) {
			dependencies = append(dependencies, moduleOf(handle))
		}
		m.Supply(dependencies)
		return nil
	})
	method("link", func(m *module.VMModule, _ jsbind.Value) jsbind.Value {
		m.Link()
		return nil
	})
	method("publish", func(m *module.VMModule, _ jsbind.Value) jsbind.Value {
		m.Publish()
		return nil
	})
	method("evaluate", func(m *module.VMModule, context jsbind.Value) jsbind.Value {
		completion := m.Evaluate()
		runOwnJobs(context)
		return completion
	})
}

func moduleOf(handle jsbind.Value) *module.VMModule { return jsbind.StateOf[module.VMModule](handle) }

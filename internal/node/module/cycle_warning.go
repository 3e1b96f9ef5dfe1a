package module

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// watchCycle makes the exports of a half-loaded module warn when a property that
// is not there yet is read, which is the usual symptom of a require cycle.
func (l *loader) watchCycle(module *jsbind.Object) {
	state := jsbind.OwnStateOf[moduleState](module)
	exports, ok := module.Get("exports").(*jsbind.Object)
	plain := l.Intrinsic("Object.prototype")
	if state == nil || !ok || objects.IsProxy(exports) || exports.Prototype() != plain || jsbind.Truthy(exports.Get("__esModule")) {
		return
	}

	warn := func(name string, value jsbind.Value) jsbind.Value {
		if value == nil && name != "__esModule" {
			l.Warn("Accessing non-existent property '"+name+"' of module exports inside circular dependency", "Warning", "")
		}
		return jsbind.OrUndefined(value)
	}
	watcher := l.VM.NewProxy(l.NewObject(), &goja.ProxyTrapConfig{
		Get: func(target *jsbind.Object, name string, _ jsbind.Value) jsbind.Value {
			return warn(name, target.Get(name))
		},
		GetSym: func(target *jsbind.Object, key *goja.Symbol, _ jsbind.Value) jsbind.Value {
			if jsbind.IsHiddenKey(key) {
				return jsbind.Undefined
			}
			return warn("Symbol("+key.String()+")", target.GetSymbol(key))
		},
	})

	prototype := l.VM.ToValue(watcher).(*jsbind.Object)
	if exports.SetPrototype(prototype) == nil { // The exports may be frozen.
		state.unwatch = func() {
			if exports.Prototype() == prototype {
				_ = exports.SetPrototype(plain)
			}
		}
	}
}

func (l *loader) unwatchCycle(module *jsbind.Object) {
	if state := jsbind.OwnStateOf[moduleState](module); state != nil && state.unwatch != nil {
		state.unwatch()
		state.unwatch = nil
	}
}

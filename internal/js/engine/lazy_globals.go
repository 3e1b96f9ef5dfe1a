package engine

import (
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// goja builds each global when it is first read. One that scripts can reach in no
// other way is repaired at that moment, so a runtime pays only for those that it uses.

var repairedGlobals = sync.OnceValue(func() *template {
	repairs := map[unistring.String]func(*Realm, *goja.Object){
		"Date":    (*Realm).repairLocalTime,
		"Proxy":   (*Realm).repairProxy,
		"Reflect": (*Realm).repairReflect,
		"eval":    (*Realm).repairEval,
		"Promise": func(r *Realm, class *goja.Object) { r.builtins.promise = class },
	}
	for name, size := range map[unistring.String]float64{
		"Int8Array": 1, "Uint8ClampedArray": 1, "Uint16Array": 2, "Int16Array": 2, "Float16Array": 2,
		"Uint32Array": 4, "Int32Array": 4, "Float32Array": 4,
		"Float64Array": 8, "BigInt64Array": 8, "BigUint64Array": 8,
	} {
		repairs[name] = func(r *Realm, class *goja.Object) { r.limitBufferLength(class, size) }
	}

	globals, makers := (*templateOf(goja.New().GlobalObject())).clone()
	for name, repair := range repairs {
		build := makers[name]
		makers[name] = func(vm *goja.Runtime) goja.Value {
			entry := build(vm)
			repair(machineOf(vm).realm(), dataOf(entry).(*goja.Object))
			return entry
		}
	}
	return globals
})

func (r *Realm) repairReflect(reflect *goja.Object) {
	r.wrap(reflect, "apply", r.limitArgumentList(2))
	r.wrap(reflect, "construct", r.limitArgumentList(1))
	r.wrap(reflect, "getPrototypeOf", r.getPrototypeOf)
}

package engine

import (
	_ "unsafe" // for linkname

	"github.com/dop251/goja"
)

// A Promise is settled directly. One from goja's API comes with two resolving
// functions, which cost three times as much as the promise itself.
type Promise struct {
	objectHandle
	promiseObject
}

// NewPromise makes a pending promise. It is a native one even if a script has replaced
// the global Promise.
func NewPromise(vm *goja.Runtime) *Promise {
	p := new(Promise)
	p.become(vm, kinds.promise, kinds.plainClass, &p.ordinaryObject, promisePrototype(vm))
	return p
}

// Object returns the promise as scripts see it.
func (p *Promise) Object() *goja.Object { return p.val }

// Fulfil fulfils a pending promise with a value, which is not taken for a thenable.
func (p *Promise) Fulfil(value goja.Value) {
	if p.state == goja.PromiseStatePending {
		fulfill(&p.promiseObject, value)
	}
}

// Reject rejects a pending promise.
func (p *Promise) Reject(reason goja.Value) {
	if p.state == goja.PromiseStatePending {
		reject(&p.promiseObject, reason)
	}
}

//go:linkname promisePrototype github.com/dop251/goja.(*Runtime).getPromisePrototype
func promisePrototype(*goja.Runtime) *goja.Object

//go:linkname fulfill github.com/dop251/goja.(*Promise).fulfill
func fulfill(*promiseObject, goja.Value) goja.Value

//go:linkname reject github.com/dop251/goja.(*Promise).reject
func reject(*promiseObject, goja.Value) goja.Value

// resultOf returns where a settled promise keeps its value.
func resultOf(promise *goja.Object) *goja.Value {
	return &objectOfKind[promiseObject](promise, kinds.promise).result
}

package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// constructForTarget stands in for Reflect.construct. When the new target has no prototype to give, a
// constructor falls back on one from its own realm, where the language wants that of the target's.
func constructForTarget(call Call, original gojaabi.Native) Value {
	target, hasTarget := call.Argument(2).(*goja.Object)
	instance := original(call).(*goja.Object)
	if !hasTarget || objects.IsProxy(instance) || instance.Prototype() == nil {
		return instance
	}

	home, fallback := objects.RealmOf(functionBehind(target)), instance.Prototype()
	if home == objects.RealmOf(fallback) || objects.IsObject(objects.Property(target, "prototype")) {
		return instance
	}
	if counterpart := home.Counterpart(fallback); counterpart != nil {
		gojaabi.ImplementationOf(instance).SetProto(counterpart, false)
	}
	return instance
}

// functionBehind looks through proxies and bound functions.
func functionBehind(function *goja.Object) *goja.Object {
	for {
		var inner *goja.Object
		if bound := objects.As[boundFunction](function); bound != nil {
			inner = bound.target
		} else if objects.IsProxy(function) {
			inner = objects.ProxyTarget(function)
		}
		if inner == nil {
			return function
		}
		function = inner
	}
}

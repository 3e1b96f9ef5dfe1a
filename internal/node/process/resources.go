package process

import (
	"slices"

	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// activeResources lists what keeps the loop alive, by the names that Node gives.
func activeResources(r *jsbind.Realm) []string {
	names := r.Requests()
	for _, resource := range []struct {
		kind uv.KeeperKind
		name string
	}{
		{uv.ConnectKeeper, "ConnectWrap"},
		{uv.TCPServerKeeper, "TCPServerWrap"},
		{uv.TCPKeeper, "TCPSocketWrap"},
		{uv.PipeKeeper, "PipeWrap"},
		{uv.TTYKeeper, "TTYWrap"},
		{uv.UDPKeeper, "UDPWrap"},
		{uv.ProcessKeeper, "ProcessWrap"},
		{uv.FSEventKeeper, "FSEventWrap"},
	} {
		for range r.Loop.Keepers(resource.kind) {
			names = append(names, resource.name)
		}
	}
	return append(names, timers.Active(r)...)
}

// activeHandles lists the sockets, servers and child processes that are open and referenced, the oldest first.
func activeHandles(r *jsbind.Realm) jsbind.Value {
	var objects []jsbind.Value
	for owner := range r.Loop.Owners() {
		if object, ok := owner.(*jsbind.Object); ok {
			objects = append(objects, object)
		}
	}
	slices.Reverse(objects)
	return r.NewArray(objects...)
}

// activeRequests has an object for each file request. Callers go by the name of its constructor, which is all that it has.
func activeRequests(r *jsbind.Realm) jsbind.Value {
	var objects []jsbind.Value
	for _, name := range r.Requests() {
		prototype := r.NewObject()
		jsbind.DefineHidden(prototype, "constructor", r.NewFunction(name, 0, func(jsbind.Call) jsbind.Value { return nil }))
		objects = append(objects, r.CreateObject(prototype))
	}
	return r.NewArray(objects...)
}

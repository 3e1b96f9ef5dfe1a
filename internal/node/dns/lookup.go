// Package dns owns node:dns.
package dns

import (
	"context"
	"net"
	"net/netip"

	"github.com/gonode/gonode/jsbind"
)

// Module builds node:dns.
func Module(r *jsbind.Realm) jsbind.Value {
	exports := r.VM.NewObject()
	r.Method(exports, "lookup", 3, func(c jsbind.Call) jsbind.Value {
		host, all := r.CheckString(c.Argument(0), "hostname"), jsbind.Get(c.Argument(1), "all").ToBoolean()
		callback, saved := r.CheckFunc(c.Argument(len(c.Arguments)-1), "callback"), r.Context()
		var found []netip.Addr
		var err error
		r.Loop.QueueSlowWork(func() { found, err = net.DefaultResolver.LookupNetIP(context.Background(), "ip", host) }, func(error) {
			r.Enter(saved, func() {
				if err != nil {
					callback.Call(jsbind.Undefined, r.Error("ENOTFOUND", "getaddrinfo ENOTFOUND %s", host))
					return
				}
				var entries []jsbind.Value
				for _, address := range found {
					entry, family := r.VM.NewObject(), 6
					if address = address.Unmap(); address.Is4() {
						family = 4
					}
					jsbind.Set(entry, "address", r.String(address.String()))
					jsbind.Set(entry, "family", r.Int(family))
					entries = append(entries, entry)
				}
				if all {
					callback.Call(jsbind.Undefined, jsbind.Null, r.NewArray(entries...))
				} else {
					callback.Call(jsbind.Undefined, jsbind.Null, jsbind.Get(entries[0], "address"), jsbind.Get(entries[0], "family"))
				}
			})
		})
		return jsbind.Undefined
	})
	return exports
}

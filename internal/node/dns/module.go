// Package dns owns node:dns: look-ups through the system's resolver, on the thread
// pool, and queries to name servers.
package dns

import (
	"context"
	"errors"
	"strings"

	"github.com/gonode/gonode/internal/node/perf"
	"github.com/gonode/gonode/jsbind"
)

type module struct {
	realm    *jsbind.Realm
	order    string
	resolver *resolver
}

func moduleOf(r *jsbind.Realm) *module {
	return jsbind.Shared(r, func(m *module, r *jsbind.Realm) {
		m.realm, m.order, m.resolver = r, "verbatim", newResolver(r, nil)
		if order, given := r.Host.Flag("dns-result-order"); given {
			m.order = order
		}
	})
}

// An operation is one look-up or query, for both the callback and the promise form.
type operation struct {
	name   string
	detail func() *jsbind.Object           // for a performance entry
	work   func(ctx context.Context) error // nil if the answer is known already
	slow   bool                            // work may block a thread
	result func() jsbind.Value
	// lastPosted, unless slow, is closed when the outcome of the resolver's latest
	// query is on its way to the loop. So cancelled ones fail in the order they were made.
	lastPosted *chan struct{}
	// spread names the properties of the result that a callback gets as arguments.
	spread []string
	// refusal, if set, is thrown by the callback form and rejects the promise form.
	refusal error
}

func (m *module) start(op operation, done func(failure, result jsbind.Value)) {
	r, began := m.realm, m.realm.Now()
	if op.refusal != nil {
		done(r.ErrorValue(op.refusal), nil)
		return
	}
	if op.work == nil {
		r.NextTick(func() { done(nil, op.result()) })
		return
	}
	var err error
	saved := r.Context()
	work := func() { err = op.work(r.Host.Lifetime) }
	finish := func() {
		r.Enter(saved, func() {
			if err != nil {
				done(r.ErrorValue(err), nil)
				return
			}
			result := op.result()
			done(nil, result)
			if perf.Observed(r, "dns") {
				detail := op.detail()
				jsbind.Define(detail, "result", result)
				perf.Record(r, op.name, "dns", began, detail)
			}
		})
	}
	if op.slow {
		r.Loop.QueueSlowWork(work, func(error) { finish() })
		return
	}
	release := r.Loop.Hold()
	previous, posted := *op.lastPosted, make(chan struct{})
	*op.lastPosted = posted
	go func() {
		defer close(posted)
		work()
		if failure, ok := errors.AsType[*queryError](err); ok && failure.code == cancelled && previous != nil {
			<-previous
		}
		r.Loop.Post(func() {
			release()
			finish()
		})
	}()
}

// A form makes a function of an operation.
type form func(prepare func(jsbind.Call) operation) jsbind.Native

func (m *module) callbackForm(prepare func(jsbind.Call) operation) jsbind.Native {
	return func(c jsbind.Call) jsbind.Value {
		last := c.Argument(max(len(c.Arguments)-1, 0))
		if jsbind.IsFunction(last) {
			c.Arguments = c.Arguments[:len(c.Arguments)-1]
		}
		op := prepare(c)
		callback := m.realm.CheckFunc(last, "callback")
		m.realm.Check(op.refusal)
		m.start(op, func(failure, result jsbind.Value) {
			args := []jsbind.Value{jsbind.OrNull(failure)}
			if failure == nil && op.spread == nil {
				args = append(args, result)
			} else if failure == nil {
				for _, name := range op.spread {
					args = append(args, jsbind.Get(result, name))
				}
			}
			callback.Call(jsbind.Undefined, args...)
		})
		return m.realm.NewObject()
	}
}

func (m *module) promiseForm(prepare func(jsbind.Call) operation) jsbind.Native {
	return func(c jsbind.Call) jsbind.Value {
		op, promise := prepare(c), m.realm.NewDeferred()
		m.start(op, func(failure, result jsbind.Value) {
			if failure != nil {
				promise.Reject(failure)
			} else {
				promise.Resolve(result)
			}
		})
		return promise.Promise
	}
}

// addResolverMethods adds the methods that a Resolver and the module have in common.
func addResolverMethods(r *jsbind.Realm, object *jsbind.Object, as form, of func(this jsbind.Value) *resolver) {
	query := func(name string, prepare func(*resolver, jsbind.Call) operation) {
		r.Method(object, name, 2, as(func(c jsbind.Call) operation { return prepare(of(c.This), c) }))
	}
	query("resolve", (*resolver).resolve)
	query("reverse", (*resolver).reverse)
	for _, kind := range recordTypes {
		query("resolve"+kind.method, func(res *resolver, c jsbind.Call) operation { return res.resolveAs(kind, c) })
	}
	r.Method(object, "getServers", 0, func(c jsbind.Call) jsbind.Value { return of(c.This).getServers(c) })
	r.Method(object, "setServers", 1, func(c jsbind.Call) jsbind.Value { return of(c.This).setServers(c) })
}

func (m *module) exports(as form) *jsbind.Object {
	r, exports := m.realm, m.realm.NewObject()
	r.Method(exports, "lookup", 3, as(m.lookup))
	r.Method(exports, "lookupService", 3, as(m.lookupService))
	addResolverMethods(r, exports, as, func(jsbind.Value) *resolver { return m.resolver })
	r.Lazy(exports, "Resolver", func() jsbind.Value {
		class := jsbind.NewClass[resolver](r, jsbind.ClassSpec{
			Name: "Resolver", Style: jsbind.Modern,
			Init: func(this *jsbind.Object, c jsbind.Call) { jsbind.Attach(this, newResolver(r, c.Argument(0))) },
		})
		addResolverMethods(r, class.Prototype, as, class.Self)
		class.Method("setLocalAddress", 2, (*resolver).setLocalAddress)
		class.Method("cancel", 0, (*resolver).cancelAll)
		return class.Constructor
	})
	r.Method(exports, "getDefaultResultOrder", 0, func(jsbind.Call) jsbind.Value { return r.String(m.order) })
	r.Method(exports, "setDefaultResultOrder", 1, func(c jsbind.Call) jsbind.Value {
		m.order = r.CheckOneOf(c.Argument(0), "dnsOrder", orders...)
		return jsbind.Undefined
	})
	for code := range strings.FieldsSeq(`NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP
		CONNREFUSED TIMEOUT FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI
		ADDRGETNETWORKPARAMS CANCELLED`) {
		jsbind.Define(exports, code, r.String("E"+code))
	}
	jsbind.Define(exports, "EOF", r.String("EOF"))
	return exports
}

// Module builds node:dns.
func Module(r *jsbind.Realm) jsbind.Value {
	m := moduleOf(r)
	exports := m.exports(m.callbackForm)
	jsbind.Define(exports, "ADDRCONFIG", r.Int(hintAddrConfig))
	jsbind.Define(exports, "V4MAPPED", r.Int(hintV4Mapped))
	jsbind.Define(exports, "ALL", r.Int(hintAll))
	r.Lazy(exports, "promises", func() jsbind.Value { return r.Require("dns/promises") })
	for name, promised := range map[string]func(jsbind.Call) operation{"lookup": m.lookup, "lookupService": m.lookupService} {
		jsbind.DefineSymbol(exports.Get(name).(*jsbind.Object), r.SymbolFor("nodejs.util.promisify.custom"),
			r.NewFunction(name, 2, m.promiseForm(promised)))
	}
	return exports
}

// Promises builds node:dns/promises.
func Promises(r *jsbind.Realm) jsbind.Value {
	m := moduleOf(r)
	return m.exports(m.promiseForm)
}

package process

import (
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// BecomeWorker takes from a realm what belongs to the main thread. An exception
// that ends the realm is given to failed, while JavaScript can still run.
func BecomeWorker(r *jsbind.Realm, failed func(thrown jsbind.Value)) {
	p := of(r)
	p.onFatal = failed
	refuse := func(what string) jsbind.Value {
		panic(r.TypeError("ERR_WORKER_UNSUPPORTED_OPERATION", "%s is not supported in workers", what))
	}
	disabled := strings.Fields("abort chdir initgroups setuid seteuid setgid setegid setgroups")
	if r.Host.Env.Get("NODE_CHANNEL_FD") != "" {
		disabled = append(disabled, "send", "disconnect")
		for _, name := range []string{"channel", "connected"} {
			r.HiddenAccessor(p.Object, name, func(jsbind.Value) jsbind.Value { return refuse("process." + name) }, nil)
		}
	}
	for _, name := range disabled {
		method := p.method(name, 0, func(jsbind.Call) jsbind.Value { return refuse("process." + name + "()") })
		jsbind.Define(method, "disabled", r.Bool(true))
	}
	p.method("umask", 1, func(c jsbind.Call) jsbind.Value {
		if !jsbind.IsUndefined(c.Argument(0)) {
			return refuse("Setting process.umask()")
		}
		return p.umask(c)
	})
}

// OnChangeDir names the one function to call after process.chdir.
func OnChangeDir(r *jsbind.Realm, changed func()) { of(r).onChangeDir = changed }

// fail ends the script with an exception.
func (p *process) fail(code int, thrown jsbind.Value) {
	if p.onFatal == nil {
		halt(p.Realm, &Exit{Code: code, Thrown: thrown, Report: fatalReport(p.Realm, thrown)})
	}
	p.onFatal(thrown)
	p.Realm.Halt(&Exit{Code: code})
}

package process

import (
	"io"
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// A Relay is the Stdout or Stderr of a worker. What the script prints goes to the
// Writer, but the descriptor of that number is still Direct's, if that has one.
type Relay struct {
	io.Writer
	Direct io.Writer
}

// direct looks through any relays.
func direct(writer io.Writer) io.Writer {
	if relay, ok := writer.(Relay); ok {
		return direct(relay.Direct)
	}
	return writer
}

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
		p.Realm.Halt(&Exit{Code: code, Thrown: thrown, Report: fatalReport(p.Realm, thrown)})
	}
	p.onFatal(thrown)
	p.Realm.Halt(&Exit{Code: code})
}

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
	for name := range strings.FieldsSeq("abort chdir initgroups setuid seteuid setgid setegid setgroups") {
		jsbind.Define(p.method(name, 0, func(jsbind.Call) jsbind.Value {
			panic(r.TypeError("ERR_WORKER_UNSUPPORTED_OPERATION", "process.%s() is not supported in workers", name))
		}), "disabled", r.Bool(true))
	}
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

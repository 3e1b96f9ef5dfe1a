package console

import (
	"os"

	"golang.org/x/term"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// An output is where a console writes. The global console writes straight to
// its descriptors until the script touches process.stdout or process.stderr.
type output struct {
	object       *jsbind.Object // nil for the process's stream
	fd           int
	ignoreErrors bool

	probed, isTerminal bool
	afterWrite         *jsbind.Object
}

func (o *output) existing(r *jsbind.Realm) *jsbind.Object {
	if o.object != nil {
		return o.object
	}
	return process.ExistingStream(r, o.fd)
}

func (o *output) stream(r *jsbind.Realm) *jsbind.Object {
	if o.object != nil {
		return o.object
	}
	if o.fd == process.Stderr {
		return process.Object(r).Get("stderr").ToObject(r.VM)
	}
	return process.Object(r).Get("stdout").ToObject(r.VM)
}

func (o *output) write(r *jsbind.Realm, text string) {
	stream := o.existing(r)
	if stream == nil {
		if stdio.Write(r, o.fd, []byte(text)) == nil {
			return
		}
		stream = o.stream(r) // It meets the failure again, and deals with it.
	}
	if !o.ignoreErrors {
		r.Invoke(stream, "write", r.String(text))
		return
	}

	if o.afterWrite == nil {
		o.afterWrite = r.NewFunc(func(c jsbind.Call) jsbind.Value { return o.silence(r, c.Argument(0)) }).Object
	}
	thrown := r.Try(func() { r.Invoke(stream, "write", r.String(text), o.afterWrite) })
	if jsbind.Get(thrown, "message").String() == "Maximum call stack size exceeded" {
		panic(thrown)
	}
}

// silence keeps the error event that follows a failed write from being fatal, but
// only the first time: that is how `script | head` ends a script that goes on logging.
func (o *output) silence(r *jsbind.Realm, err jsbind.Value) jsbind.Value {
	if !err.ToBoolean() {
		return jsbind.Undefined
	}
	stream := o.stream(r)
	if !jsbind.Get(stream.Get("_writableState"), "errorEmitted").ToBoolean() && events.Count(r, stream, "error") == 0 {
		events.Once(r, stream, "error", func([]jsbind.Value) {})
	}
	return jsbind.Undefined
}

func (o *output) showsColors(r *jsbind.Realm) bool {
	if o.existing(r) == nil && !o.onTerminal(r) {
		return ShowsColors(r, jsbind.Undefined)
	}
	return ShowsColors(r, o.stream(r))
}

func (o *output) onTerminal(r *jsbind.Realm) bool {
	if !o.probed {
		writer := r.Host.Stdout
		if o.fd == process.Stderr {
			writer = r.Host.Stderr
		}
		// File.Fd would make the descriptor blocking.
		if file, ok := writer.(*os.File); ok {
			if raw, err := file.SyscallConn(); err == nil {
				_ = raw.Control(func(fd uintptr) { o.isTerminal = term.IsTerminal(int(fd)) }) // a closed file is none
			}
		}
		o.probed = true
	}
	return o.isTerminal
}

// ShowsColors reports whether text written to a stream should be coloured.
func ShowsColors(r *jsbind.Realm, stream jsbind.Value) bool {
	if level, forced := r.Host.Env.Lookup("FORCE_COLOR"); forced {
		return level == "" || level == "true" || level == "1" || level == "2" || level == "3"
	}
	if !jsbind.Get(stream, "isTTY").ToBoolean() {
		return false
	}
	depth, known := jsbind.AsFunc(jsbind.Get(stream, "getColorDepth"))
	return !known || depth.Call(stream).ToInteger() > 2
}

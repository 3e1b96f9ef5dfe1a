package childprocess

import (
	"slices"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// shellOptions sorts out (command, [options], [callback]).
func (m *module) shellOptions(c call) (options *jsbind.Object, callback value) {
	m.text(c.Argument(0), "command")
	given, callback := c.Argument(1), c.Argument(2)
	if jsbind.IsFunction(given) {
		given, callback = jsbind.Undefined, given
	}
	options = m.copyOptions(given)
	if !goja.IsString(jsbind.Get(options, "shell")) {
		jsbind.Define(options, "shell", m.r.Bool(true))
	}
	return options, callback
}

// fileOptions sorts out (file, [args], [options], [callback]).
func (m *module) fileOptions(c call) (args value, options *jsbind.Object, callback jsbind.Func) {
	r, rest := m.r, jsbind.Rest(c, 1)
	args = r.NewArray()
	if first := events.Arg(rest, 0); jsbind.IsArray(first) {
		args, rest = first, rest[1:]
	} else if jsbind.IsNullish(first) {
		rest = jsbind.Rest(c, 2)
	} else if _, isObject := first.(*jsbind.Object); !isObject {
		panic(r.InvalidArgType("args", first, "object"))
	}

	given, last := events.Arg(rest, 0), events.Arg(rest, 1)
	if jsbind.IsFunction(given) {
		given, last = jsbind.Undefined, given
	} else if !jsbind.IsNullish(given) {
		r.CheckObject(given, "options")
	}
	if !jsbind.IsNullish(last) {
		callback = r.CheckFunc(last, "callback")
	}
	return args, m.copyOptions(given), callback
}

func (m *module) exec(c call) value {
	options, callback := m.shellOptions(c)
	return m.r.Invoke(m.exports, "execFile", c.Argument(0), options, callback)
}

// An execution is a child whose output is collected for a callback.
type execution struct {
	r        *jsbind.Realm
	child    *child
	command  string
	callback jsbind.Func

	outputs    [2]output
	killSignal syscall.Signal
	timer      *timers.Timer
	killed     bool
	failure    value
	finished   bool
}

func (m *module) execFile(c call) value {
	r := m.r
	args, options, callback := m.fileOptions(c)
	timeout, limit := m.timeout(options), m.maxBuffer(options)
	e := &execution{r: r, callback: callback, killSignal: m.killSignal(options)}

	textual := r.String("utf8")
	if given := options.Get("encoding"); given != nil {
		textual = given
	}
	// The execution has its own timer and needs its own pipes.
	for _, name := range []string{"timeout", "stdio"} {
		jsbind.Define(options, name, jsbind.Undefined)
	}
	e.child = m.spawn(m.command(c.Argument(0), args, options))
	e.command = commandLine(c.Argument(0), m.words(args, "args"))

	for i, name := range []string{"stdout", "stderr"} {
		e.outputs[i] = output{name: name, room: limit}
		e.collect(&e.outputs[i], textual)
	}
	if timeout > 0 {
		e.timer = timers.New(r, e.kill)
		e.timer.Start(timeout)
	}
	jsbind.Attach(e.child.Object, e) // So that what the callback keeps counts as memory.
	events.On(r, e.child.Object, "close", func(args []value) { e.finish(events.Arg(args, 0), events.Arg(args, 1)) })
	events.On(r, e.child.Object, "error", func(args []value) {
		e.failure = events.Arg(args, 0)
		e.closeOutputs()
		e.finish(jsbind.Undefined, jsbind.Undefined)
	})
	return e.child.Object
}

func commandLine(file value, words []string) string {
	return strings.Join(append([]string{file.String()}, words...), " ")
}

// An output is what has been collected from stdout or stderr.
type output struct {
	name string
	// socket is nil if the child could not be given its pipes.
	socket *jsbind.Object
	// A script can call setEncoding on the socket, so either of these may fill.
	bytes  []byte
	text   goja.StringBuilder
	isText bool
	// room is how many more bytes are allowed.
	room int
}

func (e *execution) collect(o *output, encodingName value) {
	r := e.r
	if goja.IsString(encodingName) {
		_, o.isText = encoding.Parse(encodingName.String())
	}
	o.socket, _ = e.child.get(o.name).(*jsbind.Object)
	if o.socket == nil {
		return
	}
	if o.isText {
		r.Invoke(o.socket, "setEncoding", encodingName)
	}

	events.On(r, o.socket, "data", func(args []value) {
		o.add(r, args[0])
		if o.room < 0 && e.failure == nil {
			e.failure = r.RangeError("ERR_CHILD_PROCESS_STDIO_MAXBUFFER", "%s maxBuffer length exceeded", o.name)
			e.kill()
		}
	})
}

func (o *output) add(r *jsbind.Realm, chunk value) {
	room := max(o.room, 0)
	text, isText := chunk.(goja.String)
	if !isText {
		data, _ := r.Bytes(chunk)
		o.bytes = append(o.bytes, data[:min(len(data), room)]...)
		o.room -= len(data)
		return
	}

	as, _ := encoding.Parse(jsbind.Get(o.socket, "readableEncoding").String())
	o.isText = true
	o.text.WriteSubstring(text, 0, min(text.Length(), room))
	o.room -= as.ByteLength(text)
}

func (o *output) value(r *jsbind.Realm) value {
	if o.isText {
		return o.text.String()
	}
	return buffer.New(r, o.bytes)
}

func (e *execution) closeOutputs() {
	for i := range e.outputs {
		if socket := e.outputs[i].socket; socket != nil {
			e.r.Invoke(socket, "destroy")
		}
	}
}

func (e *execution) kill() {
	e.closeOutputs()
	e.killed = true
	e.r.Invoke(e.child.Object, "kill", e.r.Int(int(e.killSignal)))
}

func (e *execution) finish(code, signal value) {
	if e.finished {
		return
	}
	e.finished = true
	e.timer.Stop()
	if !e.callback.Valid() {
		return
	}

	r := e.r
	stdout, stderr := e.outputs[0].value(r), e.outputs[1].value(r)
	succeeded := code.StrictEquals(r.Int(0)) && goja.IsNull(signal)
	if e.failure == nil && !succeeded {
		if code.ToInteger() < 0 {
			code = r.String(uv.ErrnoName(syscall.Errno(-code.ToInteger())))
		}
		failure := r.NewError("Error", "Command failed: "+e.command+"\n"+stderr.String())
		jsbind.Define(failure, "code", code)
		jsbind.Define(failure, "killed", r.Bool(e.killed || e.child.get("killed").ToBoolean()))
		jsbind.Define(failure, "signal", signal)
		e.failure = failure
	}
	if failure, ok := e.failure.(*jsbind.Object); ok {
		jsbind.Set(failure, "cmd", r.String(e.command))
	}
	e.callback.Call(jsbind.Undefined, jsbind.OrNull(e.failure), stdout, stderr)
}

// promisable gives exec or execFile the form that util.promisify returns.
func (m *module) promisable(function *jsbind.Object) {
	r := m.r
	original, _ := jsbind.AsFunc(function)
	promised := r.NewFunction(function.Get("name").String(), 0, func(c call) value {
		d := r.NewDeferred()
		callback := r.NewFunc(func(c call) value {
			result, failed := c.Argument(0).(*jsbind.Object)
			settle := d.Reject
			if !failed {
				result, settle = r.NewObject(), d.Resolve
			}
			jsbind.Set(result, "stdout", c.Argument(1))
			jsbind.Set(result, "stderr", c.Argument(2))
			settle(result)
			return jsbind.Undefined
		})
		jsbind.Define(d.Promise, "child", original.Call(jsbind.Undefined, append(slices.Clone(c.Arguments), callback.Object)...))
		return d.Promise
	})
	jsbind.DefineSymbol(function, r.SymbolFor("nodejs.util.promisify.custom"), promised)
}

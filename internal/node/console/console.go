// Package console is node:console: the Console class and the global console.
package console

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/diagnostics"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// A console is the state of one Console.
type console struct {
	*jsbind.Realm
	object   *jsbind.Object
	out, err output
	logger   *slog.Logger // takes the place of both
	method   string       // the last to be called

	colorMode      jsbind.Value // true, false, or nil for "auto"
	inspectOptions jsbind.Value // an object, a Map of them by stream, or nil
	indentStep     int
	indent         string
	counts         map[string]int
	times          *jsbind.Object // a Map of start times, visible as _times
}

type method struct {
	name string
	run  func(*console, jsbind.Call)
}

func methods() []method {
	return []method{
		{"log", func(c *console, call jsbind.Call) { c.publish("console.log", &c.out, call) }},
		{"info", func(c *console, call jsbind.Call) { c.publish("console.info", &c.out, call) }},
		{"debug", func(c *console, call jsbind.Call) { c.publish("console.debug", &c.out, call) }},
		{"warn", func(c *console, call jsbind.Call) { c.publish("console.warn", &c.err, call) }},
		{"error", func(c *console, call jsbind.Call) { c.publish("console.error", &c.err, call) }},
		{"dir", (*console).dir},
		{"time", (*console).time},
		{"timeEnd", func(c *console, call jsbind.Call) { c.logTime("timeEnd", call.Argument(0), nil) }},
		{"timeLog", func(c *console, call jsbind.Call) { c.logTime("timeLog", call.Argument(0), jsbind.Rest(call, 1)) }},
		{"trace", (*console).trace},
		{"assert", (*console).assert},
		{"clear", (*console).clear},
		{"count", (*console).count},
		{"countReset", (*console).countReset},
		{"group", (*console).group},
		{"groupEnd", func(c *console, _ jsbind.Call) { c.indent = c.indent[min(c.indentStep, len(c.indent)):] }},
		{"table", (*console).table},
		{"dirxml", func(c *console, call jsbind.Call) { c.print(&c.out, c.format(&c.out, call.Arguments)) }},
		{"groupCollapsed", (*console).group},
	}
}

// Module builds the global console.
func Module(r *jsbind.Realm) jsbind.Value {
	c := newConsole(r, r.NewObject())
	c.logger = r.Host.Logger
	c.out, c.err = output{fd: process.Stdout, ignoreErrors: true}, output{fd: process.Stderr, ignoreErrors: true}
	for _, m := range methods() {
		r.Method(c.object, m.name, 0, func(call jsbind.Call) jsbind.Value {
			c.method = m.name
			m.run(c, call)
			return jsbind.Undefined
		})
	}
	r.Lazy(c.object, "Console", func() jsbind.Value { return newClass(r) })
	// These speak only to a debugger.
	for _, name := range [...]string{"profile", "profileEnd", "timeStamp"} {
		r.Method(c.object, name, 0, func(jsbind.Call) jsbind.Value { return jsbind.Undefined })
	}
	jsbind.DefineSymbol(c.object, goja.SymToStringTag, r.String("console"))
	return c.object
}

func newConsole(r *jsbind.Realm, object *jsbind.Object) *console {
	c := &console{Realm: r, object: object, indentStep: 2}
	jsbind.Attach(object, c)
	c.exposeStream("_stdout", &c.out)
	c.exposeStream("_stderr", &c.err)
	r.HiddenLazy(object, "_times", func() jsbind.Value { return c.timers() })
	return c
}

func (c *console) exposeStream(name string, o *output) {
	c.HiddenAccessor(c.object, name,
		func(jsbind.Value) jsbind.Value { return o.stream(c.Realm) },
		func(_, stream jsbind.Value) { o.object, _ = stream.(*jsbind.Object) })
}

// publish is log and its kin, which diagnostics channels can watch.
func (c *console) publish(channel string, o *output, call jsbind.Call) {
	args := call.Arguments
	if active := diagnostics.Active(c.Realm, channel); active != nil {
		array := c.NewArray(args...)
		active.Publish(array)
		args = jsbind.Items(array)
	}
	c.print(o, c.format(o, args))
}

func (c *console) format(o *output, args []jsbind.Value) string {
	if len(args) == 1 && goja.IsString(args[0]) {
		return args[0].String()
	}
	return inspect.FormatWith(c.Realm, args, c.options(o))
}

func (c *console) options(o *output) inspect.Options {
	options := inspect.Defaults(c.Realm)
	if c.colorMode != nil {
		options.Colors = c.colorMode.ToBoolean()
	} else if o.showsColors(c.Realm) {
		options.Colors = true
	}
	given := c.inspectOptions
	if byStream, ok := jsbind.AsFunc(jsbind.Get(given, "get")); ok {
		given = byStream.Call(given, o.stream(c.Realm))
	}
	options.Merge(given)
	return options
}

func (c *console) print(o *output, text string) {
	if c.indent != "" {
		text = c.indent + strings.ReplaceAll(text, "\n", "\n"+c.indent)
	}
	if c.logger == nil {
		o.write(c.Realm, text+"\n")
		return
	}
	c.logger.Log(cmp.Or(c.Caller(), context.Background()), levels[c.method], text)
}

// levels holds those of the methods that are not slog.LevelInfo.
var levels = map[string]slog.Level{"debug": slog.LevelDebug, "warn": slog.LevelWarn, "error": slog.LevelError}

// relay calls another method by name, so that a replacement of it sees the text.
func (c *console) relay(name string, args ...jsbind.Value) { c.Invoke(c.object, name, args...) }

func (c *console) dir(call jsbind.Call) {
	options := c.options(&c.out)
	options.CustomInspect = false
	options.Merge(call.Argument(1))
	c.print(&c.out, inspect.With(c.Realm, call.Argument(0), options))
}

func (c *console) trace(call jsbind.Call) {
	holder := c.NewObject()
	jsbind.Define(holder, "name", c.String("Trace"))
	jsbind.Define(holder, "message", c.String(c.format(&c.err, call.Arguments)))
	c.Invoke(c.Intrinsic("Error"), "captureStackTrace", holder)
	c.relay("error", holder.Get("stack"))
}

func (c *console) assert(call jsbind.Call) {
	if call.Argument(0).ToBoolean() {
		return
	}
	if first := call.Argument(1); goja.IsString(first) {
		c.relay("warn", append([]jsbind.Value{c.String("Assertion failed: " + first.String())}, jsbind.Rest(call, 2)...)...)
	} else {
		c.relay("warn", append([]jsbind.Value{c.String("Assertion failed")}, jsbind.Rest(call, 1)...)...)
	}
}

func (c *console) clear(jsbind.Call) {
	if stream := c.out.stream(c.Realm); jsbind.Get(stream, "isTTY").ToBoolean() && c.Host.Env.Get("TERM") != "dumb" {
		c.out.write(c.Realm, "\x1b[1;1H\x1b[0J")
	}
}

func (c *console) group(call jsbind.Call) {
	if len(call.Arguments) > 0 {
		c.relay("log", slices.Clone(call.Arguments)...)
	}
	c.indent += strings.Repeat(" ", c.indentStep)
}

func (c *console) label(v jsbind.Value) string {
	if goja.IsUndefined(v) {
		return "default"
	}
	return c.ToString(v).String()
}

func (c *console) count(call jsbind.Call) {
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	label := c.label(call.Argument(0))
	c.counts[label]++
	c.relay("log", c.String(fmt.Sprintf("%s: %d", label, c.counts[label])))
}

func (c *console) countReset(call jsbind.Call) {
	label := c.label(call.Argument(0))
	if c.counts[label] == 0 {
		c.Warn("Count for '"+label+"' does not exist", "Warning", "")
	}
	delete(c.counts, label)
}

func (c *console) timers() *jsbind.Object {
	if c.times == nil {
		c.times = c.Construct(c.Intrinsic("Map"))
	}
	return c.times
}

func (c *console) time(call jsbind.Call) {
	label := c.label(call.Argument(0))
	if c.Invoke(c.timers(), "has", c.String(label)).ToBoolean() {
		c.Warn("Label '"+label+"' already exists for console.time()", "Warning", "")
		return
	}
	started, start := c.NewObject(), c.Now()
	jsbind.Attach(started, &start)
	c.Invoke(c.timers(), "set", c.String(label), started)
}

func (c *console) logTime(caller string, labelValue jsbind.Value, extra []jsbind.Value) {
	label := c.String(c.label(labelValue))
	start := jsbind.StateOf[time.Time](c.Invoke(c.timers(), "get", label))
	if start == nil {
		c.Warn(fmt.Sprintf("No such label '%s' for console.%s()", label, caller), "Warning", "")
		return
	}
	if caller == "timeEnd" {
		c.Invoke(c.timers(), "delete", label)
	}
	c.relay("log", append([]jsbind.Value{c.String("%s: %s"), label, c.String(formatDuration(c.Now().Sub(*start)))}, extra...)...)
}

func formatDuration(d time.Duration) string {
	hours, minutes, seconds := int(d.Hours()), int(d.Minutes())%60, math.Mod(d.Seconds(), 60)
	switch {
	case d >= time.Hour:
		return fmt.Sprintf("%d:%02d:%06.3f (h:mm:ss.mmm)", hours, minutes, seconds)
	case d >= time.Minute:
		return fmt.Sprintf("%d:%06.3f (m:ss.mmm)", minutes, seconds)
	case d >= time.Second:
		return fmt.Sprintf("%.3fs", seconds)
	}
	return fmt.Sprint(float64(d.Microseconds())/1000, "ms")
}

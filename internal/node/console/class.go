package console

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// newClass makes Console, of which the global console also counts as an instance.
func newClass(r *jsbind.Realm) *jsbind.Object {
	class := jsbind.NewClass[console](r, jsbind.ClassSpec{Name: "Console", Length: 1, Init: func(this *jsbind.Object, call jsbind.Call) {
		newConsole(r, this).configure(call)
		// Methods are bound, overrides included, so that they can be passed around.
		for _, m := range methods() {
			unbound := r.CheckFunc(this.Get(m.name), m.name)
			r.Method(this, m.name, 0, func(call jsbind.Call) jsbind.Value { return unbound.Call(this, call.Arguments...) })
		}
	}})
	for _, m := range methods() {
		class.Method(m.name, 0, func(c *console, call jsbind.Call) jsbind.Value {
			m.run(c, call)
			return nil
		})
	}
	jsbind.DefineSymbol(class.Constructor, goja.SymHasInstance, r.NewFunction("", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(jsbind.StateOf[console](c.Argument(0)) != nil)
	}))
	return class.Constructor
}

// configure takes (options) or (stdout[, stderr[, ignoreErrors]]).
func (c *console) configure(call jsbind.Call) {
	stdout, stderr, ignoreErrors := call.Argument(0), call.Argument(1), call.Argument(2)
	if options := stdout; !jsbind.IsFunction(jsbind.Get(options, "write")) {
		stdout, stderr, ignoreErrors = jsbind.Get(options, "stdout"), jsbind.Get(options, "stderr"), jsbind.Get(options, "ignoreErrors")
		c.configureFormat(options)
	}
	if goja.IsUndefined(stderr) {
		stderr = stdout
	}
	ignore := goja.IsUndefined(ignoreErrors) || ignoreErrors.ToBoolean()
	c.out = output{object: c.writable(stdout, "stdout"), ignoreErrors: ignore}
	c.err = output{object: c.writable(stderr, "stderr"), ignoreErrors: ignore}
}

func (c *console) writable(v jsbind.Value, name string) *jsbind.Object {
	if !jsbind.IsFunction(jsbind.Get(v, "write")) {
		panic(c.TypeError("ERR_CONSOLE_WRITABLE_STREAM", "Console expects a writable stream instance for %s", name))
	}
	return v.(*jsbind.Object)
}

func (c *console) configureFormat(options jsbind.Value) {
	colorMode := jsbind.Get(options, "colorMode")
	if jsbind.IsBool(colorMode) {
		c.colorMode = colorMode
	} else if !goja.IsUndefined(colorMode) && !colorMode.StrictEquals(c.String("auto")) {
		panic(c.InvalidArgValue("colorMode", colorMode, "must be one of: 'auto', true, false"))
	}
	if step := jsbind.Get(options, "groupIndentation"); !goja.IsUndefined(step) {
		c.indentStep = c.CheckInt(step, "groupIndentation", 0, 1000)
	}
	if given := jsbind.Get(options, "inspectOptions"); !goja.IsUndefined(given) {
		c.inspectOptions = c.CheckObject(given, "options.inspectOptions")
		if !goja.IsUndefined(jsbind.Get(given, "colors")) && !goja.IsUndefined(colorMode) {
			panic(c.TypeError("ERR_INCOMPATIBLE_OPTION_PAIR",
				`Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"`))
		}
	}
}

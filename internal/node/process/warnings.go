package process

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// Warn emits a warning through process.emitWarning. The code may be empty.
func Warn(r *jsbind.Realm, message, kind, code string) {
	args := []jsbind.Value{r.String(message), r.String(kind)}
	if code != "" {
		args = append(args, r.String(code))
	}
	r.Invoke(Object(r), "emitWarning", args...)
}

func (p *process) addWarnings() {
	r := p.Realm
	for _, option := range [][2]string{
		{"no-deprecation", "noDeprecation"}, {"throw-deprecation", "throwDeprecation"},
		{"trace-deprecation", "traceDeprecation"}, {"trace-warnings", "traceProcessWarnings"},
		{"no-warnings", "noProcessWarnings"},
	} {
		if r.Host.HasFlag(option[0]) {
			p.define(option[1], r.Bool(true))
		}
	}
	p.method("emitWarning", 4, func(c jsbind.Call) jsbind.Value {
		p.emitWarning(p.warningFrom(c))
		return jsbind.Undefined
	})
	if !r.Host.HasFlag("no-warnings") && r.Host.Env.Get("NODE_NO_WARNINGS") != "1" {
		events.On(r, p.Object, "warning", func(args []jsbind.Value) { p.printWarning(events.Arg(args, 0)) })
	}
}

func (p *process) switchedOn(property string) bool { return jsbind.Truthy(p.Object.Get(property)) }

// warningFrom reads the arguments of emitWarning.
func (p *process) warningFrom(c jsbind.Call) jsbind.Value {
	r := p.Realm
	warning, kind, code, detail := c.Argument(0), c.Argument(1), c.Argument(2), jsbind.Undefined
	if jsbind.IsFunction(kind) {
		kind, code = jsbind.Undefined, jsbind.Undefined
	} else if options, ok := kind.(*jsbind.Object); ok && !jsbind.IsArray(kind) {
		kind, code, detail = jsbind.Get(options, "type"), jsbind.Get(options, "code"), jsbind.Get(options, "detail")
	}
	name := "Warning"
	if !jsbind.IsUndefined(kind) && r.CheckString(kind, "type") != "" {
		name = kind.String()
	}
	hasCode := !jsbind.IsUndefined(code) && !jsbind.IsFunction(code)
	if hasCode {
		r.CheckString(code, "code")
	}
	if !goja.IsString(warning) {
		if !r.VM.InstanceOf(warning, r.Intrinsic("Error")) {
			panic(r.InvalidArgType("warning", warning, "Error", "string"))
		}
		return warning
	}
	err := r.NewError("Error", warning.String())
	jsbind.Define(err, "name", r.String(name))
	if hasCode {
		jsbind.Define(err, "code", code)
	}
	if goja.IsString(detail) {
		jsbind.Define(err, "detail", detail)
	}
	if capture, ok := jsbind.AsFunc(r.Intrinsic("Error").Get("captureStackTrace")); ok {
		capture.Call(jsbind.Undefined, err) // The stack starts with the name.
	}
	return err
}

func isDeprecation(warning jsbind.Value) bool {
	return jsbind.Get(warning, "name").String() == "DeprecationWarning"
}

func (p *process) emitWarning(warning jsbind.Value) {
	switch deprecation := isDeprecation(warning); {
	case deprecation && p.switchedOn("noDeprecation"):
	case deprecation && p.switchedOn("throwDeprecation"):
		p.Realm.NextTick(func() { panic(warning) })
	default:
		p.Realm.NextTick(func() { p.Emit("warning", warning) })
	}
}

func (p *process) printWarning(warning jsbind.Value) {
	r := p.Realm
	disabled, code := r.Host.Flags["disable-warning"], jsbind.Get(warning, "code")
	if !r.VM.InstanceOf(warning, r.Intrinsic("Error")) ||
		slices.Contains(disabled, code.String()) || slices.Contains(disabled, jsbind.Get(warning, "name").String()) {
		return
	}
	traceFlag := "--trace-warnings"
	if isDeprecation(warning) {
		traceFlag = "--trace-deprecation"
	}
	trace := p.switchedOn("traceProcessWarnings") || isDeprecation(warning) && p.switchedOn("traceDeprecation")

	text := fmt.Sprintf("(node:%d) ", os.Getpid())
	if code.ToBoolean() {
		text += "[" + code.String() + "] "
	}
	if toString, ok := jsbind.AsFunc(jsbind.Get(warning, "toString")); trace {
		text += jsbind.Get(warning, "stack").String()
	} else if ok {
		text += toString.Call(warning).String()
	} else {
		text += jsbind.Get(warning, "name").String() + ": " + jsbind.Get(warning, "message").String()
	}
	if detail := jsbind.Get(warning, "detail"); goja.IsString(detail) {
		text += "\n" + detail.String()
	}
	if !trace && !p.hinted {
		p.hinted = true
		text += "\n(Use `node " + traceFlag + " ...` to show where the warning was created)"
	}
	if !p.redirectWarning(text + "\n") {
		Print(r, Stderr, text+"\n")
	}
}

// redirectWarning appends to the file of --redirect-warnings, if that works.
func (p *process) redirectWarning(text string) bool {
	host := p.Realm.Host
	path, given := host.Flag("redirect-warnings")
	if !given {
		path = host.Env.Get("NODE_REDIRECT_WARNINGS")
	}
	file, err := host.Files().Open(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	return err == nil && cmp.Or(file.WriteAll([]byte(text)), file.Close()) == nil
}

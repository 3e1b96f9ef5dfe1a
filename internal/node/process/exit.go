package process

import (
	_ "embed"
	"fmt"
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

//go:embed finalization.js
var finalizationSource string

var finalizationScript = jsbind.NewScript("node:internal/process/finalization", finalizationSource)

// Exit is the reason a realm halts when its script ends, however it does so.
type Exit struct {
	Code int
	// Thrown is the uncaught exception that ended the script, if any, and Report
	// is the text that Node would print for it.
	Thrown jsbind.Value
	Report string
}

func (e *Exit) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// RunToExit turns the loop until it has nothing left to do, even after
// beforeExit, then emits exit and halts the realm.
func RunToExit(r *jsbind.Realm) {
	for r.Halted() == nil {
		r.Loop.Run(uv.RunDefault)
		// A script that never touched process cannot be listening to it.
		if p := jsbind.Existing[process](r); p != nil {
			r.Enter(r.Capture("beforeExit"), func() { p.Emit("beforeExit", r.Int(p.code(0))) })
		}
		if !r.Loop.Alive() {
			break
		}
	}
	r.Enter(r.Capture("exit"), func() {
		code := 0
		if p := jsbind.Existing[process](r); p != nil {
			r.Isolate(p.announceExit)
			r.RunMicrotasks()
			code = p.code(0)
		}
		halt(r, &Exit{Code: endingOf(r).adjust(code)})
	})
}

// ending holds what decides the code of a natural exit.
type ending struct{ fallback func() int }

func endingOf(r *jsbind.Realm) *ending { return jsbind.Shared(r, func(*ending, *jsbind.Realm) {}) }

func (e *ending) adjust(code int) int {
	if code == 0 && e.fallback != nil {
		return e.fallback()
	}
	return code
}

// SetFallbackCode names a function that gives the code of a natural exit when the
// script has not chosen one. It is how an unsettled top-level await exits with 13.
func SetFallbackCode(r *jsbind.Realm, code func() int) {
	endingOf(r).fallback = code
}

func (p *process) code(fallback int) int {
	if jsbind.IsUndefined(p.exitCode) {
		return fallback
	}
	return int(int32(p.exitCode.ToInteger()))
}

func (p *process) announceExit() {
	if !p.exiting {
		p.exiting = true
		p.Emit("exit", p.Realm.Int(p.code(0)))
	}
}

func (p *process) setExitCode(code jsbind.Value) {
	if jsbind.IsNullish(code) {
		p.exitCode = jsbind.Undefined
		return
	}
	if goja.IsString(code) && code.String() != "" && !math.IsNaN(code.ToFloat()) {
		code = code.ToNumber()
	}
	p.Realm.CheckInt(code, "code", -jsbind.MaxSafeInteger, jsbind.MaxSafeInteger)
	p.exitCode = code
}

func (p *process) addExit() {
	r := p.Realm
	r.Accessor(p.Object, "exitCode",
		func(jsbind.Value) jsbind.Value { return p.exitCode },
		func(_, code jsbind.Value) { p.setExitCode(code) })
	r.Check(p.Object.DefineAccessorProperty("exitCode", nil, nil, goja.FLAG_FALSE, goja.FLAG_NOT_SET))
	r.Accessor(p.Object, "_exiting",
		func(jsbind.Value) jsbind.Value { return r.Bool(p.exiting) },
		func(_, value jsbind.Value) { p.exiting = value.ToBoolean() })
	r.Lazy(p.Object, "finalization", func() jsbind.Value { return finalizationScript.Run(r, nil) })
	p.method("execve", 1, p.execve)
	p.method("exit", 1, func(c jsbind.Call) jsbind.Value {
		if !jsbind.IsUndefined(c.Argument(0)) {
			p.setExitCode(c.Argument(0))
		}
		p.announceExit()
		// Packages replace reallyExit to run code last of all.
		return r.Invoke(p.Object, "reallyExit", r.Int(p.code(0)))
	})
	p.method("reallyExit", 1, func(c jsbind.Call) jsbind.Value {
		halt(r, &Exit{Code: int(c.Argument(0).ToInteger())})
		return nil
	})
}

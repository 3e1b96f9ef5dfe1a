package jsbind

import (
	"errors"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/uv"
)

// run runs each source as one callback, and returns what they logged.
func run(t *testing.T, setup func(r *Realm), sources ...string) string {
	t.Helper()
	loop, err := uv.NewLoop(uv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer loop.Close()
	r := New(goja.New(), loop, &Host{}, nil)
	var log []string
	r.Hooks = Hooks{
		Uncaught:           func(_ *Realm, thrown Value) { log = append(log, "uncaught:"+Get(thrown, "code").String()) },
		UnhandledRejection: func(_ *Realm, _ *Object, reason Value) { log = append(log, "unhandled:"+reason.String()) },
		RejectionHandled:   func(*Realm, *Object) { log = append(log, "handled") },
	}
	r.Method(r.VM.GlobalObject(), "log", 1, func(c Call) Value {
		log = append(log, c.Argument(0).String())
		return nil
	})
	r.Method(r.VM.GlobalObject(), "tick", 1, func(c Call) Value {
		r.NextTickCall(r.CheckFunc(c.Argument(0), "callback"))
		return nil
	})
	if setup != nil {
		setup(r)
	}
	if err := r.Run(func() {
		for _, source := range sources {
			r.Enter(nil, func() {
				r.Engine.Run(interpreter.NewScript(goja.MustCompile("", source, false), nil))
			})
		}
	}); err != nil {
		log = append(log, "halted:"+err.Error())
	}
	return strings.Join(log, " ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// This fails if goja starts to drain its own queue, or moves it.
func TestTicksRunBeforePromiseJobs(t *testing.T) {
	expect(t, run(t, nil, `Promise.resolve().then(() => log("job")); tick(() => log("tick"))`, `log("next")`), "tick job next")
}

// This fails if goja stops reading the names of native frames.
func TestStackOverflowIsCatchableAndSparesOtherJobs(t *testing.T) {
	expect(t, run(t, nil, `const dive = () => [0].map(dive); (async () => { await 0; try { dive() } catch (e) { log(e.name) } })();
		Promise.resolve().then(() => log("spared"))`), "RangeError spared")
}

func TestRejectionsAreReportedOnceTheQueuesAreDry(t *testing.T) {
	expect(t, run(t, nil, `var late = Promise.reject("a"), soon = Promise.reject("b"); tick(() => soon.catch(() => {}))`,
		`late.catch(() => {})`), "unhandled:a handled")
}

func TestHaltSkipsFinallyAndLaterCallbacks(t *testing.T) {
	setup := func(r *Realm) {
		r.Method(r.VM.GlobalObject(), "halt", 0, func(Call) Value { r.Halt(errors.New("done")); return nil })
	}
	expect(t, run(t, setup, `try { halt() } finally { log("finally") }`, `log("later")`), "halted:done")
}

func TestGoPanicBecomesAnUncaughtError(t *testing.T) {
	setup := func(r *Realm) {
		r.Method(r.VM.GlobalObject(), "faulty", 0, func(c Call) Value { return c.Arguments[1] })
	}
	expect(t, run(t, setup, `faulty()`, `log("alive")`), "uncaught:ERR_INTERNAL_ASSERTION alive")
}

func TestNativeClassesCanBeExtendedBothWays(t *testing.T) {
	type counter struct{ n int }
	setup := func(r *Realm) {
		class := NewClass[counter](r, ClassSpec{Name: "Counter", Init: func(this *Object, _ Call) { Attach(this, new(counter)) }})
		class.Method("next", 0, func(c *counter, _ Call) Value { c.n++; return r.Int(c.n) })
		Define(r.VM.GlobalObject(), "Counter", class.Constructor)
	}
	expect(t, run(t, setup,
		`class Twice extends Counter { next() { return super.next() + super.next() } }; log(new Twice().next())`,
		`function Old() { Counter.call(this) }; Old.prototype = Object.create(Counter.prototype); log(new Old().next())`,
		`log(Object.keys(Counter()).length); Counter.prototype.next.call({})`), "3 1 0 uncaught:ERR_INVALID_THIS")
}

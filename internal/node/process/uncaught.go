package process

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/jsbind"
)

// The exit codes of a script that ends in an exception.
const (
	exitUncaught      = 1
	exitNoHandler     = 6
	exitHandlerFailed = 7
)

// Uncaught offers an exception to the script's handlers, and ends the script if
// there are none.
func Uncaught(r *jsbind.Realm, thrown jsbind.Value) {
	of(r).uncaught(thrown, "uncaughtException")
}

// UncaughtRejection is Uncaught for the failure of a promise, such as an ES
// module's evaluation.
func UncaughtRejection(r *jsbind.Realm, reason jsbind.Value) {
	of(r).uncaught(reason, "unhandledRejection")
}

// uncaught goes through process._fatalException, which error reporters wrap.
func (p *process) uncaught(thrown jsbind.Value, origin string) {
	r := p.Realm
	handler, callable := jsbind.AsFunc(r.Lookup(p.Object, "_fatalException"))
	if !callable {
		p.fail(exitNoHandler, thrown)
	}

	handled := false
	if failure := r.Try(func() {
		handled = handler.Call(p.Object, thrown, r.Bool(origin == "unhandledRejection")).ToBoolean()
	}); failure != nil {
		if p.onFatal == nil {
			p.fail(exitHandlerFailed, failure)
		}
		thrown, handled = failure, false
	}
	if !handled && !p.exiting && r.Hooks.Survive != nil {
		r.Hooks.Survive(thrown)
		handled = true
	}
	if handled {
		// The exception cut a drain short, so make sure that another follows.
		timers.SetImmediate(r, func() {})
		return
	}
	if !p.exiting {
		p.exitCode = r.Int(exitUncaught)
		r.Try(p.announceExit)
	}
	p.fail(p.code(exitUncaught), thrown)
}

// offer reports whether the script's listeners have handled an exception.
func (p *process) offer(thrown jsbind.Value, origin string) bool {
	p.Emit("uncaughtExceptionMonitor", thrown, p.Realm.String(origin))
	if p.onUncaught.Valid() {
		p.onUncaught.Call(jsbind.Undefined, thrown)
		return true
	}
	return p.Emit("uncaughtException", thrown, p.Realm.String(origin))
}

// rejectionID numbers a reported promise, for warnings.
type rejectionID int

// UnhandledRejection reports a rejection as --unhandled-rejections asks.
func UnhandledRejection(r *jsbind.Realm, promise *jsbind.Object, reason jsbind.Value) {
	p := of(r)
	p.rejections++
	id := rejectionID(p.rejections)
	r.Try(func() { jsbind.Attach(promise, &id) }) // The promise may be frozen.

	mode, _ := r.Host.Flag("unhandled-rejections")
	if mode == "strict" {
		UncaughtRejection(r, rejectionError(r, reason))
	}
	handled := p.Emit("unhandledRejection", reason, promise)
	switch {
	case mode == "warn", mode == "strict" && !handled:
		warnOfRejection(r, reason, id)
	case handled, mode == "none":
	case mode == "warn-with-error-code":
		warnOfRejection(r, reason, id)
		p.exitCode = r.Int(exitUncaught)
	default:
		UncaughtRejection(r, rejectionError(r, reason))
	}
}

// RejectionHandled reports that a reported rejection has found a handler.
func RejectionHandled(r *jsbind.Realm, promise *jsbind.Object) {
	if id := jsbind.StateOf[rejectionID](promise); !of(r).Emit("rejectionHandled", promise) && id != nil {
		r.Warn(fmt.Sprintf("Promise rejection was handled asynchronously (rejection id: %d)", *id),
			"PromiseRejectionHandledWarning", "")
	}
}

const rejectionOrigin = "This error originated either by throwing inside of an async function without a catch " +
	"block, or by rejecting a promise which was not handled with .catch()."

// describeReason gives a reason's stack, or else its text. It never throws.
func describeReason(r *jsbind.Realm, reason jsbind.Value) (text string, isError bool) {
	text = "[object Object]"
	r.Try(func() {
		if stack := jsbind.Get(reason, "stack"); !jsbind.IsUndefined(stack) {
			text, isError = stack.String(), true
		} else if _, ok := reason.(*jsbind.Object); ok && !jsbind.IsFunction(reason) {
			text = "#<" + jsbind.Get(jsbind.Get(reason, "constructor"), "name").String() + ">"
		} else if symbol, ok := reason.(*goja.Symbol); ok {
			text = "Symbol(" + symbol.String() + ")"
		} else {
			text = reason.String()
		}
	})
	return text, isError
}

func rejectionError(r *jsbind.Realm, reason jsbind.Value) jsbind.Value {
	text, isError := describeReason(r, reason)
	if isError {
		return reason
	}
	err := r.NewError("Error", rejectionOrigin+` The promise rejected with the reason "`+text+`".`)
	jsbind.Define(err, "code", r.String("ERR_UNHANDLED_REJECTION"))
	jsbind.Define(err, "name", r.String("UnhandledPromiseRejection"))
	return err
}

func warnOfRejection(r *jsbind.Realm, reason jsbind.Value, id rejectionID) {
	const kind = "UnhandledPromiseRejectionWarning"
	text, _ := describeReason(r, reason)
	r.Warn(text, kind, "")
	r.Warn(fmt.Sprintf("Unhandled promise rejection. %s To terminate the node process on unhandled promise rejection, "+
		"use the CLI flag `--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode). "+
		"(rejection id: %d)", rejectionOrigin, id), kind, "")
}

func (p *process) addUncaught() {
	r := p.Realm
	p.method("_fatalException", 2, func(c jsbind.Call) jsbind.Value {
		if c.Argument(1).ToBoolean() {
			return r.Bool(p.offer(c.Argument(0), "unhandledRejection"))
		}
		return r.Bool(p.offer(c.Argument(0), "uncaughtException"))
	})
	p.method("setUncaughtExceptionCaptureCallback", 1, func(c jsbind.Call) jsbind.Value {
		callback, ok := jsbind.AsFunc(c.Argument(0))
		if !ok && !goja.IsNull(c.Argument(0)) {
			panic(r.InvalidArgType("fn", c.Argument(0), "function", "null"))
		}
		if ok && p.onUncaught.Valid() {
			panic(r.Error("ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET",
				"`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active"))
		}
		p.onUncaught = callback
		return jsbind.Undefined
	})
	p.method("hasUncaughtExceptionCaptureCallback", 0, func(jsbind.Call) jsbind.Value { return r.Bool(p.onUncaught.Valid()) })
}

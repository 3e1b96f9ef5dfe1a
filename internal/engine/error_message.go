package engine

import (
	"strings"

	"github.com/dop251/goja"
)

// rewordEngineError gives goja's commonest TypeErrors V8's wording, which is
// what people search for and what some packages match.
func (r *Realm) rewordEngineError(failure *goja.Object, args []goja.Value) {
	if len(args) != 1 || !goja.IsString(args[0]) {
		return
	}
	if message := r.v8Wording(args[0].String(), *r.private.errorFrames(failure)); message != "" {
		defineHidden(failure, "message", r.vm.ToValue(message))
	}
}

func (r *Realm) v8Wording(message string, frames []goja.StackFrame) string {
	notAFunction := func(fallback string) string {
		if len(frames) > 0 {
			if callee := r.Position(frames[0]).callee; strings.HasPrefix(callee, ".") {
				fallback = "(intermediate value)" + callee
			} else if callee != "" {
				fallback = callee
			}
		}
		return fallback + " is not a function"
	}

	if rest, ok := strings.CutPrefix(message, "Cannot read property '"); ok {
		if end := strings.LastIndex(rest, "' of undefined"); end >= 0 {
			return "Cannot read properties of " + r.nullishOperand() + " (reading '" + rest[:end] + "')"
		}
	}
	if rest, ok := strings.CutPrefix(message, "Object has no member '"); ok {
		return notAFunction(strings.TrimSuffix(rest, "'"))
	}

	// The other messages come from built-ins too, where they mean other things.
	if len(frames) == 0 || r.private.codeOfFrame(&frames[0]) == nil {
		return ""
	}
	for _, prefix := range [...]string{"Not a function: ", "Value is not an object: "} {
		if value, ok := strings.CutPrefix(message, prefix); ok && r.Position(frames[0]).callee != "" {
			return notAFunction(value)
		}
	}
	return ""
}

// nullishOperand names the value whose property could not be read. goja's
// message says "undefined" for null as well.
func (r *Realm) nullishOperand() string {
	operands := r.private.operandStack(r.vm)
	for i := len(operands) - 1; i >= max(len(operands)-2, 0); i-- {
		if operands[i] != nil && isNullish(operands[i]) {
			return operands[i].String()
		}
	}
	return "undefined"
}

package engine

import (
	"cmp"
	"strings"

	"github.com/dop251/goja"
)

// rewordEngineError gives goja's commonest errors V8's wording, which names the
// culprit, is what people search for, and is what some packages match.
func (r *Realm) rewordEngineError(failure *goja.Object, args []goja.Value) {
	if len(args) != 1 || !goja.IsString(args[0]) {
		return
	}
	message := args[0].String()
	reworded := plainWording(message)
	if frames := *errorFrames(failure); reworded == "" && len(frames) > 0 {
		reworded = fault{r, frames}.wording(message)
	}
	if reworded != "" {
		defineHidden(failure, "message", r.vm.ToValue(reworded))
	}
}

// plainWording covers the messages that need nothing but their own text.
func plainWording(message string) string {
	switch message {
	case "No initial value":
		return "Reduce of empty array with no initial value"
	case "Malformed URI":
		return "URI malformed"
	}

	if strings.HasPrefix(message, "Could not convert &{") {
		return "Cannot convert object to primitive value"
	}
	if strings.HasPrefix(message, "'ownKeys' on proxy: trap result did not include non-configurable") {
		return strings.Replace(message, "non-configurable ", "", 1)
	}
	if rest, ok := strings.CutPrefix(message, "Cannot assign to read only property '"); ok && strings.Count(rest, "'") == 1 {
		return message + " of object '#<Object>'"
	}
	if rest, ok := strings.CutPrefix(message, "Invalid regular expression (regexp2): "); ok {
		pattern, reason, _ := strings.Cut(rest, " (Invalid regular expression (regexp2): ")
		_, reason, _ = strings.Cut(reason, "error parsing regexp: ")
		reason, _, _ = strings.Cut(reason, " in `")
		return "Invalid regular expression: /" + pattern + "/: " + reason
	}
	return ""
}

// A fault is the instruction that is failing. It has not yet popped its operands.
type fault struct {
	*Realm
	frames []goja.StackFrame
}

func (f fault) wording(message string) string {
	if rest, ok := strings.CutPrefix(message, "Cannot read property '"); ok {
		if end := strings.LastIndex(rest, "' of undefined"); end >= 0 {
			return "Cannot read properties of " + f.nullishOperand() + " (reading '" + rest[:end] + "')"
		}
	}
	if rest, ok := strings.CutPrefix(message, "Object has no member '"); ok {
		return f.callee(strings.TrimSuffix(rest, "'")) + " is not a function"
	}
	if value, ok := strings.CutPrefix(message, "Value is not an object: "); ok {
		return f.notAnObject(value)
	}
	if value, ok := strings.CutPrefix(message, "Not a function: "); ok {
		return f.callee(value) + " is not a function"
	}

	switch message {
	case "Cannot convert undefined or null to object":
		return f.badReceiver()
	case "object is not iterable":
		if operationOf(&f.frames[0]).name != "" {
			return f.describeOperand(0) + " is not iterable"
		}
	case "Value is not object coercible":
		value := f.nullishOperand()
		if operationOf(&f.frames[0]).name != "" {
			return "Cannot destructure '" + value + "' as it is " + value + "."
		}
	case "Value is not a constructor":
		return f.notAnObject("(intermediate value)")
	case "Class constructor cannot be invoked without 'new'":
		return strings.Replace(message, " cannot", strings.TrimRight(" "+f.callee(""), " ")+" cannot", 1)
	case "Cannot access a variable before initialization":
		if name := f.wordAfter(""); name != "" {
			return "Cannot access '" + name + "' before initialization"
		}
	}
	return ""
}

func (f fault) notAnObject(value string) string {
	switch operationOf(&f.frames[0]).name {
	case "call", "_callVariadic":
		return f.callee(value) + " is not a function"
	case "_new", "_newVariadic":
		return cmp.Or(f.wordAfter("new "), value) + " is not a constructor"
	case "_op_in":
		return "Cannot use 'in' operator to search for '" + f.describeOperand(1) + "' in " + value
	case "_op_instanceof":
		return "Right-hand side of 'instanceof' is not an object"
	}
	return ""
}

func (f fault) badReceiver() string {
	failing := operationOf(&f.frames[0])
	switch name := failing.name; {
	case strings.HasPrefix(name, "setProp"):
		return "Cannot set properties of " + f.describeOperand(1) + " (setting '" + failing.text().String() + "')"
	case strings.HasPrefix(name, "_setElem"):
		return "Cannot set properties of " + f.describeOperand(2) + " (setting '" + f.describeOperand(1) + "')"
	case strings.HasPrefix(name, "_iterate"), strings.HasSuffix(name, "Spread"), name == "_newArrayFromIter":
		return f.describeOperand(0) + " is not iterable"
	}
	return ""
}

// callee returns the source text of what is being called, or else fallback.
func (f fault) callee(fallback string) string {
	callee := f.Position(f.frames[0]).callee
	if strings.HasPrefix(callee, ".") {
		return "(intermediate value)" + callee
	}
	return cmp.Or(callee, fallback)
}

// wordAfter returns the dotted name that follows keyword at the fault, or "".
func (f fault) wordAfter(keyword string) string {
	rest, ok := strings.CutPrefix(f.Position(f.frames[0]).rest, keyword)
	end := 0
	for ok && end < len(rest) && (isWordByte(rest[end]) || rest[end] == '.' && keyword != "") {
		end++
	}
	return rest[:end]
}

// operand returns the value at a depth below the top of the stack, or nil.
func (f fault) operand(depth int) goja.Value {
	operands := machineOf(f.vm).operands()
	if depth >= len(operands) {
		return nil
	}
	return operands[len(operands)-1-depth]
}

// describeOperand runs no script, so it shows no object.
func (f fault) describeOperand(depth int) string {
	if value := f.operand(depth); isNullish(value) || goja.IsString(value) || goja.IsNumber(value) {
		return orUndefined(value).String()
	}
	return "(intermediate value)"
}

// nullishOperand tells null from undefined, which goja's messages do not.
func (f fault) nullishOperand() string {
	for depth := range 2 {
		if value := f.operand(depth); value != nil && isNullish(value) {
			return value.String()
		}
	}
	return "undefined"
}

package stack

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// reword gives the commonest errors of goja's own V8's wording, which is what people
// search for, and what some packages match.
func (r *Realm) reword(failure *goja.Object, args []goja.Value) {
	if len(args) != 1 || !goja.IsString(args[0]) {
		return
	}
	message := args[0].String()
	reworded := plainWording(message)
	frames := *gojaabi.ErrorFrames(failure)
	if message == "Cannot access a variable before initialization" && len(frames) > 0 {
		if name := r.Position(frames[0]).word(); name != "" {
			reworded = "Cannot access '" + name + "' before initialization"
		}
	}
	if reworded != "" {
		objects.NameKey("message").Set(failure, r.VM.ToValue(reworded), true)
	}
}

// wordings has the messages that are always the same, by goja's text.
var wordings = map[string]string{
	"No initial value":                                  "Reduce of empty array with no initial value",
	"Malformed URI":                                     "URI malformed",
	"Source is too large":                               "offset is out of bounds",
	"Constructor Promise requires 'new'":                "Promise constructor cannot be invoked without 'new'",
	"toFixed() precision must be between 0 and 100":     "toFixed() digits argument must be between 0 and 100",
	"toPrecision() precision must be between 1 and 100": "toPrecision() argument must be between 1 and 100",

	"Must call super constructor in derived class before accessing 'this'": "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
}

// plainWording covers the messages that need nothing but their own text.
func plainWording(message string) string {
	if wording, known := wordings[message]; known {
		return wording
	}
	if strings.HasPrefix(message, "Cannot write private member") {
		return strings.Replace(message, " from an object", " to an object", 1)
	}
	if strings.HasPrefix(message, "Method ") && strings.HasSuffix(message, "receiver [object Object]") {
		return strings.TrimSuffix(message, "[object Object]") + "#<Object>"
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
	if value, ok := strings.CutPrefix(message, "Not a function: "); ok {
		return value + " is not a function"
	}
	return ""
}

// word returns the name that starts at a position, or "".
func (p Position) word() string {
	end := 0
	for end < len(p.rest) && interpreter.IsWordByte(p.rest[end]) {
		end++
	}
	return p.rest[:end]
}

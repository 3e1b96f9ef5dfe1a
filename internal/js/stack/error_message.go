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

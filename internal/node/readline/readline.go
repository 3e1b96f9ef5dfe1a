// Package readline is node:readline and node:readline/promises. Splitting input
// into lines and keys is Go; the interactive editor is JavaScript, loaded only
// for a terminal.
package readline

import (
	_ "embed"
	"strings"

	"github.com/gonode/gonode/internal/lib/terminal"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// unreadLineLimit is how many lines an iterator holds before it pauses the input.
const unreadLineLimit = 1024

var (
	//go:embed interface.js
	interfaceSource string
	//go:embed editor.js
	editorSource string
	//go:embed terminal.js
	terminalSource string

	interfaceScript = jsbind.NewScript("node:readline", interfaceSource)
	editorScript    = jsbind.NewScript("node:internal/readline/editor", editorSource)
	terminalScript  = jsbind.NewScript("node:internal/readline/terminal", terminalSource)
)

// Module builds node:readline. Its promises property is node:readline/promises.
func Module(r *jsbind.Realm) jsbind.Value {
	native := r.NewObject()
	r.Method(native, "splitLines", 2, func(c jsbind.Call) jsbind.Value {
		return newSplitter(r, c.Argument(0).ToObject(r.VM), c.Argument(1).ToFloat())
	})
	r.Method(native, "iterateLines", 1, func(c jsbind.Call) jsbind.Value {
		return events.IterateValues(r, c.Argument(0).ToObject(r.VM), "line", unreadLineLimit)
	})
	r.Method(native, "width", 1, func(c jsbind.Call) jsbind.Value { return r.Int(terminal.Width(c.Argument(0).String())) })
	r.Method(native, "readKeys", 2, func(c jsbind.Call) jsbind.Value {
		return readKeys(r, c.Argument(0).String(), c.Argument(1).ToBoolean())
	})
	jsbind.Define(native, "terminal", terminalScript.Run(r, native))
	r.Lazy(native, "editor", func() jsbind.Value { return editorScript.Run(r, native) })
	return interfaceScript.Run(r, native)
}

// readKeys returns {keys, rest}, where rest is an unfinished escape sequence.
// Once it has timed out, a lone escape is the Escape key.
func readKeys(r *jsbind.Realm, input string, timedOut bool) jsbind.Value {
	var keys []jsbind.Value
	for input != "" {
		key, complete := terminal.ReadKey(input)
		if !complete && (!timedOut || key.Name != "escape") {
			break
		}
		input = strings.TrimPrefix(input, key.Sequence)
		described, name := r.NewObject(), jsbind.Undefined
		if key.Name != "" {
			name = r.String(key.Name)
		}
		jsbind.Define(described, "sequence", r.String(key.Sequence))
		jsbind.Define(described, "name", name)
		jsbind.Define(described, "ctrl", r.Bool(key.Ctrl))
		jsbind.Define(described, "meta", r.Bool(key.Meta))
		jsbind.Define(described, "shift", r.Bool(key.Shift))
		if key.Code != "" {
			jsbind.Define(described, "code", r.String(key.Code))
		}
		keys = append(keys, described)
	}
	result := r.NewObject()
	jsbind.Define(result, "keys", r.NewArray(keys...))
	jsbind.Define(result, "rest", r.String(input))
	return result
}

package engine

import (
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

// IsLastMatchProperty reports whether name is RegExp.$1 or one of its kin.
func IsLastMatchProperty(name string) bool {
	switch name {
	case "input", "lastMatch", "lastParen", "leftContext", "rightContext":
		return true
	}
	return strings.HasPrefix(name, "$")
}

// trackLastMatch adds RegExp.$1 and its kin. Replacing exec makes goja send
// every match through it, at the price of its fast paths.
func (r *Realm) trackLastMatch() {
	empty := r.vm.ToValue("").(goja.String)
	var groups []goja.Value
	input, start, end := empty, 0, 0

	prototype := member(r.regExps.class, "prototype")
	exec := member(prototype, "exec")
	r.defineMethod(prototype, "exec", 1, func(call goja.FunctionCall) goja.Value {
		result := behaviourOf(exec).call(call)
		if match, ok := result.(*goja.Object); ok {
			elements, _ := arrayOf(match).denseElements()
			groups = append(groups[:0], elements...)
			input, start = match.Get("input").(goja.String), int(match.Get("index").ToInteger())
			end = start + groups[0].(goja.String).Length()
		}
		return result
	})

	group := func(number int) goja.Value {
		if number < 1 || number >= len(groups) || goja.IsUndefined(groups[number]) {
			return empty
		}
		return groups[number]
	}
	define := func(read func() goja.Value, names ...string) {
		for _, name := range names {
			r.defineGetter(r.regExps.class, name, func(goja.FunctionCall) goja.Value { return read() })
		}
	}

	define(func() goja.Value { return input }, "input", "$_")
	define(func() goja.Value { return input.Substring(start, end) }, "lastMatch", "$&")
	define(func() goja.Value { return group(len(groups) - 1) }, "lastParen", "$+")
	define(func() goja.Value { return input.Substring(0, start) }, "leftContext", "$`")
	define(func() goja.Value { return input.Substring(end, input.Length()) }, "rightContext", "$'")
	for number := 1; number <= 9; number++ {
		define(func() goja.Value { return group(number) }, "$"+strconv.Itoa(number))
	}
}

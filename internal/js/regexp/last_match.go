package regexp

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A lastMatch is what RegExp.$1 and its kin are cut from, if a script ever reads them.
type lastMatch struct {
	text     value
	captures []int32

	// input is the same as text, unless a script has assigned to it.
	input value
}

func (l *lastMatch) record(text value, captures []int32) {
	l.text, l.input = text, text
	l.captures = append(l.captures[:0], captures...)
}

func (l *lastMatch) group(number int) value {
	if 2*number >= len(l.captures) || l.captures[2*number] < 0 {
		return gojaabi.EmptyString
	}
	return gojaabi.Substring(l.text, int(l.captures[2*number]), int(l.captures[2*number+1]))
}

func (l *lastMatch) before() value { return gojaabi.Substring(l.text, 0, int(l.captures[0])) }

func (l *lastMatch) after() value {
	length, _ := gojaabi.LengthOf(l.text)
	return gojaabi.Substring(l.text, int(l.captures[1]), length)
}

func (c *class) defineLastMatch(statics *objects.Object) {
	last := &c.last
	last.record(gojaabi.EmptyString, []int32{0, 0})

	define := func(read func() value, setter *goja.Object, names ...string) {
		getter := c.NewFunction("get "+names[0], 0, func(call) value { return read() })
		for _, name := range names {
			accessor := &gojaabi.Descriptor{Accessor: true, Configurable: true, GetterFunc: getter, SetterFunc: setter}
			statics.Put(objects.StringKey(name), accessor.Entry())
		}
	}
	ignore := c.NewFunction("", 1, func(call) value { return gojaabi.Undefined })
	setInput := c.NewFunction("set input", 1, func(in call) value {
		last.input = c.ToString(in.Argument(0))
		return gojaabi.Undefined
	})

	define(func() value { return last.input }, setInput, "input", "$_")
	define(func() value { return last.group(0) }, ignore, "lastMatch", "$&")
	define(func() value { return last.group(max(len(last.captures)/2-1, 1)) }, ignore, "lastParen", "$+")
	define(last.before, ignore, "leftContext", "$`")
	define(last.after, ignore, "rightContext", "$'")
	for number := 1; number <= 9; number++ {
		define(func() value { return last.group(number) }, ignore, "$"+strconv.Itoa(number))
	}
}

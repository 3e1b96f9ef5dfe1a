package regexp

import (
	"math"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// A separatorFinder looks for a separator at or after a position, but before the end of
// a text that is not empty. groups adds what the separator captured to a list, up to a limit.
type separatorFinder interface {
	find(from int) (start, end int, found bool)
	groups(parts []value, limit int) []value
}

func (c *class) split(object *goja.Object, input subject, limit value) value {
	species := c.speciesOf(object)
	if re := c.untouched(object); re != nil && species == c.constructor && !objects.IsObject(limit) {
		finder := &quickFinder{class: c, expression: re.expression, input: input}
		return c.NewArray(splitAt(finder, input, re.expression.Flags, toLimit(limit)))
	}

	letters := c.flagsOf(object)
	flags := flagsIn(letters)
	if !flags.Has(regex.Sticky) {
		letters = c.Concat(letters, gojaabi.Character('y'))
	}
	splitter := objects.ConstructorOf(species)([]value{object, letters}, species)
	finder := &stickyFinder{class: c, splitter: splitter, input: input, flags: flags}
	return c.NewArray(splitAt(finder, input, flags, toLimit(limit)))
}

func toLimit(limit value) int {
	if gojaabi.IsUndefined(limit) {
		return math.MaxInt32
	}
	wrapped := math.Mod(limit.ToFloat(), 1<<32)
	if math.IsNaN(wrapped) {
		return 0
	}
	return int(min(uint32(int64(wrapped)), math.MaxInt32))
}

func splitAt(finder separatorFinder, input subject, flags regex.Flags, limit int) (parts []value) {
	if limit == 0 {
		return nil
	}
	if input.Len() == 0 {
		if _, _, found := finder.find(0); found {
			return nil
		}
	}

	rest := 0
	for from := 0; from < input.Len() && len(parts) < limit; {
		start, end, found := finder.find(from)
		if !found {
			break
		}
		if end == rest {
			from = int(input.advance(int64(start), flags))
			continue
		}
		parts = finder.groups(append(parts, input.slice(rest, start)), limit)
		rest, from = end, end
	}
	if len(parts) < limit {
		parts = append(parts, input.slice(rest, input.Len()))
	}
	return parts
}

// A quickFinder lets the matcher search.
type quickFinder struct {
	class      *class
	expression *expression
	input      subject
	captures   []int32
}

func (f *quickFinder) find(from int) (start, end int, found bool) {
	f.captures = f.class.find(f.expression, f.input, from, false)
	if f.captures == nil {
		return 0, 0, false
	}
	start = int(f.captures[0])
	return start, int(f.captures[1]), start < max(f.input.Len(), 1)
}

func (f *quickFinder) groups(parts []value, limit int) []value {
	for number := 1; number < f.expression.Groups && len(parts) < limit; number++ {
		parts = append(parts, f.input.group(f.captures, number))
	}
	return parts
}

// A stickyFinder asks a script's object at each position in turn.
type stickyFinder struct {
	class           *class
	splitter, match *goja.Object
	input           subject
	flags           regex.Flags
}

func (f *stickyFinder) find(from int) (start, end int, found bool) {
	size := int64(f.input.Len())
	if size == 0 {
		return 0, 0, f.class.callExec(f.splitter, f.input) != nil
	}
	for at := int64(from); at < size; at = f.input.advance(at, f.flags) {
		setLastIndex(f.splitter, gojaabi.Integer(at))
		f.match = f.class.callExec(f.splitter, f.input)
		if f.match != nil {
			return int(at), int(min(toLength(get(f.splitter, lastIndexKey)), size)), true
		}
	}
	return 0, 0, false
}

func (f *stickyFinder) groups(parts []value, limit int) []value {
	if len(parts) == limit {
		return parts
	}
	count := objects.LengthOf(f.match)
	for number := int64(1); number < count && len(parts) < limit; number++ {
		parts = append(parts, get(f.match, objects.IndexKey(number)))
	}
	return parts
}

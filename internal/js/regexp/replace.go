package regexp

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// maxCaptures bounds the groups that a script's own exec may claim to have.
const maxCaptures = 1 << 16

// A replacer builds the result of a replace, one match at a time.
type replacer struct {
	*class
	input subject

	// The replacement is either of these.
	function *goja.Object
	template subject

	result builder
	copied int // How much of the input has been dealt with.
	found  bool
}

func (c *class) replace(object *goja.Object, input subject, replacement value) value {
	r := replacer{class: c, input: input}
	if objects.IsCallable(replacement) {
		r.function = replacement.(*goja.Object)
	} else {
		r.template = c.subjectOf(replacement)
	}

	if re := c.untouched(object); re != nil {
		r.replaceQuickly(re)
	} else {
		r.replaceThroughExec(object)
	}

	if !r.found {
		return input.value
	}
	r.result.write(input.Text, r.copied, input.Len())
	c.CheckStringLength(float64(r.result.len()))
	return r.result.finish()
}

func (r *replacer) replaceQuickly(re *Instance) {
	e := re.expression
	isConstant := r.function == nil && !strings.Contains(r.template.ASCII, "$") && !slices.Contains(r.template.Units, '$')

	var groups []value
	visit := func(captures []int32) {
		start, end := int(captures[0]), int(captures[1])
		if isConstant {
			if r.skip(start, end) {
				r.result.write(r.template.Text, 0, r.template.Len())
			}
			return
		}
		groups = slices.Grow(groups[:0], e.Groups+3)
		for number := range e.Groups {
			groups = append(groups, r.input.group(captures, number))
		}
		r.replaceOne(start, groups, r.byName(e, groups))
	}

	switch {
	case !e.Flags.Has(regex.Global):
		if captures := r.findNext(re, r.input); captures != nil {
			visit(captures)
		}
	case r.function == nil:
		r.findAll(re, r.input, visit)
	default:
		// The function is first called when all the matches are known.
		var all []int32
		r.findAll(re, r.input, func(captures []int32) { all = append(all, captures...) })
		for captures := range slices.Chunk(all, 2*e.Groups) {
			visit(captures)
		}
	}
}

func (r *replacer) replaceThroughExec(object *goja.Object) {
	flags := flagsIn(r.flagsOf(object))
	if flags.Has(regex.Global) {
		setLastIndex(object, integer(0))
	}

	var matches []*goja.Object
	for match := r.callExec(object, r.input); match != nil; match = r.callExec(object, r.input) {
		matches = append(matches, match)
		if !flags.Has(regex.Global) {
			break
		}
		r.takeMatched(object, match, r.input, flags)
	}

	for _, match := range matches {
		count := objects.LengthOf(match)
		if count > maxCaptures {
			panic(r.NewError(objects.RangeError, "Too many captures"))
		}
		groups := []value{r.ToString(get(match, objects.IndexKey(0)))}
		start := min(toLength(get(match, objects.NameKey("index"))), int64(r.input.Len()))
		for number := int64(1); number < count; number++ {
			group := get(match, objects.IndexKey(number))
			if !gojaabi.IsUndefined(group) {
				group = r.ToString(group)
			}
			groups = append(groups, group)
		}
		r.replaceOne(int(start), groups, get(match, groupsKey))
	}
}

// skip copies the input up to a match, and passes over that. It refuses a match that
// begins within the one before.
func (r *replacer) skip(start, end int) bool {
	if start < r.copied {
		return false
	}
	if !r.found {
		r.found = true
		r.result.ascii = make([]byte, 0, r.input.Len()+r.template.Len()+8)
	}
	r.result.write(r.input.Text, r.copied, start)
	r.copied = end
	r.CheckStringLength(float64(r.result.len()))
	return true
}

// replaceOne takes the matched text and its groups, by number and by name.
func (r *replacer) replaceOne(start int, groups []value, named value) {
	length, _ := gojaabi.LengthOf(groups[0])
	end := min(start+length, r.input.Len())

	out := &r.result
	if !r.skip(start, end) {
		out = new(builder) // Scripts can see that the replacement is still worked out.
	}
	if r.function == nil {
		r.substitute(out, start, end, groups, named)
		return
	}

	args := append(groups, integer(start), r.input.value)
	if !gojaabi.IsUndefined(named) {
		args = append(args, named)
	}
	out.writeString(r.ToString(objects.Invoke(r.function, gojaabi.Undefined, args...)))
}

// substitute writes the template, with each $ pattern filled in.
func (r *replacer) substitute(out *builder, start, end int, groups []value, named value) {
	var names *goja.Object
	if !gojaabi.IsUndefined(named) {
		names = named.ToObject(r.VM)
	}

	template, written := r.template, 0
	for at := 0; at+1 < template.Len(); at++ {
		if template.At(at) != '$' {
			continue
		}
		var filling value
		length := 2
		switch template.At(at + 1) {
		case '$':
			filling = gojaabi.Character('$')
		case '&':
			filling = groups[0]
		case '`':
			filling = r.input.slice(0, start)
		case '\'':
			filling = r.input.slice(end, r.input.Len())
		case '<':
			filling, length = r.namedGroupAt(at, names)
		default:
			filling, length = r.numberedGroupAt(at, groups)
		}
		if length == 0 {
			continue
		}

		out.write(template.Text, written, at)
		if !gojaabi.IsUndefined(filling) {
			out.writeString(r.ToString(filling))
			r.CheckStringLength(float64(out.len()))
		}
		written = at + length
		at = written - 1
	}
	out.write(template.Text, written, template.Len())
}

// namedGroupAt reads $<name> in the template. Its length is 0 if it stands for itself.
func (r *replacer) namedGroupAt(at int, names *goja.Object) (group value, length int) {
	for end := at + 2; names != nil && end < r.template.Len(); end++ {
		if r.template.At(end) == '>' {
			return get(names, objects.KeyOf(r.template.slice(at+2, end))), end + 1 - at
		}
	}
	return nil, 0
}

// numberedGroupAt reads $1 or $01 likewise. It takes a second digit if there is such a group.
func (r *replacer) numberedGroupAt(at int, groups []value) (group value, length int) {
	number := 0
	for end := at + 1; end < min(at+3, r.template.Len()); end++ {
		digit := int(r.template.At(end)) - '0'
		number = number*10 + digit
		if digit < 0 || digit > 9 || number >= len(groups) {
			break
		}
		if number > 0 {
			group, length = groups[number], end+1-at
		}
	}
	return group, length
}

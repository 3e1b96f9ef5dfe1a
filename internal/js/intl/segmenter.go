package intl

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/rivo/uniseg"

	"github.com/gonode/gonode/jsbind"
)

// A segmenter follows Unicode's default rules. It has none of the dictionaries
// that find the words of Chinese, Japanese or Thai.
type segmenter struct {
	realm       *jsbind.Realm
	granularity string
}

func segmenterClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, service[segmenter]{"Segmenter", jsbind.Modern, anyLocale, func(o *options) *segmenter {
		s := &segmenter{r, o.choice("granularity", "grapheme", "word", "sentence")}
		o.require(s.granularity != "word" || !strings.Contains(" zh ja th lo km my ", " "+languageOf(o.locale)+" "), "words")
		return s
	}})
	class.Method("segment", 1, (*segmenter).segment)
	return class.Constructor
}

func (s *segmenter) segment(c jsbind.Call) jsbind.Value {
	r := s.realm
	input, ok := c.Argument(0).(goja.String)
	if !ok {
		input = r.String(c.Argument(0).String()).(goja.String)
	}

	segments := r.NewObject()
	jsbind.DefineHidden(segments, "containing", r.NewFunction("containing", 1, func(c jsbind.Call) jsbind.Value {
		wanted := int(c.Argument(0).ToInteger())
		for at := s.start(input); wanted >= 0 && at.advance(); {
			if wanted < at.end {
				return at.describe()
			}
		}
		return nil
	}))
	jsbind.DefineSymbol(segments, goja.SymIterator, r.NewFunction("[Symbol.iterator]", 0, func(jsbind.Call) jsbind.Value {
		at := s.start(input)
		iterator := r.CreateObject(r.Intrinsic("Iterator.prototype"))
		jsbind.DefineHidden(iterator, "next", r.NewFunction("next", 0, func(jsbind.Call) jsbind.Value {
			if at.advance() {
				return r.IteratorResult(at.describe(), false)
			}
			return r.IteratorResult(jsbind.Undefined, true)
		}))
		return iterator
	}))
	return segments
}

// A cursor is at one segment of a string.
type cursor struct {
	*segmenter
	input         goja.String
	current, rest string
	state         int
	begin, end    int // in UTF-16 code units
}

func (s *segmenter) start(input goja.String) *cursor {
	return &cursor{segmenter: s, input: input, rest: input.String(), state: -1}
}

func (c *cursor) advance() bool {
	if c.rest == "" {
		return false
	}
	switch c.granularity {
	case "word":
		c.current, c.rest, c.state = uniseg.FirstWordInString(c.rest, c.state)
	case "sentence":
		c.current, c.rest, c.state = uniseg.FirstSentenceInString(c.rest, c.state)
	default:
		c.current, c.rest, _, c.state = uniseg.FirstGraphemeClusterInString(c.rest, c.state)
	}

	c.begin = c.end
	for _, char := range c.current {
		c.end += utf16.RuneLen(char)
	}
	return true
}

func (c *cursor) describe() *jsbind.Object {
	r := c.realm
	segment := r.NewObject()
	jsbind.Define(segment, "segment", c.input.Substring(c.begin, c.end))
	jsbind.Define(segment, "index", r.Int(c.begin))
	jsbind.Define(segment, "input", c.input)
	if c.granularity == "word" {
		jsbind.Define(segment, "isWordLike", r.Bool(strings.ContainsFunc(c.current, func(char rune) bool {
			return unicode.IsLetter(char) || unicode.IsNumber(char)
		})))
	}
	return segment
}

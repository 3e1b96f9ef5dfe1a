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
	realm               *jsbind.Realm
	locale, granularity string
}

func newSegmenter(q *request) *segmenter {
	q.requireObject()
	q.chooseLocale()
	s := &segmenter{q.realm, q.localeName(), q.choice("granularity", "grapheme", "grapheme", "word", "sentence")}
	if s.granularity == "word" && len(q.locales) > 0 && among("zh", "ja", "th", "lo", "km", "my")(q.locale.Language) {
		panic(q.noData("words in locale " + s.locale))
	}
	return s
}

func (s *segmenter) report(out report) {
	out.text("locale", s.locale)
	out.text("granularity", s.granularity)
}

// segments are those of one string.
type segments struct {
	*segmenter
	input goja.String
}

func segmenterClass(r *jsbind.Realm) *jsbind.Object {
	iterators := hiddenClass[cursor](r, "SegmentIterator", r.Intrinsic("Iterator.prototype"))
	defineTag(r, iterators.Prototype, "Segmenter String Iterator")
	iterators.method("next", 0, func(at *cursor, _ jsbind.Call) jsbind.Value {
		if at.advance() {
			return r.IteratorResult(at.describe(), false)
		}
		return r.IteratorResult(jsbind.Undefined, true)
	})

	lists := hiddenClass[segments](r, "Segments", r.Intrinsic("Object.prototype"))
	lists.method("containing", 1, (*segments).containing)
	jsbind.DefineSymbol(lists.Prototype, goja.SymIterator, r.NewFunction("[Symbol.iterator]", 0, func(c jsbind.Call) jsbind.Value {
		return iterators.wrap(lists.self(c.This, "[Symbol.iterator]").start())
	}))

	class := newService(r, "Segmenter", 0, jsbind.Strict, newSegmenter)
	class.method("segment", 1, func(s *segmenter, c jsbind.Call) jsbind.Value {
		return lists.wrap(&segments{s, r.ToString(c.Argument(0))})
	})
	return class.Constructor
}

func (s *segments) containing(c jsbind.Call) jsbind.Value {
	wanted := c.Argument(0).ToNumber().ToInteger()
	for at := s.start(); wanted >= 0 && at.advance(); {
		if wanted < int64(at.end) {
			return at.describe()
		}
	}
	return jsbind.Undefined
}

// A cursor is at one segment of a string.
type cursor struct {
	*segments
	current, rest string
	state         int
	begin, end    int // in UTF-16 code units
}

func (s *segments) start() *cursor {
	return &cursor{segments: s, rest: s.input.String(), state: -1}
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

package regexp

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/regex"
)

// An expression is a valid pattern with its text. It never changes, and runtimes may share it.
type expression struct {
	*regex.Pattern
	source value
}

// parse may be called on any goroutine. The source must be flat.
func parse(source value, letters string) (*expression, error) {
	flags, ok := regex.ParseFlags(letters)
	if !ok {
		return nil, fmt.Errorf("Invalid flags supplied to RegExp constructor '%s'", letters)
	}
	text, _ := gojaabi.TextOf(source)
	pattern, err := regex.Parse(unitsOf(text), flags)
	if err != nil {
		return nil, invalid(source.String(), flags, err)
	}
	return &expression{pattern, source}, nil
}

// maxRecent bounds the expressions that a realm remembers, for scripts that
// construct the same ones again and again.
const maxRecent = 512

type expressionKey struct {
	source unistring.String
	flags  string
}

// expressionOf converts the constructor's arguments.
func (c *class) expressionOf(source, flags value) *expression {
	key := expressionKey{source: gojaabi.NameOf(c.textOrEmpty(source))}
	key.flags = c.textOrEmpty(flags).String()
	if known := c.recent[key]; known != nil {
		return known
	}

	key.source = unistring.String(strings.Clone(string(key.source))) // It may be part of a long string.
	key.flags = strings.Clone(key.flags)
	made, err := parse(gojaabi.NameValue(key.source), key.flags)
	if err != nil {
		panic(c.NewError(objects.SyntaxError, "%s", err))
	}
	if c.recent == nil || len(c.recent) == maxRecent {
		c.recent = make(map[expressionKey]*expression)
	}
	c.recent[key] = made
	return made
}

func (c *class) textOrEmpty(given value) value {
	if gojaabi.IsUndefined(given) {
		return gojaabi.EmptyString
	}
	return c.ToString(given)
}

// A Literal is a regular expression in source code. Runtimes may share it.
type Literal struct {
	parsed func() (*expression, error)
}

// NewLiteral takes text such as "/a+/g", and leaves it unread until it is needed.
func NewLiteral(text string) Literal {
	return Literal{sync.OnceValues(func() (*expression, error) {
		pattern, letters := splitLiteral(text)
		return parse(gojaabi.NameValue(unistring.NewFromString(pattern)), letters)
	})}
}

func splitLiteral(text string) (pattern, letters string) {
	end := strings.LastIndexByte(text, '/')
	return text[1:end], text[end+1:]
}

// CheckLiteral returns a literal's early error, if it has one. Any goroutine may call it.
func CheckLiteral(text string) error {
	pattern, letters := splitLiteral(text)
	flags, ok := regex.ParseFlags(letters)
	if !ok {
		return errors.New("Invalid regular expression flags")
	}
	if _, err := regex.Parse(utf16.Encode([]rune(pattern)), flags); err != nil {
		return invalid(pattern, flags, err)
	}
	return nil
}

func invalid(pattern string, flags regex.Flags, cause error) error {
	return fmt.Errorf("Invalid regular expression: /%s/%s: %w", pattern, flags, cause)
}

// Evaluate makes the object for one evaluation of a literal.
func (r *Realm) Evaluate(literal Literal) *goja.Object {
	c := r.class()
	parsed, err := literal.parsed()
	if err != nil {
		panic(c.NewError(objects.SyntaxError, "%s", err))
	}
	return c.newInstance(c.prototype, parsed).Value()
}

package gojaabi

import (
	"strings"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

//nolint:unused // A mirror needs every field, to have the same layout.
type (
	regExpOperands struct {
		pattern *regExpPattern
		src     goja.String
	}
	regExpPattern struct {
		src                                                    string
		global, ignoreCase, multiline, dotAll, sticky, unicode bool
		regexp2Wrapper                                         unsafe.Pointer
	}
)

// literalText returns a literal that goja has compiled itself, as it was written.
func (r *regExpOperands) literalText() unistring.String {
	p, text := r.pattern, "/"+r.src.String()+"/"
	for i, set := range [...]bool{p.global, p.ignoreCase, p.multiline, p.dotAll, p.unicode, p.sticky} {
		if set {
			text += "gimsuy"[i : i+1]
		}
	}
	return unistring.NewFromString(text)
}

// isLiteralText reports whether the name of a variable stands for a regular expression.
// That is how a literal gets past goja's compiler untouched.
func isLiteralText(name unistring.String) bool {
	if units := name.AsUtf16(); units != nil {
		return units[1] == '/'
	}
	return strings.HasPrefix(string(name), "/")
}

// IteratorPrototype returns the prototype of all the built-in iterators, whatever
// scripts have done to the ways of reaching it.
//
//go:linkname IteratorPrototype github.com/dop251/goja.(*Runtime).getIteratorPrototype
func IteratorPrototype(vm *goja.Runtime) *goja.Object

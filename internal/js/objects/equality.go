package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// StrictlyEqual is `===`.
func StrictlyEqual(a, b Value) bool {
	if object, ok := a.(*goja.Object); ok {
		other, ok := b.(*goja.Object)
		// Two of goja's wrappers are equal if their Go values are.
		return ok && (object == other || Plain(object) == nil && gojaabi.ImplementationOf(object).Equal(gojaabi.ImplementationOf(other)))
	}
	if first, ok := gojaabi.AsInteger(a); ok {
		if second, ok := gojaabi.AsInteger(b); ok {
			return first == second
		}
	}
	if first, ok := gojaabi.AsASCII(a); ok {
		if second, ok := gojaabi.AsASCII(b); ok {
			return first == second
		}
	}
	if gojaabi.IsString(a) {
		return gojaabi.IsString(b) && gojaabi.EqualStrings(a, b)
	}
	return a.StrictEquals(b)
}

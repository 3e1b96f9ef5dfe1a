package jsbind

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja"
)

// InvalidArgType makes ERR_INVALID_ARG_TYPE. Each expectation is a typeof name
// ("string"), a class ("Buffer") or a phrase ("Array-like Object"). A name with a
// dot is called a property.
func (r *Realm) InvalidArgType(name string, actual Value, expected ...string) *Object {
	subject := name
	if !strings.HasSuffix(name, " argument") {
		subject = `"` + name + `" ` + role(name)
	}
	return r.TypeError("ERR_INVALID_ARG_TYPE", "The %s must be %s. Received %s",
		subject, describeExpected(expected), r.Describe(actual))
}

// InvalidArgValue makes ERR_INVALID_ARG_VALUE. The reason reads "is invalid" or
// "must be ...".
func (r *Realm) InvalidArgValue(name string, actual Value, reason string) *Object {
	shown := []rune(r.Hooks.Inspect(r.main, OrUndefined(actual)))
	if len(shown) > 128 {
		shown = append(shown[:128], []rune("...")...)
	}
	return r.TypeError("ERR_INVALID_ARG_VALUE", "The %s '%s' %s. Received %s", role(name), name, reason, string(shown))
}

// OutOfRange makes ERR_OUT_OF_RANGE. The range reads ">= 0" or "an integer".
func (r *Realm) OutOfRange(name, validRange string, actual Value) *Object {
	shown := r.Hooks.Inspect(r.main, actual)
	if goja.IsNumber(actual) {
		if n := actual.ToFloat(); n == math.Trunc(n) && math.Abs(n) > 1<<32 && !math.IsInf(n, 0) {
			shown = groupDigits(shown)
		}
	} else if digits, ok := strings.CutSuffix(shown, "n"); ok && goja.IsBigInt(actual) && len(digits) > 9 {
		shown = groupDigits(digits) + "n"
	}
	return r.RangeError("ERR_OUT_OF_RANGE", "The value of \"%s\" is out of range. It must be %s. Received %s",
		name, validRange, shown)
}

// MissingArgs makes ERR_MISSING_ARGS.
func (r *Realm) MissingArgs(names ...string) *Object {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + name + `"`
	}
	noun := "argument"
	if len(names) > 1 {
		noun = "arguments"
	}
	return r.TypeError("ERR_MISSING_ARGS", "The %s %s must be specified", joinList(quoted, "and"), noun)
}

// Describe says what a value is, as the "Received ..." part of an error does.
func (r *Realm) Describe(v Value) string {
	if IsNullish(v) {
		return OrUndefined(v).String()
	}
	switch kind := TypeOf(v); kind {
	case "function":
		return "function " + Get(v, "name").String()
	case "object":
		if name := Get(Get(v, "constructor"), "name"); !IsUndefined(name) {
			return "an instance of " + name.String()
		}
		if v.(*Object).Prototype() == nil && len(v.(*Object).Keys()) > 0 {
			return "[Object: null prototype]"
		}
		return r.Hooks.Inspect(r.main, v)
	case "string":
		text := []rune(v.String())
		if len(text) > 28 {
			text = append(text[:25], []rune("...")...)
		}
		if !slices.Contains(text, '\'') {
			return "type string ('" + string(text) + "')"
		}
		return "type string (" + r.Invoke(r.Intrinsic("JSON"), "stringify", r.String(string(text))).String() + ")"
	default:
		return "type " + kind + " (" + r.Hooks.Inspect(r.main, v) + ")"
	}
}

func role(name string) string {
	if strings.Contains(name, ".") {
		return "property"
	}
	return "argument"
}

func describeExpected(expected []string) string {
	var types, classes, phrases []string
	for _, name := range expected {
		switch lower := strings.ToLower(name); {
		case slices.Contains([]string{"string", "function", "number", "object", "boolean", "bigint", "symbol"}, lower) &&
			(lower == name || lower == "function" || lower == "object"):
			types = append(types, lower)
		case name != "" && unicode.IsUpper(rune(name[0])) && !strings.ContainsAny(name, " -."):
			classes = append(classes, name)
		default:
			phrases = append(phrases, name)
		}
	}
	if i := slices.Index(types, "object"); i >= 0 && len(classes) > 0 {
		types, classes = slices.Delete(types, i, i+1), append(classes, "Object")
	}

	var parts []string
	if len(types) == 1 {
		parts = append(parts, "of type "+types[0])
	} else if len(types) > 1 {
		parts = append(parts, "one of type "+joinList(types, "or"))
	}
	if len(classes) > 0 {
		parts = append(parts, "an instance of "+joinList(classes, "or"))
	}
	switch {
	case len(phrases) > 1:
		parts = append(parts, "one of "+joinList(phrases, "or"))
	case len(phrases) == 1 && strings.ToLower(phrases[0]) != phrases[0]:
		parts = append(parts, "an "+phrases[0])
	case len(phrases) == 1:
		parts = append(parts, phrases[0])
	}
	return strings.Join(parts, " or ")
}

func joinList(items []string, conjunction string) string {
	if len(items) < 3 {
		return strings.Join(items, " "+conjunction+" ")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + ", " + conjunction + " " + items[last]
}

func groupDigits(number string) string {
	start := len(number) - len(strings.TrimPrefix(number, "-"))
	for i := len(number) - 3; i > start; i -= 3 {
		number = number[:i] + "_" + number[i:]
	}
	return number
}

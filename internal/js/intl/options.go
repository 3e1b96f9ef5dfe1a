package intl

import (
	"fmt"
	"math"
	"slices"

	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/jsbind"
)

// absent stands for a numeric option that was not given.
const absent = -1

// widths are the usual values of a style.
var widths = []string{"long", "short", "narrow"}

// options reads a constructor's options. Scripts can observe each read, so their order matters.
type options struct {
	realm   *jsbind.Realm
	service string
	given   jsbind.Value
}

// coerce accepts a primitive as options, as the older classes do.
func (o *options) coerce() {
	if o.given == jsbind.Null {
		panic(typeError(o.realm, "Intl.%s called on null or undefined", o.service))
	}
	if !jsbind.IsUndefined(o.given) {
		o.given = o.given.ToObject(o.realm.VM)
	}
}

// requireObject refuses a primitive as options, as the newer classes do.
func (o *options) requireObject() {
	if _, isObject := o.given.(*jsbind.Object); !isObject && !jsbind.IsUndefined(o.given) {
		panic(typeError(o.realm, "Incorrect options information provided"))
	}
}

func (o *options) get(name string) (value jsbind.Value, given bool) {
	value = jsbind.Get(o.given, name)
	return value, !jsbind.IsUndefined(value)
}

func (o *options) text(name string) (text string, given bool) {
	value, given := o.get(name)
	if !given {
		return "", false
	}
	return toString(o.realm, value), true
}

// choice reads an option that must be one of choices.
func (o *options) choice(name, fallback string, choices ...string) string {
	text, given := o.text(name)
	if !given {
		return fallback
	}
	return o.oneOf(name, text, choices)
}

func (o *options) oneOf(name, text string, choices []string) string {
	i := slices.Index(choices, text)
	if i < 0 {
		panic(rangeError(o.realm, "Value %s out of range for Intl.%s options property %s", text, o.service, name))
	}
	return choices[i]
}

// wellFormed reads an option that must pass a test. It returns "" if there is none.
func (o *options) wellFormed(name string, valid func(string) bool) string {
	text, given := o.text(name)
	if given && !valid(text) {
		panic(rangeError(o.realm, "Invalid %s : %s", name, text))
	}
	return text
}

// keywordValue reads an option that stands for a -u- keyword.
func (o *options) keywordValue(name, key string) string {
	text := o.wellFormed(name, langtag.IsType)
	if text == "" {
		return ""
	}
	return langtag.CanonicalType(key, text)
}

// flag returns "true", "false", or "" for an option that was not given.
func (o *options) flag(name string) string {
	value, given := o.get(name)
	if !given {
		return ""
	}
	return fmt.Sprint(value.ToBoolean())
}

func (o *options) integer(name string, low, high, fallback int) int {
	value, _ := o.get(name)
	return o.inRange(name, value, low, high, fallback)
}

func (o *options) inRange(name string, value jsbind.Value, low, high, fallback int) int {
	if jsbind.IsUndefined(value) {
		return fallback
	}
	number := toNumber(value)
	if math.IsNaN(number) || number < float64(low) || number > float64(high) {
		panic(rangeError(o.realm, "%s value is out of range.", name))
	}
	return int(number)
}

// noData is thrown for what Node can format and gonode cannot.
func (o *options) noData(what string) *jsbind.Object {
	return rangeError(o.realm, "gonode's Intl.%s has no data for %s", o.service, what)
}

func toString(r *jsbind.Realm, value jsbind.Value) string { return r.ToString(value).String() }

func toNumber(value jsbind.Value) float64 { return value.ToNumber().ToFloat() }

func rangeError(r *jsbind.Realm, format string, args ...any) *jsbind.Object {
	return r.NewError("RangeError", fmt.Sprintf(format, args...))
}

func typeError(r *jsbind.Realm, format string, args ...any) *jsbind.Object {
	return r.NewError("TypeError", fmt.Sprintf(format, args...))
}

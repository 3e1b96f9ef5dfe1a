package intl

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/language"

	"github.com/gonode/gonode/jsbind"
)

// options reads a formatter's options, and records what was made of them.
type options struct {
	realm    *jsbind.Realm
	service  string
	locale   language.Tag
	given    jsbind.Value
	resolved *jsbind.Object
}

func newOptions(r *jsbind.Realm, service string, locale language.Tag, given jsbind.Value) *options {
	if given == jsbind.Null {
		panic(r.NewError("TypeError", "Intl."+service+" called on null or undefined"))
	}
	o := &options{realm: r, service: service, locale: locale, given: given, resolved: r.NewObject()}
	o.report("locale", locale.String())
	return o
}

// report adds a string to resolvedOptions, unless it is empty, and returns it.
func (o *options) report(name, value string) string {
	if value != "" {
		o.reportValue(name, o.realm.String(value))
	}
	return value
}

func (o *options) reportInt(name string, value int) {
	o.reportValue(name, o.realm.Int(value))
}

func (o *options) reportValue(name string, value jsbind.Value) {
	jsbind.Define(o.resolved, name, value)
}

func (o *options) get(name string) (value jsbind.Value, given bool) {
	value = jsbind.Get(o.given, name)
	return value, !jsbind.IsUndefined(value)
}

// text reads an option that must be one of choices, if there are any.
func (o *options) text(name, fallback string, choices ...string) string {
	value, given := o.get(name)
	if !given {
		return fallback
	}
	if len(choices) > 0 && !slices.Contains(choices, value.String()) {
		panic(o.rangeError("Value %s out of range for Intl.%s options property %s", value, o.service, name))
	}
	return value.String()
}

// choice reads and reports an option whose default is the first of choices.
func (o *options) choice(name string, choices ...string) string {
	return o.report(name, o.text(name, choices[0], choices...))
}

func (o *options) flag(name string) bool {
	value, _ := o.get(name)
	o.reportValue(name, o.realm.Bool(value.ToBoolean()))
	return value.ToBoolean()
}

// integer returns -1 for an option that was not given.
func (o *options) integer(name string, low, high int) int {
	value, given := o.get(name)
	if !given {
		return -1
	}
	number := value.ToFloat()
	if math.IsNaN(number) || number < float64(low) || number > float64(high) {
		panic(o.rangeError("%s value is out of range.", name))
	}
	return int(number)
}

// only refuses any value of an option but the one that is implemented.
func (o *options) only(name, implemented string) {
	value := o.text(name, implemented)
	o.require(value == implemented, name+" '"+value+"'")
	o.report(name, implemented)
}

// require throws unless a feature can be formatted correctly.
func (o *options) require(available bool, feature string) {
	if !available {
		panic(o.rangeError("gonode's Intl.%s has no data for %s in locale %s", o.service, feature, o.locale))
	}
}

func (o *options) rangeError(format string, args ...any) *jsbind.Object {
	return o.realm.NewError("RangeError", fmt.Sprintf(format, args...))
}

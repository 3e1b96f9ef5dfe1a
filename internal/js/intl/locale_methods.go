package intl

import (
	"math"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/jsbind"
)

// InstallMethods replaces the locale-aware methods of goja's classes, which ignore
// their arguments.
func InstallMethods(r *jsbind.Realm) {
	installNumberMethod(r, "Number.prototype")
	installNumberMethod(r, "BigInt.prototype")
	r.Engine.Global.Amend(objects.NameKey("Date"), func(class jsbind.Value) {
		prototype := objects.Member(class.(*jsbind.Object), "prototype")
		installDateMethod(r, prototype, "toLocaleString", dateUse{dateAndTime, dateAndTime})
		installDateMethod(r, prototype, "toLocaleDateString", dateUse{dateOnly, dateOnly})
		installDateMethod(r, prototype, "toLocaleTimeString", dateUse{timeOnly, timeOnly})
	})
	installStringMethods(r)
	installArrayMethods(r)
}

func installArrayMethods(r *jsbind.Realm) {
	join := func(c jsbind.Call) jsbind.Value {
		items := jsbind.Items(c.This.ToObject(r.VM))
		for i, item := range items {
			if !jsbind.IsNullish(item) {
				items[i] = r.CheckFunc(item.ToObject(r.VM).Get("toLocaleString"), "toLocaleString").Call(item, c.Argument(0), c.Argument(1))
			}
		}
		return r.Invoke(r.NewArray(items...), "join")
	}
	r.Engine.Adopt(r.Intrinsic("Array.prototype")).Replace("toLocaleString", join)

	r.Engine.AmendTypedArrays(func(typed *objects.Object) {
		typed.Wrap("toLocaleString", func(c jsbind.Call, original jsbind.Native) jsbind.Value {
			if len(c.Arguments) == 0 || brand.TypedArrayName(c.This) == "" {
				return original(c)
			}
			return join(c)
		})
	})
}

func installNumberMethod(r *jsbind.Realm, class string) {
	prototype := r.Intrinsic(class)
	valueOf := objects.CallableOf(prototype.Get("valueOf"))
	formats := lastFormatter[numberFormat]{service: "NumberFormat", create: newNumberFormat}

	// The prototype is itself a boxed value, and so stays one of goja's objects.
	objects.BehaviourOf(objects.Member(prototype, "toLocaleString")).Call = func(c jsbind.Call) jsbind.Value {
		number := toDecimal(valueOf(jsbind.Call{This: c.This}))
		return r.String(formats.get(r, c.Argument(0), c.Argument(1)).format.Text(number))
	}
}

func installDateMethod(r *jsbind.Realm, prototype *jsbind.Object, name string, use dateUse) {
	getTime := objects.CallableOf(prototype.Get("getTime"))
	formats := lastFormatter[dateFormat]{service: "DateTimeFormat", create: use.newFormat}

	r.Engine.Adopt(prototype).Replace(name, func(c jsbind.Call) jsbind.Value {
		instant := getTime(jsbind.Call{This: c.This}).ToFloat()
		if math.IsNaN(instant) {
			return r.String("Invalid Date")
		}
		f := formats.get(r, c.Argument(0), c.Argument(1))
		return r.String(plainSpaces(f.format.Format(toTime(r, instant), f.zone)))
	})
}

func installStringMethods(r *jsbind.Realm) {
	prototype := r.Engine.Adopt(r.Intrinsic("String.prototype"))
	receiver := func(c jsbind.Call, method string) string {
		if jsbind.IsNullish(c.This) {
			panic(typeError(r, "String.prototype.%s called on null or undefined", method))
		}
		return toString(r, c.This)
	}

	collators := lastFormatter[collator]{service: "Collator", create: newCollator}
	prototype.Replace("localeCompare", func(c jsbind.Call) jsbind.Value {
		a, b := receiver(c, "localeCompare"), toString(r, c.Argument(0))
		return r.Int(collators.get(r, c.Argument(1), c.Argument(2)).Compare(a, b))
	})

	changeCase := func(name string, caser func(language.Tag, ...cases.Option) cases.Caser) {
		prototype.Replace(name, func(c jsbind.Call) jsbind.Value {
			text, code := receiver(c, name), langtag.DefaultLocale().Language
			if requested := requestedLocales(r, c.Argument(0)); len(requested) > 0 {
				code = requested[0].Language
			}
			return r.String(caser(language.Make(code)).String(text))
		})
	}
	changeCase("toLocaleUpperCase", cases.Upper)
	changeCase("toLocaleLowerCase", cases.Lower)
}

// lastFormatter keeps what a method last made without options, since then a script cannot
// tell whether it is made again.
type lastFormatter[T any] struct {
	service string
	create  func(*request) *T

	last    *T
	locales jsbind.Value
	zone    *time.Location
}

func (l *lastFormatter[T]) get(r *jsbind.Realm, locales, given jsbind.Value) *T {
	if !jsbind.IsUndefined(given) || !jsbind.IsUndefined(locales) && !goja.IsString(locales) {
		return l.create(newRequest(r, l.service, locales, given))
	}
	if l.last == nil || l.zone != r.Host.Zone.Get() || !l.locales.StrictEquals(locales) {
		l.last = l.create(newRequest(r, l.service, locales, given))
		l.locales, l.zone = locales, r.Host.Zone.Get()
	}
	return l.last
}

package intl

import (
	"math"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// InstallMethods replaces the locale-aware methods of goja's classes, which ignore
// their arguments.
func InstallMethods(r *jsbind.Realm) {
	for _, class := range [...]string{"Number.prototype", "BigInt.prototype"} {
		prototype := r.Intrinsic(class)
		numbers := formatterCache[numberFormat]{service: service[numberFormat]{name: "NumberFormat", supports: supportsNumbers, create: newNumberFormat}}
		replace(prototype, "toLocaleString", func(c jsbind.Call) jsbind.Value {
			valueOf, _ := jsbind.AsFunc(prototype.Get("valueOf"))
			return r.String(numbers.get(r, c.Argument(0), c.Argument(1)).format(toDecimal(valueOf.Call(c.This))).String())
		})
	}

	installDateMethod(r, "toLocaleString", dateUse{true, true, true, true})
	installDateMethod(r, "toLocaleDateString", dateUse{needsDate: true, showsDate: true})
	installDateMethod(r, "toLocaleTimeString", dateUse{needsTime: true, showsTime: true})
	installStringMethods(r)

	r.Engine.Adopt(r.Intrinsic("Array.prototype")).Replace("toLocaleString", func(c jsbind.Call) jsbind.Value {
		items := jsbind.Items(c.This.ToObject(r.VM))
		for i, item := range items {
			if !jsbind.IsNullish(item) {
				items[i] = r.CheckFunc(item.ToObject(r.VM).Get("toLocaleString"), "toLocaleString").Call(item, c.Argument(0), c.Argument(1))
			}
		}
		return r.Invoke(r.NewArray(items...), "join")
	})
}

func installDateMethod(r *jsbind.Realm, name string, use dateUse) {
	prototype := r.Intrinsic("Date.prototype")
	dates := formatterCache[dateFormat]{service: service[dateFormat]{name: "DateTimeFormat", supports: supportsDates, create: use.newFormat}}
	r.Engine.Adopt(prototype).Replace(name, func(c jsbind.Call) jsbind.Value {
		getTime, _ := jsbind.AsFunc(prototype.Get("getTime"))
		instant := getTime.Call(c.This).ToFloat()
		if math.IsNaN(instant) {
			return r.String("Invalid Date")
		}
		return r.String(plainSpaces(dates.get(r, c.Argument(0), c.Argument(1)).format(instant)))
	})
}

func installStringMethods(r *jsbind.Realm) {
	prototype := r.Intrinsic("String.prototype")
	receiver := func(c jsbind.Call) string {
		if jsbind.IsNullish(c.This) {
			panic(r.NewError("TypeError", "String method called on null or undefined"))
		}
		return c.This.String()
	}

	collators := formatterCache[collator]{service: service[collator]{name: "Collator", supports: anyLocale, create: newCollator}}
	r.Engine.Adopt(prototype).Replace("localeCompare", func(c jsbind.Call) jsbind.Value {
		return r.Int(collators.get(r, c.Argument(1), c.Argument(2)).compare(receiver(c), c.Argument(0).String()))
	})

	changeCase := func(name string, caser func(language.Tag, ...cases.Option) cases.Caser) {
		r.Engine.Adopt(prototype).Replace(name, func(c jsbind.Call) jsbind.Value {
			locale, _ := chooseLocale(requestedLocales(r, c.Argument(0)), anyLocale)
			return r.String(caser(locale).String(receiver(c)))
		})
	}
	changeCase("toLocaleUpperCase", cases.Upper)
	changeCase("toLocaleLowerCase", cases.Lower)
}

// A formatterCache keeps a method's last formatter, since a sort or a table calls
// it many times with equal arguments.
type formatterCache[T any] struct {
	service[T]
	key  string
	last *T
}

func (cache *formatterCache[T]) get(r *jsbind.Realm, locales, given jsbind.Value) *T {
	key, cacheable := cacheKey(r, locales, given)
	if cacheable && cache.last != nil && key == cache.key {
		return cache.last
	}

	locale, honoured := chooseLocale(requestedLocales(r, locales), cache.supports)
	if !honoured {
		panic(r.NewError("RangeError", "gonode's Intl."+cache.name+" has no data for locale "+locales.String()))
	}
	formatter := cache.create(newOptions(r, cache.name, locale, given))
	if cacheable {
		cache.key, cache.last = key, formatter
	}
	return formatter
}

// cacheKey describes the arguments, if the options are a plain object.
func cacheKey(r *jsbind.Realm, locales, given jsbind.Value) (key string, ok bool) {
	key = jsbind.TypeOf(locales) + locales.String()
	object, isObject := given.(*jsbind.Object)
	if !isObject || object.Prototype() != r.Intrinsic("Object.prototype") {
		return key, jsbind.IsUndefined(given)
	}
	for _, name := range object.GetOwnPropertyNames() {
		value := jsbind.Get(object, name)
		key += "\x00" + name + "\x00" + jsbind.TypeOf(value) + value.String()
	}
	return key, true
}

// replace is for a prototype that is itself a boxed value, and so stays one of goja's objects.
func replace(prototype *jsbind.Object, method string, replacement jsbind.Native) {
	objects.BehaviourOf(objects.Member(prototype, method)).Call = replacement
}

package intl

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/jsbind"
)

func parseLocale(r *jsbind.Realm, value jsbind.Value) language.Tag {
	if tag := jsbind.StateOf[language.Tag](value); tag != nil {
		return *tag
	}
	if _, isObject := value.(*jsbind.Object); !isObject && !goja.IsString(value) {
		panic(r.NewError("TypeError", "Incorrect locale information provided"))
	}

	// Such as "default": a well-formed language that nobody speaks.
	if name := value.String(); len(name) >= 5 && len(name) <= 8 && strings.TrimFunc(name, unicode.IsLetter) == "" {
		return language.Und
	}

	// A well-formed tag with an unknown part is no error. It just has no data.
	tag, err := language.Parse(value.String())
	if _, unknown := errors.AsType[language.ValueError](err); err != nil && !unknown || strings.Contains(value.String(), "_") {
		panic(r.NewError("RangeError", "Incorrect locale information provided"))
	}
	return tag
}

func requestedLocales(r *jsbind.Realm, value jsbind.Value) (tags []language.Tag) {
	items := []jsbind.Value{value}
	if jsbind.IsUndefined(value) {
		return nil
	} else if list, ok := value.(*jsbind.Object); ok && jsbind.StateOf[language.Tag](list) == nil {
		items = jsbind.Items(list)
	}
	for _, item := range items {
		if tag := parseLocale(r, item); !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// chooseLocale returns the first requested locale that is supported, or en-US. It
// reports false if that passes over a real locale.
func chooseLocale(requested []language.Tag, supports func(language.Tag) bool) (language.Tag, bool) {
	honoured := true
	for _, tag := range requested {
		if base, _, _ := tag.Raw(); base.String() == "und" {
			continue
		}
		if supports(tag) {
			return tag, true
		}
		honoured = false
	}
	return language.AmericanEnglish, honoured
}

func localeNames(r *jsbind.Realm, tags []language.Tag) *jsbind.Object {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tag.String()
	}
	return r.Strings(names)
}

// baseName returns a tag's language and its likely region, such as "en-US".
func baseName(tag language.Tag) string {
	region, _ := tag.Region()
	return languageOf(tag) + "-" + region.String()
}

func languageOf(tag language.Tag) string {
	base, _ := tag.Base()
	return base.String()
}

func anyLocale(language.Tag) bool {
	return true
}

func isAmericanEnglish(tag language.Tag) bool {
	return baseName(tag) == "en-US"
}

func localeClass(r *jsbind.Realm) *jsbind.Object {
	class := jsbind.NewClass[language.Tag](r, jsbind.ClassSpec{Name: "Locale", Length: 1, Style: jsbind.Modern, Init: func(this *jsbind.Object, c jsbind.Call) {
		tag := parseLocale(r, c.Argument(0))
		if given, ok := c.Argument(1).(*jsbind.Object); ok && len(given.Keys()) > 0 {
			panic(r.Unsupported("The options of Intl.Locale"))
		}
		jsbind.Attach(this, &tag)
	}})
	jsbind.DefineSymbol(class.Prototype, goja.SymToStringTag, r.String("Intl.Locale"))

	getter := func(name string, read func(language.Tag) string) {
		class.Getter(name, func(tag *language.Tag) jsbind.Value {
			if text := read(*tag); text != "" && text != "ZZ" && text != "Zzzz" {
				return r.String(text)
			}
			return jsbind.Undefined
		})
	}
	getter("language", languageOf)
	getter("script", func(tag language.Tag) string {
		_, script, _ := tag.Raw()
		return script.String()
	})
	getter("region", func(tag language.Tag) string {
		_, _, region := tag.Raw()
		return region.String()
	})
	getter("baseName", func(tag language.Tag) string {
		name, _, _ := strings.Cut(tag.String(), "-u-")
		return name
	})
	for name, key := range map[string]string{"calendar": "ca", "collation": "co", "hourCycle": "hc", "numberingSystem": "nu"} {
		getter(name, func(tag language.Tag) string { return tag.TypeForKey(key) })
	}

	class.Method("toString", 0, func(tag *language.Tag, _ jsbind.Call) jsbind.Value { return r.String(tag.String()) })
	class.Method("maximize", 0, func(tag *language.Tag, _ jsbind.Call) jsbind.Value {
		script, _ := tag.Script()
		region, _ := tag.Region()
		full, err := language.Compose(*tag, script, region)
		r.Check(err)
		return class.Wrap(&full)
	})
	return class.Constructor
}

package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

// tagOf returns the tag of an Intl.Locale, or nil.
func tagOf(value jsbind.Value) *langtag.Tag {
	if object, ok := value.(*jsbind.Object); ok {
		return jsbind.OwnStateOf[langtag.Tag](object)
	}
	return nil
}

func parseLocale(r *jsbind.Realm, value jsbind.Value) langtag.Tag {
	if tag := tagOf(value); tag != nil {
		return *tag
	}
	if !objects.IsObject(value) && !goja.IsString(value) {
		panic(typeError(r, "Language ID should be string or object."))
	}
	text := toString(r, value)
	return cachesOf(r).tags.get(text, func() langtag.Tag {
		tag, ok := langtag.Parse(text)
		if !ok {
			panic(rangeError(r, "Incorrect locale information provided"))
		}
		return tag
	})
}

func requestedLocales(r *jsbind.Realm, value jsbind.Value) (tags []langtag.Tag) {
	switch {
	case jsbind.IsUndefined(value):
		return nil
	case goja.IsString(value) || tagOf(value) != nil:
		return []langtag.Tag{parseLocale(r, value)}
	}

	list := value.ToObject(r.VM)
	seen := map[string]bool{}
	for i := range objects.LengthOf(list) {
		key := objects.IndexKey(i)
		if !key.In(list) {
			continue
		}
		tag := parseLocale(r, jsbind.OrUndefined(key.Get(list, list)))
		if name := tag.String(); !seen[name] {
			seen[name] = true
			tags = append(tags, tag)
		}
	}
	return tags
}

func localeNames(r *jsbind.Realm, tags []langtag.Tag) *jsbind.Object {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tag.String()
	}
	return r.Strings(names)
}

func isSupported(tag langtag.Tag) bool {
	_, found := cldr.Lookup(tag.BaseName())
	return found
}

// A request is the arguments of a formatter's constructor, and the locale that is chosen for them.
type request struct {
	options
	locales []langtag.Tag

	locale   cldr.Locale
	chosen   langtag.Tag
	keywords []string // Those of chosen that took effect.
}

func newRequest(r *jsbind.Realm, service string, locales, given jsbind.Value) *request {
	return &request{options: options{r, service, given}, locales: requestedLocales(r, locales)}
}

func (q *request) readMatcher() {
	q.coerce()
	q.choice("localeMatcher", "", "lookup", "best fit")
}

// chooseLocale takes the first requested locale that has data, or else the default.
func (q *request) chooseLocale() {
	q.readMatcher()
	for _, tag := range q.locales {
		if locale, found := cldr.Lookup(tag.BaseName()); found {
			q.locale, q.chosen = locale, tag
			return
		}
	}
	q.locale = langtag.DefaultLocale()
}

// resolve decides between an option and the locale's -u- keyword. It returns "" if neither is usable.
func (q *request) resolve(key, option string, usable func(string) bool) string {
	if option != "" && !usable(option) {
		option = ""
	}
	keyword, found := q.chosen.Keyword(key)
	value := cmp.Or(keyword, "true")
	if !found || !usable(value) || option != "" && option != value {
		return option
	}
	q.keywords = append(q.keywords, strings.TrimSuffix(key+"-"+keyword, "-"))
	return value
}

func among(choices ...string) func(string) bool {
	return func(value string) bool { return slices.Contains(choices, value) }
}

func (q *request) readNumberingSystem() string {
	return cmp.Or(q.resolve("nu", q.keywordValue("numberingSystem", "nu"), numbers.IsSystem), numbers.DefaultSystem(q.locale))
}

// localeName is the chosen locale, with the keywords that took effect.
func (q *request) localeName() string {
	if q.keywords == nil {
		return q.locale.Name
	}
	slices.Sort(q.keywords)
	return q.locale.Name + "-u-" + strings.Join(q.keywords, "-")
}

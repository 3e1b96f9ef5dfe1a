package intl

import (
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/phrases"
	"github.com/gonode/gonode/jsbind"
)

type displayNames struct {
	phrases.DisplayNames
	kind, fallback, languageDisplay string
}

func displayNamesClass(r *jsbind.Realm) *jsbind.Object {
	class := newService(r, "DisplayNames", 2, jsbind.Strict, newDisplayNames)
	class.method("of", 1, func(n *displayNames, c jsbind.Call) jsbind.Value {
		code, name := n.lookUp(toString(r, c.Argument(0)))
		if code == "" {
			panic(rangeError(r, "invalid_argument"))
		}
		if name == "" && n.fallback == "code" {
			name = code
		}
		return optionalString(r, name)
	})
	return class.Constructor
}

func newDisplayNames(q *request) *displayNames {
	q.requireObject()
	q.chooseLocale()
	n := &displayNames{DisplayNames: phrases.DisplayNames{Locale: q.locale, Style: q.choice("style", "long", widths...)}}
	n.kind = q.choice("type", "", "language", "region", "script", "currency", "calendar", "dateTimeField")
	if n.kind == "" {
		panic(typeError(q.realm, "invalid_argument"))
	}
	n.fallback = q.choice("fallback", "code", "code", "none")
	display := q.choice("languageDisplay", "dialect", "dialect", "standard")
	if n.kind == "language" {
		n.languageDisplay = display
	}
	return n
}

// lookUp returns the code to fall back on, or "" if it is not well formed, and its name.
func (n *displayNames) lookUp(given string) (code, name string) {
	isField := among("era", "year", "quarter", "month", "weekOfYear", "weekday", "day", "dayPeriod", "hour", "minute", "second", "timeZoneName")
	switch {
	case n.kind == "language":
		if tag, ok := langtag.Parse(given); ok && tag.String() == tag.BaseName() {
			return tag.String(), n.Language(tag, n.languageDisplay == "dialect", n.fallback == "code")
		}
	case n.kind == "region" && langtag.IsRegion(given):
		return given, n.Region(langtag.Tag{}.WithBase(langtag.Undetermined, "", given).Region)
	case n.kind == "script" && langtag.IsScript(given):
		code = langtag.TitleCase(given)
		return code, n.Script(code)
	case n.kind == "currency" && langtag.IsCurrency(given):
		code = strings.ToUpper(given)
		return code, n.Currency(code)
	case n.kind == "calendar" && langtag.IsType(given):
		code = strings.ToLower(given)
		return code, n.Calendar(code)
	case n.kind == "dateTimeField" && isField(given):
		return given, n.Field(given)
	}
	return "", ""
}

func (n *displayNames) report(out report) {
	out.text("locale", n.Locale.Name)
	out.text("style", n.Style)
	out.text("type", n.kind)
	out.text("fallback", n.fallback)
	out.text("languageDisplay", n.languageDisplay)
}

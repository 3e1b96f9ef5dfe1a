package phrases

import (
	"cmp"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// DisplayNames translates canonical codes. Its methods return "" for a code without a name.
type DisplayNames struct {
	Locale cldr.Locale
	Style  string
}

func (n DisplayNames) name(kind, code string) string {
	data := n.Locale.Table(cldr.Names)
	if n.Style == "long" {
		return data.Get(kind, code)
	}
	return cmp.Or(data.Get(kind, code+"-alt-short"), data.Get(kind, code))
}

// Region names a country or area.
func (n DisplayNames) Region(code string) string { return n.name("territories", code) }

// Script names a writing system.
func (n DisplayNames) Script(code string) string { return n.name("scripts", code) }

// Calendar names a calendar.
func (n DisplayNames) Calendar(code string) string {
	return n.name("types/calendar", cmp.Or(map[string]string{"gregory": "gregorian", "ethioaa": "ethiopic-amete-alem"}[code], code))
}

// Currency names a currency, alike in every style.
func (n DisplayNames) Currency(code string) string {
	return n.Locale.Table(cldr.Currencies).Get(code, "displayName")
}

// Field names a field of a date, given as in Intl.DisplayNames.
func (n DisplayNames) Field(code string) string {
	field := cmp.Or(map[string]string{"weekOfYear": "week", "dayPeriod": "dayperiod", "timeZoneName": "zone"}[code], code)
	return n.Locale.Table(cldr.Phrases).Get(field+widthSuffix(n.Style), "displayName")
}

// Language names a locale. With dialects it prefers "British English" to "English (United Kingdom)".
// With codes, a subtag that has no name stands for itself.
func (n DisplayNames) Language(tag langtag.Tag, dialects, codes bool) string {
	complete := true
	orCode := func(name, code string) string {
		complete = complete && name != ""
		return cmp.Or(name, code)
	}

	language, script, region := tag.Language, tag.Script, tag.Region
	switch {
	case !dialects:
	case n.name("languages", language+"-"+script+"-"+region) != "":
		language, script, region = language+"-"+script+"-"+region, "", ""
	case script != "" && region != "":
	case n.name("languages", language+"-"+script) != "":
		language, script = language+"-"+script, ""
	case n.name("languages", language+"-"+region) != "":
		language, region = language+"-"+region, ""
	}
	name := orCode(n.name("languages", language), language)

	var details []string
	if script != "" {
		details = append(details, orCode(n.Script(script), script))
	}
	if region != "" {
		details = append(details, orCode(n.Region(region), region))
	}
	for _, variant := range tag.Variants {
		variant = strings.ToUpper(variant)
		details = append(details, orCode(n.name("variants", variant), variant))
	}
	if !complete && !codes {
		return ""
	}
	return n.qualify(name, details)
}

func (n DisplayNames) qualify(name string, details []string) string {
	if len(details) == 0 {
		return name
	}
	joined := details[0]
	for _, detail := range details[1:] {
		joined = parts.Fill(n.name("localeDisplayPattern", "localeSeparator"), joined, detail)
	}
	joined = strings.NewReplacer("(", "[", ")", "]", "（", "［", "）", "］").Replace(joined)
	return parts.Fill(n.name("localeDisplayPattern", "localePattern"), name, joined)
}

package intl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/collation"
	"github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

func newLocale(r *jsbind.Realm, c jsbind.Call) *langtag.Tag {
	tag := parseLocale(r, c.Argument(0))
	o := options{r, "Locale", c.Argument(1)}
	o.coerce()
	language := cmp.Or(o.wellFormed("language", langtag.IsLanguage), tag.Language)
	script := cmp.Or(o.wellFormed("script", langtag.IsScript), tag.Script)
	region := cmp.Or(o.wellFormed("region", langtag.IsRegion), tag.Region)
	tag = tag.WithBase(language, script, region)

	set := func(key, value string) {
		if value != "" {
			tag = tag.WithKeyword(key, value)
		}
	}
	set("ca", o.wellFormed("calendar", langtag.IsType))
	set("co", o.wellFormed("collation", langtag.IsType))
	set("fw", weekdayKey(o.wellFormed("firstDayOfWeek", func(day string) bool { return langtag.IsType(weekdayKey(day)) })))
	set("hc", o.choice("hourCycle", "", dates.HourCycles...))
	set("kf", o.choice("caseFirst", "", "upper", "lower", "false"))
	set("kn", o.flag("numeric"))
	set("nu", o.wellFormed("numberingSystem", langtag.IsType))
	return &tag
}

// weekdayKey turns the number of a day into its name, and leaves other text alone.
func weekdayKey(day string) string {
	if number, err := strconv.Atoi(day); err == nil && len(day) == 1 && number <= 7 {
		return dates.Weekdays[number%7]
	}
	return day
}

func localeClass(r *jsbind.Realm) *jsbind.Object {
	class := newClass(r, "Locale", 1, jsbind.Strict, func(c jsbind.Call) *langtag.Tag { return newLocale(r, c) })
	class.method("toString", 0, func(tag *langtag.Tag, _ jsbind.Call) jsbind.Value { return r.String(tag.String()) })
	class.method("maximize", 0, func(tag *langtag.Tag, _ jsbind.Call) jsbind.Value { return class.wrap(new(tag.Maximize())) })
	class.method("minimize", 0, func(tag *langtag.Tag, _ jsbind.Call) jsbind.Value { return class.wrap(new(tag.Minimize())) })

	class.getter("language", func(tag *langtag.Tag) jsbind.Value { return r.String(tag.Language) })
	class.getter("script", func(tag *langtag.Tag) jsbind.Value { return optionalString(r, tag.Script) })
	class.getter("region", func(tag *langtag.Tag) jsbind.Value { return optionalString(r, tag.Region) })
	class.getter("baseName", func(tag *langtag.Tag) jsbind.Value { return r.String(tag.BaseName()) })
	class.getter("numeric", func(tag *langtag.Tag) jsbind.Value {
		value, found := tag.Keyword("kn")
		return r.Bool(found && value == "")
	})
	for _, keyword := range [][2]string{
		{"calendar", "ca"}, {"caseFirst", "kf"}, {"collation", "co"}, {"firstDayOfWeek", "fw"}, {"hourCycle", "hc"}, {"numberingSystem", "nu"},
	} {
		class.getter(keyword[0], func(tag *langtag.Tag) jsbind.Value {
			if value, found := tag.Keyword(keyword[1]); found {
				return r.String(value)
			}
			return jsbind.Undefined
		})
	}

	// Node has each of these both as a getter and as a method.
	for _, info := range []struct {
		name string
		read func(localeInfo) jsbind.Value
	}{
		{"calendars", localeInfo.calendars},
		{"collations", localeInfo.collations},
		{"hourCycles", localeInfo.hourCycles},
		{"numberingSystems", localeInfo.numberingSystems},
		{"textInfo", localeInfo.textInfo},
		{"timeZones", localeInfo.timeZones},
		{"weekInfo", localeInfo.weekInfo},
	} {
		read := func(tag *langtag.Tag) jsbind.Value { return info.read(localeInfo{r, *tag, tag.Maximize()}) }
		class.getter(info.name, read)
		class.method("get"+strings.ToUpper(info.name[:1])+info.name[1:], 0, func(tag *langtag.Tag, _ jsbind.Call) jsbind.Value { return read(tag) })
	}
	return class.Constructor
}

func optionalString(r *jsbind.Realm, text string) jsbind.Value {
	if text == "" {
		return jsbind.Undefined
	}
	return r.String(text)
}

// localeInfo answers questions about a locale's customs.
type localeInfo struct {
	realm       *jsbind.Realm
	tag, likely langtag.Tag
}

// keywordOr lists the tag's own choice if it makes one, and otherwise the usual ones.
func (l localeInfo) keywordOr(key string, usual ...string) jsbind.Value {
	if value, _ := l.tag.Keyword(key); value != "" {
		usual = []string{value}
	}
	return l.realm.Strings(usual)
}

func (l localeInfo) calendars() jsbind.Value {
	return l.keywordOr("ca", dates.PreferredCalendars(l.tag.CustomaryRegion())...)
}

func (l localeInfo) collations() jsbind.Value {
	return l.keywordOr("co", collation.Collations(l.tag.Language)...)
}

func (l localeInfo) hourCycles() jsbind.Value {
	return l.keywordOr("hc", dates.PreferredHourCycle(l.likely.Language, l.tag.CustomaryRegion()))
}

func (l localeInfo) numberingSystems() jsbind.Value {
	locale, _ := cldr.Lookup(l.tag.BaseName())
	return l.keywordOr("nu", numbers.DefaultSystem(locale))
}

func (l localeInfo) timeZones() jsbind.Value {
	if l.tag.Region == "" {
		return jsbind.Undefined
	}
	return l.realm.Strings(dates.ZoneNames(l.tag.Region))
}

func (l localeInfo) textInfo() jsbind.Value {
	direction := "ltr"
	if cldr.Shared(cldr.Supplemental).Get("scriptMetadata", l.likely.Script, "rtl") == "YES" {
		direction = "rtl"
	}
	out := report{l.realm, l.realm.NewObject()}
	out.text("direction", direction)
	return out.object
}

func (l localeInfo) weekInfo() jsbind.Value {
	r := l.realm
	custom := func(name string) string { return cldr.ForRegion("weekData/"+name, l.tag.CustomaryRegion(), "") }
	number := func(day string) int { return cmp.Or(slices.Index(dates.Weekdays[:], day), 7) }

	first, _ := l.tag.Keyword("fw")
	if !slices.Contains(dates.Weekdays[:], first) {
		first = custom("firstDay")
	}
	var weekend []jsbind.Value
	for day := number(custom("weekendStart")); day <= number(custom("weekendEnd")); day++ {
		weekend = append(weekend, r.Int(day))
	}

	out := report{r, r.NewObject()}
	out.integer("firstDay", number(first))
	out.value("weekend", r.NewArray(weekend...))
	return out.object
}

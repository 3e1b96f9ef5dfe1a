package intl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/jsbind"
)

// halves is a set of the two halves of a moment.
type halves uint8

const (
	dateOnly halves = 1 << iota
	timeOnly
	dateAndTime = dateOnly | timeOnly
)

// A component is an option that asks for one field. Each of its values has its letters in a skeleton.
type component struct {
	name            string
	half            halves
	values, letters []string
}

const fractionOption = "fractionalSecondDigits"

var (
	paddings   = []string{"numeric", "2-digit"}
	components = []component{
		{"weekday", dateOnly, widths, []string{"EEEE", "E", "EEEEE"}},
		{"era", 0, widths, []string{"GGGG", "G", "GGGGG"}},
		{"year", dateOnly, paddings, []string{"y", "yy"}},
		{"month", dateOnly, []string{"numeric", "2-digit", "long", "short", "narrow"}, []string{"M", "MM", "MMMM", "MMM", "MMMMM"}},
		{"day", dateOnly, paddings, []string{"d", "dd"}},
		{"dayPeriod", timeOnly, widths, []string{"BBBB", "B", "BBBBB"}},
		{"hour", timeOnly, paddings, []string{"H", "HH"}},
		{"minute", timeOnly, paddings, []string{"m", "mm"}},
		{"second", timeOnly, paddings, []string{"s", "ss"}},
		{name: fractionOption, half: timeOnly},
		{
			"timeZoneName", 0,
			[]string{"short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"},
			[]string{"z", "zzzz", "O", "OOOO", "v", "vvvv"},
		},
	}
)

// read returns the component's letters, or "".
func (c *component) read(o *options) string {
	if c.name == fractionOption {
		return strings.Repeat("S", o.integer(c.name, 1, 3, 0))
	}
	if i := slices.Index(c.values, o.choice(c.name, "", c.values...)); i >= 0 {
		return c.letters[i]
	}
	return ""
}

// valueOf is the reverse of read. A width that no value asks for means the same as one letter.
func (c *component) valueOf(letters string) string {
	for _, form := range []string{letters, letters[:min(len(letters), 1)]} {
		if i := slices.Index(c.letters, form); i >= 0 {
			return c.values[i]
		}
	}
	return ""
}

// A dateUse says which halves the options may ask for, and which are shown if they ask for none.
type dateUse struct {
	accepts, shows halves
}

func (use dateUse) newFormat(q *request) *dateFormat {
	q.chooseLocale()
	var o dates.Options
	o.Calendar = q.readCalendar()
	o.System = q.readNumberingSystem()
	o.HourCycle = q.readHourCycle()
	zone := q.readTimeZone()

	var asked halves
	for i := range components {
		if letters := components[i].read(&q.options); letters != "" {
			o.Skeleton += letters
			asked |= components[i].half
		}
	}
	q.choice("formatMatcher", "", "basic", "best fit")
	o.DateStyle = q.choice("dateStyle", "", "full", "long", "medium", "short")
	o.TimeStyle = q.choice("timeStyle", "", "full", "long", "medium", "short")

	styled := o.DateStyle != "" || o.TimeStyle != ""
	switch {
	case styled && o.Skeleton != "":
		panic(typeError(q.realm, "Invalid option : option"))
	case o.TimeStyle != "" && use.accepts == dateOnly:
		panic(typeError(q.realm, "Invalid option : timeStyle"))
	case o.DateStyle != "" && use.accepts == timeOnly:
		panic(typeError(q.realm, "Invalid option : dateStyle"))
	case !styled && asked&use.accepts == 0:
		o.Skeleton += [...]string{dateOnly: "yMd", timeOnly: "Hms", dateAndTime: "yMdHms"}[use.shows]
	}
	return &dateFormat{format: cachedFormat(&cachesOf(q.realm).dates, q.locale, o, dates.NewFormat), locale: q.localeName(), options: o, zone: zone}
}

func (q *request) readCalendar() string {
	name := q.resolve("ca", q.keywordValue("calendar", "ca"), func(name string) bool {
		if dates.IsMissingCalendar(name) {
			panic(q.noData("the " + name + " calendar"))
		}
		return slices.Contains(dates.Calendars(), name)
	})
	return cmp.Or(name, dates.PreferredCalendars(q.locale.Region)[0])
}

func is12Hour(cycle string) bool { return cycle == "h11" || cycle == "h12" }

func (q *request) readHourCycle() string {
	hour12 := q.flag("hour12")
	cycle := q.choice("hourCycle", "", dates.HourCycles...)
	switch {
	case hour12 == "true" && strings.HasSuffix(q.locale.Name, "-JP"):
		return "h11"
	case hour12 == "true":
		return "h12"
	case hour12 == "false":
		return "h23"
	}
	return cmp.Or(q.resolve("hc", cycle, among(dates.HourCycles...)), dates.PreferredHourCycle(q.locale.Language, q.locale.Region))
}

func (o *options) readTimeZone() dates.Zone {
	name, given := o.text("timeZone")
	if !given {
		return localZone(o.realm)
	}
	zone, found := dates.FindZone(name)
	if !found {
		panic(rangeError(o.realm, "Invalid time zone specified: %s", name))
	}
	return zone
}

// localZone follows changes to process.env.TZ.
func localZone(r *jsbind.Realm) dates.Zone {
	known := &cachesOf(r).localZone
	if current := r.Host.Zone.Get(); known.Location != current {
		*known = dates.LocalZone(current)
	}
	return *known
}

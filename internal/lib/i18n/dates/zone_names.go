package dates

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// zoneNames finds what a locale calls a zone.
type zoneNames struct {
	locale cldr.Locale
	system numbers.System
	zone   Zone
}

// LocalZoneNames remembers the long names of the local zone, in the default locale. Its zero
// value is ready for one goroutine to use.
type LocalZoneNames struct {
	location *time.Location
	names    map[zoneState]string
}

type zoneState struct {
	season string
	offset int
}

// At returns the name that t's zone has nowadays, for summer time if that applies at t.
func (l *LocalZoneNames) At(t time.Time) string {
	if l.location != t.Location() {
		l.location, l.names = t.Location(), map[zoneState]string{}
	}
	state := zoneState{season(t), offsetOf(t)}
	if l.names[state] == "" {
		locale := langtag.DefaultLocale()
		n := zoneNames{locale, numbers.NewSystem(locale, numbers.DefaultSystem(locale)), LocalZone(l.location)}
		l.names[state] = cmp.Or(n.lookUp("long", state.season, n.zone.metazone(time.Now())), n.offset(t, true))
	}
	return l.names[state]
}

func season(t time.Time) string {
	if isSummerTime(t) {
		return "daylight"
	}
	return "standard"
}

func (n zoneNames) get(path ...string) string { return n.locale.Table(cldr.Zones).Get(path...) }

func (n zoneNames) name(t token, when time.Time) string {
	length := "short"
	if t.width == 4 {
		length = "long"
	}
	name := ""
	switch t.letter {
	case 'z':
		name = n.lookUp(length, season(when), n.zone.metazone(when))
	case 'v':
		name = n.generic(length, when)
	}
	if name == "" {
		return n.offset(when, length == "long")
	}
	return name
}

// lookUp prefers a zone's own name to that of its metazone.
func (n zoneNames) lookUp(length, kind, metazone string) string {
	id := n.zone.Name
	if id == "UTC" {
		id = "Etc/UTC"
	}
	return cmp.Or(n.get("zone", id, length, kind), n.get("metazone", metazone, length, kind))
}

// generic returns a name that holds all year, such as "Pacific Time", or "".
func (n zoneNames) generic(length string, t time.Time) string {
	if own := n.get("zone", n.zone.Name, length, "generic"); own != "" {
		return own
	}

	metazone := n.zone.metazone(t)
	name := n.get("metazone", metazone, length, "generic")
	if standard := n.lookUp(length, "standard", metazone); metazone != "" && standard != "" && !nearSummerTime(t) {
		return standard
	}
	region := zoneData("region", n.zone.Name)
	switch {
	case name == "" && region == "":
		return ""
	case name == "":
		return parts.Fill(n.get("regionFormat"), n.place(region, zoneData("primary", region)))
	}

	// A zone that is out of step with the rest of its metazone needs its place too.
	reference, found := FindZone(cmp.Or(zoneData("reference", metazone, n.locale.Region), zoneData("reference", metazone, "001")))
	if found && offsetOf(t.In(reference.Location)) != offsetOf(t) {
		return parts.Fill(n.get("fallbackFormat"), n.place(region, zoneData("reference", metazone, region)), name)
	}
	return name
}

func nearSummerTime(t time.Time) bool {
	const halfYear = 184 * 24 * time.Hour
	start, end := t.ZoneBounds()
	return isSummerTime(t) ||
		!start.IsZero() && t.Sub(start) < halfYear && isSummerTime(start.Add(-time.Second)) ||
		!end.IsZero() && end.Sub(t) < halfYear && isSummerTime(end)
}

// place names the zone's region if it is the one that stands for it, and otherwise its city.
func (n zoneNames) place(region, representative string) string {
	if representative == n.zone.Name {
		return cmp.Or(n.locale.Table(cldr.Names).Get("territories", region), region)
	}
	return cmp.Or(n.get("zone", n.zone.Name, "exemplarCity"), strings.ReplaceAll(path.Base(n.zone.Name), "_", " "))
}

// offset writes "GMT+05:30" if long, and otherwise "GMT+5:30" or "GMT-8".
func (n zoneNames) offset(t time.Time, long bool) string {
	seconds := offsetOf(t)
	layout, negative, _ := strings.Cut(n.get("hourFormat"), ";")
	if seconds < 0 {
		layout, seconds = negative, -seconds
	}
	before, _, _ := strings.Cut(layout, "H")
	separator, after, _ := strings.Cut(layout[strings.LastIndexByte(layout, 'H')+1:], "mm")

	text := pad(seconds/3600, 1)
	if long {
		text = pad(seconds/3600, 2)
	}
	if long || seconds%3600 != 0 {
		text += separator + pad(seconds/60%60, 2)
	} else {
		after = ""
	}
	if seconds%60 != 0 {
		text += separator + pad(seconds%60, 2)
	}
	return parts.Fill(n.get("gmtFormat"), before+n.system.Transliterate(text)+after)
}

package dates

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // For systems without a zone database.

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// A Zone is a time zone with its canonical name in CLDR, or an offset such as "+05:30".
type Zone struct {
	Name     string
	Location *time.Location
}

func zoneData(path ...string) string { return cldr.Shared(cldr.TimeZones).Get(path...) }

// canonicalZone returns "" for an unknown name.
func canonicalZone(name string) string {
	if strings.ContainsFunc(name, func(char rune) bool { return char > '~' }) {
		return ""
	}
	canonical := zoneData("name", strings.ToLower(name))
	if canonical == "Etc/UTC" || canonical == "Etc/GMT" {
		return "UTC"
	}
	return canonical
}

var locations sync.Map // Canonical name to *time.Location

// FindZone takes an IANA name in any case, or an offset.
func FindZone(name string) (Zone, bool) {
	if strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-") {
		return offsetZone(name)
	}
	name = canonicalZone(name)
	if found, ok := locations.Load(name); ok {
		return Zone{name, found.(*time.Location)}, true
	}
	location, err := time.LoadLocation(name)
	if name == "" || err != nil {
		return Zone{}, false
	}
	locations.Store(name, location)
	return Zone{name, location}, true
}

func offsetZone(text string) (Zone, bool) {
	digits := text[1:]
	switch {
	case len(digits) == 2:
		digits += "00"
	case len(digits) == 5 && digits[2] == ':':
		digits = digits[:2] + digits[3:]
	}
	clock, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || len(digits) != 4 || clock/100 > 23 || clock%100 > 59 {
		return Zone{}, false
	}
	sign, seconds := "+", int(clock/100*60+clock%100)*60
	if text[0] == '-' && seconds != 0 {
		sign, seconds = "-", -seconds
	}
	name := sign + digits[:2] + ":" + digits[2:]
	return Zone{name, time.FixedZone(name, seconds)}, true
}

// LocalZone finds the name of a runtime's zone.
func LocalZone(location *time.Location) Zone {
	name := location.String()
	if name == "Local" {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, inDatabase, found := strings.Cut(name, "zoneinfo/"); found {
		name = inDatabase
	}

	fallback := "UTC"
	if now := time.Now().In(location); offsetOf(now) != 0 {
		fallback = now.Format("-07:00")
	}
	return Zone{cmp.Or(canonicalZone(name), fallback), location}
}

// ZoneNames lists the zones of a region, or of all regions for "".
func ZoneNames(region string) (names []string) {
	for name, home := range cldr.Shared(cldr.TimeZones).Under("region/") {
		if region == "" || region == home {
			names = append(names, name)
		}
	}
	return slices.Clip(names)
}

func offsetOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}

// isSummerTime is t.IsDST, except in zones such as Ireland's, where the database makes winter the exception.
func isSummerTime(t time.Time) bool {
	start, end := t.ZoneBounds()
	if start.IsZero() || end.IsZero() {
		return t.IsDST()
	}
	previous := start.Add(-time.Second)
	if t.IsDST() {
		return offsetOf(t) >= offsetOf(previous) || offsetOf(t) >= offsetOf(end)
	}
	return end.IsDST() && offsetOf(end) < offsetOf(t)
}

// metazone returns the group of zones, such as "Europe_Central", that z belongs to at some time, or "".
func (z Zone) metazone(t time.Time) string {
	const layout = "2006-01-02 15:04"
	when := time.Unix(min(t.Unix(), 1<<37), 0).UTC().Format(layout)
	for period := range strings.SplitSeq(zoneData("history", z.Name), ";") {
		name, bounds, _ := strings.Cut(period, ",")
		from, to, _ := strings.Cut(bounds, ",")
		if cmp.Or(from, "1970") <= when && (to == "" || when < to) {
			return name
		}
	}
	return ""
}

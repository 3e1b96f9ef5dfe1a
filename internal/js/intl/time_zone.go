package intl

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for systems without a zone database

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gonode/gonode/internal/lib/timezone"
)

// readTimeZone returns the zone that the options ask for, or the local one.
func readTimeZone(o *options) *time.Location {
	if _, given := o.get("timeZone"); !given {
		o.report("timeZone", localZoneName())
		return time.Local
	}

	name := o.text("timeZone", "")
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone(o.report("timeZone", name), seconds)
	}
	if isUTC(name) {
		name = "UTC"
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		// Names ignore case, and nearly all are capitalised words.
		words := cases.Title(language.Und).String(strings.ReplaceAll(name, "_", " "))
		name = strings.ReplaceAll(words, " ", "_")
		zone, err = time.LoadLocation(name)
	}
	if err != nil || name == "" || name == "Local" {
		panic(o.rangeError("Invalid time zone specified: %s", o.text("timeZone", "")))
	}
	o.report("timeZone", name)
	return zone
}

func isUTC(name string) bool {
	name = strings.TrimPrefix(strings.ToUpper(name), "ETC/")
	return name == "UTC" || name == "GMT"
}

// localZoneName names the zone that Date uses, which belongs to the process.
func localZoneName() string {
	name := time.Local.String()
	if name == "Local" {
		target, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(target, "zoneinfo/")
	}
	if isUTC(name) {
		return "UTC"
	}
	return cmp.Or(name, "UTC")
}

// zoneName writes the zone of t in one of the styles of timeZoneName.
func (f *dateFormat) zoneName(t time.Time) string {
	abbreviation, seconds := t.Zone()
	long, minutes := timezone.LongName(abbreviation, seconds/60), seconds/60

	switch {
	case f.zone == "long":
		f.options.require(long != "" && f.hasWords, "the name of time zone "+t.Location().String())
		return long
	case f.zone == "short" && long != "" && slices.Contains(strings.Fields(f.abbreviations), abbreviation) && minutes < 480:
		return abbreviation
	case f.zone == "short" && abbreviation == "UTC":
		return abbreviation
	}

	offset := t.Format("-07:00")
	if f.zone != "longOffset" {
		offset = strings.TrimSuffix(offset[:1]+strings.TrimPrefix(offset[1:], "0"), ":00")
	}
	if f.zone == "short" && minutes == 0 {
		offset = ""
	}
	return cmp.Or(f.offsetPrefix, "GMT") + offset
}

package intl

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for systems without a zone database

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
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

// longZoneName finds English names by abbreviation and offset in minutes, since
// abbreviations are not unique.
func longZoneName(abbreviation string, minutes int) string {
	return map[string]string{
		"UTC 0": "Coordinated Universal Time", "GMT 0": "Greenwich Mean Time", "BST 60": "British Summer Time",
		"AST -240": "Atlantic Standard Time", "ADT -180": "Atlantic Daylight Time",
		"EST -300": "Eastern Standard Time", "EDT -240": "Eastern Daylight Time",
		"CST -360": "Central Standard Time", "CDT -300": "Central Daylight Time",
		"MST -420": "Mountain Standard Time", "MDT -360": "Mountain Daylight Time",
		"PST -480": "Pacific Standard Time", "PDT -420": "Pacific Daylight Time",
		"AKST -540": "Alaska Standard Time", "AKDT -480": "Alaska Daylight Time", "HST -600": "Hawaii-Aleutian Standard Time",
		"WET 0": "Western European Standard Time", "WEST 60": "Western European Summer Time",
		"CET 60": "Central European Standard Time", "CEST 120": "Central European Summer Time",
		"EET 120": "Eastern European Standard Time", "EEST 180": "Eastern European Summer Time",
		"MSK 180": "Moscow Standard Time", "IST 330": "India Standard Time", "CST 480": "China Standard Time",
		"HKT 480": "Hong Kong Standard Time", "JST 540": "Japan Standard Time", "KST 540": "Korean Standard Time",
		"AEST 600": "Australian Eastern Standard Time", "AEDT 660": "Australian Eastern Daylight Time",
		"NZST 720": "New Zealand Standard Time", "NZDT 780": "New Zealand Daylight Time",
	}[fmt.Sprint(abbreviation, " ", minutes)]
}

// zoneName writes the zone of t in one of the styles of timeZoneName.
func (f *dateFormat) zoneName(t time.Time) string {
	abbreviation, seconds := t.Zone()
	long, minutes := longZoneName(abbreviation, seconds/60), seconds/60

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

// Package timezone finds the zone that Node would use.
package timezone

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// System returns the machine's zone, or UTC.
func System() *time.Location { return fromFile("Local", "/etc/localtime") }

func fromFile(name, path string) *time.Location {
	data, _ := os.ReadFile(path)
	if zone, err := time.LoadLocationFromTZData(name, data); err == nil {
		return zone
	}
	return time.UTC
}

// FromTZ returns the zone for a value of the TZ variable: a name, a file, or a POSIX form
// with whole hours, such as JST-9. For a POSIX form with minutes or rules for summer time
// Node keeps the machine's zone, and anything else means UTC.
func FromTZ(value string) *time.Location {
	name := strings.TrimPrefix(value, ":")
	if strings.HasPrefix(name, "/") {
		return fromFile(name, name)
	}
	return FromName(name)
}

// FromName is FromTZ for a value that may not choose a file to read. A path stands for the
// zone that it names below a zoneinfo directory.
func FromName(value string) *time.Location {
	name := strings.TrimPrefix(value, ":")
	if _, inDatabase, found := strings.Cut(name, "/zoneinfo/"); found {
		name = inDatabase
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "posix/"), "right/")
	if zone, err := time.LoadLocation(name); err == nil {
		return zone
	}

	offset := strings.IndexAny(name, "+-0123456789")
	if offset < 0 {
		return time.UTC
	}
	hoursWest, err := strconv.Atoi(name[offset:])
	if err != nil || offset < 3 || hoursWest < -24 || hoursWest > 24 {
		return System()
	}
	return time.FixedZone(name, -hoursWest*60*60)
}

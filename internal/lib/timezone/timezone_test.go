package timezone

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestFormsOfTZ(t *testing.T) {
	july := time.Date(2021, time.July, 4, 12, 0, 0, 0, time.UTC)
	for value, hoursEast := range map[string]int{
		"JST-9": 9, "UTC+3": -3, "EST5": -5, ":CST-8": 8, "EST5EDT": -4, "Etc/GMT+4": -4,
		":Europe/Paris": 2, "posix/Asia/Tokyo": 9, "": 0, "junk": 0,
	} {
		if _, seconds := july.In(FromTZ(value)).Zone(); seconds != hoursEast*60*60 {
			t.Errorf("TZ=%s is %d seconds east, want %d hours", value, seconds, hoursEast)
		}
	}
}

package date

import (
	"math"
	"time"

	"github.com/dop251/goja"
)

// When clocks change, a local time is skipped or happens twice. ECMAScript reads
// it with the offset from before the change. goja leaves it to time.Date, which
// may pick either. So local times are computed as if in UTC, and converted here.

const dayMillis = 24 * 60 * 60 * 1000

func offsetAt(instant float64) float64 {
	_, seconds := time.UnixMilli(int64(instant)).Zone()
	return float64(seconds) * 1000
}

// instantOf converts a local time, written as if it were UTC.
func instantOf(wall float64) goja.Value {
	if math.IsNaN(wall) || math.Abs(wall) > maxTime+dayMillis {
		return goja.NaN()
	}
	before, after := offsetAt(wall-dayMillis), offsetAt(wall+dayMillis)
	if before != after && offsetAt(wall-before) != before && offsetAt(wall-after) == after {
		return clip(wall - after)
	}
	return clip(wall - before)
}

package http

import (
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A DateCache formats the Date field once a second.
type DateCache struct {
	expires time.Duration // by the loop's time, which costs nothing to read
	text    string
}

// Now returns the present time.
func (d *DateCache) Now(r *jsbind.Realm) string {
	if loopTime := r.Loop.Now(); loopTime >= d.expires {
		now := time.Now()
		d.expires = loopTime + time.Second - time.Duration(now.Nanosecond())
		d.text = now.UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT")
	}
	return d.text
}

package poller

import (
	"slices"
	"time"
)

// macOS's kqueue refuses /dev/tty and other devices, and its poll does too. So those are
// watched with select, along with the kqueue itself, which is readable when it has events.

// selectLimit is FD_SETSIZE: select takes only descriptors below it.
const selectLimit = 1024

// selectFunc is select(2) on the kqueue and on some devices. It returns the devices that
// are ready, each with the conditions that hold.
type selectFunc func(devices []Event, timeout time.Duration) ([]Event, error)

// setDevice changes what select watches on fd, and reports whether it was watching that.
func (q *kqueue) setDevice(fd int, tag uint32, want Events) (found bool) {
	i := slices.IndexFunc(q.devices, func(device Event) bool { return int(device.FD) == fd })
	switch {
	case i < 0:
	case want == 0:
		q.devices = slices.Delete(q.devices, i, i+1)
	default:
		q.devices[i] = Event{FD: int32(fd), Tag: tag, Events: want}
	}
	return i >= 0
}

// poll waits once for the kqueue and the devices.
func (q *kqueue) poll(timeout time.Duration) ([]Event, error) {
	var ready []Event
	if len(q.devices) > 0 {
		var err error
		ready, err = q.selectDevices(q.devices, timeout)
		if err != nil {
			return nil, err
		}
		timeout = 0
	}
	count, err := q.kevent(nil, q.resultBuffer(), timeout)
	if err != nil {
		return nil, err
	}
	return append(q.merge(q.results[:count]), ready...), nil
}

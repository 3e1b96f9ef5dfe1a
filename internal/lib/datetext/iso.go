package datetext

// isoDate takes a year, and a month and day if they follow. It reports whether all that
// it met was well formed, and keeps what it has read either way.
func (r *reading) isoDate() bool {
	switch sign := r.next.sign(); {
	case sign != 0:
		r.take()
		if !r.next.hasDigits(6) {
			return false
		}
		// There is no year minus zero.
		if year := r.take(); sign > 0 || year.value != 0 {
			r.date = append(r.date, sign*year.value)
		} else {
			return false
		}
	case r.next.hasDigits(4):
		r.date = append(r.date, r.take().value)
	default:
		return false
	}

	for _, most := range [...]int{12, 31} {
		if !r.accept("-") {
			break
		}
		value, ok := r.field(1, most)
		if !ok {
			return false
		}
		r.date = append(r.date, value)
	}
	return true
}

func (r *reading) isoTime() bool {
	for _, most := range [...]int{24, 59, 59} {
		if len(r.clock) > 0 && !r.accept(":") {
			return len(r.clock) == 2
		}
		value, ok := r.field(0, most)
		if !ok {
			return false
		}
		r.clock = append(r.clock, value)
	}

	if r.accept(".") {
		fraction := r.take()
		if fraction.kind != number || r.clock[0] == 24 && fraction.value > 0 {
			return false
		}
		r.clock = append(r.clock, fraction.milliseconds())
	}
	return true
}

func (r *reading) isoZone() bool {
	if r.accept("Z") {
		r.zoneSign = 1
		return true
	}
	if r.next.sign() == 0 {
		return true
	}

	r.zoneSign = r.take().sign()
	if r.next.hasDigits(4) {
		both := r.take().value
		r.zoneHours, r.zoneMinutes = both/100, both%100
		return r.zoneHours < 24 && r.zoneMinutes < 60
	}

	hours, hasHours := r.field(0, 23)
	hasColon := r.accept(":")
	minutes, hasMinutes := r.field(0, 59)
	r.zoneHours, r.zoneMinutes = hours, minutes
	return hasHours && hasColon && hasMinutes
}

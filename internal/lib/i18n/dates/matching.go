package dates

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// A candidate is a pattern that the locale has, and the skeleton that it is for.
type candidate struct {
	skeleton skeleton
	pattern  pattern
	// declared is set if the locale names the skeleton. Otherwise it was read off the pattern.
	declared bool
}

var styles = [...]string{"full", "long", "medium", "short"}

// loadCandidates collects the single fields, the patterns of the styles, and the available formats.
func (c *calendar) loadCandidates() {
	implied := strings.Fields("G y M E d a H m s S v")
	for _, group := range []string{"timeFormats/", "dateFormats/"} {
		for _, style := range styles {
			implied = append(implied, c.patternText(group+style))
		}
	}
	for _, text := range implied {
		p := parsePattern(text)
		s := p.skeleton().completed()
		if !slices.ContainsFunc(c.candidates, func(other candidate) bool { return sameBase(s, other.skeleton) }) {
			c.candidates = append(c.candidates, candidate{s, p, false})
		}
	}

	for name, text := range c.patterns.Under(c.prefix + "dateTimeFormats/availableFormats/") {
		if strings.ContainsAny(name, "QwWU") {
			continue
		}
		added := candidate{parsePattern(name).skeleton().completed(), parsePattern(text), true}
		if i := slices.IndexFunc(c.candidates, func(other candidate) bool { return other.skeleton == added.skeleton }); i >= 0 {
			c.candidates[i] = added
		} else {
			c.candidates = append(c.candidates, added)
		}
	}
}

// sameBase reports whether skeletons differ in nothing but the padding of numbers.
func sameBase(a, b skeleton) bool {
	for f := range fieldCount {
		if a[f] != b[f] && (a[f].letter != b[f].letter || !a[f].isNumeric() || !b[f].isNumeric()) {
			return false
		}
	}
	return true
}

// The costs of a difference between skeletons, each of which outweighs all those below it.
const (
	extraFieldCost   = 1 << 16
	missingFieldCost = 1 << 12
	textOrNumberCost = 1 << 9
	letterCost       = 1 << 4
)

// rank places the forms of a field on a line, so that those which look alike are close.
func (t token) rank() int {
	variant := strings.IndexByte(fields[t.field()].letters, t.letter) * letterCost
	if t.field() == hour && !t.is12Hour() {
		variant += 8 * letterCost
	}
	if t.isNumeric() {
		return variant + t.width
	}
	const narrow, shorter, abbreviated, wide = 1, 2, 3, 4
	return -textOrNumberCost - variant - cmp.Or(map[int]int{4: wide, 5: narrow, 6: shorter}[t.width], abbreviated)
}

func distance(wanted, offered *skeleton) (total int) {
	for f := range fieldCount {
		a := wanted[f]
		b := offered[f]
		switch {
		case a == b:
		case a.width == 0:
			total += extraFieldCost
		case b.width == 0:
			total += missingFieldCost
		default:
			total += max(a.rank()-b.rank(), b.rank()-a.rank())
		}
	}
	return total
}

// closest returns the best candidate, and the wanted fields that it lacks.
func (c *calendar) closest(wanted skeleton) (best candidate, missing skeleton) {
	least := math.MaxInt
	for i := range c.candidates {
		offered := &c.candidates[i]
		d := distance(&wanted, &offered.skeleton)
		if d < least || d == least && hasLargerFields(offered.skeleton, best.skeleton) {
			best, least = *offered, d
		}
	}
	for f := range fieldCount {
		if !best.skeleton.has(f) {
			missing[f] = wanted[f]
		}
	}
	return best, missing
}

// hasLargerFields breaks a tie in favour of the skeleton that lacks the smaller field.
func hasLargerFields(a, b skeleton) bool {
	for f := zone; f >= era; f-- {
		if a.has(f) != b.has(f) {
			return b.has(f)
		}
	}
	return false
}

// bestPattern builds a pattern that shows a skeleton's fields. decimal goes before a fraction of a second.
func (c *calendar) bestPattern(wanted skeleton, decimal string) pattern {
	wanted = wanted.completed()
	if best, missing := c.closest(wanted); missing.isEmpty() {
		return best.adjusted(wanted)
	}

	date, clock := wanted.split()
	switch {
	case clock.isEmpty():
		return c.assemble(date, decimal)
	case date.isEmpty():
		return c.assemble(clock, decimal)
	}
	style := "short"
	switch {
	case date[month].width == 4 && date.has(weekday):
		style = "full"
	case date[month].width == 4:
		style = "long"
	case date[month].width == 3:
		style = "medium"
	}
	return combine(c.atTime(style), c.assemble(clock, decimal), c.assemble(date, decimal))
}

// assemble takes the closest pattern, and appends the fields that it lacks.
func (c *calendar) assemble(wanted skeleton, decimal string) pattern {
	best, missing := c.closest(wanted)
	p := best.adjusted(wanted)
	for !missing.isEmpty() {
		seconds := slices.IndexFunc(p, func(t token) bool { return t.letter == 's' })
		if missing.has(fraction) && seconds >= 0 {
			p = slices.Insert(p, seconds+1, token{text: decimal}, wanted[fraction])
			missing[fraction] = token{}
			continue
		}

		more, stillMissing := c.closest(missing)
		smallest := zone
		for !more.skeleton.has(smallest) {
			smallest--
		}
		glue := cmp.Or(c.patternText("dateTimeFormats/appendItems/"+fields[smallest].appendItem), "{0} ├{2}: {1}┤")
		name := c.locale.Table(cldr.Phrases).Get(fields[smallest].nameKey, "displayName")
		p = combine(glue, p, more.adjusted(wanted), pattern{{text: name}})
		missing = stillMissing
	}
	return p
}

// anyWidth, as the width of a skeleton's hour, leaves its padding to the locale.
const anyWidth = 3

// adjusted gives a candidate's fields the wanted widths, except where the locale has made a
// choice: it wrote another width than its skeleton's, or a number for a name.
func (c candidate) adjusted(wanted skeleton) pattern {
	p := slices.Clone(c.pattern)
	for i, t := range p {
		f := t.field()
		if f == noField || !wanted.has(f) {
			continue
		}
		want, declared := wanted[f], c.skeleton[f]
		if want.letter == 'E' {
			want.width = max(want.width, 3)
		}
		chosen := c.declared && (declared.width == want.width || declared.isNumeric() != t.isNumeric())
		if f != minute && f != second && !chosen && (f != hour || want.width != anyWidth) {
			p[i].width = want.width
		}
		if f != year && f != month && f != weekday && f != hour {
			p[i].letter = want.letter
		}
	}
	return p
}

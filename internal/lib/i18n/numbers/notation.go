package numbers

import (
	"cmp"
	"strings"
)

// scale rounds a number as its notation shows it, and returns the power of ten taken out of it.
func (f *Format) scale(d Decimal) (n rounded, exponent int) {
	if f.options.Notation == "standard" || d.digits == "" {
		return f.options.round(d), 0
	}
	exponent = f.exponentFor(d.magnitude())
	n = f.options.round(d.shift(-exponent))

	// 999,999 rounds up to 1M, not to 1000K.
	if n.digits != "" && n.magnitude()+exponent > d.magnitude() {
		carried := n.shift(exponent)
		exponent = f.exponentFor(carried.magnitude())
		n = f.options.round(carried.shift(-exponent))
	}
	return n, exponent
}

func (f *Format) exponentFor(magnitude int) int {
	switch f.options.Notation {
	case "scientific":
		return magnitude
	case "engineering":
		return magnitude - (magnitude%3+3)%3
	}
	patterns, magnitude := f.compactPatterns(magnitude)
	if patterns[Other] == "" || patterns[Other] == "0" {
		return 0
	}
	return magnitude + 1 - len(positiveOf(patterns[Other]).digits)
}

// loadCompactPatterns lists patterns such as "00K" by magnitude and plural category.
func (f *Format) loadCompactPatterns() {
	group, path := "decimalFormats", f.options.CompactDisplay+"/decimalFormat"
	if f.currencySymbol != "" {
		group, path = "currencyFormats", "short/standard"
	}
	for _, system := range []string{f.system.name, "latn"} {
		for key, pattern := range f.system.data.Under(group + "-numberSystem-" + system + "/" + path + "/") {
			power, category, _ := strings.Cut(key, "-count-")
			for len(f.compact) < len(power) {
				f.compact = append(f.compact, map[string]string{})
			}
			f.compact[len(power)-1][category] = pattern
		}
		if f.compact != nil {
			return
		}
	}
}

// compactPatterns returns those for a magnitude, or for the largest that the locale has words for.
func (f *Format) compactPatterns(magnitude int) (patterns map[string]string, found int) {
	magnitude = min(magnitude, len(f.compact)-1)
	if magnitude < 0 {
		return nil, 0
	}
	return f.compact[magnitude], magnitude
}

func (f *Format) compactPattern(n rounded, exponent int) string {
	patterns, _ := f.compactPatterns(n.magnitude() + exponent)
	exact := ""
	if n.digits == "1" && n.point == 1 && !n.negative && n.minFraction <= 0 {
		exact = patterns["1"]
	}
	if pattern := cmp.Or(exact, patterns[f.plurals.category(n, 0)], patterns[Other]); pattern != "" && pattern != "0" {
		return pattern
	}
	return f.pattern
}

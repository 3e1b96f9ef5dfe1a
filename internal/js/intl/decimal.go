package intl

import (
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A decimal is 0.digits × 10^point. As in ICU, a number is rounded from its
// shortest decimal form, so 1.005 has a true tie.
type decimal struct {
	negative bool
	digits   string // no leading or trailing zeros; empty for zero
	point    int

	// special is "nan" or "infinity" for those values.
	special string
}

// toDecimal converts a value. A BigInt or a string of digits stays exact.
func toDecimal(value jsbind.Value) decimal {
	if goja.IsBigInt(value) {
		return parseDecimal(value.String())
	}

	number := value.ToFloat()
	switch {
	case math.IsNaN(number):
		return decimal{special: "nan"}
	case math.IsInf(number, 0):
		return decimal{special: "infinity", negative: number < 0}
	case goja.IsString(value) && strings.Trim(value.String(), "-.0123456789") == "":
		return parseDecimal(value.String())
	}
	return parseDecimal(strconv.FormatFloat(number, 'f', -1, 64))
}

func parseDecimal(text string) (d decimal) {
	text, d.negative = strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if d.digits = strings.TrimRight(significant, "0"); d.digits != "" {
		d.point = len(significant) - len(fraction)
	}
	return d
}

// scaled multiplies by a power of ten.
func (d decimal) scaled(power int) decimal {
	if d.digits != "" {
		d.point += power
	}
	return d
}

// rounded keeps the given number of leading digits, which may be negative.
func (d decimal) rounded(keep int, mode string) decimal {
	if keep >= len(d.digits) || d.digits == "" {
		return d
	}

	kept := d.digits[:max(keep, 0)]
	direction, toNearest := strings.CutPrefix(strings.ToLower(mode), "half")
	away := direction == "expand" || direction == "ceil" && !d.negative || direction == "floor" && d.negative ||
		direction == "even" && kept != "" && kept[len(kept)-1]%2 == 1
	if dropped := d.digits[len(kept):]; toNearest && (keep < 0 || dropped != "5") {
		away = keep >= 0 && dropped > "5"
	}

	if !away {
		if d.digits = strings.TrimRight(kept, "0"); d.digits == "" {
			d.point = 0
		}
	} else if stem := strings.TrimRight(kept, "9"); stem != "" {
		d.digits = stem[:len(stem)-1] + string(stem[len(stem)-1]+1)
	} else {
		d.digits, d.point = "1", d.point+1-min(keep, 0)
	}
	return d
}

// split returns the digits before and after the point.
func (d decimal) split() (whole, fraction string) {
	padded := zeros(-d.point) + d.digits + zeros(d.point-len(d.digits))
	return padded[:max(d.point, 0)], padded[max(d.point, 0):]
}

func zeros(count int) string {
	return strings.Repeat("0", max(count, 0))
}

// digitOptions say how many digits a number shows.
type digitOptions struct {
	minInteger                     int
	minFraction, maxFraction       int
	minSignificant, maxSignificant int
	mode                           string
	stripIfInteger                 bool

	// rule is "fraction", "significant", "morePrecision" or "lessPrecision".
	rule string
}

func readDigitOptions(o *options, minFraction, maxFraction int, compact bool) digitOptions {
	d := digitOptions{
		minInteger:     max(o.integer("minimumIntegerDigits", 1, 21), 1),
		minFraction:    o.integer("minimumFractionDigits", 0, 100),
		maxFraction:    o.integer("maximumFractionDigits", 0, 100),
		minSignificant: o.integer("minimumSignificantDigits", 1, 21),
		maxSignificant: o.integer("maximumSignificantDigits", 1, 21),
		mode: o.text("roundingMode", "halfExpand",
			"ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"),
		stripIfInteger: o.text("trailingZeroDisplay", "auto", "auto", "stripIfInteger") != "auto",
		rule:           o.text("roundingPriority", "auto", "auto", "morePrecision", "lessPrecision"),
	}
	o.require(o.integer("roundingIncrement", 1, 5000) <= 1, "roundingIncrement")

	switch {
	case d.rule != "auto":
	case d.minSignificant > 0 || d.maxSignificant > 0:
		d.rule = "significant"
	case compact && d.minFraction < 0 && d.maxFraction < 0:
		d.rule, d.minFraction, d.maxFraction, d.maxSignificant = "morePrecision", 0, 0, 2
	default:
		d.rule = "fraction"
	}

	if d.maxFraction < 0 {
		d.maxFraction = max(maxFraction, d.minFraction)
	}
	if d.minFraction < 0 {
		d.minFraction = min(minFraction, d.maxFraction)
	}
	if d.maxSignificant < 0 {
		d.maxSignificant = 21
	}
	d.minSignificant = max(d.minSignificant, 1)
	if d.minFraction > d.maxFraction {
		panic(o.rangeError("maximumFractionDigits value is out of range."))
	}
	if d.minSignificant > d.maxSignificant {
		panic(o.rangeError("maximumSignificantDigits value is out of range."))
	}

	o.reportInt("minimumIntegerDigits", d.minInteger)
	if d.rule != "significant" {
		o.reportInt("minimumFractionDigits", d.minFraction)
		o.reportInt("maximumFractionDigits", d.maxFraction)
	}
	if d.rule != "fraction" {
		o.reportInt("minimumSignificantDigits", d.minSignificant)
		o.reportInt("maximumSignificantDigits", d.maxSignificant)
	}
	return d
}

// reportRounding adds the options that come last in resolvedOptions.
func (d digitOptions) reportRounding(o *options) {
	o.reportInt("roundingIncrement", 1)
	o.report("roundingMode", d.mode)
	o.report("roundingPriority", "auto")
	if strings.HasSuffix(d.rule, "Precision") {
		o.report("roundingPriority", d.rule)
	}
	o.choice("trailingZeroDisplay", "auto", "stripIfInteger")
}

// apply rounds a number, and returns it with the digits to show.
func (d digitOptions) apply(number decimal) (rounded decimal, whole, fraction string) {
	significantIsFiner := d.maxSignificant >= number.point+d.maxFraction
	bySignificance := d.rule == "significant" || d.rule != "fraction" && significantIsFiner == (d.rule == "morePrecision")

	places := d.minFraction
	if bySignificance {
		rounded = number.rounded(d.maxSignificant, d.mode)
		if places = d.minSignificant - rounded.point; rounded.digits == "" {
			places--
		}
	} else {
		rounded = number.rounded(number.point+d.maxFraction, d.mode)
	}

	whole, fraction = rounded.split()
	if fraction != "" || !d.stripIfInteger {
		fraction += zeros(places - len(fraction))
	}
	return rounded, zeros(d.minInteger-len(whole)) + whole, fraction
}

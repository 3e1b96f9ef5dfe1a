package intl

import (
	"slices"

	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

// readDigits reads the options that NumberFormat and PluralRules share.
func (o *options) readDigits(minFraction, maxFraction int, compact bool) numbers.Digits {
	d := numbers.Digits{MinInteger: o.integer("minimumIntegerDigits", 1, 21, 1)}
	lowFraction, hasLowFraction := o.get("minimumFractionDigits")
	highFraction, hasHighFraction := o.get("maximumFractionDigits")
	lowSignificant, hasLowSignificant := o.get("minimumSignificantDigits")
	highSignificant, hasHighSignificant := o.get("maximumSignificantDigits")

	d.Increment = o.integer("roundingIncrement", 1, 5000, 1)
	if !slices.Contains([]int{1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000}, d.Increment) {
		panic(rangeError(o.realm, "roundingIncrement value is out of range."))
	}
	d.Mode = o.choice("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven")
	priority := o.choice("roundingPriority", "auto", "auto", "morePrecision", "lessPrecision")
	d.StripIfInteger = o.choice("trailingZeroDisplay", "auto", "auto", "stripIfInteger") != "auto"
	if d.Increment != 1 {
		maxFraction = minFraction
	}

	twoDigits := false
	switch {
	case priority == "morePrecision":
		d.Precision = numbers.MorePrecision
	case priority == "lessPrecision":
		d.Precision = numbers.LessPrecision
	case hasLowSignificant || hasHighSignificant:
		d.Precision = numbers.SignificantDigits
	case compact && !hasLowFraction && !hasHighFraction:
		d.Precision, twoDigits = numbers.MorePrecision, true
	}

	if d.Precision != numbers.FractionDigits {
		d.MinSignificant = o.inRange("minimumSignificantDigits", lowSignificant, 1, 21, 1)
		d.MaxSignificant = o.inRange("maximumSignificantDigits", highSignificant, d.MinSignificant, 21, 21)
	}
	if twoDigits {
		d.MaxSignificant = 2
	} else if d.Precision != numbers.SignificantDigits {
		d.MinFraction, d.MaxFraction = o.fractionLimits(lowFraction, highFraction, minFraction, maxFraction)
	}

	if d.Increment != 1 && d.Precision != numbers.FractionDigits {
		panic(typeError(o.realm, "RoundingType is not fractionDigits"))
	}
	if d.Increment != 1 && d.MinFraction != d.MaxFraction {
		panic(rangeError(o.realm, "maximumFractionDigits value is out of range."))
	}
	return d
}

// fractionLimits lets a limit that is given push the other's default aside.
func (o *options) fractionLimits(givenLow, givenHigh jsbind.Value, usualLow, usualHigh int) (low, high int) {
	low = o.inRange("minimumFractionDigits", givenLow, 0, 100, absent)
	high = o.inRange("maximumFractionDigits", givenHigh, max(low, 0), 100, max(usualHigh, low))
	if low == absent {
		low = min(usualLow, high)
	}
	return low, high
}

func (r report) digits(d numbers.Digits) {
	r.integer("minimumIntegerDigits", d.MinInteger)
	if d.Precision != numbers.SignificantDigits {
		r.integer("minimumFractionDigits", d.MinFraction)
		r.integer("maximumFractionDigits", d.MaxFraction)
	}
	if d.Precision != numbers.FractionDigits {
		r.integer("minimumSignificantDigits", d.MinSignificant)
		r.integer("maximumSignificantDigits", d.MaxSignificant)
	}
}

func (r report) rounding(d numbers.Digits) {
	priority, trailingZeros := "auto", "auto"
	switch d.Precision {
	case numbers.MorePrecision:
		priority = "morePrecision"
	case numbers.LessPrecision:
		priority = "lessPrecision"
	}
	if d.StripIfInteger {
		trailingZeros = "stripIfInteger"
	}
	r.integer("roundingIncrement", d.Increment)
	r.text("roundingMode", d.Mode)
	r.text("roundingPriority", priority)
	r.text("trailingZeroDisplay", trailingZeros)
}

package numbers

import (
	"math/big"
	"strings"
)

// A Precision says which of the limits in [Digits] apply.
type Precision uint8

// With MorePrecision and LessPrecision, both kinds of limit are tried.
const (
	FractionDigits Precision = iota
	SignificantDigits
	MorePrecision
	LessPrecision
)

// Digits are the options for rounding and padding, as ECMA-402 names them.
type Digits struct {
	Precision                      Precision
	MinInteger                     int
	MinFraction, MaxFraction       int
	MinSignificant, MaxSignificant int
	Increment                      int    // In units of the last fraction digit. 0 means 1.
	Mode                           string // Such as "halfEven". "" means "halfExpand".
	StripIfInteger                 bool
}

// DefaultDigits are those of a plain number.
func DefaultDigits() Digits { return Digits{MinInteger: 1, MaxFraction: 3} }

// A rounded number knows how many fraction digits it must show.
type rounded struct {
	Decimal
	minFraction int
}

func (o *Digits) round(d Decimal) rounded {
	if d.class != finite {
		return rounded{Decimal: d}
	}

	significant := o.Precision == SignificantDigits
	if o.Precision == MorePrecision || o.Precision == LessPrecision {
		place := d.roundAt(d.magnitude()+1-o.MaxSignificant, 1, o.Mode).magnitude() + 1 - o.MaxSignificant
		significant = (place <= -o.MaxFraction) == (o.Precision == MorePrecision)
	}

	var result rounded
	if significant {
		result.Decimal = d.roundAt(d.magnitude()+1-o.MaxSignificant, 1, o.Mode)
		result.minFraction = o.MinSignificant - 1 - result.magnitude()
	} else {
		result = rounded{d.roundAt(-o.MaxFraction, o.Increment, o.Mode), o.MinFraction}
	}
	if o.StripIfInteger && len(result.digits) <= result.point {
		result.minFraction = 0
	}
	return result
}

// roundAt rounds to a multiple of increment × 10^place.
func (d Decimal) roundAt(place, increment int, mode string) Decimal {
	if increment > 1 {
		return d.roundToIncrement(place, increment, mode)
	}
	keep := d.point - place
	if d.digits == "" || keep >= len(d.digits) {
		return d
	}

	kept, versusHalf := "", -1
	if keep >= 0 {
		kept, versusHalf = d.digits[:keep], strings.Compare(d.digits[keep:], "5")
	}
	odd := kept != "" && kept[keep-1]%2 == 1
	if !roundsAway(mode, d.negative, versusHalf, odd) {
		return newDecimal(kept, d.point, d.negative)
	}

	stem := strings.TrimRight(kept, "9")
	if stem == "" {
		return newDecimal("1", place+len(kept)+1, d.negative)
	}
	last := len(stem) - 1
	return newDecimal(stem[:last]+string(rune(stem[last]+1)), d.point, d.negative)
}

func (d Decimal) roundToIncrement(place, increment int, mode string) Decimal {
	scaled := d.shift(-place)
	fraction := scaled.fraction(0)
	value, _ := new(big.Int).SetString("0"+scaled.whole()+fraction, 10)
	step, _ := new(big.Int).SetString(big.NewInt(int64(increment)).String()+zeros(len(fraction)), 10)

	steps, rest := value.QuoRem(value, step, new(big.Int))
	if rest.Sign() != 0 && roundsAway(mode, d.negative, rest.Lsh(rest, 1).Cmp(step), steps.Bit(0) == 1) {
		steps.Add(steps, big.NewInt(1))
	}
	digits := steps.Mul(steps, big.NewInt(int64(increment))).String()
	return newDecimal(digits, len(digits)+place, d.negative)
}

// roundsAway decides whether a value between two steps goes to the one further from zero.
func roundsAway(mode string, negative bool, versusHalf int, odd bool) bool {
	if versusHalf != 0 && (mode == "" || strings.HasPrefix(mode, "half")) {
		return versusHalf > 0
	}
	switch mode {
	case "ceil", "halfCeil":
		return !negative
	case "floor", "halfFloor":
		return negative
	case "trunc", "halfTrunc":
		return false
	case "halfEven":
		return odd
	}
	return true
}

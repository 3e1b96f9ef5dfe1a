package floats

import (
	"math"
	"strconv"
	"strings"
)

const digitLetters = "0123456789abcdefghijklmnopqrstuvwxyz"

// FormatRadix writes a finite number in a radix from 2 to 36, with the digits that Node
// gives. They come from arithmetic in floats, and so are not always the shortest or nearest.
func FormatRadix(x float64, radix int) string {
	if x < 0 {
		return "-" + FormatRadix(-x, radix)
	}
	whole, fraction := math.Modf(x)
	digits, carry := fractionDigits(fraction, (math.Nextafter(x, math.Inf(1))-x)/2, radix)
	if carry {
		whole++
	}
	if len(digits) == 0 {
		return wholeDigits(whole, radix)
	}

	for i, digit := range digits {
		digits[i] = digitLetters[digit]
	}
	return wholeDigits(whole, radix) + "." + string(digits)
}

// wholeDigits writes zeros in the places that a float does not resolve.
func wholeDigits(whole float64, radix int) string {
	zeros := 0
	for base := float64(radix); whole/base >= 1<<53; whole /= base {
		zeros++
	}
	if whole < 1<<53 {
		return strconv.FormatInt(int64(whole), radix)
	}

	last := math.Mod(whole, float64(radix))
	leading := strconv.FormatInt(int64((whole-last)/float64(radix)), radix)
	return leading + string(digitLetters[int(last)]) + strings.Repeat("0", zeros)
}

// fractionDigits stops when the digits are within tolerance of the fraction. carry says
// that rounding them up has reached the whole part.
func fractionDigits(fraction, tolerance float64, radix int) (digits []byte, carry bool) {
	tolerance = max(tolerance, math.SmallestNonzeroFloat64)
	for fraction >= tolerance {
		var digit float64
		digit, fraction = math.Modf(fraction * float64(radix))
		digits = append(digits, byte(digit))
		tolerance = float64(tolerance * float64(radix))

		nearerToNext := fraction > 0.5 || fraction == 0.5 && int(digit)%2 == 1
		if nearerToNext && fraction+tolerance > 1 {
			return roundUp(digits, radix)
		}
	}
	return digits, false
}

func roundUp(digits []byte, radix int) (rounded []byte, carry bool) {
	for last := len(digits) - 1; last >= 0; last-- {
		if int(digits[last])+1 < radix {
			digits[last]++
			return digits[:last+1], false
		}
	}
	return nil, true
}

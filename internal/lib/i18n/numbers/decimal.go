// Package numbers writes numbers, money and measures as a locale does, and finds their plural forms.
package numbers

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

type class uint8

const (
	finite class = iota
	infinite
	notANumber
)

// A Decimal is an exact number. Its zero value is 0.
type Decimal struct {
	digits   string // With no zeros at either end.
	point    int    // How many digits come before the decimal point. It may be outside them.
	negative bool
	class    class
}

// FromFloat returns the shortest decimal that reads back as x.
func FromFloat(x float64) Decimal {
	switch {
	case math.IsNaN(x):
		return Decimal{class: notANumber}
	case math.IsInf(x, 0):
		return Decimal{class: infinite, negative: x < 0}
	}
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		digits := strconv.FormatInt(int64(math.Abs(x)), 10)
		return newDecimal(digits, len(digits), math.Signbit(x))
	}

	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], math.Abs(x), 'f', -1, 64)
	point := bytes.IndexByte(text, '.')
	if point < 0 {
		return newDecimal(string(text), len(text), x < 0)
	}
	return newDecimal(string(slices.Delete(text, point, point+1)), point, x < 0)
}

// Parse reads a well-formed decimal literal, such as "-1.5e3".
func Parse(text string) Decimal {
	negative := strings.HasPrefix(text, "-")
	text = strings.TrimLeft(text, "+-")
	exponent := 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, _ = strconv.Atoi(text[at+1:])
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	return newDecimal(whole+fraction, len(whole)+exponent, negative)
}

func newDecimal(digits string, point int, negative bool) Decimal {
	significant := strings.TrimLeft(digits, "0")
	if significant == "" {
		return Decimal{negative: negative}
	}
	return Decimal{digits: strings.TrimRight(significant, "0"), point: point - len(digits) + len(significant), negative: negative}
}

// IsNaN reports whether d is not a number.
func (d Decimal) IsNaN() bool { return d.class == notANumber }

func (d Decimal) isZero() bool { return d.class == finite && d.digits == "" }

// magnitude is the power of ten of the first digit.
func (d Decimal) magnitude() int {
	if d.digits == "" {
		return 0
	}
	return d.point - 1
}

// shift multiplies by a power of ten.
func (d Decimal) shift(places int) Decimal {
	if d.digits != "" {
		d.point += places
	}
	return d
}

// whole returns the digits before the point, of which there may be none.
func (d Decimal) whole() string {
	if d.point <= len(d.digits) {
		return d.digits[:max(d.point, 0)]
	}
	return d.digits + zeros(d.point-len(d.digits))
}

// fraction returns the digits after the point, padded to a least length.
func (d Decimal) fraction(length int) string {
	digits := zeros(-d.point) + d.digits[min(max(d.point, 0), len(d.digits)):]
	return digits + zeros(length-len(digits))
}

func zeros(count int) string {
	if count <= 0 {
		return ""
	}
	return strings.Repeat("0", count)
}

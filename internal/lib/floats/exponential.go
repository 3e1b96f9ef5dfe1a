package floats

import "math"

var (
	ln2  = pair{math.Ln2, 2.3190468138462996e-17}
	ln10 = pair{math.Ln10, -2.1707562233822494e-16}

	// atanh(s)/s as a series in s², and (eˣ-1)/x as one in x.
	atanhSeries = newSeries(3, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27)
	expSeries   = newSeries(3, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600,
		6227020800, 87178291200, 1307674368000, 20922789888000)
)

// maxExponent is beyond the logarithm of any float.
const maxExponent = 800

// logarithm takes a positive, finite x.
func logarithm(x float64) pair {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	s := pair{high: fraction - 1}.over(exactSum(fraction, 1))
	return ln2.times(pair{high: float64(exponent)}).plus(s.times(atanhSeries.at(s.times(s))).scaled(2))
}

// exponential returns eˣ as (1 + excess) × 2^exponent.
func exponential(x pair) (excess pair, exponent int) {
	doublings := math.RoundToEven(x.high / math.Ln2)
	rest := x.minus(ln2.times(pair{high: doublings}))
	return rest.times(expSeries.at(rest)), int(doublings)
}

// scaledExp returns eˣ × 2^shift.
func scaledExp(x pair, shift int) float64 {
	excess, exponent := exponential(x)
	return math.Ldexp(one.plus(excess).high, exponent+shift)
}

// Exp returns eˣ.
func Exp(x float64) float64 {
	if math.Abs(x) < maxExponent {
		return scaledExp(pair{high: x}, 0)
	}
	return math.Exp(x)
}

// Log2 returns the binary logarithm.
func Log2(x float64) float64 { return logarithmTo(ln2, x) }

// Log10 returns the decimal logarithm.
func Log10(x float64) float64 { return logarithmTo(ln10, x) }

func logarithmTo(lnBase pair, x float64) float64 {
	if x > 0 && isOrdinary(x) {
		return logarithm(x).over(lnBase).high
	}
	return math.Log(x)
}

// Pow is JavaScript's **.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch size := math.Abs(x); {
	case y == 2:
		return x * x
	case math.IsNaN(y) || size == 1 && math.IsInf(y, 0):
		return math.NaN()
	case !isOrdinary(x) || !isOrdinary(y) || size == 1 || y == 0.5 || x < 0 && !whole:
		return math.Pow(x, y)
	case whole && math.Abs(y) <= 64 && 0x1p-14 < size && size < 0x1p14:
		return wholePower(x, int(y))
	case x < 0 && math.Mod(y, 2) != 0:
		return -positivePower(size, y)
	default:
		return positivePower(size, y)
	}
}

// wholePower is for results that are far from overflow and underflow.
func wholePower(x float64, y int) float64 {
	result, square := one, pair{high: x}
	for bits := max(y, -y); ; square = square.times(square) {
		if bits%2 == 1 {
			result = result.times(square)
		}
		bits /= 2
		if bits == 0 {
			break
		}
	}
	if y < 0 {
		return one.over(result).high
	}
	return result.high
}

func positivePower(x, y float64) float64 {
	ln := logarithm(x)
	if estimate := ln.high * y; math.Abs(estimate) >= maxExponent {
		return math.Exp(estimate)
	}
	return scaledExp(ln.times(pair{high: y}), 0)
}

// Beyond lopsided, e⁻ˣ is too small to change eˣ. Below tiny, x³ is too small to change x.
const (
	lopsided = 30
	tiny     = 0x1p-30
)

// hyperbolic returns twice the sinh and cosh of an x between 0 and lopsided.
func hyperbolic(x float64) (sinh, cosh pair) {
	excess, exponent := exponential(pair{high: x})
	growth := one.plus(excess).scaled(math.Ldexp(1, exponent))
	decay := one.over(growth)
	return growth.minus(decay), growth.plus(decay)
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tiny:
		return x
	case size < lopsided:
		sinh, _ := hyperbolic(size)
		return math.Copysign(sinh.high/2, x)
	}
	return math.Copysign(Cosh(x), x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < lopsided:
		_, cosh := hyperbolic(size)
		return cosh.high / 2
	case size < maxExponent:
		return scaledExp(pair{high: size}, -1)
	}
	return math.Cosh(x)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	if size := math.Abs(x); tiny <= size && size < lopsided {
		sinh, cosh := hyperbolic(size)
		return math.Copysign(sinh.over(cosh).high, x)
	}
	return math.Tanh(x)
}

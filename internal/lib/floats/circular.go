package floats

import (
	"math"
	"math/big"
	"sync"
)

// sin(x)/x and cos(x), as series in x².
var (
	sinSeries = newSeries(2, 1, -6, 120, -5040, 362880, -39916800, 6227020800, -1307674368000,
		355687428096000, -121645100408832000)
	cosSeries = newSeries(3, 1, -2, 24, -720, 40320, -3628800, 479001600, -87178291200,
		20922789888000, -6402373705728000, 2432902008176640000)
)

// π/2 is the sum of these.
const (
	halfPiHigh   = math.Pi / 2
	halfPiMiddle = 6.123233995736766e-17
	halfPiLow    = -1.4973849048591698e-33
)

// reduce returns x as a number of quarter turns and a remainder of at most about π/4.
func reduce(x float64) (quarters int, rest pair) {
	if math.Abs(x) > 0x1p40 {
		return reduceHuge(x)
	}
	turns := math.RoundToEven(x * (2 / math.Pi))
	rest = pair{high: math.FMA(-turns, halfPiHigh, x)}.minus(exactProduct(turns, halfPiMiddle))
	return int(int64(turns) & 3), rest.minus(pair{high: turns * halfPiLow})
}

// piBits is enough to find the remainder of the largest float.
const piBits = 1280

// scaledHalfPi is π/2 × 2^piBits, from the series in which each term is k/(2k+1) of the last.
var scaledHalfPi = sync.OnceValue(func() *big.Int {
	sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), piBits)
	for k := int64(1); term.Sign() > 0; k++ {
		sum.Add(sum, term)
		term.Mul(term, big.NewInt(k)).Quo(term, big.NewInt(2*k+1))
	}
	return sum
})

func reduceHuge(x float64) (quarters int, rest pair) {
	exact := big.NewFloat(x)
	scaled, _ := exact.SetMantExp(exact, piBits).Int(nil)
	eighth := new(big.Int).Rsh(scaledHalfPi(), 1)
	turns, remainder := new(big.Int).DivMod(scaled.Add(scaled, eighth), scaledHalfPi(), new(big.Int))

	exact = new(big.Float).SetInt(remainder.Sub(remainder, eighth))
	rest.high, _ = exact.SetMantExp(exact, -piBits).Float64()
	rest.low, _ = exact.Sub(exact, big.NewFloat(rest.high)).Float64()
	return int(turns.Bit(0) + 2*turns.Bit(1)), rest
}

// sine returns the sine of an angle that has been reduced.
func sine(quarters int, rest pair) pair {
	var result pair
	if square := rest.times(rest); quarters&1 == 0 {
		result = rest.times(sinSeries.at(square))
	} else {
		result = cosSeries.at(square)
	}
	if quarters&2 != 0 {
		return result.negated()
	}
	return result
}

// Sin returns the sine.
func Sin(x float64) float64 {
	if !isOrdinary(x) {
		return math.Sin(x)
	}
	return sine(reduce(x)).high
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	if !isOrdinary(x) {
		return math.Cos(x)
	}
	quarters, rest := reduce(x)
	return sine(quarters+1, rest).high
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if !isOrdinary(x) {
		return math.Tan(x)
	}
	quarters, rest := reduce(x)
	return sine(quarters, rest).over(sine(quarters+1, rest)).high
}

// angleOf returns the angle of a point. It turns the point back by Go's estimate, and
// what is left of the angle is so small that it equals its tangent.
func angleOf(y, x pair) float64 {
	estimate := math.Copysign(math.Atan2(y.high, x.high), y.high)
	if math.Abs(estimate) < 0x1p-500 {
		return estimate
	}
	quarters, rest := reduce(estimate)
	sin, cos := sine(quarters, rest), sine(quarters+1, rest)
	return estimate + y.times(cos).minus(x.times(sin)).high/(x.high*cos.high+y.high*sin.high)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !isOrdinary(x) || !isOrdinary(y) {
		return math.Atan2(y, x)
	}
	_, exponent := math.Frexp(max(math.Abs(x), math.Abs(y)))
	if exponent > 500 || exponent < -400 {
		x, y = math.Ldexp(x, -exponent), math.Ldexp(y, -exponent)
	}
	return angleOf(pair{high: y}, pair{high: x})
}

// Atan returns the inverse tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg returns √(1 - x²).
func otherLeg(x float64) pair { return exactSum(1, -x).times(exactSum(1, x)).sqrt() }

// Asin returns the inverse sine.
func Asin(x float64) float64 {
	if math.Abs(x) < 1 {
		return angleOf(pair{high: x}, otherLeg(x))
	}
	return math.Asin(x)
}

// Acos returns the inverse cosine.
func Acos(x float64) float64 {
	if math.Abs(x) < 1 {
		return angleOf(otherLeg(x), pair{high: x})
	}
	return math.Acos(x)
}

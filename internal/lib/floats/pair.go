// Package floats has the operations on float64 where Go's results are not good enough
// for JavaScript. math.Pow(100, 1.5) is not 1000, math.Log10(1e15) is not 15, and
// math.Sin is thousands of units off near a multiple of π.
//
// The functions here work with pairs of floats, and round once at the end. So a result
// is nearly always the closest float, and is exact if it can be. Zeros, infinities and
// NaN are left to package math.
package floats

import "math"

// A pair is the sum of two floats, of which the second is too small to change the first.
type pair struct{ high, low float64 }

var one = pair{high: 1}

func exactSum(a, b float64) pair {
	sum := a + b
	fromB := sum - a
	return pair{sum, (a - (sum - fromB)) + (b - fromB)}
}

// normalized is exactSum where a is known to be the larger.
func normalized(a, b float64) pair {
	sum := a + b
	return pair{sum, b - (sum - a)}
}

func exactProduct(a, b float64) pair {
	product := float64(a * b) // The conversion stops the compiler from fusing it with a later sum.
	return pair{product, math.FMA(a, b, -product)}
}

func (p pair) negated() pair { return pair{-p.high, -p.low} }

// scaled multiplies by a power of two.
func (p pair) scaled(factor float64) pair { return pair{p.high * factor, p.low * factor} }

func (p pair) plus(q pair) pair {
	sum := exactSum(p.high, q.high)
	return normalized(sum.high, sum.low+(p.low+q.low))
}

func (p pair) minus(q pair) pair { return p.plus(q.negated()) }

func (p pair) times(q pair) pair {
	product := exactProduct(p.high, q.high)
	return normalized(product.high, product.low+(p.high*q.low+p.low*q.high))
}

func (p pair) over(q pair) pair {
	quotient := p.high / q.high
	remainder := math.FMA(-quotient, q.high, p.high) + (p.low - quotient*q.low)
	return normalized(quotient, remainder/q.high)
}

func (p pair) sqrt() pair {
	root := math.Sqrt(p.high)
	return normalized(root, (math.FMA(-root, root, p.high)+p.low)/(2*root))
}

// A series is a power series whose coefficients are the reciprocals of whole numbers.
type series struct {
	coefficients []pair

	// precise counts the leading terms that are large enough to need pairs.
	precise int
}

func newSeries(precise int, divisors ...float64) series {
	s := series{precise: precise}
	for _, divisor := range divisors {
		s.coefficients = append(s.coefficients, one.over(pair{high: divisor}))
	}
	return s
}

func (s series) at(x pair) pair {
	var sum pair
	i := len(s.coefficients) - 1
	for ; i >= s.precise; i-- {
		sum.high = sum.high*x.high + s.coefficients[i].high
	}
	for ; i >= 0; i-- {
		sum = s.coefficients[i].plus(sum.times(x))
	}
	return sum
}

// isOrdinary reports whether x is finite and not zero.
func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

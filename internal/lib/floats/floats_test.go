package floats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestWholePowersAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x, y := 0.5+random.Float64()*3, 1+random.IntN(300)
		exact := big.NewFloat(1).SetPrec(2000)
		for range y {
			exact.Mul(exact, big.NewFloat(x))
		}
		if want, _ := exact.Float64(); Pow(x, float64(y)) != want {
			t.Errorf("%v ** %d = %v, want %v", x, y, Pow(x, float64(y)), want)
		}
	}
}

func TestRepresentableResultsAreExact(t *testing.T) {
	for k := -300.0; k <= 308; k++ {
		power, _ := strconv.ParseFloat("1e"+strconv.Itoa(int(k)), 64)
		if Log10(power) != k || Pow(10, k) != power || Log2(Pow(2, k)) != k {
			t.Errorf("exponent %v: log10 %v, power %v", k, Log10(power), Pow(10, k))
		}
	}
	for root := 1.0; root < 2000; root++ {
		if got := Pow(root*root, 1.5); got != root*root*root {
			t.Errorf("%v ** 1.5 = %v", root*root, got)
		}
	}
}

// The wanted values are Node's.
func TestHardArguments(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"sin π", Sin(math.Pi), 1.2246467991473532e-16},
		{"cos π/2", Cos(math.Pi / 2), 6.123233995736766e-17},
		{"tan π/2", Tan(math.Pi / 2), 16331239353195370},
		{"sin 1e22", Sin(1e22), -0.8522008497671888},
		{"atan 1", Atan(1), math.Pi / 4},
		{"acos -1", Acos(-1), math.Pi},
		{"atan2 of a tiny angle", Atan2(-1e-300, -1e300), -math.Pi},
		{"exp 1", Exp(1), math.E},
		{"the smallest power", Pow(2, -1074), math.SmallestNonzeroFloat64},
		{"a negative base", Pow(-2, 101), -0x1p101},
		{"sinh past its range", Sinh(-711), math.Inf(-1)},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}

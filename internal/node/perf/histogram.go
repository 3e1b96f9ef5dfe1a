package perf

import (
	"maps"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A histogram counts values to a fixed number of significant bits, so its size
// is bounded however long it records.
type histogram struct {
	precision      int // significant bits
	highest        int64
	buckets        map[int64]int64 // by the lowest value in each
	count, exceeds int64
	last           time.Time // of the previous recordDelta

	timer      *uv.Timer // for an event loop delay monitor
	resolution time.Duration
}

func newHistogram(figures int, highest int64) *histogram {
	return &histogram{precision: bits.Len(uint(2 * math.Pow10(figures))), highest: highest, buckets: map[int64]int64{}}
}

// width returns how many values share a bucket with value.
func (h *histogram) width(value int64) int64 {
	return 1 << max(bits.Len64(uint64(value))-h.precision, 0)
}

func (h *histogram) record(value, times int64) {
	if value > h.highest {
		h.exceeds += times
		return
	}
	h.buckets[value&^(h.width(value)-1)] += times
	h.count += times
}

func (h *histogram) recordDelta() {
	now := time.Now()
	if !h.last.IsZero() {
		h.record(max(int64(now.Sub(h.last)), 1), 1)
	}
	h.last = now
}

func (h *histogram) min() int64 {
	if h.count == 0 {
		return math.MaxInt64
	}
	return slices.Min(slices.Collect(maps.Keys(h.buckets)))
}

func (h *histogram) percentile(percent float64) int64 {
	remaining := max(int64(percent/100*float64(h.count)+0.5), 1)
	for _, value := range slices.Sorted(maps.Keys(h.buckets)) {
		remaining -= h.buckets[value]
		if remaining <= 0 {
			return value + h.width(value) - 1
		}
	}
	return 0
}

// average returns the mean of f over all values, which is NaN if there is none.
func (h *histogram) average(f func(value float64) float64) float64 {
	sum := 0.0
	for value, times := range h.buckets {
		sum += f(float64(value+h.width(value)/2)) * float64(times)
	}
	return sum / float64(h.count)
}

func (h *histogram) mean() float64 { return h.average(func(v float64) float64 { return v }) }

func (h *histogram) deviation() float64 {
	mean := h.mean()
	return math.Sqrt(h.average(func(v float64) float64 { return (v - mean) * (v - mean) }))
}

// histogramClasses holds a realm's Histogram and its two subclasses.
type histogramClasses struct {
	*jsbind.Realm
	base, recordable, monitor *jsbind.Class[histogram]
}

func addHistograms(r *jsbind.Realm, native *jsbind.Object) {
	classes := func() *histogramClasses { return jsbind.Shared(r, (*histogramClasses).setup) }
	options := func(c jsbind.Call) jsbind.Value {
		if goja.IsUndefined(c.Argument(0)) {
			return jsbind.Undefined
		}
		return r.CheckObject(c.Argument(0), "options")
	}
	r.Method(native, "createHistogram", 0, func(c jsbind.Call) jsbind.Value {
		lowest, highest := int64(1), int64(jsbind.MaxSafeInteger)
		if v := jsbind.Get(options(c), "lowest"); !goja.IsUndefined(v) {
			lowest = classes().positive(v, "options.lowest", 1)
		}
		if v := jsbind.Get(options(c), "highest"); !goja.IsUndefined(v) {
			highest = classes().positive(v, "options.highest", 2*lowest)
		}
		return classes().recordable.Wrap(newHistogram(r.IntOption(options(c), "figures", 3, 1, 5), highest))
	})
	r.Method(native, "monitorEventLoopDelay", 0, func(c jsbind.Call) jsbind.Value {
		h := newHistogram(3, int64(time.Hour))
		h.resolution = time.Duration(r.IntOption(options(c), "resolution", 10, 1, jsbind.MaxSafeInteger)) * time.Millisecond
		return classes().monitor.Wrap(h)
	})
	r.Method(native, "isRecordable", 1, func(c jsbind.Call) jsbind.Value {
		h := jsbind.StateOf[histogram](c.Argument(0))
		return r.Bool(h != nil && h.resolution == 0)
	})
}

// positive reads an integer or BigInt of at least low.
func (k *histogramClasses) positive(v jsbind.Value, name string, low int64) int64 {
	if goja.IsBigInt(v) {
		n := v.Export().(*big.Int)
		if n.IsInt64() && n.Int64() >= low {
			return n.Int64()
		}
		v = k.Number(-1)
	}
	return int64(k.CheckInt(v, name, int(low), jsbind.MaxSafeInteger))
}

func (k *histogramClasses) setup(r *jsbind.Realm) {
	k.Realm = r
	k.base = jsbind.NewClass[histogram](r, jsbind.ClassSpec{Name: "Histogram", Style: jsbind.Modern})
	k.addReaders("", func(n int64) jsbind.Value { return r.Number(float64(n)) })
	k.addReaders("BigInt", func(n int64) jsbind.Value { return r.VM.ToValue(big.NewInt(n)) })
	k.base.Getter("mean", func(h *histogram) jsbind.Value { return r.Number(h.mean()) })
	k.base.Getter("stddev", func(h *histogram) jsbind.Value { return r.Number(h.deviation()) })
	k.base.Method("reset", 0, func(h *histogram, _ jsbind.Call) jsbind.Value {
		h.buckets, h.count, h.exceeds, h.last = map[int64]int64{}, 0, 0, time.Time{}
		return nil
	})
	k.base.SymbolMethod(inspect.Custom(r), func(_ *histogram, c jsbind.Call) jsbind.Value {
		return inspect.Properties(r, c, "Histogram", "min", "max", "mean", "exceeds", "stddev", "count", "percentiles")
	})

	k.recordable = jsbind.NewClass[histogram](r, jsbind.ClassSpec{Name: "RecordableHistogram", Style: jsbind.Modern, Parent: k.base.Constructor})
	k.recordable.Method("record", 1, func(h *histogram, c jsbind.Call) jsbind.Value {
		h.record(k.positive(c.Argument(0), "val", 1), 1)
		return nil
	})
	k.recordable.Method("recordDelta", 0, func(h *histogram, _ jsbind.Call) jsbind.Value {
		h.recordDelta()
		return nil
	})
	k.recordable.Method("add", 1, func(h *histogram, c jsbind.Call) jsbind.Value {
		other := jsbind.StateOf[histogram](c.Argument(0))
		if other == nil {
			panic(r.InvalidArgType("other", c.Argument(0), "RecordableHistogram"))
		}
		for value, times := range maps.Clone(other.buckets) {
			h.record(value, times)
		}
		return nil
	})
	k.defineMonitor()
}

// addReaders adds the statistics that come both as numbers and as BigInts.
func (k *histogramClasses) addReaders(suffix string, convert func(int64) jsbind.Value) {
	k.base.Getter("count"+suffix, func(h *histogram) jsbind.Value { return convert(h.count) })
	k.base.Getter("exceeds"+suffix, func(h *histogram) jsbind.Value { return convert(h.exceeds) })
	k.base.Getter("min"+suffix, func(h *histogram) jsbind.Value { return convert(h.min()) })
	k.base.Getter("max"+suffix, func(h *histogram) jsbind.Value { return convert(h.percentile(100)) })
	k.base.Method("percentile"+suffix, 1, func(h *histogram, c jsbind.Call) jsbind.Value {
		percent := k.CheckNumber(c.Argument(0), "percentile")
		if !(percent > 0 && percent <= 100) {
			panic(k.OutOfRange("percentile", "> 0 && <= 100", c.Argument(0)))
		}
		return convert(h.percentile(percent))
	})
	k.base.Getter("percentiles"+suffix, func(h *histogram) jsbind.Value {
		table := k.Construct(k.Intrinsic("Map"))
		// Each step halves the share of values above it, down to the last value.
		for above := 100.0; above/100*float64(h.count) > 0.5; above /= 2 {
			k.Invoke(table, "set", k.Number(100-above), convert(h.percentile(100-above)))
		}
		k.Invoke(table, "set", k.Int(100), convert(h.percentile(100)))
		return table
	})
}

func (k *histogramClasses) defineMonitor() {
	k.monitor = jsbind.NewClass[histogram](k.Realm, jsbind.ClassSpec{Name: "ELDHistogram", Style: jsbind.Modern, Parent: k.base.Constructor})
	k.monitor.Method("enable", 0, func(h *histogram, _ jsbind.Call) jsbind.Value {
		if h.timer != nil {
			return k.Bool(false)
		}
		h.timer, h.last = k.Loop.NewTimer(h.recordDelta), time.Time{}
		h.timer.Start(h.resolution, h.resolution)
		h.timer.Unref()
		return k.Bool(true)
	})
	disable := k.monitor.Method("disable", 0, func(h *histogram, _ jsbind.Call) jsbind.Value {
		if h.timer == nil {
			return k.Bool(false)
		}
		h.timer.Close(nil)
		h.timer = nil
		return k.Bool(true)
	})
	jsbind.DefineSymbol(k.monitor.Prototype, k.WellKnownSymbol("dispose"), disable)
}

package uv

import (
	"testing"
	"time"
)

// steadyWorkloads build loops in which each turn does one unit of work.
var steadyWorkloads = map[string]func(testing.TB, *Loop){
	"IdleTurn": func(_ testing.TB, loop *Loop) {
		loop.NewIdle(func() {}).Start()
	},
	"TimerRearm": func(_ testing.TB, loop *Loop) {
		var timer *Timer
		timer = loop.NewTimer(func() { timer.Start(0, 0) })
		timer.Start(0, 0)
	},
	"SocketReadAndWrite": func(t testing.TB, loop *Loop) {
		a, b := pipePair(t, loop)
		message := []byte("ping")
		check(t, a.ReadStart(func([]byte, error) { b.Write(nil, message[:2], message[2:]) }))
		b.Write(nil, message)
	},
}

func TestSteadyTurnsDoNotAllocate(t *testing.T) {
	for name, setUp := range steadyWorkloads {
		loop := newLoop(t)
		setUp(t, loop)
		if allocations := testing.AllocsPerRun(200, func() { loop.Run(RunOnce) }); allocations != 0 {
			t.Errorf("%s: %v allocations a turn", name, allocations)
		}
	}
}

func BenchmarkSteady(b *testing.B) {
	for name, setUp := range steadyWorkloads {
		b.Run(name, func(b *testing.B) {
			loop := newLoop(b)
			setUp(b, loop)
			loop.NewCheck(func() {
				if loop.Turns() == uint64(b.N) {
					loop.Stop()
				}
			}).Start()
			b.ReportAllocs()
			loop.Run(RunDefault)
		})
	}
}

func BenchmarkMillionTimers(b *testing.B) {
	const count = 1_000_000
	loop := newLoop(b)
	for b.Loop() {
		for i := range count {
			loop.NewTimer(func() {}).Start(time.Duration(i%10)*time.Millisecond, 0)
		}
		loop.Run(RunDefault)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/timer")
}

func BenchmarkPoolRoundTrip(b *testing.B) {
	loop := newLoop(b)
	left := b.N
	var next func(error)
	next = func(error) {
		left--
		if left >= 0 {
			loop.QueueWork(func() {}, next)
		}
	}
	b.ReportAllocs()
	next(nil)
	loop.Run(RunDefault)
}

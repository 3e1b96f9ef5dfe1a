package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gonode/gonode/uv"
)

// Each of these does count operations, as its namesake in libuv/loop.c does.
var loopWork = []struct {
	name  string
	count int
	start func(loop *uv.Loop, count int)
}{
	{"turn", 2_000_000, func(loop *uv.Loop, left int) {
		var idle *uv.Idle
		idle = loop.NewIdle(func() {
			left--
			if left == 0 {
				idle.Stop()
			}
		})
		idle.Start()
	}},
	{"timer", 1_000_000, func(loop *uv.Loop, count int) {
		for i := range count {
			loop.NewTimer(func() {}).Start(time.Duration(i%20)*time.Millisecond, 0)
		}
	}},
	{"pool", 50_000, func(loop *uv.Loop, left int) {
		var next func(error)
		next = func(error) {
			left--
			if left >= 0 {
				loop.QueueWork(func() {}, next)
			}
		}
		next(nil)
	}},
}

// compareWithLibuv times package uv beside libuv in C, if that can be built.
func compareWithLibuv(scratch string) error {
	program := filepath.Join(scratch, "libuv")
	if exec.Command("cc", "-O2", "-o", program, "bench/libuv/loop.c", "-luv").Run() != nil {
		return nil
	}
	fmt.Printf("\n%8s %12s %12s %8s\n", "", "uv", "libuv", "x libuv")
	for _, work := range loopWork {
		printed, err := exec.Command(program, work.name, strconv.Itoa(work.count)).Output()
		if err != nil {
			return err
		}
		theirs, err := time.ParseDuration(strings.TrimSpace(string(printed)))
		if err != nil {
			return err
		}
		loop, err := uv.NewLoop(uv.Options{})
		if err != nil {
			return err
		}
		start := time.Now()
		work.start(loop, work.count)
		loop.Run(uv.RunDefault)
		ours := time.Since(start)
		each := func(total time.Duration) float64 { return 1e6 * total.Seconds() / float64(work.count) }
		fmt.Printf("%8s %9.2f us %9.2f us %8.2f\n", work.name, each(ours), each(theirs), each(theirs)/each(ours))
		if err := loop.Close(); err != nil {
			return err
		}
	}
	return nil
}

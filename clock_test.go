package gonode_test

import (
	"os"
	"testing"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode"
)

func TestAStepOfTheWallClockMovesNoDeadline(t *testing.T) {
	script, err := os.ReadFile("testdata/clock_step.mjs")
	check(t, err)
	var offset time.Duration
	clock := gonode.Exports{"step": func(hours int) { offset += time.Duration(hours) * time.Hour }}
	rt := start(t, gonode.Config{Modules: map[string]gonode.HostModule{"clock": clock}})
	check(t, rt.Do(t.Context(), func(vm *goja.Runtime) error {
		vm.SetTimeSource(func() time.Time { return time.Now().Round(0).Add(offset) })
		return nil
	}))
	check(t, rt.RunSource(t.Context(), "clock_step.mjs", string(script)))
}

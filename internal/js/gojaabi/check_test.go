package gojaabi

import (
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if err := Check(); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestEveryInstructionIsInTheTable(t *testing.T) {
	if err := check("another version", checkLayouts, checkInstructions); err != nil {
		t.Fatal(err)
	}
}

func TestTheTestedVersionIsTheOneInUse(t *testing.T) {
	if !IsTested() {
		t.Errorf("built with %s, but TestedVersion is %s", linkedVersion(), TestedVersion)
	}
}

func TestAnotherGojaGivesTheCommandThatMendsIt(t *testing.T) {
	err := check("v9", func(layoutCheck) { panic(mismatch("goja.vm has changed")) }, func() {})
	for _, want := range []string{"v9", "goja.vm has changed", "go get github.com/dop251/goja@" + TestedVersion} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to mention %q", err, want)
		}
	}
}

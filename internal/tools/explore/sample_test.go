package explore

import (
	"slices"
	"testing"
)

func TestARareSituationIsNotCrowdedOut(t *testing.T) {
	log := Log{Later: slices.Repeat([]int{2}, 5000), Situations: slices.Repeat([]string{"common"}, 5000)}
	log.Situations[4321] = "rare"

	report, err := Search(5, func(token string) (Run, error) {
		switch token {
		case "s0":
			return Run{Log: log}, nil
		case "s4322.1":
			return Run{Output: "race"}, nil
		}
		return Run{}, nil
	})
	if err != nil || report.Runs != 5 || report.Complete || len(report.Outcomes) != 2 {
		t.Errorf("%+v, %v", report, err)
	}
}

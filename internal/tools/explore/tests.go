package explore

import "slices"

// A TestID names a test in every run of its file.
type TestID struct {
	// Name includes those of its parents. It is empty for the file itself.
	Name    string
	File    string
	Line    int
	IsSuite bool
	// Repeat counts the earlier tests that are the same in all else.
	Repeat int
}

// A TestResult is how one test went in one run.
type TestResult struct {
	TestID
	// Failure is empty if it passed.
	Failure string
}

// A Witness is the run with the fewest departures in which a test passed, or failed.
type Witness struct {
	Token string
	// Choices describes its departures from the first run.
	Choices []string
	// Runs counts all the runs with that result. The rest is empty if there were none.
	Runs int
}

// A Verdict is how one test went in all the runs that reached it.
type Verdict struct {
	TestID
	Passed, Failed Witness
	// Failure is that of the Failed witness.
	Failure string
	// Unstable is set if a witness gave the other result when it was run again.
	Unstable bool
}

// Flaky reports whether the test both passed and failed.
func (v *Verdict) Flaky() bool { return v.Passed.Runs > 0 && v.Failed.Runs > 0 }

// SearchTests runs a test file under at most limit orders, and judges each of its tests.
func SearchTests(limit int, run Runner) ([]*Verdict, Report, error) {
	var verdicts []*Verdict
	byID := map[TestID]*Verdict{}
	endless := false
	report, err := walk(limit, run, func(token string, result Run) {
		endless = result.Endless
		for _, test := range result.Tests {
			if byID[test.TestID] == nil {
				byID[test.TestID] = &Verdict{TestID: test.TestID}
				verdicts = append(verdicts, byID[test.TestID])
			}
			byID[test.TestID].add(token, result.Log, test.Failure)
		}
	})
	if err == nil && !endless {
		err = confirm(verdicts, run)
	}
	return verdicts, report, err
}

func (v *Verdict) add(token string, log Log, failure string) {
	witness := &v.Passed
	if failure != "" {
		witness = &v.Failed
	}
	witness.Runs++
	if witness.Runs > 1 {
		return
	}
	witness.Token = token
	if log.Passed > 0 {
		witness.Choices = append(slices.Clone(log.Earlier), log.Departure)
	} else if token != startToken {
		witness.Choices = []string{"of the choices in " + token} // The run was killed before it could say.
	}
	if failure != "" {
		v.Failure = failure
	}
}

// confirm runs the witnesses of flaky tests again, since chance or a file left by an earlier
// run may have decided, and not the order.
func confirm(verdicts []*Verdict, run Runner) error {
	const repeats = 2

	reruns := map[string][]Run{}
	for _, v := range verdicts {
		if !v.Flaky() {
			continue
		}
		for _, token := range []string{v.Passed.Token, v.Failed.Token} {
			for len(reruns[token]) < repeats {
				again, err := run(token)
				if err != nil {
					return err
				}
				reruns[token] = append(reruns[token], again)
			}
			for _, again := range reruns[token] {
				failed := slices.ContainsFunc(again.Tests, func(test TestResult) bool { return test.TestID == v.TestID && test.Failure != "" })
				v.Unstable = v.Unstable || failed != (token == v.Failed.Token)
			}
		}
	}
	return nil
}

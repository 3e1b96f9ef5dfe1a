package explore

import (
	"slices"
	"strings"
)

// DefaultRuns is how many orders a search tries unless it is told otherwise.
const DefaultRuns = 200

// A Run is the result of running a program under one token.
type Run struct {
	Output string
	Code   int
	Log    Log
	// Tests is for a test file.
	Tests []TestResult
	// Endless is set if the run had to be killed. More would take as long, so the search ends.
	Endless bool
}

// An Outcome is one distinct result of a program.
type Outcome struct {
	// Output is standard output and error together, and Code the exit code.
	Output string
	Code   int
	// Token replays the outcome. No run that gave it departs less from the first.
	Token string
	// Difference describes the choice that led here. It is empty for the first outcome.
	Difference string
	// Runs is how many of the runs gave this outcome.
	Runs int
}

// A Report is the result of a search.
type Report struct {
	Outcomes []Outcome
	Runs     int
	// Complete is set if every order was run.
	Complete bool
	// Uncontrolled is set if the program also waited for outside connections, child
	// processes or other threads, whose timing was left to chance.
	Uncontrolled bool
	// Unstable is set if the same order gave two outputs, so tokens may not replay.
	Unstable bool
}

// A Runner runs a program under one token.
type Runner func(token string) (Run, error)

// startToken is where every search begins.
const startToken = socketsPrefix + firstToken

// Search runs a program under at most limit orders, and reports its distinct outcomes.
func Search(limit int, run Runner) (Report, error) {
	var outcomes []Outcome
	report, err := walk(limit, run, func(token string, result Run) {
		if i := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.matches(result) }); i >= 0 {
			outcomes[i].Runs++
			return
		}
		if !result.Log.Sockets {
			token = strings.TrimPrefix(token, socketsPrefix) // Both mean the same, then.
		}
		outcomes = append(outcomes, Outcome{Output: result.Output, Code: result.Code, Token: token, Difference: result.Log.Departure, Runs: 1})
	})
	report.Outcomes = outcomes
	if err != nil || len(outcomes) < 2 {
		return report, err
	}
	again, err := run(startToken)
	report.Unstable = report.Unstable || !outcomes[0].matches(again)
	return report, err
}

func (o Outcome) matches(run Run) bool { return o.Output == run.Output && o.Code == run.Code }

// walk visits at most limit orders, those with the fewest departures first. Where it cannot
// afford all those with some number, it takes a fixed sample. Its Report has no Outcomes.
func walk(limit int, run Runner, visit func(token string, result Run)) (Report, error) {
	report := Report{Complete: true}
	for tokens := []string{startToken}; len(tokens) > 0; {
		next := newSample(limit - report.Runs - len(tokens))
		for _, token := range tokens {
			result, err := run(token)
			if err != nil {
				return report, err
			}
			log := result.Log
			report.Runs++
			if log.Diverged {
				report.Complete, report.Unstable = false, true
				continue
			}
			report.Complete = report.Complete && !log.Truncated
			report.Uncontrolled = report.Uncontrolled || log.Uncontrolled
			visit(token, result)
			if result.Endless {
				report.Complete = false
				return report, nil
			}
			for i, count := range log.Later {
				for alternative := 1; alternative < count; alternative++ {
					next.offer(kind{log.Situations[i], count - alternative}, extend(token, departure{log.Passed + i + 1, alternative}))
				}
			}
		}
		tokens = next.take()
		report.Complete = report.Complete && next.offered == len(tokens)
	}
	return report, nil
}

package explore

import (
	"math/rand/v2"
	"slices"
)

// DefaultRuns is how many orders a search tries unless it is told otherwise.
const DefaultRuns = 200

// A Run is the result of running a program under one token.
type Run struct {
	Output string
	Code   int
	Log    Log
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
	// Complete is set if every order of timers and pool work was run.
	Complete bool
	// Uncontrolled is set if the program also waited for sockets, child processes or
	// other threads, whose timing was left to chance.
	Uncontrolled bool
	// Unstable is set if the same order gave two outputs, so tokens may not replay.
	Unstable bool
}

// Search runs a program under at most limit orders, those with the fewest departures
// first. Where it cannot afford all those with some number, it takes a fixed sample.
func Search(limit int, run func(token string) (Run, error)) (Report, error) {
	report := Report{Complete: true}
	random := rand.New(rand.NewPCG(1, 1))
	for tokens := []string{firstToken}; len(tokens) > 0; {
		next := sample{size: limit - report.Runs - len(tokens), random: random}
		for _, token := range tokens {
			result, err := run(token)
			if err != nil {
				return report, err
			}
			report.add(token, result)
			for i, count := range result.Log.Later {
				for alternative := 1; alternative < count; alternative++ {
					next.offer(extend(token, departure{result.Log.Passed + i + 1, alternative}))
				}
			}
		}
		report.Complete = report.Complete && next.offered == len(next.kept)
		tokens = next.kept
	}

	if len(report.Outcomes) > 1 {
		again, err := run(firstToken)
		report.Unstable = report.Unstable || !report.Outcomes[0].matches(again)
		return report, err
	}
	return report, nil
}

func (o Outcome) matches(run Run) bool { return o.Output == run.Output && o.Code == run.Code }

func (r *Report) add(token string, run Run) {
	r.Runs++
	r.Complete = r.Complete && !run.Log.Truncated
	if run.Log.Diverged {
		r.Complete, r.Unstable = false, true
		return
	}
	r.Uncontrolled = r.Uncontrolled || run.Log.Uncontrolled
	if i := slices.IndexFunc(r.Outcomes, func(o Outcome) bool { return o.matches(run) }); i >= 0 {
		r.Outcomes[i].Runs++
		return
	}
	r.Outcomes = append(r.Outcomes, Outcome{Output: run.Output, Code: run.Code, Token: token, Difference: run.Log.Departure, Runs: 1})
}

// A sample keeps up to size of the tokens offered to it, each as likely as any other.
type sample struct {
	size, offered int
	kept          []string
	random        *rand.Rand
}

func (s *sample) offer(token string) {
	s.offered++
	if len(s.kept) < s.size {
		s.kept = append(s.kept, token)
	} else if i := s.random.IntN(s.offered); i < s.size {
		s.kept[i] = token
	}
}

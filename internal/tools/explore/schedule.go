// Package explore owns the search through the orders in which a program can run. It
// knows a run only as a series of choices, each among a few alternatives, and an
// output. A token names the choices that did not take the first alternative.
package explore

import (
	"fmt"
	"strconv"
	"strings"
)

// firstToken names the run that takes the first alternative of every choice.
const firstToken = "0"

// socketsPrefix marks a token whose run also steers sockets. That makes for more choices,
// so the same numbers mean another order. Tokens without it are stored: they must not change.
const socketsPrefix = "s"

// SteersSockets reports whether a token's run takes charge of the runtime's own connections.
func SteersSockets(token string) bool { return strings.HasPrefix(token, socketsPrefix) }

// A departure is a choice that does not take its first alternative. Choices count from 1.
type departure struct{ choice, alternative int }

func parseToken(token string) ([]departure, error) {
	numbers := strings.TrimPrefix(token, socketsPrefix)
	if numbers == firstToken {
		return nil, nil
	}
	var departures []departure
	previous := 0
	for part := range strings.SplitSeq(numbers, "-") {
		first, second, _ := strings.Cut(part, ".")
		choice, _ := strconv.Atoi(first) // What is no number gives 0, which is refused.
		alternative, _ := strconv.Atoi(second)
		if choice <= previous || alternative < 1 {
			return nil, fmt.Errorf("%q is not a replay token: those look like 0, 1.1 or s2.1-5.2", token)
		}
		departures, previous = append(departures, departure{choice, alternative}), choice
	}
	return departures, nil
}

// extend returns the token that makes one more departure, after all of its own.
func extend(token string, d departure) string {
	added := fmt.Sprintf("%d.%d", d.choice, d.alternative)
	if token == socketsPrefix+firstToken {
		return socketsPrefix + added
	}
	return token + "-" + added
}

// maxChoices bounds the choices of one run that the search can vary.
const maxChoices = 10_000

// A Log is what a run met after the last departure of its token.
type Log struct {
	// Departure describes that departure, and Earlier those before it.
	Departure string
	Earlier   []string
	// Passed is the number of choices up to and including it, and Later holds the
	// number of alternatives of each choice after it.
	Passed int
	Later  []int
	// Situations has a text for each of Later, which is the same for choices that are much alike.
	Situations []string
	// Sockets is set if the run listened for connections, and they were steered.
	Sockets bool
	// Stuck is set if it was ended because it waited only for those, with nothing on its way.
	Stuck bool
	// Truncated is set if there were too many choices to list, and Uncontrolled if the
	// run waited for something that is not offered as a choice.
	Truncated, Uncontrolled bool
	// Diverged is set if the run did not meet the choices of its token.
	Diverged bool
}

// A Schedule makes the choices of one run, as a token says.
type Schedule struct {
	token     string
	remaining []departure
	made      int
	log       Log
}

// NewSchedule reads a token.
func NewSchedule(token string) (*Schedule, error) {
	departures, err := parseToken(token)
	return &Schedule{token: token, remaining: departures}, err
}

// Choose returns which of count alternatives to take.
func (s *Schedule) Choose(situation string, count int, describe func(alternative int) string) int {
	s.made++
	switch {
	case len(s.remaining) > 0:
		next := s.remaining[0]
		if next.choice != s.made || next.alternative >= count {
			return 0
		}
		s.remaining = s.remaining[1:]
		if s.log.Passed > 0 {
			s.log.Earlier = append(s.log.Earlier, s.log.Departure)
		}
		s.log.Passed, s.log.Departure = s.made, describe(next.alternative)
		return next.alternative
	case len(s.log.Later) < maxChoices:
		s.log.Later = append(s.log.Later, count)
		s.log.Situations = append(s.log.Situations, situation)
	default:
		s.log.Truncated = true
	}
	return 0
}

// Uncontrolled notes that the run depends on timing that it is not asked about.
func (s *Schedule) Uncontrolled() { s.log.Uncontrolled = true }

// SteersSockets reports whether the run's own connections are to be steered.
func (s *Schedule) SteersSockets() bool { return SteersSockets(s.token) }

// MetSockets notes that they are.
func (s *Schedule) MetSockets() { s.log.Sockets = true }

// Stuck notes that the run would wait for them for ever.
func (s *Schedule) Stuck() { s.log.Stuck = true }

// Log returns the record of a run that is over.
func (s *Schedule) Log() Log {
	s.log.Diverged = len(s.remaining) > 0
	return s.log
}

// Err reports a run that is over and did not meet the choices of its token.
func (s *Schedule) Err() error {
	if len(s.remaining) > 0 {
		return fmt.Errorf("the token %s does not fit this run: the program or its input differs from the one explored", s.token)
	}
	return nil
}

package explore

import (
	"math/rand/v2"
	"slices"
)

// A kind groups the departures that are much alike: the same alternative, counting from the
// last, of choices in the same situation.
type kind struct {
	situation   string
	alternative int
}

// A sample keeps up to size of the tokens offered to it. Each kind gets an equal share, so
// that a line which makes a thousand choices cannot crowd out one that makes a single one.
type sample struct {
	size, offered int
	random        *rand.Rand
	groups        []*group
	byKind        map[kind]*group
}

// A group holds some of the tokens of one kind, in random order and each as likely as any other.
type group struct {
	offered int
	kept    []candidate
}

type candidate struct {
	token  string
	number int
}

func newSample(size int) *sample {
	return &sample{size: size, random: rand.New(rand.NewPCG(1, 1)), byKind: map[kind]*group{}}
}

func (s *sample) offer(of kind, token string) {
	g := s.byKind[of]
	if g == nil {
		g = &group{}
		s.byKind[of], s.groups = g, append(s.groups, g)
	}
	s.offered++
	g.offered++
	i := s.random.IntN(g.offered)
	if len(g.kept) < s.size {
		g.kept = append(g.kept, candidate{})
		g.kept[len(g.kept)-1] = g.kept[i]
	}
	if i < s.size {
		g.kept[i] = candidate{token, s.offered}
	}
}

// take returns the sample, in the order in which it was offered.
func (s *sample) take() (tokens []string) {
	s.random.Shuffle(len(s.groups), func(i, j int) { s.groups[i], s.groups[j] = s.groups[j], s.groups[i] })
	var taken []candidate
	for round := 0; len(taken) < min(s.size, s.offered); round++ {
		for _, g := range s.groups {
			if round < len(g.kept) && len(taken) < s.size {
				taken = append(taken, g.kept[round])
			}
		}
	}
	slices.SortFunc(taken, func(a, b candidate) int { return a.number - b.number })
	for _, c := range taken {
		tokens = append(tokens, c.token)
	}
	return tokens
}

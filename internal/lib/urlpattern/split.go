package urlpattern

// A splitter divides a pattern that is written as one URL into its components.
type splitter struct {
	input  string
	tokens []token
	// outer lists the tokens that are outside braces, and so can divide.
	outer  []int
	result Init
}

// Split returns the components that a pattern string has. Those that it passes over are empty.
func Split(input string, compile Compiler) (Init, error) {
	s := &splitter{input: input, tokens: tokenize(input), result: Init{}}
	depth := 0
	for i, t := range s.tokens {
		switch {
		case t.kind == openToken:
			depth++
		case depth > 0 && t.kind == closeToken:
			depth--
		case depth == 0:
			s.outer = append(s.outer, i)
		}
	}

	end := len(s.tokens) - 1
	colon := s.find(0, end, ":")
	if colon == end {
		s.splitPath(0, false)
		return s.result, nil
	}
	s.set(Protocol, 0, colon)
	protocol, err := newMatcher(syntaxOf(Protocol), s.result[Protocol], compile, false)
	if err != nil {
		return nil, err
	}
	start, isSpecial := colon+1, protocol.matchesSpecialScheme()
	hasSlashes := s.is(start, "/") && s.is(start+1, "/")
	if hasSlashes {
		start += 2
	}
	s.result[Hostname], s.result[Port] = "", ""
	if hasSlashes || isSpecial {
		start = s.splitAuthority(start)
	} else {
		s.result[Pathname] = ""
	}
	s.splitPath(start, true)
	if path, given := s.result[Pathname]; given && path == "" && isSpecial {
		s.result[Pathname] = "/"
	}
	return s.result, nil
}

// is reports whether a token is the given character with no meaning in a pattern.
func (s *splitter) is(i int, char string) bool {
	if i >= len(s.tokens) || s.tokens[i].value != char {
		return false
	}
	switch s.tokens[i].kind {
	case charToken, escapedToken, invalidToken:
		return true
	case modifierToken:
		return i == 0 || !isModifiable(s.tokens[i-1].kind)
	default:
		return false
	}
}

func isModifiable(kind tokenKind) bool {
	return kind == nameToken || kind == regexpToken || kind == closeToken || kind == asteriskToken
}

// find returns the first token in a range that is one of the characters, or else the range's end.
func (s *splitter) find(start, end int, chars string) int {
	for _, i := range s.outer {
		for _, char := range chars {
			if i >= start && i < end && s.is(i, string(char)) {
				return i
			}
		}
	}
	return end
}

func (s *splitter) set(component Component, start, end int) {
	s.result[component] = s.input[s.tokens[start].offset:s.tokens[end].offset]
}

// splitAuthority returns where the path starts.
func (s *splitter) splitAuthority(start int) int {
	end := s.find(start, len(s.tokens)-1, "/?#")
	if at := s.find(start, end, "@"); at < end {
		colon := s.find(start, at, ":")
		s.set(Username, start, colon)
		if colon < at {
			s.set(Password, colon+1, at)
		}
		start = at + 1
	}
	colon := s.find(start, end, "[:")
	if s.is(colon, "[") {
		colon = s.find(s.find(colon, end, "]"), end, ":")
	}
	s.set(Hostname, start, colon)
	if colon < end {
		s.set(Port, colon+1, end)
	}
	return end
}

func (s *splitter) splitPath(start int, isAbsolute bool) {
	end := len(s.tokens) - 1
	hash := s.find(start, end, "#")
	search := s.find(start, hash, "?")
	// A relative pattern may start after the path, and an absolute one end before it.
	if start < search || isAbsolute == (start < end) {
		s.set(Pathname, start, search)
	}
	if search < hash {
		s.set(Search, search+1, hash)
	} else if hash < end && (isAbsolute || start < hash) {
		s.result[Search] = ""
	}
	if hash < end {
		s.set(Hash, hash+1, end)
	}
}

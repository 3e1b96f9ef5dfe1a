// Package urlpattern implements the WHATWG URL Pattern Standard. Its regular expressions
// are JavaScript's, so the caller supplies their engine.
package urlpattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
)

// An Init has the text of some components, of a pattern or of a URL.
type Init map[Component]string

// A Regexp returns its captures, nil for those that took no part, and whether it matched.
type Regexp func(input string) (captures []*string, matched bool)

// A Compiler compiles a regular expression that has the flag v.
type Compiler func(source string, ignoreCase bool) (Regexp, error)

// A Matcher is the pattern of one component.
type Matcher struct {
	Source string   // normalised
	Names  []string // of Match's captures
	Match  Regexp
	// HasRegexp says that a group has a regular expression of its own.
	HasRegexp bool
}

// A Pattern has a Matcher for each Component.
type Pattern [Components]Matcher

// New compiles a pattern. Components that neither init nor base, which may be nil, gives match anything.
func New(init Init, base *weburl.URL, compile Compiler, ignoreCase bool) (*Pattern, error) {
	init = init.resolve(base, true)
	if init.hasDefaultPort() {
		init[Port] = ""
	}
	pattern := new(Pattern)
	for c := range Components {
		source, given := init[c]
		if !given {
			source = "*"
		}
		rules := syntaxOf(c)
		if c == Hostname && isIPv6Pattern(source) {
			rules.canonical = canonicalIPv6
		} else if c == Pathname && !pattern[Protocol].matchesSpecialScheme() {
			rules = syntax{canonical: canonicalOpaquePath}
		}
		var err error
		pattern[c], err = newMatcher(rules, source, compile, ignoreCase && c >= Pathname)
		if err != nil {
			return nil, fmt.Errorf("invalid %s pattern %q: %w", c, source, err)
		}
	}
	return pattern, nil
}

func newMatcher(rules syntax, source string, compile Compiler, ignoreCase bool) (Matcher, error) {
	parts, err := rules.parse(source)
	if err != nil {
		return Matcher{}, err
	}
	m := Matcher{Source: rules.format(parts)}
	for _, p := range parts {
		if !p.isFixed() {
			m.Names = append(m.Names, p.name)
			m.HasRegexp = m.HasRegexp || p.value != anything && p.value != rules.segment()
		}
	}
	m.Match, err = compile(regexpSource(parts), ignoreCase)
	return m, err
}

func (m Matcher) matchesSpecialScheme() bool {
	return slices.ContainsFunc(specialSchemes(), func(scheme string) bool {
		_, matched := m.Match(scheme)
		return matched
	})
}

// Canonical returns the components of the URL that init and base, which may be nil, describe.
func (init Init) Canonical(base *weburl.URL) (Init, error) {
	init = init.resolve(base, false)
	for c := range Components {
		if init[c] == "" {
			continue
		}
		canonical := c.canonical
		if c == Pathname && init[Protocol] != "" && !slices.Contains(specialSchemes(), init[Protocol]) {
			canonical = canonicalOpaquePath
		}
		var err error
		init[c], err = canonical(init[c])
		if err != nil {
			return nil, err
		}
	}
	if init.hasDefaultPort() {
		init[Port] = ""
	}
	return init, nil
}

func (init Init) hasDefaultPort() bool {
	u, ok := weburl.Parse(init[Protocol]+"://host:"+init[Port], nil)
	return ok && u.Port == "" && init[Port] != "" && strings.Trim(init[Port], "0123456789") == "" && init[Port][0] != '0'
}

// resolve drops punctuation, and takes from base the components before the first that init has.
func (init Init) resolve(base *weburl.URL, isPattern bool) Init {
	resolved, quote := Init{}, func(text string) string { return text }
	if isPattern {
		quote = escapePattern
	}
	if base != nil {
		for c, text := range Of(*base) {
			if init.inherits(c, isPattern) {
				resolved[c] = quote(text)
			}
		}
	}
	for c, text := range init {
		switch {
		case c == Protocol:
			text = strings.TrimSuffix(text, ":")
		case c == Search:
			text = strings.TrimPrefix(text, "?")
		case c == Hash:
			text = strings.TrimPrefix(text, "#")
		case c == Pathname && base != nil && !base.OpaquePath && !isAbsolute(text, isPattern):
			text = quote(base.Path[:strings.LastIndexByte(base.Path, '/')+1]) + text
		}
		resolved[c] = text
	}
	return resolved
}

// inherits treats credentials as coming after the port, with nothing after them. A pattern never inherits them.
func (init Init) inherits(c Component, isPattern bool) bool {
	order := []Component{Protocol, Hostname, Port, Pathname, Search, Hash}
	if c == Username || c == Password {
		if isPattern {
			return false
		}
		order = []Component{Protocol, Hostname, Port, Username, Password}
	}
	return !slices.ContainsFunc(order[:slices.Index(order, c)+1], func(earlier Component) bool {
		_, given := init[earlier]
		return given
	})
}

func isAbsolute(path string, isPattern bool) bool {
	return strings.HasPrefix(path, "/") || isPattern && (strings.HasPrefix(path, `\/`) || strings.HasPrefix(path, "{/"))
}

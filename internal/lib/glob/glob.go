// Package glob owns the pattern language of fs.glob and path.matchesGlob: *, ?,
// [classes], {braces}, ** and the extended forms such as +(a|b). A wildcard does
// not match a leading dot. Matching takes polynomial time for any pattern.
package glob

import "strings"

// A Pattern is a glob with its braces expanded.
type Pattern struct {
	Absolute bool
	// DirOnly is set by a trailing slash.
	DirOnly  bool
	Segments []Segment
}

// Compile returns one Pattern for each alternative that the braces of source give.
// A backslash counts as a slash, as it does in Node; [*] matches a star.
func Compile(source string) ([]Pattern, error) {
	alternatives, err := expandBraces(strings.ReplaceAll(source, `\`, "/"))
	if err != nil {
		return nil, err
	}

	patterns := make([]Pattern, len(alternatives))
	for i, text := range alternatives {
		p := Pattern{Absolute: strings.HasPrefix(text, "/"), DirOnly: strings.HasSuffix(text, "/")}
		for _, name := range splitPath(text) {
			segment := parseSegment(name)
			if last := len(p.Segments) - 1; last < 0 || !segment.Globstar || !p.Segments[last].Globstar {
				p.Segments = append(p.Segments, segment)
			}
		}
		patterns[i] = p
	}
	return patterns, nil
}

// splitPath drops empty names, every "." but a leading one, and each ".." along
// with the name that it undoes.
func splitPath(path string) (names []string) {
	for i, name := range strings.Split(path, "/") {
		last := len(names) - 1
		switch {
		case name == "" || name == "." && i > 0:
		case name == ".." && last >= 0 && names[last] != "**" && names[last] != ".." && names[last] != ".":
			names = names[:last]
		default:
			names = append(names, name)
		}
	}
	return names
}

// Match reports whether a slash-separated path matches.
func (p *Pattern) Match(path string) bool {
	absolute, isDir := strings.HasPrefix(path, "/"), strings.HasSuffix(path, "/")
	leadingGlobstar := len(p.Segments) > 0 && p.Segments[0].Globstar
	if p.Absolute && !absolute || absolute && !p.Absolute && !leadingGlobstar || p.DirOnly && !isDir {
		return false
	}

	// reached[i] says that the segments so far can match the first i names.
	names := splitPath(path)
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for index, segment := range p.Segments {
		// A final ** needs something after its slash, if only another slash.
		if !segment.Globstar || index == len(p.Segments)-1 && index > 0 && !isDir {
			for i := len(names); i > 0; i-- {
				reached[i] = reached[i-1] && segment.Match(names[i-1])
			}
			reached[0] = false
		}
		if segment.Globstar {
			for i, name := range names {
				reached[i+1] = reached[i+1] || reached[i] && segment.Match(name)
			}
		}
	}
	return reached[len(names)]
}

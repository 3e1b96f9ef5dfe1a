package urlpattern

import (
	"fmt"
	"strings"
)

func escapeAny(text, special string) string {
	var escaped strings.Builder
	for _, c := range text {
		if strings.ContainsRune(special, c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}

func escapeRegexp(text string) string  { return escapeAny(text, `.+*?^${}()[]|/\`) }
func escapePattern(text string) string { return escapeAny(text, `+*?:{}()\`) }

// regexpSource has one capture for each group.
func regexpSource(parts []part) string {
	var source strings.Builder
	for _, p := range parts {
		source.WriteString(p.regexp())
	}
	return "^" + source.String() + "$"
}

func (p part) regexp() string {
	prefix, suffix := escapeRegexp(p.prefix), escapeRegexp(p.suffix)
	switch {
	case p.isFixed() && p.modifier == "":
		return escapeRegexp(p.value)
	case p.isFixed():
		return "(?:" + escapeRegexp(p.value) + ")" + p.modifier
	case prefix+suffix == "" && (p.modifier == "" || p.modifier == "?"):
		return "(" + p.value + ")" + p.modifier
	case p.modifier == "" || p.modifier == "?":
		return "(?:" + prefix + "(" + p.value + ")" + suffix + ")" + p.modifier
	case prefix+suffix == "":
		return "((?:" + p.value + ")" + p.modifier + ")"
	}
	repeated := fmt.Sprintf("(?:%[1]s((?:%[2]s)(?:%[3]s%[1]s(?:%[2]s))*)%[3]s)", prefix, p.value, suffix)
	if p.modifier == "*" {
		return repeated + "?"
	}
	return repeated
}

// format returns the plainest pattern that has the same parts.
func (s syntax) format(parts []part) string {
	var pattern strings.Builder
	for i, p := range parts {
		var previous, next *part
		if i > 0 {
			previous = &parts[i-1]
		}
		if i+1 < len(parts) {
			next = &parts[i+1]
		}
		text, braced := escapePattern(p.value), p.modifier != ""
		if !p.isFixed() {
			braced = s.needsBraces(previous, p, next)
			text = s.formatGroup(previous, p, braced)
		}
		if braced {
			text = "{" + text + "}"
		}
		pattern.WriteString(text + p.modifier)
	}
	return pattern.String()
}

// needsBraces reports whether a group's own text, or a neighbour, would be misread without them.
func (s syntax) needsBraces(previous *part, p part, next *part) bool {
	endsInName := p.isNamed() && p.value == s.segment() && p.modifier == ""
	switch {
	case p.suffix != "", p.prefix != "" && p.prefix != s.prefix:
		return true
	case p.prefix == "" && s.prefix != "" && previous != nil && previous.isFixed() && strings.HasSuffix(previous.value, s.prefix):
		return true
	case !endsInName, next == nil, next.prefix+next.suffix != "":
		return false
	case next.isFixed():
		return continuesName(firstRune(next.value))
	}
	return !next.isNamed()
}

func (s syntax) formatGroup(previous *part, p part, braced bool) string {
	// Straight after a group, an asterisk would be its modifier.
	followsGroup := previous != nil && !previous.isFixed() && previous.modifier == "" && !braced && p.prefix == ""
	text := escapePattern(p.prefix)
	if p.isNamed() {
		text += ":" + p.name
	}
	switch {
	case p.isNamed() && p.value == s.segment():
		if continuesName(firstRune(p.suffix)) {
			text += `\`
		}
	case !p.isNamed() && p.value == anything && !followsGroup:
		text += "*"
	default:
		text += "(" + p.value + ")"
	}
	return text + escapePattern(p.suffix)
}

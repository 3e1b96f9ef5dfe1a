package engine

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// The v flag is translated into a pattern for the u flag. Set operations become
// lookaheads, and the properties of strings become the grammar of emoji, which
// also accepts well-formed sequences that Unicode has not recommended.
const (
	basicEmoji    = `(?:(?!\p{Regional_Indicator})\p{Emoji_Presentation}|(?![#*0-9]|\p{Emoji_Presentation})\p{Emoji}\uFE0F)`
	keycapEmoji   = `(?:[#*0-9]\uFE0F\u20E3)`
	flagEmoji     = `(?:\p{Regional_Indicator}{2})`
	tagEmoji      = `(?:\u{1F3F4}[\u{E0020}-\u{E007E}]+\u{E007F})`
	modifiedEmoji = `(?:\p{Emoji_Modifier_Base}\p{Emoji_Modifier})`
	emojiElement  = `(?:` + modifiedEmoji + `|` + basicEmoji + `)`
	joinedEmoji   = `(?:` + emojiElement + `(?:\u200D` + emojiElement + `)+)`
	anyEmoji      = `(?:` + joinedEmoji + `|` + tagEmoji + `|` + flagEmoji + `|` + keycapEmoji + `|` + emojiElement + `)`
)

func propertyOfStrings(escape string) string {
	switch escape {
	case `\p{Basic_Emoji}`:
		return basicEmoji
	case `\p{Emoji_Keycap_Sequence}`:
		return keycapEmoji
	case `\p{RGI_Emoji_Flag_Sequence}`:
		return flagEmoji
	case `\p{RGI_Emoji_Tag_Sequence}`:
		return tagEmoji
	case `\p{RGI_Emoji_Modifier_Sequence}`:
		return modifiedEmoji
	case `\p{RGI_Emoji_ZWJ_Sequence}`:
		return joinedEmoji
	case `\p{RGI_Emoji}`:
		return anyEmoji
	}
	return ""
}

type setTranslator struct {
	rest  string
	depth int
	err   error
}

func translateUnicodeSets(pattern string) (string, error) {
	t := setTranslator{rest: pattern}
	var out strings.Builder
	for t.rest != "" && t.err == nil {
		if t.accept("[") {
			out.WriteString(t.class())
		} else if char := t.character(); propertyOfStrings(char) != "" {
			out.WriteString(propertyOfStrings(char))
		} else {
			out.WriteString(char)
		}
	}
	return out.String(), t.err
}

func (t *setTranslator) accept(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

// character takes one character or escape.
func (t *setTranslator) character() string {
	_, size := utf8.DecodeRuneInString(t.rest)
	if len(t.rest) > 2 && t.rest[0] == '\\' {
		switch kind := t.rest[1]; {
		case t.rest[2] == '{' && strings.IndexByte("pPuq", kind) >= 0:
			size = max(strings.IndexByte(t.rest, '}')+1, 2)
		case kind == 'u':
			size = 6
		case kind == 'x':
			size = 4
		case kind == 'c':
			size = 3
		default:
			size = 2
		}
	} else if surrogateAt(t.rest) != 0 {
		size = 3
	}

	size = min(size, len(t.rest))
	char := t.rest[:size]
	t.rest = t.rest[size:]
	return char
}

// class translates what follows an opening bracket into one atom.
func (t *setTranslator) class() string {
	if t.depth++; t.depth > maxNesting {
		t.err = errors.New("Regular expression too large")
	}
	defer func() { t.depth-- }()

	negated := t.accept("^")
	var simple, conditions string
	var compound []string

	for t.err == nil && !t.accept("]") {
		switch {
		case t.accept("--"):
			conditions += "(?!" + atom(t.operand()) + ")"
		case t.accept("&&"):
			conditions += "(?=" + atom(t.operand()) + ")"
		default:
			if member, isCompound := t.operand(); isCompound {
				compound = append(compound, member)
			} else {
				simple += member
			}
		}
	}

	if conditions == "" && compound == nil {
		if negated {
			return "[^" + simple + "]"
		}
		return "[" + simple + "]"
	}
	if simple != "" {
		compound = append(compound, "["+simple+"]")
	}
	set := "(?:" + conditions + "(?:" + strings.Join(compound, "|") + "))"
	if negated {
		return "(?:(?!" + set + ")[^])"
	}
	return set
}

func atom(member string, isCompound bool) string {
	if isCompound {
		return member
	}
	return "[" + member + "]"
}

// operand takes a member of a class. Unless it is compound, it can stand inside
// an ordinary class.
func (t *setTranslator) operand() (member string, isCompound bool) {
	if t.rest == "" {
		t.err = errors.New("Unterminated character class")
		return "", false
	}
	if t.accept("[") {
		return t.class(), true
	}

	char := t.character()
	if sequences := propertyOfStrings(char); sequences != "" {
		return sequences, true
	}
	if list, ok := strings.CutPrefix(char, `\q{`); ok {
		return alternatives(strings.Split(strings.TrimSuffix(list, "}"), "|")), true
	}
	if !strings.HasPrefix(t.rest, "--") && t.accept("-") {
		return classCharacter(char) + "-" + classCharacter(t.character()), false
	}
	return classCharacter(char), false
}

// classCharacter adjusts the escapes on which the two flags disagree.
func classCharacter(char string) string {
	if len(char) == 2 && char[0] == '\\' && strings.Contains("&!#%,:;<=>@`~", char[1:]) {
		return char[1:]
	}
	if char == "^" {
		return `\^`
	}
	return char
}

// alternatives matches any of the strings, preferring the longest.
func alternatives(texts []string) string {
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	for i, text := range texts {
		texts[i] = ""
		for t := (setTranslator{rest: text}); t.rest != ""; {
			texts[i] += "[" + classCharacter(t.character()) + "]"
		}
	}
	return "(?:" + strings.Join(texts, "|") + ")"
}

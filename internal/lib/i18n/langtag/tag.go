// Package langtag reads, canonicalises and completes the Unicode locale identifiers of UTS #35.
package langtag

import (
	"maps"
	"slices"
	"strings"
)

// Undetermined is the language of a tag that names none.
const Undetermined = "und"

// A Tag is a locale identifier. Copies share their slices and maps, which must not be changed.
type Tag struct {
	Language, Script, Region string
	Variants                 []string

	attributes []string          // Of the -u- extension.
	keywords   map[string]string // Of the -u- extension. The value "true" is stored as "".
	extensions map[string]string // The others, by their letter.
}

// subtags are those that have yet to be read, in lower case.
type subtags []string

// take returns the next subtag if it fits, or else "".
func (s *subtags) take(fits func(string) bool) string {
	if len(*s) == 0 || !fits((*s)[0]) {
		return ""
	}
	next := (*s)[0]
	*s = (*s)[1:]
	return next
}

func (s *subtags) takeAll(fits func(string) bool) (taken []string) {
	for next := s.take(fits); next != ""; next = s.take(fits) {
		taken = append(taken, next)
	}
	return taken
}

// Parse returns the canonical form of a tag, or false if it is not well formed.
func Parse(text string) (Tag, bool) {
	if !allOf(text, isAnySubtag) {
		return Tag{}, false
	}
	rest := subtags(strings.Split(strings.ToLower(text), "-"))
	tag, ok := parseBase(&rest)
	tag.extensions = map[string]string{}

	var seen []string
	for ok && len(rest) > 0 {
		letter := rest.take(func(s string) bool { return len(s) == 1 })
		before := len(rest)
		switch letter {
		case "":
			return Tag{}, false
		case "u":
			tag.parseKeywords(&rest)
		case "t":
			tag.extensions[letter], ok = parseTransform(&rest)
		case "x":
			tag.extensions[letter] = strings.Join(rest.takeAll(isAnySubtag), "-")
		default:
			tag.extensions[letter] = strings.Join(rest.takeAll(func(s string) bool { return len(s) > 1 }), "-")
		}
		ok = ok && len(rest) < before && !slices.Contains(seen, letter)
		seen = append(seen, letter)
	}
	return tag, ok
}

func parseBase(rest *subtags) (Tag, bool) {
	var tag Tag
	tag.Language = rest.take(IsLanguage)
	tag.Script = TitleCase(rest.take(IsScript))
	tag.Region = strings.ToUpper(rest.take(IsRegion))
	variants := rest.takeAll(isVariant)
	tag.Variants = slices.Compact(slices.Sorted(slices.Values(variants)))
	if tag.Language == "" || len(tag.Variants) < len(variants) {
		return Tag{}, false
	}
	return tag.withoutAliases(), true
}

func (t *Tag) parseKeywords(rest *subtags) {
	t.attributes = slices.Compact(slices.Sorted(slices.Values(rest.takeAll(isTypeSubtag))))
	t.keywords = map[string]string{}
	for key := rest.take(isKey); key != ""; key = rest.take(isKey) {
		value := strings.Join(rest.takeAll(isTypeSubtag), "-")
		if _, repeated := t.keywords[key]; !repeated {
			t.keywords[key] = CanonicalType(key, value)
		}
	}
}

func parseTransform(rest *subtags) (canonical string, ok bool) {
	var pieces []string
	if len(*rest) > 0 && IsLanguage((*rest)[0]) {
		source, ok := parseBase(rest)
		if !ok {
			return "", false
		}
		pieces = append(pieces, strings.ToLower(source.BaseName()))
	}

	fieldsStart := len(pieces)
	for key := rest.take(isTransformKey); key != ""; key = rest.take(isTransformKey) {
		value := strings.Join(rest.takeAll(isTypeSubtag), "-")
		if value == "" {
			return "", false
		}
		pieces = append(pieces, key+"-"+replacement(key, value))
	}
	slices.Sort(pieces[fieldsStart:])
	return strings.Join(pieces, "-"), true
}

// Keyword returns a value from the -u- extension. It is "" for a key that stands alone.
func (t Tag) Keyword(key string) (value string, found bool) {
	value, found = t.keywords[key]
	return value, found
}

// WithKeyword returns a copy with a value set in the -u- extension.
func (t Tag) WithKeyword(key, value string) Tag {
	keywords := map[string]string{}
	maps.Copy(keywords, t.keywords)
	keywords[key] = CanonicalType(key, value)
	t.keywords = keywords
	return t
}

// BaseName writes the tag without its extensions.
func (t Tag) BaseName() string { return join(t.Language, t.Script, t.Region, join(t.Variants...)) }

func (t Tag) String() string {
	unicode := slices.Clone(t.attributes)
	for _, key := range slices.Sorted(maps.Keys(t.keywords)) {
		unicode = append(unicode, key, t.keywords[key])
	}

	name := t.BaseName()
	for letter := range strings.SplitSeq("0123456789abcdefghijklmnopqrstuvwyzx", "") {
		content := t.extensions[letter]
		if letter == "u" {
			content = join(unicode...)
		}
		if content != "" {
			name += "-" + letter + "-" + content
		}
	}
	return name
}

// join leaves out empty subtags.
func join(pieces ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(pieces), func(s string) bool { return s == "" }), "-")
}

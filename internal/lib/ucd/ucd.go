// Package ucd holds the parts of the Unicode Character Database that ECMAScript's regular
// expressions use. Go's own tables are older than Node's, and lack most of the properties.
//
// The data is in tables.txt, which generate.mjs writes and describes. A table is decoded
// when it is first asked for. Any goroutine may use the package.
package ucd

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed tables.txt
var tables string

// A Property is the characters that have a property and, if it is a property of
// strings, the sequences of several characters that do.
type Property struct {
	Chars   Set
	Strings [][]rune
}

var decoded sync.Map // From a name to its *Property.

// Lookup returns the property that \p{name=value} stands for, or nil if there is
// none. For \p{value}, name is empty.
func Lookup(name, value string) *Property {
	switch name {
	case "":
		if category := property("gc=" + value); category != nil {
			return category
		}
		return property("is=" + value)
	case "General_Category", "gc":
		return property("gc=" + value)
	case "Script", "sc":
		return property("sc=" + value)
	case "Script_Extensions", "scx":
		return property("scx=" + value)
	}
	return nil
}

func property(key string) *Property {
	if known, ok := decoded.Load(key); ok {
		return known.(*Property)
	}
	row, ok := findRow(key)
	if !ok {
		return nil
	}

	chars, sequences, _ := strings.Cut(row, "\t")
	found := &Property{Strings: decodeSequences(sequences)}
	bounds := decodeNumbers(chars)
	for i := 0; i < len(bounds); i += 2 {
		found.Chars = append(found.Chars, Range{bounds[i], bounds[i+1]})
	}
	decoded.Store(key, found)
	return found
}

// findRow returns what follows the names in the row that has key among them.
func findRow(key string) (string, bool) {
	for line := range strings.Lines(tables) {
		names, row, _ := strings.Cut(line, "\t")
		for name := range strings.SplitSeq(names, " ") {
			if name == key {
				return strings.TrimRight(row, "\r\n"), true
			}
		}
	}
	return "", false
}

func decodeSequences(text string) (sequences [][]rune) {
	for sequence := range strings.FieldsSeq(text) {
		sequences = append(sequences, decodeNumbers(sequence))
	}
	return sequences
}

func decodeNumbers(text string) (numbers []rune) {
	if text == "" {
		return nil
	}
	sum := int64(0)
	for digits := range strings.SplitSeq(text, ",") {
		step, _ := strconv.ParseInt(digits, 36, 32)
		sum += step
		numbers = append(numbers, rune(sum))
	}
	return numbers
}

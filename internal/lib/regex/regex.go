// Package regex matches ECMAScript's regular expressions: the syntax of ES2025 and its
// Annex B, with V8's error messages. It reads ASCII bytes or UTF-16 code units in place.
//
// A pattern is parsed into a tree (parse*.go), the tree is compiled into a graph of
// instructions (compile.go), and a backtracking machine follows the graph (match.go).
// What makes it fast is that every instruction knows which characters can come next
// if the match is to succeed from there (guard.go).
package regex

import (
	"strings"
	"sync"
)

// Flags is a set of the letters that follow a pattern.
type Flags uint8

// The flags, in the order of FlagLetters.
const (
	HasIndices Flags = 1 << iota
	Global
	IgnoreCase
	Multiline
	DotAll
	Unicode
	UnicodeSets
	Sticky
)

// FlagLetters has the letter of each flag, from the lowest bit up.
const FlagLetters = "dgimsuvy"

// ParseFlags reads flags, and reports whether they are valid.
func ParseFlags(letters string) (Flags, bool) {
	var flags Flags
	for _, letter := range letters {
		bit := strings.IndexRune(FlagLetters, letter)
		if bit < 0 || flags.Has(1<<bit) {
			return 0, false
		}
		flags |= 1 << bit
	}
	return flags, !flags.Has(Unicode) || !flags.Has(UnicodeSets)
}

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// CodePoints reports whether a surrogate pair counts as one character.
func (f Flags) CodePoints() bool { return f.Has(Unicode | UnicodeSets) }

func (f Flags) String() string {
	var letters []byte
	for bit := range len(FlagLetters) {
		if f.Has(1 << bit) {
			letters = append(letters, FlagLetters[bit])
		}
	}
	return string(letters)
}

// A SyntaxError is the reason why a pattern is invalid, in V8's words.
type SyntaxError string

func (e SyntaxError) Error() string { return string(e) }

// A Name is the name of one or more groups, of which at most one takes part in a match.
type Name struct {
	Text   string
	Groups []int
}

// A Pattern is a valid regular expression. Goroutines may share it.
type Pattern struct {
	Flags Flags

	// Groups counts the capturing groups and group 0, which is the whole match.
	Groups int

	// Names are in the order of their first appearance.
	Names []Name

	source  []uint16
	once    sync.Once
	program *program
}

// Parse checks a pattern, and keeps source. Most patterns in a package never run, so
// compiling is left to the first match. The error is a SyntaxError.
func Parse(source []uint16, flags Flags) (pattern *Pattern, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case SyntaxError:
			err = failure
		default:
			panic(failure)
		}
	}()

	p := newParser(source, flags)
	p.checkOnly = true
	p.pattern()
	return &Pattern{Flags: flags, Groups: p.groups, Names: p.names, source: source}, nil
}

func (p *Pattern) compiled() *program {
	p.once.Do(func() { p.program = compile(p, newParser(p.source, p.Flags).pattern()) })
	return p.program
}

// Package cldr holds the Unicode Common Locale Data Repository, under the licence beside this
// file. A table is decoded when it is first used, and then shared by all goroutines.
package cldr

import (
	_ "embed"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
)

//go:embed cldr.bin
var file string

// A Section is a kind of data.
type Section string

// The sections that each locale has.
const (
	Dates      Section = "dates"
	Calendars  Section = "calendars"
	Zones      Section = "zones"
	Numbers    Section = "numbers"
	Currencies Section = "currencies"
	Units      Section = "units"
	Phrases    Section = "phrases"
	Names      Section = "names"
)

// The sections that belong to no locale.
const (
	Aliases      Section = "aliases"
	Likely       Section = "likely"
	Supplemental Section = "supplemental"
	TimeZones    Section = "timezones"
	locales      Section = "locales"
)

const (
	root = "und"
	// removed stands for a value that the parent has and the locale does not.
	removed = "∅"
)

// A Table maps paths to text. Most paths are those of CLDR's JSON files.
type Table struct {
	keys, values []string
}

// Get returns the text at the path that its arguments spell, or "".
func (t *Table) Get(path ...string) string {
	i, found := slices.BinarySearch(t.keys, strings.Join(path, "/"))
	if !found {
		return ""
	}
	return t.values[i]
}

// Under yields the entries whose path starts with prefix, in order and without the prefix.
func (t *Table) Under(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		i, _ := slices.BinarySearch(t.keys, prefix)
		for ; i < len(t.keys) && strings.HasPrefix(t.keys[i], prefix); i++ {
			if t.values[i] != "" && !yield(t.keys[i][len(prefix):], t.values[i]) {
				return
			}
		}
	}
}

// Shared returns a section that belongs to no locale.
func Shared(section Section) *Table { return load(section, root) }

type tableKey struct {
	section Section
	locale  string
}

var decoded sync.Map // tableKey to *Table

func load(section Section, locale string) *Table {
	key := tableKey{section, locale}
	table, found := decoded.Load(key)
	if !found {
		table, _ = decoded.LoadOrStore(key, decode(section, locale))
	}
	return table.(*Table)
}

func decode(section Section, locale string) *Table {
	records := findRecord(file, string(section))
	var parent *Table
	if locale == root {
		keys := unpack(findRecord(records, "keys"))
		parent = &Table{keys, make([]string, len(keys))}
	} else {
		parent = load(section, Shared(locales).Get("parent", locale))
	}

	record := findRecord(records, locale)
	if record == "" {
		return parent
	}
	table := &Table{parent.keys, slices.Clone(parent.values)}
	for i, line := range unpack(record) {
		switch line {
		case "":
		case removed:
			table.values[i] = ""
		default:
			table.values[i] = line
		}
	}
	return table
}

// findRecord searches a sequence of names and contents, each of which follows its length.
func findRecord(records, name string) string {
	for records != "" {
		nameEnd := 1 + int(records[0])
		start := nameEnd + 4
		end := start + int(binary.BigEndian.Uint32([]byte(records[nameEnd:start])))
		if records[1:nameEnd] == name {
			return records[start:end]
		}
		records = records[end:]
	}
	return ""
}

func unpack(record string) []string {
	var text strings.Builder
	if _, err := io.Copy(&text, brotli.NewReader(strings.NewReader(record))); err != nil {
		panic("cldr: the embedded data is corrupt: " + err.Error())
	}
	return strings.Split(text.String(), "\n")
}

// Command generate writes the data file of package cldr from Unicode's cldr-* npm packages.
// docs/intl.md lists the packages and describes the format.
//
//	go run ./internal/lib/i18n/cldr/generate NODE_MODULES internal/lib/i18n/cldr/cldr.bin
package main

import (
	"bytes"
	"encoding/binary"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
)

const (
	root = "und"
	// removed stands for a value that the parent has and the locale does not.
	removed = "∅"
)

// A table maps a path, such as "months/format/wide/1", to its text.
type table map[string]string

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate NODE_MODULES OUTPUT")
	}
	check(os.WriteFile(os.Args[2], generate(newSource(os.Args[1])), 0o644))
}

func generate(source *source) (file []byte) {
	for _, section := range sharedSections {
		tables := map[string]table{root: section.read(source)}
		file = appendRecord(file, section.name, encodeSection(tables, nil))
	}
	for _, section := range localeSections {
		tables := map[string]table{}
		for _, locale := range source.locales {
			tables[locale] = section.read(source, locale)
		}
		file = appendRecord(file, section.name, encodeSection(tables, source.parents))
	}
	return file
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// encodeSection lists the keys once. Each locale then has a line for each key, which is
// empty where it agrees with its parent.
func encodeSection(tables map[string]table, parents map[string]string) []byte {
	union := table{}
	for _, values := range tables {
		maps.Copy(union, values)
	}
	keys := slices.Sorted(maps.Keys(union))
	section := appendRecord(nil, "keys", compress(strings.Join(keys, "\n")))

	for _, locale := range slices.Sorted(maps.Keys(tables)) {
		own, inherited := tables[locale], tables[parents[locale]]
		lines := make([]string, len(keys))
		for i, key := range keys {
			switch own[key] {
			case inherited[key]:
			case "":
				lines[i] = removed
			default:
				lines[i] = own[key]
			}
		}
		if text := strings.TrimRight(strings.Join(lines, "\n"), "\n"); text != "" {
			section = appendRecord(section, locale, compress(text))
		}
	}
	return section
}

func appendRecord(file []byte, name string, content []byte) []byte {
	file = append(append(file, byte(len(name))), name...)
	file = binary.BigEndian.AppendUint32(file, uint32(len(content)))
	return append(file, content...)
}

func compress(text string) []byte {
	var packed bytes.Buffer
	writer := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 17})
	_, err := writer.Write([]byte(text))
	check(err)
	check(writer.Close())
	return packed.Bytes()
}

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// A set holds names of tests. A name is "FOLDER/FILE" or "GROUP/FILE", without ".js".
type set map[string]bool

func shortName(file string) string { return strings.TrimSuffix(file, ".js") }

func fileName(name string) string {
	if path.Ext(name) == ".mjs" {
		return name
	}
	return name + ".js"
}

func (s set) sorted() []string { return sortedKeys(s) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func listFile(suite, list string) string { return "conformance/lists/" + suite + "-" + list + ".txt" }

// readList reads words. One that ends in a slash is the folder of those that follow.
func readList(file string) (set, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w (run from the project's root)", err)
	}
	names := set{}
	folder := ""
	for word := range strings.FieldsSeq(string(text)) {
		if strings.HasSuffix(word, "/") {
			folder = word
		} else {
			names[folder+word] = true
		}
	}
	return names, nil
}

func writeList(file string, names set) error {
	const width = 120
	folders := map[string][]string{}
	for _, name := range names.sorted() {
		folder, base := path.Split(name)
		folders[folder] = append(folders[folder], base)
	}
	var text strings.Builder
	for _, folder := range sortedKeys(folders) {
		line := folder
		for _, base := range folders[folder] {
			if len(line)+len(base) >= width {
				text.WriteString(line + "\n")
				line = " "
			}
			line += " " + base
		}
		text.WriteString(line + "\n")
	}
	return os.WriteFile(file, []byte(text.String()), 0o644)
}

// expectations say which tests of a suite do not pass.
type expectations struct {
	failing  set
	excluded set // Node 24 fails these too, so they are neither run nor counted.
}

func readExpectations(suite string) (expectations, error) {
	failing, err := readList(listFile(suite, "failing"))
	if err != nil {
		return expectations{}, err
	}
	excluded, err := readList(listFile(suite, "excluded"))
	return expectations{failing, excluded}, err
}

func (e expectations) write(suite string) error {
	return errors.Join(writeList(listFile(suite, "failing"), e.failing), writeList(listFile(suite, "excluded"), e.excluded))
}

func (e expectations) apply(c changes) {
	for name := range c.regressions {
		e.failing[name] = true
	}
	for _, name := range c.newPasses {
		delete(e.failing, name)
	}
	for _, name := range c.failOnNode {
		e.excluded[name] = true
	}
}

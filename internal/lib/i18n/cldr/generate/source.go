package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A source is a folder of npm packages.
type source struct {
	folder  string
	locales []string
	parents map[string]string
	files   map[string]table // The supplemental files read so far.
}

var hasVariant = regexp.MustCompile(`-[a-z]{5,}$`)

func newSource(folder string) *source {
	s := &source{folder: folder, parents: map[string]string{}, files: map[string]table{}}
	listed := s.read("cldr-core/availableLocales.json").under("availableLocales/full")
	s.locales = slices.DeleteFunc(slices.Sorted(maps.Values(listed)), hasVariant.MatchString)

	explicit := s.supplemental("parentLocales").under("parentLocales/parentLocale")
	for _, locale := range s.locales {
		switch {
		case locale == root:
		case slices.Contains(s.locales, explicit[locale]):
			s.parents[locale] = explicit[locale]
		default:
			s.parents[locale] = s.nearest(truncate(locale))
		}
	}
	return s
}

// nearest drops subtags until it comes to a locale that has files.
func (s *source) nearest(locale string) string {
	for !slices.Contains(s.locales, locale) {
		locale = truncate(locale)
	}
	return locale
}

func truncate(locale string) string {
	if end := strings.LastIndexByte(locale, '-'); end > 0 {
		return locale[:end]
	}
	return root
}

// read flattens a JSON file.
func (s *source) read(path string) table {
	data, err := os.ReadFile(filepath.Join(s.folder, path))
	check(err)
	var tree any
	check(json.Unmarshal(data, &tree))
	flat := table{}
	flat.flatten("", tree)
	return flat
}

func (t table) flatten(path string, node any) {
	switch node := node.(type) {
	case map[string]any:
		for name, child := range node {
			t.flatten(path+"/"+name, child)
		}
	case []any:
		for i, child := range node {
			t.flatten(fmt.Sprintf("%s/%03d", path, i), child)
		}
	default:
		t[strings.TrimSuffix(path[1:], "/_value")] = fmt.Sprint(node)
	}
}

func (s *source) supplemental(name string) table {
	if s.files[name] == nil {
		s.files[name] = s.read("cldr-core/supplemental/" + name + ".json").under("supplemental")
	}
	return s.files[name]
}

// main reads a locale's file, or that of its nearest ancestor which has one.
func (s *source) main(pack, locale, name string) table {
	folder := locale
	if _, err := os.Stat(filepath.Join(s.folder, "cldr-"+pack+"-full/main/root")); err == nil && locale == root {
		folder = "root" // Its name in older packages.
	}
	path := filepath.Join("cldr-"+pack+"-full/main", folder, name+".json")
	if _, err := os.Stat(filepath.Join(s.folder, path)); err == nil {
		return s.read(path).under("main/" + folder)
	}
	if locale == root {
		return nil
	}
	return s.main(pack, s.parents[locale], name)
}

// forLanguage picks a locale's part of a supplemental table that is keyed by language.
func (t table) forLanguage(prefix, locale string) table {
	for ; locale != root; locale = truncate(locale) {
		if found := t.under(prefix + "/" + locale); len(found) > 0 {
			return found
		}
	}
	return nil
}

// under returns the entries below a path, without that prefix.
func (t table) under(path string) table {
	path += "/"
	found := table{}
	for key, value := range t {
		if rest, ok := strings.CutPrefix(key, path); ok {
			found[rest] = value
		}
	}
	return found
}

func (t table) only(keys *regexp.Regexp) table {
	maps.DeleteFunc(t, func(key, _ string) bool { return !keys.MatchString(key) })
	return t
}

func (t table) without(keys *regexp.Regexp) table {
	maps.DeleteFunc(t, func(key, _ string) bool { return keys.MatchString(key) })
	return t
}

// add copies another table's entries to below a prefix.
func (t table) add(prefix string, other table) table {
	for key, value := range other {
		t[prefix+key] = value
	}
	return t
}

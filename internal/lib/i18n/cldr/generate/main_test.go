package main

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

// packages has a few values for the root locale, German and Austrian German.
func packages(t *testing.T) string {
	files := map[string]string{
		"cldr-core/availableLocales.json":           `{"availableLocales": {"full": ["de", "de-AT", "und"]}}`,
		"cldr-core/defaultContent.json":             `{"defaultContent": ["de-DE"]}`,
		"cldr-core/scriptMetadata.json":             `{}`,
		"cldr-core/supplemental/likelySubtags.json": `{"supplemental": {"likelySubtags": {"de": "de-Latn-DE", "und": "en-Latn-US"}}}`,
		"cldr-core/supplemental/plurals.json":       `{"supplemental": {"plurals-type-cardinal": {"de": {"pluralRule-count-one": "i = 1 @integer 1"}}}}`,
		"cldr-bcp47/bcp47/timezone.json":            `{"keyword": {"u": {"tz": {"inccu": {"_alias": "Asia/Calcutta Asia/Kolkata"}}}}}`,

		"cldr-numbers-full/main/de/numbers.json":    `{"main": {"de": {"numbers": {"decimal": ",", "group": ".", "list": ";"}}}}`,
		"cldr-numbers-full/main/de-AT/numbers.json": `{"main": {"de-AT": {"numbers": {"decimal": ",", "group": " "}}}}`,
		"cldr-numbers-full/main/de/currencies.json": `{"main": {"de": {"numbers": {"currencies":
			{"CHF": {"displayName": "Franken", "displayName-count-other": "Franken", "symbol": "CHF"}}}}}}`,
		"cldr-units-full/main/de/units.json": `{"main": {"de": {"units": {"long":
			{"length-meter": {"unitPattern-count-one": "{0} Meter"}, "length-furlong": {"unitPattern-count-one": "{0} Furlong"}}}}}}`,
	}
	for name := range strings.FieldsSeq(`aliases calendarPreferenceData currencyData dayPeriods metaZones numberingSystems
		ordinals parentLocales pluralRanges primaryZones timeData weekData`) {
		files["cldr-core/supplemental/"+name+".json"] = "{}"
	}
	for name := range strings.FieldsSeq("calendar collation measure transform") {
		files["cldr-bcp47/bcp47/"+name+".json"] = "{}"
	}

	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(content), 0o644))
	}
	return folder
}

func records(data []byte) map[string][]byte {
	found := map[string][]byte{}
	for len(data) > 0 {
		name, rest := data[1:1+data[0]], data[1+data[0]:]
		end := 4 + binary.BigEndian.Uint32(rest)
		found[string(name)], data = rest[4:end], rest[end:]
	}
	return found
}

// stored returns what the file holds for a locale itself.
func stored(file []byte, section, locale string) table {
	lines := func(name string) []string {
		text, err := io.ReadAll(brotli.NewReader(bytes.NewReader(records(records(file)[section])[name])))
		check(err)
		return strings.Split(string(text), "\n")
	}
	keys, values := lines("keys"), table{}
	for i, line := range lines(locale) {
		if line != "" {
			values[keys[i]] = line
		}
	}
	return values
}

func TestFileHoldsOnlyWhatALocaleAdds(t *testing.T) {
	folder := packages(t)
	file := generate(newSource(folder))

	for _, test := range []struct {
		section, locale string
		want            table
	}{
		{"numbers", "de", table{"cardinal/one": "i = 1", "decimal": ",", "group": ".", "list": ";"}},
		{"numbers", "de-AT", table{"group": " ", "list": removed}},
		{"currencies", "de", table{"CHF/displayName": "Franken"}},
		{"units", "de", table{"meter/long/one": "{0} Meter"}},
		{"locales", root, table{
			"name/de": "de de Latn DE", "name/de-AT": "de-AT de Latn AT", "name/de-DE": "de de Latn DE",
			"parent/de": root, "parent/de-AT": "de",
		}},
		{"timezones", root, table{
			"name/asia/calcutta": "Asia/Calcutta", "name/asia/kolkata": "Asia/Calcutta",
			"primary/IN": "Asia/Calcutta", "region/Asia/Calcutta": "IN",
		}},
	} {
		if got := stored(file, test.section, test.locale); !maps.Equal(got, test.want) {
			t.Errorf("%s of %s: got %q, want %q", test.section, test.locale, got, test.want)
		}
	}

	if !bytes.Equal(file, generate(newSource(folder))) {
		t.Error("a second run wrote another file")
	}
}

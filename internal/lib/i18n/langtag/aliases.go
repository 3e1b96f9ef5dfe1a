package langtag

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// replacement returns the current name of a code, which may be the code itself.
func replacement(kind, code string) string {
	return cmp.Or(cldr.Shared(cldr.Aliases).Get(kind, code), code)
}

// CanonicalType returns the canonical form of a keyword's value.
func CanonicalType(key, value string) string {
	value = strings.ToLower(value)
	if key == "rg" || key == "sd" {
		value, _, _ = strings.Cut(replacement("subdivision", value), " ")
		if len(value) == 2 {
			return strings.ToLower(value) + "zzzz"
		}
		return value
	}
	value = replacement(key, value)
	if value == "true" {
		return ""
	}
	return value
}

// split reads a base name from CLDR's data, which needs no checks.
func split(name string) Tag {
	rest := subtags(strings.Split(name, "-"))
	return Tag{Language: rest.take(IsLanguage), Script: rest.take(IsScript), Region: rest.take(IsRegion), Variants: rest}
}

func (t Tag) withoutAliases() Tag {
	for t.replaceLanguage() {
		slices.Sort(t.Variants)
	}
	t.Script = replacement("script", t.Script)

	// A region that has split up becomes the part where the language is likeliest.
	if regions := strings.Fields(replacement("territory", t.Region)); len(regions) > 0 {
		t.Region = regions[0]
		if len(regions) > 1 {
			likely := Tag{Language: t.Language, Script: t.Script}.Maximize().Region
			t.Region = regions[max(slices.Index(regions, likely), 0)]
		}
	}

	for i, variant := range t.Variants {
		t.Variants[i] = replacement("variant", variant)
	}
	slices.Sort(t.Variants)
	t.Variants = slices.Compact(t.Variants)
	return t
}

// replaceLanguage applies the most specific rule that matches, if there is one.
func (t *Tag) replaceLanguage() bool {
	var patterns []Tag
	for _, language := range []string{t.Language, Undetermined} {
		if len(t.Variants) > 1 {
			patterns = append(patterns, Tag{Language: language, Variants: t.Variants})
		}
		for _, variant := range t.Variants {
			patterns = append(patterns, Tag{Language: language, Variants: []string{variant}})
		}
	}
	patterns = append(patterns, Tag{Language: t.Language, Region: t.Region}, Tag{Language: t.Language})

	for _, pattern := range patterns {
		name := cldr.Shared(cldr.Aliases).Get("language", pattern.BaseName())
		if name == "" {
			continue
		}
		preferred := split(name)
		if preferred.Language != Undetermined {
			t.Language = preferred.Language
		}
		if pattern.Region != "" {
			t.Region = ""
		}
		t.Script, t.Region = cmp.Or(t.Script, preferred.Script), cmp.Or(t.Region, preferred.Region)
		t.Variants = slices.DeleteFunc(slices.Clone(t.Variants), func(v string) bool { return slices.Contains(pattern.Variants, v) })
		t.Variants = append(t.Variants, preferred.Variants...)
		return true
	}
	return false
}

// WithBase returns the tag with another language, script and region, each of which must be well formed.
func (t Tag) WithBase(language, script, region string) Tag {
	t.Language, t.Script, t.Region = strings.ToLower(language), TitleCase(script), strings.ToUpper(region)
	t.Variants = slices.Clone(t.Variants)
	return t.withoutAliases()
}

// Maximize adds the likely script and region.
func (t Tag) Maximize() Tag {
	if t.Language != Undetermined && t.Script != "" && t.Region != "" {
		return t
	}
	for _, name := range []string{join(t.Language, t.Script, t.Region), join(t.Language, t.Script), join(t.Language, t.Region), t.Language} {
		found := cldr.Shared(cldr.Likely).Get(name)
		if found == "" {
			continue
		}
		likely := split(found)
		if t.Language == Undetermined {
			t.Language = likely.Language
		}
		t.Script, t.Region = cmp.Or(t.Script, likely.Script), cmp.Or(t.Region, likely.Region)
		break
	}
	return t
}

// CustomaryRegion returns the region whose calendar, clock and week apply.
func (t Tag) CustomaryRegion() string {
	regionOf := func(key string) string {
		subdivision := t.keywords[key]
		if len(subdivision) < 3 || !IsRegion(subdivision[:2]) {
			return ""
		}
		return strings.ToUpper(subdivision[:2])
	}
	return cmp.Or(regionOf("rg"), t.Region, regionOf("sd"), t.Maximize().Region)
}

// Minimize removes what Maximize would add.
func (t Tag) Minimize() Tag {
	full := t.Maximize()
	for _, kept := range [][2]string{{"", ""}, {"", full.Region}, {full.Script, ""}} {
		trial := full
		trial.Script, trial.Region = kept[0], kept[1]
		if trial.Maximize().BaseName() == full.BaseName() {
			return trial
		}
	}
	return full
}

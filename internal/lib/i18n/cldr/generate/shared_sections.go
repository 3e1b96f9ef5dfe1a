package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var sharedSections = []struct {
	name string
	read func(*source) table
}{
	{"locales", readLocales},
	{"aliases", readAliases},
	{"likely", func(s *source) table { return s.supplemental("likelySubtags").under("likelySubtags") }},
	{"supplemental", readSupplemental},
	{"timezones", readTimeZones},
}

// likely returns a locale's language, script and region.
func (s *source) likely(locale string) []string {
	known := s.supplemental("likelySubtags")
	given := strings.Split(locale, "-")
	full := strings.Split(cmp.Or(known["likelySubtags/"+locale], known["likelySubtags/"+truncate(locale)], known["likelySubtags/"+given[0]]), "-")
	for _, subtag := range given[1:] {
		if len(subtag) == 4 {
			full[1] = subtag
		} else {
			full[2] = subtag
		}
	}
	return full
}

func (s *source) region(locale string) string { return s.likely(locale)[2] }

// readLocales maps each name that can be asked for to "DATA LANGUAGE SCRIPT REGION", and each
// locale with data to its parent.
func readLocales(s *source) table {
	locales := table{}.add("parent/", s.parents)
	defaults := slices.Sorted(maps.Values(s.read("cldr-core/defaultContent.json")))
	names := slices.Concat(s.locales, slices.DeleteFunc(defaults, hasVariant.MatchString))

	describe := func(name string) string { return s.nearest(name) + " " + strings.Join(s.likely(name), " ") }
	for _, name := range names {
		if s.nearest(name) != root {
			locales["name/"+name] = describe(name)
		}
	}

	// zh-TW stands for zh-Hant-TW.
	for _, name := range names {
		if subtags := strings.Split(name, "-"); len(subtags) == 3 {
			short := subtags[0] + "-" + subtags[2]
			if locales["name/"+short] == "" && s.likely(short)[1] == subtags[1] {
				locales["name/"+short] = describe(name)
			}
		}
	}
	return locales
}

func readAliases(s *source) table {
	aliases := table{}
	for key, value := range s.supplemental("aliases").under("metadata/alias") {
		if name, ok := strings.CutSuffix(key, "/_replacement"); ok && !strings.HasPrefix(key, "zone") {
			aliases[strings.Replace(name, "Alias", "", 1)] = value
		}
	}

	for _, file := range []string{"calendar", "collation", "measure", "timezone", "transform"} {
		keywords := s.read("cldr-bcp47/bcp47/" + file + ".json").under("keyword")
		for key, value := range keywords {
			path := strings.Split(key, "/") // Extension, key, type, attribute.
			switch {
			case len(path) != 4:
			case path[3] == "_preferred":
				aliases[path[1]+"/"+path[2]] = value
			case path[3] == "_alias" && keywords[strings.Join(path[:3], "/")+"/_preferred"] == "":
				for alias := range strings.FieldsSeq(strings.ToLower(value)) {
					if keywordType.MatchString(alias) {
						aliases[path[1]+"/"+alias] = path[2]
					}
				}
			}
		}
	}
	return aliases
}

var (
	keywordType      = regexp.MustCompile(`^[a-z0-9]{3,8}(-[a-z0-9]{3,8})*$`)
	usedSupplemental = regexp.MustCompile(`/_digits$|^timeData/.*/_preferred$|^weekData/(firstDay|weekend)|^calendarPreferenceData/|^scriptMetadata/\w+/rtl`)
)

func readSupplemental(s *source) table {
	data := s.read("cldr-core/scriptMetadata.json")
	for _, file := range []string{"currencyData", "numberingSystems", "timeData", "weekData", "calendarPreferenceData"} {
		data.add("", s.supplemental(file))
	}
	data.only(usedSupplemental)
	data["units"] = strings.ReplaceAll(simpleUnits, "|", " ")
	return data
}

func readTimeZones(s *source) table {
	zones := table{}.add("primary/", s.supplemental("primaryZones").under("primaryZones"))

	keywords := s.read("cldr-bcp47/bcp47/timezone.json").under("keyword/u/tz")
	byRegion := map[string][]string{}
	for key, value := range keywords {
		code, isAlias := strings.CutSuffix(key, "/_alias")
		if !isAlias || code == "unk" {
			continue
		}
		canonical := strings.Fields(cmp.Or(keywords[keywords[code+"/_preferred"]+"/_alias"], value))[0]
		for name := range strings.FieldsSeq(value) {
			zones["name/"+strings.ToLower(name)] = canonical
		}
		if keywords[code+"/_preferred"] == "" && strings.Contains(canonical, "/") && !strings.HasPrefix(canonical, "Etc/") {
			region := cmp.Or(keywords[code+"/_region"], strings.ToUpper(code[:2]))
			zones["region/"+canonical] = region
			byRegion[region] = append(byRegion[region], canonical)
		}
	}
	for region, names := range byRegion {
		if len(names) == 1 {
			zones["primary/"+region] = names[0]
		}
	}

	// A zone's history is "METAZONE,FROM,TO;" for each period.
	periods := s.supplemental("metaZones").under("metaZones/metazoneInfo/timezone")
	for _, key := range slices.Sorted(maps.Keys(periods)) {
		if period, ok := strings.CutSuffix(key, "/_mzone"); ok {
			zone := period[:len(period)-len("/000/usesMetazone")]
			zones["history/"+zone] += periods[key] + "," + periods[period+"/_from"] + "," + periods[period+"/_to"] + ";"
		}
	}
	references := s.supplemental("metaZones").under("metaZones/metazones")
	for key, metazone := range references {
		if entry, ok := strings.CutSuffix(key, "/_other"); ok {
			zones["reference/"+metazone+"/"+references[entry+"/_territory"]] = references[entry+"/_type"]
		}
	}
	return zones
}

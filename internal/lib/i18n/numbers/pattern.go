package numbers

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

type sign uint8

const (
	unsigned sign = iota
	minus
	plus
)

// affixes are the text around a number.
type affixes struct {
	prefix, suffix parts.List
}

// A subpattern is one half of a pattern such as "¤#,##0.00;(¤#,##0.00)".
type subpattern struct {
	prefix, digits, suffix string
}

func splitPattern(pattern string) subpattern {
	start := strings.IndexAny(pattern, "#0")
	if start < 0 {
		return subpattern{prefix: pattern}
	}
	end := strings.LastIndexAny(pattern, "#0") + 1
	return subpattern{pattern[:start], pattern[start:end], pattern[end:]}
}

func positiveOf(pattern string) subpattern {
	positive, _, _ := strings.Cut(pattern, ";")
	return splitPattern(positive)
}

// groupSizes returns the size of the last group of whole digits, or 0, and that of the others.
func groupSizes(pattern string) (primary, secondary int) {
	whole, _, _ := strings.Cut(positiveOf(pattern).digits, ".")
	groups := strings.Split(whole, ",")[1:]
	if len(groups) == 0 {
		return 0, 0
	}
	return len(groups[len(groups)-1]), len(groups[max(len(groups)-2, 0)])
}

type affixKey struct {
	pattern     string
	sign        sign
	approximate bool
}

func (f *Format) affixesOf(key affixKey) affixes {
	if found, ok := f.affixes[key]; ok {
		return found
	}

	// The negative pattern shows where any sign goes, unless it has brackets instead.
	chosen := positiveOf(key.pattern)
	_, negative, _ := strings.Cut(key.pattern, ";")
	signed := key.sign != unsigned || key.approximate
	if negative != "" && (key.sign == minus || signed && strings.Contains(negative, "-")) {
		chosen = splitPattern(negative)
	} else if signed {
		chosen.prefix = "-" + chosen.prefix
	}

	result := affixes{f.expand(chosen.prefix, key), f.expand(chosen.suffix, key)}
	f.affixes[key] = result
	return result
}

// expand replaces the special characters of an affix.
func (f *Format) expand(affix string, key affixKey) (result parts.List) {
	wordType := "compact"
	if key.pattern == f.pattern {
		wordType = parts.Literal
	}

	words, quoted := "", false
	for _, char := range affix {
		if char == '\'' {
			quoted = !quoted
			continue
		}
		if quoted || !strings.ContainsRune("-%¤", char) {
			words += string(char)
			continue
		}
		result = result.AddTrimmed(wordType, words)
		words = ""
		switch {
		case char == '-':
			result = f.appendSign(result, key)
		case char == '¤':
			result = result.AddTrimmed("currency", f.currencySymbol)
		case f.options.Style == "unit":
			result = result.AddTrimmed("unit", f.system.Symbol("percentSign"))
		default:
			result = result.AddTrimmed("percentSign", f.system.Symbol("percentSign"))
		}
	}
	return result.AddTrimmed(wordType, words)
}

func (f *Format) appendSign(list parts.List, key affixKey) parts.List {
	if key.approximate {
		list = list.AddTrimmed("approximatelySign", f.system.Symbol("approximatelySign"))
	}
	switch key.sign {
	case minus:
		return list.AddTrimmed("minusSign", f.system.Symbol("minusSign"))
	case plus:
		return list.AddTrimmed("plusSign", f.system.Symbol("plusSign"))
	}
	return list
}

// surround appends a number between its affixes. A currency's letters never touch a digit.
func (a affixes) surround(list, number parts.List) parts.List {
	list = list.Append(a.prefix...)
	if len(a.prefix) > 0 && len(number) > 0 {
		last := a.prefix[len(a.prefix)-1]
		list = list.Add(parts.Literal, currencyGap(last, utf8.DecodeLastRuneInString, number[0], utf8.DecodeRuneInString))
	}
	list = list.Append(number...)
	if len(a.suffix) > 0 && len(number) > 0 {
		last := number[len(number)-1]
		list = list.Add(parts.Literal, currencyGap(a.suffix[0], utf8.DecodeRuneInString, last, utf8.DecodeLastRuneInString))
	}
	return list.Append(a.suffix...)
}

// An edge reads the first or the last character of a text.
type edge func(string) (rune, int)

func currencyGap(affix parts.Part, affixEdge edge, number parts.Part, numberEdge edge) string {
	symbol, _ := affixEdge(affix.Value)
	digit, _ := numberEdge(number.Value)
	if affix.Type == "currency" && unicode.IsDigit(digit) && !unicode.In(symbol, unicode.S, unicode.Z) {
		return "\u00a0"
	}
	return ""
}

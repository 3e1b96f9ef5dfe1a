package numbers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// Other is the plural category that every language has.
const Other = "other"

// PluralRules sort numbers into a language's categories, such as "one" and "few".
type PluralRules struct {
	data  *cldr.Table
	rules []pluralRule
}

// A pluralRule holds if all the relations of any of its alternatives do.
type pluralRule struct {
	category     string
	alternatives [][]relation
}

// A relation is a test such as "i % 100 != 12..14".
type relation struct {
	operand byte
	modulus int64
	negated bool
	ranges  [][2]int64
}

// NewPluralRules returns the rules of a kind: "cardinal" or "ordinal".
func NewPluralRules(locale cldr.Locale, kind string) *PluralRules {
	p := &PluralRules{data: locale.Table(cldr.Numbers)}
	for _, category := range []string{"zero", "one", "two", "few", "many"} {
		condition := p.data.Get(kind, category)
		if condition == "" {
			continue
		}
		rule := pluralRule{category: category}
		for alternative := range strings.SplitSeq(condition, " or ") {
			var relations []relation
			for text := range strings.SplitSeq(alternative, " and ") {
				relations = append(relations, parseRelation(text))
			}
			rule.alternatives = append(rule.alternatives, relations)
		}
		p.rules = append(p.rules, rule)
	}
	return p
}

func parseRelation(text string) relation {
	words := strings.Fields(text)
	r := relation{operand: text[0], negated: slices.Contains(words, "!=")}
	if words[1] == "%" {
		r.modulus = lowDigits(words[2])
	}
	for item := range strings.SplitSeq(words[len(words)-1], ",") {
		low, high, isRange := strings.Cut(item, "..")
		if !isRange {
			high = low
		}
		r.ranges = append(r.ranges, [2]int64{lowDigits(low), lowDigits(high)})
	}
	return r
}

// lowDigits reads an integer. A huge one becomes a large one that ends in the same digits.
func lowDigits(digits string) int64 {
	const most = 17
	digits = strings.TrimLeft(digits, "0")
	if len(digits) > most {
		digits = "1" + digits[len(digits)-most:]
	}
	if digits == "" {
		return 0
	}
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// operands are what a rule may ask about a number as it is written.
type operands struct {
	whole, fraction string
	exponent        int
}

func (r relation) holds(o operands) bool {
	var value int64
	switch r.operand {
	case 'n':
		if strings.Trim(o.fraction, "0") != "" {
			return r.negated
		}
		value = lowDigits(o.whole)
	case 'i':
		value = lowDigits(o.whole)
	case 'v':
		value = int64(len(o.fraction))
	case 'f':
		value = lowDigits(o.fraction)
	case 't':
		value = lowDigits(strings.TrimRight(o.fraction, "0"))
	default:
		value = int64(o.exponent)
	}
	if r.modulus != 0 {
		value %= r.modulus
	}
	return r.negated != slices.ContainsFunc(r.ranges, func(span [2]int64) bool { return span[0] <= value && value <= span[1] })
}

// category is that of n × 10^exponent.
func (p *PluralRules) category(n rounded, exponent int) string {
	if n.class != finite {
		return Other
	}
	value := n.shift(exponent)
	o := operands{value.whole(), value.fraction(n.minFraction - exponent), exponent}
	for _, rule := range p.rules {
		for _, relations := range rule.alternatives {
			if !slices.ContainsFunc(relations, func(r relation) bool { return !r.holds(o) }) {
				return rule.category
			}
		}
	}
	return Other
}

// Select returns the category of a number, once it is rounded.
func (p *PluralRules) Select(d Decimal, digits Digits) string { return p.category(digits.round(d), 0) }

// SelectRange returns the category of a range from those of its ends.
func (p *PluralRules) SelectRange(start, end string) string {
	if category := p.data.Get("pluralRange-start-" + start + "-end-" + end); category != "" {
		return category
	}
	return Other
}

// Categories lists those that the language uses.
func (p *PluralRules) Categories() (categories []string) {
	for _, rule := range p.rules {
		categories = append(categories, rule.category)
	}
	return append(categories, Other)
}

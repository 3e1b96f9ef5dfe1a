package numbers

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/parts"
)

// Options have the names and values of Intl.NumberFormat's, already checked.
type Options struct {
	Digits
	System                                  string
	Style                                   string
	Currency, CurrencyDisplay, CurrencySign string
	Unit, UnitDisplay                       string
	Notation, CompactDisplay                string
	Grouping                                string // "" for none.
	SignDisplay                             string
}

// DefaultOptions are those of a plain number.
func DefaultOptions(system string) Options {
	return Options{Digits: DefaultDigits(), System: system, Style: "decimal", Notation: "standard", Grouping: "auto", SignDisplay: "auto"}
}

// A Format writes numbers in one way. Only one goroutine may use it at a time.
type Format struct {
	locale  cldr.Locale
	options Options
	system  System
	plurals *PluralRules

	pattern                      string
	decimal, group               string
	currencySymbol               string
	primaryGroup, secondaryGroup int
	minGrouping                  int
	compact                      []map[string]string

	affixes  map[affixKey]affixes
	measures map[string]affixes // By plural category. It is nil unless a unit or currency is named.

	numberRoom, signedRoom [16]parts.Part // For Text to reuse.
}

// NewFormat prepares a format.
func NewFormat(locale cldr.Locale, o Options) *Format {
	f := &Format{locale: locale, options: o, system: NewSystem(locale, o.System), affixes: map[affixKey]affixes{}}
	f.plurals = NewPluralRules(locale, "cardinal")
	f.decimal, f.group = f.system.Symbol("decimal"), f.system.Symbol("group")
	f.pattern = f.system.pattern("decimalFormats", "standard")

	compact := o.Notation == "compact"
	switch {
	case o.Style == "currency":
		f.useCurrency()
	case o.Style == "percent" && compact:
		f.options.Unit, f.options.UnitDisplay = "percent", "short"
		f.measures = map[string]affixes{}
	case o.Style == "percent", o.Style == "unit" && o.Unit == "percent" && o.UnitDisplay != "long" && !compact:
		f.pattern = f.system.pattern("percentFormats", "standard")
	case o.Style == "unit":
		f.measures = map[string]affixes{}
	}
	if compact {
		f.loadCompactPatterns()
	}

	f.primaryGroup, f.secondaryGroup = groupSizes(f.pattern)
	f.minGrouping, _ = strconv.Atoi(f.system.data.Get("minimumGroupingDigits"))
	switch o.Grouping {
	case "":
		f.primaryGroup = 0
	case "always":
		f.minGrouping = 1
	case "min2":
		f.minGrouping = 2
	}
	return f
}

func (f *Format) useCurrency() {
	o, data := &f.options, f.locale.Table(cldr.Currencies)
	f.decimal = cmp.Or(data.Get(o.Currency, "decimal"), f.system.Symbol("currencyDecimal"), f.decimal)
	f.group = cmp.Or(data.Get(o.Currency, "group"), f.system.Symbol("currencyGroup"), f.group)
	if o.CurrencyDisplay == "name" {
		f.measures = map[string]affixes{}
		return
	}

	f.pattern = cmp.Or(data.Get(o.Currency, "pattern"), f.system.pattern("currencyFormats", o.CurrencySign))
	f.currencySymbol = o.Currency
	if o.CurrencyDisplay != "code" {
		f.currencySymbol = cmp.Or(currencySymbol(f.locale, o.Currency, o.CurrencyDisplay == "narrowSymbol"), o.Currency)
	}
}

// A layout is a number in layers, so that the ends of a range can share the outer ones.
type layout struct {
	number   parts.List
	affixes  affixes // The sign, currency symbol and compact word.
	key      affixKey
	category string
}

// layOut appends the number's parts to room, which may be nil.
func (f *Format) layOut(d Decimal, approximate bool, room parts.List) layout {
	if f.options.Style == "percent" {
		d = d.shift(2)
	}
	n, exponent := f.scale(d)
	l := layout{key: affixKey{f.pattern, f.signOf(n.Decimal), approximate}}
	if f.compact != nil && n.class == finite {
		l.key.pattern = f.compactPattern(n, exponent)
	}
	if l.key.pattern == f.pattern || strings.Contains(l.key.pattern, "0") {
		l.number = f.writeNumber(room, n, exponent)
	}
	l.affixes = f.affixesOf(l.key)
	if f.measures != nil {
		l.category = f.plurals.category(n, exponent)
	}
	return l
}

func (f *Format) signOf(d Decimal) sign {
	display := f.options.SignDisplay
	switch {
	case display == "never", (d.isZero() || d.IsNaN()) && (display == "exceptZero" || display == "negative"):
		return unsigned
	case d.negative:
		return minus
	case display == "always" || display == "exceptZero":
		return plus
	}
	return unsigned
}

func (f *Format) writeNumber(list parts.List, n rounded, exponent int) parts.List {
	switch n.class {
	case notANumber:
		return list.Add("nan", f.system.Symbol("nan"))
	case infinite:
		return list.Add("infinity", f.system.Symbol("infinity"))
	}

	whole, fraction := n.whole(), n.fraction(n.minFraction)
	whole = zeros(f.options.MinInteger-len(whole)) + whole
	if f.primaryGroup > 0 && len(whole) >= f.primaryGroup+f.minGrouping {
		for len(whole) > f.primaryGroup {
			size := (len(whole)-f.primaryGroup-1)%f.secondaryGroup + 1
			list = list.Add("integer", f.system.Transliterate(whole[:size])).Add("group", f.group)
			whole = whole[size:]
		}
	}
	list = list.Add("integer", f.system.Transliterate(whole))
	if fraction != "" {
		list = list.Add("decimal", f.decimal).Add("fraction", f.system.Transliterate(fraction))
	}

	if f.isScientific() {
		list = list.Add("exponentSeparator", f.system.Symbol("exponential"))
		if exponent < 0 {
			list = list.AddTrimmed("exponentMinusSign", f.system.Symbol("minusSign"))
		}
		list = list.Add("exponentInteger", f.system.Transliterate(strconv.Itoa(max(exponent, -exponent))))
	}
	return list
}

func (f *Format) isScientific() bool {
	return f.options.Notation == "scientific" || f.options.Notation == "engineering"
}

func (l layout) signed(room parts.List) parts.List {
	if l.affixes.prefix == nil && l.affixes.suffix == nil {
		return l.number
	}
	return l.affixes.surround(room, l.number)
}

// measure adds the name of the unit or currency, if there is one.
func (f *Format) measure(number parts.List, category string) parts.List {
	if f.measures == nil {
		return number
	}
	name := f.measureAffixes(category)
	list := make(parts.List, 0, len(number)+4).Append(name.prefix...)
	if name.suffix == nil {
		return list
	}
	return list.Append(number...).Append(name.suffix...)
}

// Format writes a number.
func (f *Format) Format(d Decimal) parts.List {
	l := f.layOut(d, false, nil)
	return f.measure(l.signed(nil), l.category)
}

// Text is Format for a caller that does not need the parts.
func (f *Format) Text(d Decimal) string {
	l := f.layOut(d, false, f.numberRoom[:0])
	return f.measure(l.signed(f.signedRoom[:0]), l.category).String()
}

// Category returns the plural category of a number as Format writes it.
func (f *Format) Category(d Decimal) string { return f.plurals.category(f.scale(d)) }

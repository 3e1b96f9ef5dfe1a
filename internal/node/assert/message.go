package assert

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/diff"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

const (
	legend      = "+ actual - expected"
	skippedNote = "\n... Skipped lines"
	// maxLines is the most lines of one value that a message shows.
	maxLines = 50
)

// show inspects a value with one property to a line, so that diffs line up.
func (m *module) show(v value) string {
	options := inspect.Defaults(m.Realm)
	options.Compact, options.Depth, options.MaxArrayLength = inspect.CompactNever, 1000, math.Inf(1)
	options.CustomInspect, options.ShowHidden, options.ShowProxy = false, false, false
	options.Sorted, options.Getters = true, "all"
	return inspect.With(m.Realm, v, options)
}

func isObject(v value) bool { return jsbind.TypeOf(v) == "object" && !goja.IsNull(v) }

// explain words the failure of a comparison. A custom heading applies only to
// the operators that show a diff.
func (m *module) explain(operator string, actual, expected value, heading, diffMode string) string {
	if m.read.IsError(actual) && m.read.IsError(expected) && actual.(*object).Get("stack") != nil {
		actual, expected = m.withoutStack(actual.(*object), 0), m.withoutStack(expected.(*object), 0)
	}
	full := diffMode == "full"
	switch operator {
	case "strictEqual", "deepStrictEqual", "partialDeepStrictEqual":
		return m.explainDifference(operator, actual, expected, heading, full)
	case "notStrictEqual", "notDeepStrictEqual":
		return m.explainSameness(operator, actual, full)
	}

	cut := func(text string, limit int) string {
		if runes := []rune(text); !full && len(runes) > limit {
			return string(runes[:limit-3]) + "..."
		}
		return text
	}
	have, want := m.show(actual), m.show(expected)
	if operator == "notDeepEqual" && have == want {
		return cut("Expected \"actual\" not to be loosely deep-equal to:\n\n"+have, 1024)
	}
	have, want = cut(have, 512), cut(want, 512)
	switch operator {
	case "deepEqual":
		return "Expected values to be loosely deep-equal:\n\n" + have + "\n\nshould loosely deep-equal\n\n" + want
	case "notDeepEqual":
		return "Expected values not to be loosely deep-equal:\n\n" + have + "\n\nshould not loosely deep-equal\n\n" + want
	}
	return have + " " + operator + " " + want
}

func (m *module) explainSameness(operator string, actual value, full bool) string {
	heading := `Expected "actual" not to be strictly deep-equal to:`
	if _, isReference := actual.(*object); operator == "notStrictEqual" && isReference {
		heading = `Expected "actual" not to be reference-equal to "expected":`
	} else if operator == "notStrictEqual" {
		heading = `Expected "actual" to be strictly unequal to:`
	}
	lines := strings.Split(m.show(actual), "\n")
	if len(lines) > maxLines && !full {
		lines = append(lines[:maxLines-4], "...")
	}
	switch {
	case len(lines) > 1:
		return heading + "\n\n" + strings.Join(lines, "\n") + "\n"
	case len(lines[0]) > 5:
		return heading + "\n\n" + lines[0]
	}
	return heading + " " + lines[0]
}

func (m *module) explainDifference(operator string, actual, expected value, custom string, full bool) string {
	heading := "Expected values to be strictly deep-equal:"
	switch {
	case operator == "partialDeepStrictEqual":
		heading = "Expected values to be partially and strictly deep-equal:"
	case operator != "strictEqual":
	case isObject(actual) && isObject(expected), jsbind.IsFunction(actual) && jsbind.IsFunction(expected):
		heading = `Expected "actual" to be reference-equal to "expected":`
	default:
		heading = "Expected values to be strictly equal:"
	}

	have, want := m.show(actual), m.show(expected)
	haveLines, wantLines := strings.Split(have, "\n"), strings.Split(want, "\n")
	var body string
	switch {
	case len(haveLines) == 1 && len(wantLines) == 1 && !(isObject(actual) && isObject(expected)):
		body = contrast(have, want, quotes(actual)+quotes(expected))
	case have == want:
		heading, body = "Values have same structure but are not reference-equal:", "\n"+have
		if len(haveLines) > maxLines && !full {
			body = skippedNote + "\n" + strings.Join(haveLines[:maxLines], "\n") + "\n...}"
		}
	default:
		body = lineDiff(haveLines, wantLines, isObject(actual))
	}
	return cmp.Or(custom, heading) + "\n" + body + "\n"
}

func quotes(v value) int {
	if goja.IsString(v) {
		return 2
	}
	return 0
}

// contrast sets two one-line values side by side, or one above the other with a
// mark where they part.
func contrast(have, want string, quotes int) string {
	length := utf8.RuneCountInString(have + want)
	if length-quotes <= 12 {
		return "\n" + have + " !== " + want
	}
	body := legend + "\n\n+ " + have + "\n- " + want
	haveRunes, wantRunes := []rune(have), []rune(want)
	shared := 0
	for shared < min(len(haveRunes), len(wantRunes)) && haveRunes[shared] == wantRunes[shared] {
		shared++
	}
	if length <= 80 && shared >= 3 && shared < len(haveRunes) {
		body += "\n" + strings.Repeat(" ", shared+2) + "^"
	}
	return body
}

// lineDiff merges two inspections. With ignoreCommas, an entry that is last on
// only one side is not a difference.
func lineDiff(have, want []string, ignoreCommas bool) string {
	const context = 5 // unchanged lines shown before a run is folded
	edits := diff.Edits(len(have), len(want), func(a, e int) bool {
		return have[a] == want[e] || ignoreCommas && (have[a]+"," == want[e] || have[a] == want[e]+",")
	})

	var lines, unchanged []string
	note := ""
	for _, edit := range edits {
		if edit.Side == diff.Both {
			unchanged = append(unchanged, "  "+max(have[edit.Actual], want[edit.Expected]))
			continue
		}
		if count := len(unchanged); count > context+2 {
			unchanged, note = append(unchanged[:context], "...", unchanged[count-1]), skippedNote
		}
		lines, unchanged = append(lines, unchanged...), nil
		if edit.Side == diff.Actual {
			lines = append(lines, "+ "+have[edit.Actual])
		} else {
			lines = append(lines, "- "+want[edit.Expected])
		}
	}
	lines = append(lines, unchanged[:min(len(unchanged), context)]...)
	return legend + note + "\n\n" + strings.Join(lines, "\n")
}

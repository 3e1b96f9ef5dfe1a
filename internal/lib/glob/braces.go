package glob

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxPatternLength = 64 << 10
	maxAlternatives  = 100_000
)

// ErrTooLarge is returned for a pattern of over 64 KiB or 100,000 alternatives.
var ErrTooLarge = errors.New("pattern is too long, or its braces give too many alternatives")

func expandBraces(source string) ([]string, error) {
	if len(source) > maxPatternLength {
		return nil, ErrTooLarge
	}
	var done []string
	for todo := []string{source}; len(todo) > 0; {
		text := todo[len(todo)-1]
		todo = todo[:len(todo)-1]

		start, end, choices := firstBraces(text)
		if choices == nil {
			done = append(done, text)
		}
		if len(done)+len(todo)+len(choices) > maxAlternatives {
			return nil, ErrTooLarge
		}
		for i := len(choices) - 1; i >= 0; i-- {
			todo = append(todo, text[:start]+choices[i]+text[end:])
		}
	}
	return done, nil
}

// firstBraces finds the first braces that hold a list or a range.
func firstBraces(text string) (start, end int, choices []string) {
	for start = range len(text) {
		if text[start] != '{' {
			continue
		}
		choices, size := splitGroup(text[start:], '{', '}', ',')
		if len(choices) == 1 {
			choices = expandRange(choices[0])
		}
		if choices != nil {
			return start, start + size, choices
		}
	}
	return 0, 0, nil
}

// splitGroup splits the bracketed group that text starts with at its outermost
// separators, and gives its size. It returns nil if the group never closes.
func splitGroup(text string, opening, closing, separator byte) (parts []string, size int) {
	depth, from := 0, 1
	for i := range len(text) {
		switch {
		case text[i] == opening:
			depth++
		case text[i] == separator && depth == 1:
			parts, from = append(parts, text[from:i]), i+1
		case text[i] == closing:
			depth--
			if depth == 0 {
				return append(parts, text[from:i]), i + 1
			}
		}
	}
	return nil, 0
}

// expandRange expands "1..5", "01..10..3" or "a..e", and returns nil otherwise.
func expandRange(text string) (items []string) {
	parts := strings.Split(text, "..")
	if len(parts) != 2 && len(parts) != 3 {
		return nil
	}
	step := int64(1)
	if len(parts) == 3 {
		given, err := strconv.ParseInt(parts[2], 10, 32)
		if err != nil {
			return nil
		}
		step = max(given, -given, 1)
	}

	format := "%d"
	first, firstErr := strconv.ParseInt(parts[0], 10, 32)
	last, lastErr := strconv.ParseInt(parts[1], 10, 32)
	switch {
	case firstErr != nil && lastErr != nil && len(parts[0]) == 1 && len(parts[1]) == 1:
		first, last, format = int64(parts[0][0]), int64(parts[1][0]), "%c"
	case firstErr != nil || lastErr != nil:
		return nil
	case isPadded(parts[0]) || isPadded(parts[1]):
		format = fmt.Sprintf("%%0%dd", max(len(parts[0]), len(parts[1])))
	}

	count := max(last-first, first-last)/step + 1
	if last < first {
		step = -step
	}
	for i := range min(count, maxAlternatives+1) {
		items = append(items, fmt.Sprintf(format, first+i*step))
	}
	return items
}

func isPadded(number string) bool { return len(number) > 1 && number[0] == '0' }

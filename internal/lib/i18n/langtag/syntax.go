package langtag

import "strings"

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

func madeOf(text, alphabet string, shortest, longest int) bool {
	return shortest <= len(text) && len(text) <= longest && strings.Trim(text, alphabet) == ""
}

func allOf(text string, fits func(string) bool) bool {
	for subtag := range strings.SplitSeq(text, "-") {
		if !fits(subtag) {
			return false
		}
	}
	return true
}

// IsLanguage reports whether text is well formed as a language subtag.
func IsLanguage(text string) bool { return madeOf(text, letters, 2, 8) && len(text) != 4 }

// IsScript reports whether text is well formed as a script subtag.
func IsScript(text string) bool { return madeOf(text, letters, 4, 4) }

// IsRegion reports whether text is well formed as a region subtag.
func IsRegion(text string) bool { return madeOf(text, letters, 2, 2) || madeOf(text, digits, 3, 3) }

// IsCurrency reports whether text is well formed as an ISO 4217 code.
func IsCurrency(text string) bool { return madeOf(text, letters, 3, 3) }

// IsType reports whether text is well formed as the value of a keyword.
func IsType(text string) bool { return allOf(text, isTypeSubtag) }

func isAnySubtag(text string) bool  { return madeOf(text, letters+digits, 1, 8) }
func isTypeSubtag(text string) bool { return madeOf(text, letters+digits, 3, 8) }

func isVariant(text string) bool {
	return len(text) > 4 || len(text) == 4 && madeOf(text[:1], digits, 1, 1)
}

func isKey(text string) bool { return len(text) == 2 && madeOf(text[1:], letters, 1, 1) }

func isTransformKey(text string) bool {
	return len(text) == 2 && madeOf(text[:1], letters, 1, 1) && madeOf(text[1:], digits, 1, 1)
}

// TitleCase writes a script subtag in its canonical case.
func TitleCase(script string) string {
	if script == "" {
		return ""
	}
	return strings.ToUpper(script[:1]) + strings.ToLower(script[1:])
}

// Package dotenv parses .env files in the format that Node documents.
package dotenv

import "strings"

// Parse returns the variables in text. Lines that assign nothing are skipped, and
// a later assignment replaces an earlier one.
func Parse(text string) map[string]string {
	variables := map[string]string{}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r", "")
	for text != "" {
		line, after, _ := strings.Cut(text, "\n")
		name, _, assigns := strings.Cut(line, "=")
		rest := text[min(len(name)+1, len(text)):]
		name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
		if !assigns || name == "" || name[0] == '#' {
			text = after
			continue
		}
		variables[name], text = cutValue(strings.TrimLeft(rest, " \t"))
	}
	return variables
}

// cutValue returns the value that text starts with, and the lines after it.
func cutValue(text string) (value, rest string) {
	if text != "" && strings.Contains("\"'`", text[:1]) {
		if value, rest, closed := strings.Cut(text[1:], text[:1]); closed {
			if text[0] == '"' {
				value = strings.ReplaceAll(value, `\n`, "\n")
			}
			_, rest, _ = strings.Cut(rest, "\n")
			return value, rest
		}
	}
	value, rest, _ = strings.Cut(text, "\n")
	value, _, _ = strings.Cut(value, "#")
	return strings.TrimSpace(value), rest
}

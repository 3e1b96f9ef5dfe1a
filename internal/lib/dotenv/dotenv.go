// Package dotenv parses .env files in the format that Node documents.
package dotenv

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseFile is Parse for a file's bytes: UTF-8, or what a byte-order mark says.
// A value in any other encoding is an error, since it would be silently wrong.
func ParseFile(content []byte) (map[string]string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	variables := Parse(string(content))
	for name, value := range variables {
		if entry := name + "=" + value; !utf8.ValidString(entry) || strings.Contains(entry, "\x00") {
			return nil, fmt.Errorf("%q is not UTF-8 text: save the file as UTF-8", name)
		}
	}
	return variables, nil
}

// Parse returns the variables in text. Lines that assign nothing are skipped, and
// a later assignment replaces an earlier one.
func Parse(text string) map[string]string {
	variables := map[string]string{}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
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

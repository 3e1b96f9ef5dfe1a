package resolve

import (
	"net/url"
	"path"
	"strings"
)

// FileURL returns the URL of an absolute path.
func FileURL(name string) *url.URL {
	// Package url escapes these, and the WHATWG standard does not.
	escaped := (&url.URL{Path: name}).EscapedPath()
	for _, char := range "!'()*" {
		escaped = strings.ReplaceAll(escaped, url.QueryEscape(string(char)), string(char))
	}
	return &url.URL{Scheme: "file", Path: name, RawPath: escaped}
}

// ParseURL splits an absolute URL. Only a file's is looked into.
func ParseURL(text string) *url.URL {
	scheme, rest, _ := strings.Cut(text, ":")
	scheme = strings.ToLower(scheme)
	if scheme != "file" {
		return &url.URL{Scheme: scheme, Opaque: rest}
	}
	return resolveReference(FileURL("/"), rest)
}

func hasScheme(specifier string) bool {
	scheme, _, found := strings.Cut(specifier, ":")
	for i, char := range strings.ToLower(scheme) {
		if (char < 'a' || char > 'z') && (i == 0 || !strings.ContainsRune("0123456789+-.", char)) {
			return false
		}
	}
	return found && scheme != ""
}

// resolveReference resolves a reference against a file's URL. Unlike url.Parse
// it accepts any text, as browsers and Node do.
func resolveReference(base *url.URL, reference string) *url.URL {
	reference, fragment, _ := strings.Cut(reference, "#")
	reference, query, _ := strings.Cut(reference, "?")
	reference = strings.ReplaceAll(reference, `\`, "/")

	host := ""
	if rest, ok := strings.CutPrefix(reference, "//"); ok {
		host, rest, _ = strings.Cut(rest, "/")
		reference = "/" + rest
	}

	name, err := url.PathUnescape(reference)
	if err != nil {
		name = reference
	}
	last := name[strings.LastIndexByte(name, '/')+1:]
	name = join(path.Dir(base.Path), name)
	if name != "/" && (last == "" || last == "." || last == "..") {
		name += "/"
	}

	resolved := FileURL(name)
	resolved.Host, resolved.RawQuery, resolved.Fragment = host, query, fragment
	if checkSeparators(&url.URL{RawPath: reference}, "") != nil {
		resolved.RawPath = reference
	}
	return resolved
}

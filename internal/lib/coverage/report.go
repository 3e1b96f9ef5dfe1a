package coverage

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode/utf16"
)

// A Report is the content of one of the files in NODE_V8_COVERAGE.
type Report struct {
	Result     []ScriptCoverage     `json:"result"`
	Timestamp  float64              `json:"timestamp"`
	SourceMaps map[string]SourceMap `json:"source-map-cache,omitempty"`
}

// A SourceMap is what a tool needs to map a script whose text, as it ran, may be in no file.
type SourceMap struct {
	LineLengths []int `json:"lineLengths"`
	// Data is the map, with the URLs of its sources made absolute. If there is none,
	// URL is where it should have been.
	Data map[string]json.RawMessage `json:"data"`
	URL  *string                    `json:"url"`
}

// NewSourceMap takes a script's text, its reference to a map, and that map's URL and content.
func NewSourceMap(text, reference, base string, content []byte) SourceMap {
	var result SourceMap
	for line := range strings.SplitSeq(text, "\n") {
		result.LineLengths = append(result.LineLengths, lengthInUnits(line))
	}

	var names struct {
		Sources    []string
		SourceRoot string
	}
	location, err := url.Parse(base)
	if err != nil || json.Unmarshal(content, &names) != nil || json.Unmarshal(content, &result.Data) != nil || result.Data == nil {
		result.Data, result.URL = nil, &reference
		return result
	}
	for i, source := range names.Sources {
		names.Sources[i] = resolveSource(location, names.SourceRoot+source)
	}
	result.Data["sources"], _ = json.Marshal(names.Sources) // Strings cannot fail.
	result.Data["sourceRoot"] = json.RawMessage(`""`)
	return result
}

func resolveSource(base *url.URL, source string) string {
	reference, err := url.Parse(source)
	if err != nil || strings.HasPrefix(source, "/") {
		reference = &url.URL{Path: source}
	}
	return base.ResolveReference(reference).String()
}

func lengthInUnits(text string) (length int) {
	for _, char := range text {
		length += utf16.RuneLen(char)
	}
	return length
}

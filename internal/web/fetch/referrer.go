package fetch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

// maxReferrer is the length beyond which only a referrer's origin is sent.
const maxReferrer = 4096

var referrerPolicies = []string{
	"", "no-referrer", "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
	"origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url",
}

func (m *module) checkReferrer(text string) string {
	if text == "" {
		return ""
	}
	url, ok := weburl.Parse(text, nil)
	if !ok {
		panic(m.causedError(`Referrer "`+text+`" is not a valid URL.`, m.TypeError("ERR_INVALID_URL", "Invalid URL")))
	}
	return url.String()
}

// hasOptions reports whether init changes anything, which makes a copy of a request
// forget the referrer of the original.
func hasOptions(init jsbind.Value) bool {
	object, ok := init.(*jsbind.Object)
	return ok && len(object.Keys()) > 0
}

// referrer returns as much of the request's referrer as its policy lets the target see.
func (q *request) referrer() string {
	given := q.settings["referrer"]
	if given == "" {
		return ""
	}
	source, ok := weburl.Parse(given, nil)
	if !ok || source.Scheme != "http" && source.Scheme != "https" {
		return ""
	}
	origin := source.Origin() + "/"
	whole := source.Origin() + source.Path + source.Query
	if len(whole) > maxReferrer {
		whole = origin
	}

	policy := cmp.Or(q.settings["referrerPolicy"], "strict-origin-when-cross-origin")
	sameOrigin := source.Origin() == q.url.Origin()
	downgrade := isTrustworthy(&source) && !isTrustworthy(&q.url)
	switch {
	case policy == "no-referrer", policy == "same-origin" && !sameOrigin:
		return ""
	case downgrade && (policy == "no-referrer-when-downgrade" || strings.HasPrefix(policy, "strict-")):
		return ""
	case strings.HasSuffix(policy, "when-cross-origin") && !sameOrigin, policy == "origin", policy == "strict-origin":
		return origin
	}
	return whole
}

// isTrustworthy reports whether what is sent to a URL is safe from eavesdroppers.
func isTrustworthy(url *weburl.URL) bool {
	host := strings.TrimSuffix(url.Host, ".")
	isLoopback := host == "[::1]" || strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
	return url.Scheme == "https" || isLoopback || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// followReferrerPolicy adopts the last known policy in the header of a redirect.
func (q *request) followReferrerPolicy(header string) {
	for token := range strings.SplitSeq(header, ",") {
		token = strings.TrimSpace(token)
		if token != "" && q.settings != nil && slices.Contains(referrerPolicies, token) {
			q.settings["referrerPolicy"] = token
		}
	}
}

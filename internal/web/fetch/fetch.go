package fetch

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"strings"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

const maxRedirects = 20

// badPorts belong to other protocols, which an HTTP request could confuse.
const badPorts = " 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115" +
	" 117 119 123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636" +
	" 989 990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080 "

func isBadPort(port string) bool { return strings.Contains(badPorts, " "+port+" ") }

// A call is one use of fetch, through all its redirects.
type call struct {
	*module
	query      *request
	result     *jsbind.Deferred
	exchange   *exchange // the latest
	content    *body     // of the response, once that has been delivered
	redirects  int
	stopSignal func()
}

func (m *module) fetch(c jsbind.Call, result *jsbind.Deferred) {
	f := &call{module: m, query: m.newRequest(c), result: result}
	if signal := f.query.signal; events.Aborted(signal) {
		panic(signal.Get("reason"))
	}
	f.stopSignal = events.OnAbort(m.Realm, f.query.signal, f.abort)

	switch url := &f.query.url; url.Scheme {
	case "http", "https":
		f.send()
	case "data":
		f.fetchData(url.Path + url.Query)
	case "blob":
		blob := jsbind.StateOf[buffer.Blob](m.Invoke(m.Require("buffer").ToObject(m.VM), "resolveObjectURL", m.String("blob:"+url.Path)))
		if blob == nil || f.query.method != "GET" {
			f.refuse("invalid method")
			return
		}
		f.deliverLocal(blob.Data, field{Name: "content-length", Value: m.Int(len(blob.Data)).String()}, field{Name: "content-type", Value: blob.Type})
	default:
		f.refuse("unknown scheme")
	}
}

func (f *call) abort() {
	reason := f.query.signal.Get("reason")
	f.result.Reject(reason)
	if f.exchange != nil {
		f.exchange.abandon()
	}
	if b := f.content; b != nil && b.feed != nil {
		b.feed.fail(reason)
		if b.stream != nil {
			b.stream.Fail(reason)
		}
	}
}

func (f *call) fail(cause jsbind.Value) {
	f.stopSignal()
	f.result.Reject(f.causedError("fetch failed", cause))
}

func (f *call) refuse(why string) { f.fail(f.NewError("Error", why)) }

func (f *call) fetchData(text string) {
	mediaType, encoded, ok := strings.Cut(text, ",")
	mediaType = strings.TrimSpace(mediaType)
	data := weburl.UnescapeBytes(encoded)
	if last := strings.LastIndexByte(mediaType, ';'); last >= 0 && strings.EqualFold(strings.TrimSpace(mediaType[last+1:]), "base64") {
		var err error
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(string(data)), ""), "="))
		mediaType, ok = mediaType[:last], ok && err == nil
	}
	if !ok {
		f.refuse("failed to fetch the data URL")
		return
	}
	if strings.HasPrefix(mediaType, ";") {
		mediaType = "text/plain" + mediaType
	}
	f.deliverLocal(data, field{Name: "content-type", Value: f.normalMediaType(mediaType, "text/plain;charset=US-ASCII")})
}

func (f *call) deliverLocal(data []byte, fields ...field) {
	f.deliver(&response{message: message{&headers{fields: fields}, bodyOf(data)}, status: 200, statusText: "OK"})
}

func (f *call) deliver(s *response) {
	url := f.query.url
	url.Fragment = ""
	s.kind, s.url, s.redirected, s.headers.immutable = "basic", url.String(), f.redirects > 0, true
	f.content = s.body
	if s.body != nil && s.body.feed != nil {
		s.body.done = f.stopSignal
	} else {
		f.stopSignal()
	}

	integrity := f.query.settings["integrity"]
	if integrity == "" || s.body == nil {
		f.result.Resolve(f.response.Wrap(s))
		return
	}
	f.gather(s.body, func(chunks [][]byte) {
		var data []byte
		for _, chunk := range chunks {
			data = append(data, chunk...)
		}
		s.body = bodyOf(data)
		if matchesIntegrity(data, integrity) {
			f.result.Resolve(f.response.Wrap(s))
		} else {
			f.refuse("integrity mismatch")
		}
	}, f.fail)
}

// matchesIntegrity checks data against the strongest hashes that the metadata lists.
func matchesIntegrity(data []byte, metadata string) bool {
	strong, middle, weak := sha512.Sum512(data), sha512.Sum384(data), sha256.Sum256(data)
	sums := [][]byte{strong[:], middle[:], weak[:]}
	for i, prefix := range []string{"sha512-", "sha384-", "sha256-"} {
		listed := false
		for item := range strings.FieldsSeq(metadata) {
			if digest, ok := strings.CutPrefix(item, prefix); ok {
				digest, _, _ = strings.Cut(digest, "?")
				digest, listed = strings.TrimRight(digest, "="), true
				if digest == base64.RawStdEncoding.EncodeToString(sums[i]) || digest == base64.RawURLEncoding.EncodeToString(sums[i]) {
					return true
				}
			}
		}
		if listed {
			return false
		}
	}
	return true
}

// follows reports whether a response is a redirect that is not for the caller to see.
func (f *call) follows(s *response) bool {
	mode := f.query.settings["redirect"]
	return isRedirect(s.status) && (mode == "error" || mode != "manual" && s.headers.has("location"))
}

func (f *call) redirect(s *response) {
	q := f.query
	target, ok := weburl.Parse(s.headers.get("location"), &q.url)
	f.redirects++
	switch {
	case q.settings["redirect"] == "error":
		f.refuse("unexpected redirect")
	case !ok:
		f.fail(f.TypeError("ERR_INVALID_URL", "Invalid URL"))
	case target.Scheme != "http" && target.Scheme != "https":
		f.refuse("URL scheme must be a HTTP(S) scheme")
	case f.redirects > maxRedirects:
		f.refuse("redirect count exceeded")
	case target.Username != "" || target.Password != "":
		f.refuse("a redirect may not carry credentials")
	case s.status != 303 && q.body != nil && q.body.source == nil:
		f.refuse("a streamed body cannot be sent again")
	default:
		if s.status <= 302 && q.method == "POST" || s.status == 303 && q.method != "HEAD" {
			q.method, q.body = "GET", nil
			q.headers.remove("content-encoding", "content-language", "content-location", "content-type", "content-length")
		}
		if target.Origin() != q.url.Origin() {
			q.headers.remove("authorization", "proxy-authorization", "cookie", "host")
		}
		q.followReferrerPolicy(s.headers.get("referrer-policy"))
		q.url = target
		f.send()
	}
}

package url

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/path"
	"github.com/gonode/gonode/jsbind"
)

// ToPath is url.fileURLToPath: v is a file URL, as an object or a string.
func ToPath(r *jsbind.Realm, v jsbind.Value) string { return classesOf(r).toPath(v, false) }

func (u *classes) addFileFunctions(exports *jsbind.Object) {
	windows := func(c jsbind.Call) bool { return jsbind.Get(c.Argument(1), "windows").ToBoolean() }
	u.Method(exports, "pathToFileURL", 1, func(c jsbind.Call) jsbind.Value {
		return u.fromPath(u.CheckString(c.Argument(0), "path"), windows(c))
	})
	u.Method(exports, "fileURLToPath", 1, func(c jsbind.Call) jsbind.Value {
		return u.String(u.toPath(c.Argument(0), windows(c)))
	})
	u.Method(exports, "fileURLToPathBuffer", 1, func(c jsbind.Call) jsbind.Value {
		return buffer.New(u.Realm, weburl.UnescapeBytes(u.escapedPath(u.fileURL(c.Argument(0)), windows(c))))
	})
}

func (u *classes) fileURL(v jsbind.Value) jsbind.Value {
	if goja.IsString(v) {
		v = u.url.Wrap(u.mustParse(v, jsbind.Undefined))
	} else if !Is(v) {
		panic(u.InvalidArgType("path", v, "string", "URL"))
	}
	if textOf(v, "protocol") != "file:" {
		panic(u.TypeError("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file"))
	}
	return v
}

func (u *classes) invalidPath(url jsbind.Value, reason string) *jsbind.Object {
	err := u.TypeError("ERR_INVALID_FILE_URL_PATH", "File URL path %s", reason)
	jsbind.Define(err, "input", url)
	return err
}

func (u *classes) toPath(v jsbind.Value, windows bool) string {
	url := u.fileURL(v)
	escaped := u.escapedPath(url, windows)
	switch lower := strings.ToLower(escaped); {
	case windows && (strings.Contains(lower, "%2f") || strings.Contains(lower, "%5c")):
		panic(u.invalidPath(url, `must not include encoded \ or / characters`))
	case strings.Contains(lower, "%2f"):
		panic(u.invalidPath(url, "must not include encoded / characters"))
	}
	return decodeComponent(u.Realm, escaped)
}

// escapedPath returns the path that a file URL names, still percent-encoded.
func (u *classes) escapedPath(url jsbind.Value, windows bool) string {
	host, pathname := textOf(url, "hostname"), textOf(url, "pathname")
	if !windows {
		if host != "" {
			platform := jsbind.Get(u.Require("process"), "platform")
			panic(u.TypeError("ERR_INVALID_FILE_URL_HOST", `File URL host must be "localhost" or empty on %s`, platform))
		}
		return pathname
	}
	pathname = strings.ReplaceAll(pathname, "/", `\`)
	if host != "" {
		return `\\` + weburl.ToUnicode(host) + pathname
	}
	if plain := weburl.Unescape(pathname); len(plain) < 3 || plain[2] != ':' || plain[1]|0x20 < 'a' || plain[1]|0x20 > 'z' {
		panic(u.invalidPath(url, "must be absolute"))
	}
	return pathname[1:]
}

func (u *classes) fromPath(p string, windows bool) *jsbind.Object {
	url := weburl.URL{Scheme: "file", HasHost: true}
	var resolved string
	if windows && strings.HasPrefix(p, `\\`) {
		share := strings.TrimPrefix(p[2:], `?\UNC\`)
		host, rest, found := strings.Cut(share, `\`)
		switch {
		case !found:
			panic(u.InvalidArgValue("path", u.String(p), "Missing UNC resource path"))
		case host == "":
			panic(u.InvalidArgValue("path", u.String(p), "Empty UNC servername"))
		case !url.SetHost(host, false):
			panic(invalidURL(u.Realm, p))
		}
		resolved = rest
	} else {
		resolved = path.Resolve(u.Realm, p, windows)
	}
	if windows {
		p, resolved = strings.ReplaceAll(p, `\`, "/"), strings.ReplaceAll(resolved, `\`, "/")
	}
	if strings.HasSuffix(p, "/") && !strings.HasSuffix(resolved, "/") {
		resolved += "/"
	}
	url.SetPath(weburl.Escape(resolved, `%\[]|~`))
	return u.url.Wrap(&state{URL: url})
}

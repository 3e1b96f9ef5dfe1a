package path

import (
	gopath "path"
	"strings"
)

// posix is the syntax of POSIX paths.
type posix struct{}

func (posix) separator() string        { return "/" }
func (posix) delimiter() string        { return ":" }
func (posix) separators() string       { return "/" }
func (posix) isAbsolute(p string) bool { return strings.HasPrefix(p, "/") }
func (posix) driveLength(string) int   { return 0 }

func (s posix) rootLength(p string) int {
	if s.isAbsolute(p) {
		return 1
	}
	return 0
}

func (posix) normalize(p string) string {
	clean := gopath.Clean(p)
	if strings.HasSuffix(p, "/") && clean != "/" {
		return clean + "/"
	}
	return clean
}

func (s posix) join(parts []string) string {
	return s.normalize(strings.Join(parts, "/"))
}

func (s posix) resolve(count int, part func(int) string, cwd func() string) string {
	resolved := ""
	for i := count - 1; i >= 0 && !s.isAbsolute(resolved); i-- {
		resolved = within(part(i), resolved)
	}
	if !s.isAbsolute(resolved) {
		resolved = within(cwd(), resolved)
	}
	return gopath.Clean(resolved)
}

// within puts a directory before a path. Either may be empty.
func within(directory, p string) string {
	if directory == "" || p == "" {
		return directory + p
	}
	return directory + "/" + p
}

func (posix) relative(from, to string) string {
	return climb(from, to, "/", func(a, b string) bool { return a == b })
}

func (s posix) dirname(p string) string {
	dir := directoryOf(s, p)
	if dir == "/" && strings.HasPrefix(p, "//") && strings.Trim(p, "/") != "" {
		return "//"
	}
	return dir
}

func (posix) toNamespaced(p string, _ func() string) string { return p }

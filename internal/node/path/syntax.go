package path

import (
	"strings"
)

// syntax is what differs between path.posix and path.win32.
type syntax interface {
	separator() string
	separators() string
	delimiter() string
	isAbsolute(p string) bool
	driveLength(p string) int
	rootLength(p string) int
	normalize(p string) string
	dirname(p string) string
	// join takes parts that are not empty.
	join(parts []string) string
	// resolve asks for parts from the last, and only as far as it needs.
	resolve(count int, part func(int) string, cwd func() string) string
	// relative takes resolved paths.
	relative(from, to string) string
	toNamespaced(p string, cwd func() string) string
}

// lastSegment returns the bounds of the last name in p after from, ignoring
// trailing separators.
func lastSegment(s syntax, p string, from int) (start, end int) {
	end = from + len(strings.TrimRight(p[from:], s.separators()))
	return from + strings.LastIndexAny(p[from:end], s.separators()) + 1, end
}

// split returns the root of p, the directory (root included) and the last name.
func split(s syntax, p string) (root, dir, base string) {
	root = p[:s.rootLength(p)]
	start, end := lastSegment(s, p, len(root))
	if start == len(root) {
		return root, root, p[start:end]
	}
	return root, p[:start-1], p[start:end]
}

func directoryOf(s syntax, p string) string {
	if _, dir, _ := split(s, p); dir != "" {
		return dir
	}
	return "."
}

func basename(s syntax, p, suffix string) string {
	if p == suffix {
		return ""
	}
	start, end := lastSegment(s, p, s.driveLength(p))
	if base := p[start:end]; base == suffix {
		return base
	}
	return strings.TrimSuffix(p[start:end], suffix)
}

// extension returns the extension of a name. A leading dot does not start one.
func extension(base string) string {
	if dot := strings.LastIndexByte(base, '.'); dot > 0 && base != ".." {
		return base[dot:]
	}
	return ""
}

// climb returns the way up from one resolved directory and down to another.
func climb(from, to, separator string, same func(a, b string) bool) string {
	from, to = strings.Trim(from, separator), strings.Trim(to, separator)
	for from != "" && to != "" {
		fromName, fromRest, _ := strings.Cut(from, separator)
		toName, toRest, _ := strings.Cut(to, separator)
		if !same(fromName, toName) {
			break
		}
		from, to = fromRest, toRest
	}
	if from == "" {
		return to
	}
	return strings.TrimSuffix(strings.Repeat(".."+separator, strings.Count(from, separator)+1)+to, separator)
}

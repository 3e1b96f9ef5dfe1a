package permission

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pathRules holds real paths. Each allows itself and everything below it.
type pathRules []string

func newPathRules(paths []string, dir string) (rules pathRules) {
	for _, path := range paths {
		path = strings.TrimSuffix(path, "*")
		if path == "" {
			path = "/"
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if real, ok := realPath(path); ok {
			rules = append(rules, real)
		}
	}
	return rules
}

// allow judges a path by where it leads. The system resolves ".." after following
// a link, and some callers resolve it before, so both readings must be allowed.
func (rules pathRules) allow(path string) bool {
	if len(rules) == 0 || slices.Contains(rules, "/") {
		return len(rules) > 0
	}
	clean := filepath.Clean(path)
	return rules.contain(path) && (clean == path || rules.contain(clean))
}

func (rules pathRules) contain(path string) bool {
	real, ok := realPath(path)
	return ok && rules.containReal(real)
}

func (rules pathRules) containReal(path string) bool {
	return slices.ContainsFunc(rules, func(root string) bool {
		rest, found := strings.CutPrefix(path, root)
		return found && (root == "/" || rest == "" || rest[0] == '/')
	})
}

const maxLinks = 40

// realPath follows the links in an absolute path. Unlike filepath.EvalSymlinks, it
// accepts a path, or a link's target, that does not exist yet.
func realPath(path string) (real string, ok bool) {
	real = "/"
	for links := 0; path != ""; {
		var name string
		name, path, _ = strings.Cut(path, "/")
		next := filepath.Join(real, name)
		target, err := os.Readlink(next)
		if err != nil {
			real = next
			continue
		}
		links++
		if links > maxLinks {
			return "", false
		}
		path = target + "/" + path
		if filepath.IsAbs(target) {
			real = "/"
		}
	}
	return real, true
}

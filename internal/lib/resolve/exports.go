package resolve

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A lookup is one search of a package's "exports" or "imports".
type lookup struct {
	*Resolver
	pkg *Package

	// condition is "require" or "import", and importer is for messages.
	condition, importer string

	field, request string

	// key is the entry that matched, and star what its * stood for.
	key, star string
}

// errExcluded is the result of a null target.
var errExcluded = errors.New("excluded")

func importedFrom(importer string) string {
	if importer == "" {
		return ""
	}
	return " imported from " + importer
}

// resolveExport returns the URL that a package exports as subpath.
func (r *Resolver) resolveExport(pkg *Package, subpath, condition, importer string) (*url.URL, error) {
	l := &lookup{Resolver: r, pkg: pkg, condition: condition, importer: importer, field: "exports", request: subpath}

	entries := pkg.exports
	isSubpath := func(key string) bool { return strings.HasPrefix(key, ".") }
	if !slices.ContainsFunc(entries.keys, isSubpath) {
		entries = &target{keys: []string{"."}, members: []*target{entries}}
	} else if slices.ContainsFunc(entries.keys, func(key string) bool { return !isSubpath(key) }) {
		return nil, l.invalidConfig(`"exports" cannot contain some keys starting with '.' and some not. ` +
			`The exports object must either be an object of package subpath keys or an object of main entry condition name keys only.`)
	}

	if found, err := l.search(entries); found != nil || err != nil {
		return found, err
	}
	if subpath == "." {
		return nil, newError("Error", "ERR_PACKAGE_PATH_NOT_EXPORTED", `No "exports" main defined in %s%s`, pkg.Path(), importedFrom(importer))
	}
	return nil, newError("Error", "ERR_PACKAGE_PATH_NOT_EXPORTED", `Package subpath '%s' is not defined by "exports" in %s%s`,
		subpath, pkg.Path(), importedFrom(importer))
}

// resolvePrivate returns the URL of a specifier that starts with #.
func (r *Resolver) resolvePrivate(pkg *Package, name, condition, importer string) (*url.URL, error) {
	if name == "#" || strings.HasSuffix(name, "/") {
		return nil, invalidSpecifier(name, "is not a valid internal imports specifier name", importer)
	}

	where := ""
	if pkg != nil {
		where = " in package " + pkg.Path()
		if pkg.imports != nil {
			l := &lookup{Resolver: r, pkg: pkg, condition: condition, importer: importer, field: "imports", request: name}
			if found, err := l.search(pkg.imports); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, newError("TypeError", "ERR_PACKAGE_IMPORT_NOT_DEFINED", `Package import specifier "%s" is not defined%s%s`,
		name, where, importedFrom(importer))
}

// resolveSelf returns the URL that a package exports to itself, or nil.
func (r *Resolver) resolveSelf(directory, specifier, condition, importer string) (*url.URL, error) {
	pkg, err := r.Scope(directory)
	if pkg == nil || pkg.exports == nil || pkg.name == "" {
		return nil, err
	}
	if rest, ok := strings.CutPrefix(specifier, pkg.name); ok && (rest == "" || rest[0] == '/') {
		return r.resolveExport(pkg, "."+rest, condition, importer)
	}
	return nil, nil
}

// search follows the entry that best matches the request: an exact key, or else
// the pattern with the longest prefix, and then the longest.
func (l *lookup) search(entries *target) (*url.URL, error) {
	var best *target
	for i, key := range entries.keys {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if !isPattern && key == l.request && !strings.HasSuffix(key, "/") {
			best, l.key, l.star = entries.members[i], key, ""
			break
		}

		matches := isPattern && !strings.Contains(suffix, "*") && len(l.request) >= len(key) &&
			strings.HasPrefix(l.request, prefix) && strings.HasSuffix(l.request, suffix)
		bestPrefix := strings.Index(l.key, "*")
		if matches && (len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(key) > len(l.key)) {
			best, l.key, l.star = entries.members[i], key, l.request[len(prefix):len(l.request)-len(suffix)]
		}
	}
	if best == nil {
		return nil, nil
	}

	found, err := l.follow(best)
	if err == errExcluded {
		return nil, nil
	}
	return found, err
}

// follow returns a target's URL, or nil if none of its conditions applies.
func (l *lookup) follow(t *target) (*url.URL, error) {
	switch t.kind {
	case pathTarget:
		return l.followPath(t.text)
	case listTarget:
		return l.followFallbacks(t.members)
	case mapTarget:
		return l.followConditions(t)
	case nullTarget:
		return nil, errExcluded
	}
	return nil, l.invalidTarget(t.text)
}

func (l *lookup) followFallbacks(fallbacks []*target) (found *url.URL, last error) {
	if len(fallbacks) == 0 {
		return nil, errExcluded
	}
	for _, fallback := range fallbacks {
		found, err := l.follow(fallback)
		failure, _ := errors.AsType[*Error](err)
		if found != nil || failure != nil && failure.Code != "ERR_INVALID_PACKAGE_TARGET" {
			return found, err
		}
		if err != nil {
			last = err
		}
	}
	return nil, last
}

func (l *lookup) followConditions(t *target) (*url.URL, error) {
	for _, key := range t.keys {
		if _, err := strconv.ParseUint(key, 10, 32); err == nil {
			return nil, l.invalidConfig(`"exports" cannot contain numeric property keys.`)
		}
	}
	for i, key := range t.keys {
		if key == "default" || key == "node" || key == "module-sync" || key == l.condition || slices.Contains(l.Conditions, key) {
			if found, err := l.follow(t.members[i]); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

func (l *lookup) followPath(text string) (*url.URL, error) {
	expanded := text
	if l.star != "" {
		expanded = strings.ReplaceAll(text, "*", l.star)
	}

	if !strings.HasPrefix(text, "./") {
		if l.field == "imports" && !IsRelative(text) && !path.IsAbs(text) && !hasScheme(text) {
			return l.resolvePackage(expanded, l.pkg.Directory, l.condition, l.pkg.Path())
		}
		return nil, l.invalidTarget(strconv.Quote(text))
	}
	if leavesPackage(text[2:]) {
		return nil, l.invalidTarget(strconv.Quote(text))
	}
	if leavesPackage(l.star) {
		reason := `request is not a valid match in pattern "` + l.key + `" for the "` + l.field + `" resolution of ` + l.pkg.Path()
		return nil, invalidSpecifier(l.request, reason, l.importer)
	}
	return resolveReference(FileURL(l.pkg.Path()), expanded), nil
}

// leavesPackage reports whether a path has a segment that could reach outside a
// package, however it is spelled.
func leavesPackage(subpath string) bool {
	for segment := range strings.SplitSeq(strings.ReplaceAll(subpath, `\`, "/"), "/") {
		if decoded, err := url.PathUnescape(segment); err == nil {
			segment = decoded
		}
		if segment == "." || segment == ".." || strings.EqualFold(segment, "node_modules") {
			return true
		}
	}
	return false
}

func (l *lookup) invalidTarget(shown string) error {
	what := "target " + shown + " defined for '" + l.key + "'"
	if l.key == "." {
		what = "main target " + shown + " defined"
	}
	hint := ""
	if l.field == "exports" && !strings.HasPrefix(shown, `"./`) {
		hint = `; targets must start with "./"`
	}
	return newError("Error", "ERR_INVALID_PACKAGE_TARGET", `Invalid "%s" %s in the package config %s%s%s`,
		l.field, what, l.pkg.Path(), importedFrom(l.importer), hint)
}

func (l *lookup) invalidConfig(reason string) error {
	while := ""
	if l.importer != "" {
		while = " while importing " + l.importer
	}
	return newError("Error", "ERR_INVALID_PACKAGE_CONFIG", "Invalid package config %s%s. %s", l.pkg.Path(), while, reason)
}

func invalidSpecifier(specifier, reason, importer string) error {
	return newError("TypeError", "ERR_INVALID_MODULE_SPECIFIER", `Invalid module "%s" %s%s`, specifier, reason, importedFrom(importer))
}

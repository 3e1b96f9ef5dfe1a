package resolve

import (
	"net/url"
	"path"
	"strings"
)

// Import returns the URL that an import in the module at parent loads. A file's
// URL is that of its real path, with the specifier's query and fragment.
func (r *Resolver) Import(specifier string, parent *url.URL) (*url.URL, error) {
	importer := parent.String()
	if parent.Scheme == "file" {
		importer = parent.Path
	}

	found, err := r.locate(specifier, parent, importer)
	if err != nil || found.Scheme != "file" {
		return found, err
	}
	if found.Host != "" && found.Host != "localhost" {
		return nil, newError("TypeError", "ERR_INVALID_FILE_URL_HOST", `File URL host must be "localhost" or empty`)
	}
	if err := checkSeparators(found, importer); err != nil {
		return nil, err
	}

	var failure *Error
	switch r.kindOf(found.Path) {
	case missing:
		failure = newError("Error", "ERR_MODULE_NOT_FOUND", "Cannot find module '%s'%s", found.Path, importedFrom(importer))
	case directory:
		failure = newError("Error", "ERR_UNSUPPORTED_DIR_IMPORT", "Directory import '%s' is not supported resolving ES modules%s",
			found.Path, importedFrom(importer))
	default:
		real := FileURL(r.identity(found.Path))
		real.RawQuery, real.Fragment = found.RawQuery, found.Fragment
		return real, nil
	}
	failure.URL = found.String()
	return nil, failure
}

func (r *Resolver) locate(specifier string, parent *url.URL, importer string) (*url.URL, error) {
	switch {
	case hasScheme(specifier):
		return ParseURL(specifier), nil
	case r.isBuiltin(specifier):
		return &url.URL{Scheme: "node", Opaque: specifier}, nil
	case parent.Scheme != "file":
		return nil, newError("TypeError", "ERR_UNSUPPORTED_RESOLVE_REQUEST",
			`Failed to resolve module specifier "%s" from "%s": Invalid relative URL or base scheme is not hierarchical.`, specifier, importer)
	case IsRelative(specifier) || path.IsAbs(specifier):
		return resolveReference(parent, specifier), nil
	case strings.HasPrefix(specifier, "#"):
		pkg, err := r.Scope(path.Dir(parent.Path))
		if err != nil {
			return nil, err
		}
		return r.resolvePrivate(pkg, specifier, "import", importer)
	}
	return r.resolvePackage(specifier, path.Dir(parent.Path), "import", importer)
}

// resolvePackage returns the URL of a bare specifier, as seen from base.
func (r *Resolver) resolvePackage(specifier, base, condition, importer string) (*url.URL, error) {
	if r.isBuiltin(specifier) {
		return &url.URL{Scheme: "node", Opaque: specifier}, nil
	}
	name, subpath, ok := splitPackageName(specifier)
	if !ok {
		return nil, invalidSpecifier(specifier, "is not a valid package name", importer)
	}
	if found, err := r.resolveSelf(base, specifier, condition, importer); found != nil || err != nil {
		return found, err
	}

	for _, modules := range NodeModulePaths(base) {
		root := path.Join(modules, name)
		if r.packages[root] == nil && r.kindOf(root) != directory {
			continue
		}

		pkg, err := r.packageIn(root)
		switch {
		case err != nil:
			return nil, err
		case pkg != nil && pkg.exports != nil:
			return r.resolveExport(pkg, subpath, condition, importer)
		case subpath != ".":
			return resolveReference(FileURL(root+"/"), subpath), nil
		}
		if main := r.mainFile(root, pkg, []string{".js", ".json", ".node"}); main != "" {
			return FileURL(main), nil
		}
		name = path.Join(root, "index.js")
		break
	}
	return nil, newError("Error", "ERR_MODULE_NOT_FOUND", "Cannot find package '%s'%s", name, importedFrom(importer))
}

// PackageOf returns the package that a bare specifier names, or the one that
// holds the place of any other. It returns nil if there is none.
func (r *Resolver) PackageOf(specifier string, parent *url.URL) (*Package, error) {
	name, _, bare := splitPackageName(specifier)
	if !bare || hasScheme(specifier) {
		found, err := r.locate(specifier, parent, parent.Path)
		if err != nil {
			return nil, err
		}
		return r.Scope(path.Dir(found.Path))
	}

	for _, modules := range NodeModulePaths(path.Dir(parent.Path)) {
		if root := path.Join(modules, name); r.kindOf(root) == directory {
			return r.packageIn(root)
		}
	}
	return nil, newError("Error", "ERR_MODULE_NOT_FOUND", "Cannot find package '%s'%s", name, importedFrom(parent.Path))
}

func checkSeparators(found *url.URL, importer string) error {
	if written := strings.ToLower(found.RawPath); strings.Contains(written, "%2f") || strings.Contains(written, "%5c") {
		return invalidSpecifier(found.RawPath, `must not include encoded "/" or "\" characters`, importer)
	}
	return nil
}

package resolve

import (
	"errors"
	"net/url"
	"path"
	"strings"
)

// A Requirement is a call of require.
type Requirement struct {
	Specifier string

	// Parent is the requiring file, or "" if there is none.
	Parent string

	// Directories are searched in order: the parent's own for a relative
	// specifier, and otherwise those of NodeModulePaths and any global ones.
	Directories []string

	// Extensions are tried in order when the specifier names no file.
	Extensions []string
}

// NodeModulePaths returns the node_modules directories that a module in
// directory searches, nearest first.
func NodeModulePaths(directory string) []string {
	var paths []string
	for ; ; directory = path.Dir(directory) {
		if path.Base(directory) != "node_modules" {
			paths = append(paths, path.Join(directory, "node_modules"))
		}
		if directory == path.Dir(directory) {
			return paths
		}
	}
}

// Require returns the file that require loads, or the "node:" name of a built-in
// that a package's "imports" points to. It returns "" if there is none.
func (r *Resolver) Require(request Requirement) (string, error) {
	specifier := request.Specifier
	if path.IsAbs(specifier) {
		return r.findFile(path.Clean(specifier), request)
	}

	bare := !IsRelative(specifier)
	if bare && request.Parent != "" {
		if found, err := r.requireFromScope(request); found != "" || err != nil {
			return found, err
		}
	}

	name, subpath, isPackage := splitPackageName(specifier)
	for _, base := range request.Directories {
		if bare && r.kindOf(base) != directory {
			continue
		}
		if bare && isPackage {
			pkg, err := r.packageIn(path.Join(base, name))
			if err != nil {
				return "", err
			}
			if pkg != nil && pkg.exports != nil {
				return r.requireURL(r.resolveExport(pkg, subpath, "require", ""))
			}
		}
		if found, err := r.findFile(path.Join(base, specifier), request); found != "" || err != nil {
			return found, err
		}
	}
	return "", nil
}

// requireFromScope tries the "imports" and the own name of the parent's package.
func (r *Resolver) requireFromScope(request Requirement) (string, error) {
	base := path.Dir(request.Parent)
	if strings.HasPrefix(request.Specifier, "#") {
		if pkg, err := r.Scope(base); err != nil {
			return "", err
		} else if pkg != nil && pkg.imports != nil {
			found, err := r.resolvePrivate(pkg, request.Specifier, "require", request.Parent)
			if failure, ok := errors.AsType[*Error](err); ok && failure.Code == "ERR_MODULE_NOT_FOUND" {
				return "", nil
			}
			return r.requireURL(found, err)
		}
	}
	return r.requireURL(r.resolveSelf(base, request.Specifier, "require", request.Parent))
}

// requireURL finishes the result of a lookup, to which no extension is added.
func (r *Resolver) requireURL(found *url.URL, err error) (string, error) {
	if found == nil {
		return "", err
	}
	if found.Scheme == "node" {
		return found.String(), nil
	}
	if err := checkSeparators(found, ""); err != nil {
		return "", err
	}
	if r.kindOf(found.Path) != file {
		return "", newError("Error", "MODULE_NOT_FOUND", "Cannot find module '%s'", found.Path)
	}
	return r.identity(found.Path), nil
}

func (r *Resolver) findFile(name string, request Requirement) (string, error) {
	// A trailing slash or dot segment asks for a directory.
	last := request.Specifier[strings.LastIndexByte(request.Specifier, '/')+1:]
	kind := r.kindOf(name)
	if last != "" && last != "." && last != ".." {
		if kind == file {
			return r.identity(name), nil
		}
		if found := r.withExtension(name, request.Extensions); found != "" {
			return r.identity(found), nil
		}
	}
	if kind != directory {
		return "", nil
	}

	pkg, err := r.packageIn(name)
	if err != nil {
		return "", err
	}
	if found := r.mainFile(name, pkg, request.Extensions); found != "" {
		return r.identity(found), nil
	}
	if pkg != nil && pkg.main != "" {
		return "", newError("Error", "MODULE_NOT_FOUND",
			`Cannot find module '%s'. Please verify that the package.json has a valid "main" entry`, join(name, pkg.main))
	}
	return "", nil
}

func (r *Resolver) withExtension(name string, extensions []string) string {
	for _, extension := range extensions {
		if r.kindOf(name+extension) == file {
			return name + extension
		}
	}
	return ""
}

// mainFile returns the entry point of a directory that has no "exports", or "".
func (r *Resolver) mainFile(base string, pkg *Package, extensions []string) string {
	hasMain := pkg != nil && pkg.main != ""
	if hasMain {
		main := join(base, pkg.main)
		if r.kindOf(main) == file {
			return main
		}
		for _, stem := range [...]string{main, path.Join(main, "index")} {
			if found := r.withExtension(stem, extensions); found != "" {
				return found
			}
		}
	}

	index := r.withExtension(path.Join(base, "index"), extensions)
	if index != "" && hasMain {
		r.warn("DEP0128", "Invalid 'main' field in '%s' of '%s'. Please either fix that or report it to the module author", pkg.Path(), pkg.main)
	}
	return index
}

package resolve

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"syscall"
)

// A Package is what resolution needs from a package.json.
type Package struct {
	// Directory holds the package.json.
	Directory string

	// Type is "module", "commonjs" or, if it is neither, "".
	Type string

	name, main       string
	exports, imports *target
}

// Path returns the path of the package.json.
func (p *Package) Path() string {
	return path.Join(p.Directory, "package.json")
}

// packageIn reads the package.json of a directory, or returns nil.
func (r *Resolver) packageIn(directory string) (*Package, error) {
	if known := r.packages[directory]; known != nil {
		return known, nil
	}

	pkg := &Package{Directory: directory}
	text, err := r.Files.ReadFile(pkg.Path())
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) || errors.Is(err, syscall.EIO) {
		return nil, err // The file may be there, and without it the wrong module would be chosen.
	} else if err != nil {
		return nil, nil
	}

	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &fields); err != nil {
		return nil, newError("Error", "ERR_INVALID_PACKAGE_CONFIG", "Invalid package config %s. %v", pkg.Path(), err)
	}

	// Node ignores a field of the wrong type.
	_ = json.Unmarshal(fields["name"], &pkg.name)
	_ = json.Unmarshal(fields["main"], &pkg.main)
	_ = json.Unmarshal(fields["type"], &pkg.Type)
	if pkg.Type != "module" && pkg.Type != "commonjs" {
		pkg.Type = ""
	}
	pkg.exports, pkg.imports = parseTarget(fields["exports"]), parseTarget(fields["imports"])

	remember(&r.packages, directory, pkg)
	return pkg, nil
}

// Scope returns the package that a directory belongs to, or nil.
func (r *Resolver) Scope(directory string) (*Package, error) {
	if pkg, known := r.scopes[directory]; known {
		return pkg, nil
	}
	if path.Base(directory) == "node_modules" {
		return nil, nil
	}

	pkg, err := r.packageIn(directory)
	if parent := path.Dir(directory); pkg == nil && err == nil && parent != directory {
		pkg, err = r.Scope(parent)
	}
	if pkg != nil {
		remember(&r.scopes, directory, pkg)
	}
	return pkg, err
}

type targetKind uint8

const (
	nullTarget targetKind = iota
	pathTarget
	listTarget
	mapTarget
	invalidTarget
)

// A target is a value within "exports" or "imports". The order of a map's keys
// matters, so it cannot be decoded into a Go map.
type target struct {
	kind    targetKind
	text    string
	keys    []string
	members []*target
}

// parseTarget decodes valid JSON. It returns nil for an absent or null field.
func parseTarget(raw json.RawMessage) *target {
	if raw == nil || string(raw) == "null" {
		return nil
	}
	return decodeTarget(json.NewDecoder(bytes.NewReader(raw)))
}

func decodeTarget(decoder *json.Decoder) *target {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case nil:
		return &target{kind: nullTarget}
	case string:
		return &target{kind: pathTarget, text: token}
	case json.Delim:
		t := &target{kind: listTarget}
		if token == '{' {
			t.kind = mapTarget
		}
		for decoder.More() {
			if t.kind == mapTarget {
				key, _ := decoder.Token()
				t.keys = append(t.keys, key.(string))
			}
			t.members = append(t.members, decodeTarget(decoder))
		}
		_, _ = decoder.Token()
		return t
	default:
		text, _ := json.Marshal(token)
		return &target{kind: invalidTarget, text: string(text)}
	}
}

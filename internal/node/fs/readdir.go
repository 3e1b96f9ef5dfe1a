package fs

import (
	iofs "io/fs"
	"path/filepath"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// The types of a Dirent, as in fs.constants.
const (
	direntUnknown = iota
	direntFile
	direntDirectory
	direntLink
	direntFIFO
	direntSocket
	direntCharacter
	direntBlock
)

func direntType(mode iofs.FileMode) int {
	switch mode {
	case 0:
		return direntFile
	case iofs.ModeDir:
		return direntDirectory
	case iofs.ModeSymlink:
		return direntLink
	case iofs.ModeNamedPipe:
		return direntFIFO
	case iofs.ModeSocket:
		return direntSocket
	case iofs.ModeDevice | iofs.ModeCharDevice:
		return direntCharacter
	case iofs.ModeDevice:
		return direntBlock
	}
	return direntUnknown
}

type direntClass struct {
	r                      *jsbind.Realm
	constructor, prototype *jsbind.Object
	typeKey                *goja.Symbol
}

func direntClassOf(r *jsbind.Realm) *direntClass { return jsbind.Shared(r, (*direntClass).setup) }

func (d *direntClass) setup(r *jsbind.Realm) {
	class := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{
		Name: "Dirent", Length: 3, Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c call) { d.fill(this, c.Argument(0), c.Argument(1), c.Argument(2)) },
	})
	*d = direntClass{r, class.Constructor, class.Prototype, goja.NewSymbol("type")}

	for _, kind := range fileKinds {
		class.Value(kind.test, r.NewFunction(kind.test, 0, func(c call) value {
			found := jsbind.OrUndefined(c.This.ToObject(r.VM).GetSymbol(d.typeKey))
			return r.Bool(found.StrictEquals(r.Int(kind.dirent)))
		}))
	}
}

func (d *direntClass) fill(dirent *jsbind.Object, name, kind, parentPath value) {
	objects.Fill(dirent, []string{"name", "parentPath"}, name, parentPath)
	d.r.Check(dirent.SetSymbol(d.typeKey, kind))
}

func (d *direntClass) create(name value, mode iofs.FileMode, parentPath value) *jsbind.Object {
	dirent := d.r.CreateObject(d.prototype)
	d.fill(dirent, name, d.r.Int(direntType(mode)), parentPath)
	return dirent
}

// A listing is the entries of one directory.
type listing struct {
	// dir is relative to the directory that was asked for, and empty for that one.
	dir     string
	entries []uv.Entry
}

func (m *module) readdir(c call) job {
	options := m.options(c.Argument(1))
	files, root := m.path(c.Argument(0), "path", reading)
	recursive := m.flag(options.object, "recursive", false)
	withTypes := options.get("withFileTypes").ToBoolean()

	var listings []listing
	return job{
		Work: func() (err error) {
			if recursive {
				listings, err = listTree(files, root)
				return err
			}
			listings = []listing{{}}
			listings[0].entries, err = files.ReadDir(root)
			return err
		},
		Result: func() value {
			var items []value
			for _, l := range listings {
				if withTypes {
					items = m.appendDirents(items, root, l, &options)
				} else {
					items = m.appendNames(items, l, &options)
				}
			}
			return m.r.Engine.NewArray(items)
		},
	}
}

func (m *module) appendNames(items []value, l listing, o *options) []value {
	items = slices.Grow(items, len(l.entries))
	for _, entry := range l.entries {
		items = append(items, m.name(uv.FS{Dir: l.dir}.Resolve(entry.Name), o))
	}
	return items
}

func (m *module) appendDirents(items []value, root string, l listing, o *options) []value {
	if l.dir != "" {
		root = filepath.Join(root, l.dir)
	}
	class, parentPath := direntClassOf(m.r), m.r.String(root)
	for _, entry := range l.entries {
		items = append(items, class.create(m.name(entry.Name, o), entry.Type, parentPath))
	}
	return items
}

// listTree lists root and all below it, breadth first.
func listTree(files uv.FS, root string) ([]listing, error) {
	listings := []listing{{}}
	for i := 0; i < len(listings); i++ {
		dir, path := listings[i].dir, root
		if dir != "" {
			path = uv.JoinPath(root, dir)
		}
		entries, err := files.ReadDir(path)
		if err != nil {
			return nil, err
		}

		listings[i].entries = entries
		for _, entry := range entries {
			child := uv.FS{Dir: dir}.Resolve(entry.Name)
			if entry.Type.IsDir() || entry.Type == iofs.ModeSymlink && leadsToNewDir(files, root, child) {
				listings = append(listings, listing{dir: child})
			}
		}
	}
	return listings, nil
}

// leadsToNewDir reports whether a link under root leads to a directory other than
// one on the way to it, which would make a walk endless.
func leadsToNewDir(files uv.FS, root, link string) bool {
	target, err := files.Stat(uv.JoinPath(root, link))
	if err != nil || !target.IsDir() {
		return false
	}
	for dir := link; dir != "."; {
		dir = filepath.Dir(dir)
		if ancestor, err := files.Stat(uv.JoinPath(root, dir)); err != nil || ancestor.SameFile(&target) {
			return false
		}
	}
	return true
}

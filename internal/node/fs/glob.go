package fs

import (
	"cmp"
	"fmt"
	iofs "io/fs"
	"iter"
	"path/filepath"
	"slices"

	"github.com/gonode/gonode/internal/lib/glob"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A globber is one run of glob. Directories that it cannot read count as empty.
type globber struct {
	// files starts at the cwd option.
	files uv.FS
	// excluded is told whether it was ** that found the file.
	excluded func(f found, byGlobstar bool) bool

	pattern *glob.Pattern
	visited map[globStep]bool
	listed  map[string][]uv.Entry
	matched map[string]bool
	matches []found
}

// found is a file that exists. Its path is clean.
type found struct {
	path string
	mode iofs.FileMode
}

// A globStep is a path that the segments before index have matched.
type globStep struct {
	path  string
	index int
}

func (m *module) glob(c call) job {
	r, options := m.r, c.Argument(1)
	if !jsbind.IsNullish(options) {
		r.CheckObject(options, "options")
	}
	cwd := "."
	if given := jsbind.Get(options, "cwd"); !jsbind.IsNullish(given) {
		cwd = cmp.Or(PathText(r, given, "options.cwd"), ".")
	}
	g := &globber{
		files:  uv.FS{Dir: r.Host.Abs(cwd), Gate: m.files(reading).Gate, Mounts: r.Host.Mounts},
		listed: map[string][]uv.Entry{}, matched: map[string]bool{},
	}
	patterns := m.patterns(c.Argument(0), "patterns")
	for _, pattern := range patterns {
		m.permit(g.files.Resolve(fixedPrefix(pattern)), reading)
	}

	present := func(f found) value { return r.String(f.path) }
	withTypes := jsbind.Get(options, "withFileTypes").ToBoolean()
	if withTypes {
		present = func(f found) value {
			parent := filepath.Dir(uv.FS{Dir: cwd}.Resolve(f.path))
			return direntClassOf(r).create(r.String(filepath.Base(f.path)), f.mode, r.String(parent))
		}
	}

	j := job{
		Work: func() error {
			for i := range patterns {
				g.run(&patterns[i])
			}
			return nil
		},
		Result: func() value {
			items := make([]value, len(g.matches))
			for i, match := range g.matches {
				items[i] = present(match)
			}
			return r.NewArray(items...)
		},
	}

	switch exclude := jsbind.Get(options, "exclude"); {
	case jsbind.IsNullish(exclude):
		g.excluded = func(found, bool) bool { return false }
	case jsbind.IsArray(exclude):
		g.excluded = g.excluder(m.patterns(exclude, "options.exclude"))
	case jsbind.IsFunction(exclude):
		script := &scriptFilter{r: r}
		test, _ := jsbind.AsFunc(exclude)
		j.Start = script.start
		rejects := func(file value) bool { return test.Call(jsbind.Undefined, file).ToBoolean() }
		g.excluded = func(f found, byGlobstar bool) bool {
			// Under **, Node offers the bare name as well as the path.
			name := filepath.Base(f.path)
			offerName := byGlobstar && !withTypes && name != f.path
			return script.ask(func() value { return r.Bool(offerName && rejects(r.String(name)) || rejects(present(f))) })
		}
	default:
		panic(r.InvalidArgType("options.exclude", exclude, "string[]", "function"))
	}
	return j
}

// patterns accepts a glob or an array of them.
func (m *module) patterns(v value, name string) (patterns []glob.Pattern) {
	add := func(source value, name string) {
		compiled, err := glob.Compile(m.r.CheckString(source, name))
		if err != nil {
			panic(m.r.TypeError("ERR_INVALID_ARG_VALUE", "The argument '%s' is invalid: %v", name, err))
		}
		patterns = append(patterns, compiled...)
	}

	if !isObject(v) {
		add(v, name)
		return patterns
	}
	for i, source := range m.r.CheckArray(v, name) {
		add(source, fmt.Sprintf("%s[%d]", name, i))
	}
	return patterns
}

func rootOf(pattern *glob.Pattern) string {
	if pattern.Absolute {
		return "/"
	}
	return "."
}

// fixedPrefix returns the path that a pattern names before its first wildcard.
func fixedPrefix(pattern glob.Pattern) string {
	path := rootOf(&pattern)
	for _, segment := range pattern.Segments {
		if segment.Literal == "" {
			break
		}
		path = filepath.Join(path, segment.Literal)
	}
	return path
}

// excluder matches relative patterns against paths as seen from the cwd option.
func (g *globber) excluder(patterns []glob.Pattern) func(found, bool) bool {
	for i := range patterns {
		if segments := patterns[i].Segments; len(segments) > 0 && segments[0].Literal == "." {
			patterns[i].Segments = segments[1:]
		}
	}
	return func(f found, _ bool) bool {
		absolute := filepath.Clean(g.files.Resolve(f.path))
		relative, _ := filepath.Rel(g.files.Dir, absolute) // Both are absolute.
		for _, pattern := range patterns {
			path := relative
			if pattern.Absolute {
				path = absolute
			}
			if f.mode.IsDir() {
				path += "/"
			}
			if pattern.Match(path) {
				return true
			}
		}
		return false
	}
}

func (g *globber) run(pattern *glob.Pattern) {
	if len(pattern.Segments) > 0 || pattern.Absolute {
		g.pattern, g.visited = pattern, map[globStep]bool{}
		g.visit(found{rootOf(pattern), iofs.ModeDir}, 0)
	}
}

func (g *globber) visit(at found, index int) {
	if index == len(g.pattern.Segments) {
		g.accept(at)
		return
	}
	step := globStep{at.path, index}
	if at.mode&(iofs.ModeDir|iofs.ModeSymlink) == 0 || g.visited[step] {
		return
	}
	g.visited[step] = true

	segment := &g.pattern.Segments[index]
	switch {
	case segment.Globstar:
		g.visitAllBelow(at, index)
	case segment.Literal == "." || segment.Literal == "..":
		g.visit(found{filepath.Join(at.path, segment.Literal), iofs.ModeDir}, index+1)
	case segment.Literal != "":
		path := filepath.Join(at.path, segment.Literal)
		if status, err := g.files.Lstat(path); err == nil {
			if child := (found{path, status.FileType()}); !g.excluded(child, false) {
				g.visit(child, index+1)
			}
		}
	default:
		for child := range g.children(at, segment) {
			g.visit(child, index+1)
		}
	}
}

// visitAllBelow matches **. As in Bash it does not go through a symbolic link,
// but may end at one unless it starts the pattern.
func (g *globber) visitAllBelow(at found, index int) {
	g.visit(at, index+1)
	isLast := index == len(g.pattern.Segments)-1
	for child := range g.children(at, &g.pattern.Segments[index]) {
		switch {
		case child.mode.IsDir():
			g.visit(child, index)
		case isLast || index > 0:
			g.visit(child, index+1)
		}
	}
}

func (g *globber) children(parent found, segment *glob.Segment) iter.Seq[found] {
	entries, known := g.listed[parent.path]
	if !known {
		entries, _ = g.files.ReadDir(parent.path)
		g.listed[parent.path] = entries
	}
	return func(yield func(found) bool) {
		for _, entry := range entries {
			if !segment.Match(entry.Name) {
				continue
			}
			child := found{filepath.Join(parent.path, entry.Name), entry.Type}
			if !g.excluded(child, segment.Globstar) && !yield(child) {
				return
			}
		}
	}
}

func (g *globber) accept(f found) {
	if g.pattern.DirOnly && !f.mode.IsDir() {
		if status, err := g.files.Stat(f.path); err != nil || !status.IsDir() {
			return
		}
	}
	if !g.matched[f.path] {
		g.matched[f.path] = true
		g.matches = append(g.matches, f)
	}
}

// globIterator is the promise form of glob.
func (m *module) globIterator(c call) value {
	c.Arguments = slices.Clone(c.Arguments)
	var matches []value
	started := false

	iterator := &asyncIterator{r: m.r}
	iterator.pull = func(deliver outcome) {
		switch {
		case !started:
			started = true
			m.r.Submit(m.glob(c), func(failure, result value) {
				if failure != nil {
					deliver(failure, nil)
					return
				}
				matches = jsbind.Items(result.(*jsbind.Object))
				iterator.pull(deliver)
			})
		case len(matches) == 0:
			deliver(nil, nil)
		default:
			match := matches[0]
			matches = matches[1:]
			deliver(nil, match)
		}
	}
	return iterator.object()
}

package gonode_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	modulePath = "github.com/gonode/gonode"
	boundary   = "internal/js/gojaabi"
)

// groupEdges lists what each group of packages may import, besides its own
// members. A package belongs to the longest entry that holds it.
var groupEdges = map[string]string{
	"internal/lib": "",
	"poller":       "",
	"phases":       "internal/lib",
	"threadpool":   "internal/lib",
	"uv":           "poller phases threadpool",

	boundary:      "",
	"internal/js": "internal/lib " + boundary,
	"jsbind":      "internal/lib uv " + boundary + " internal/js",

	// Parts of the language that are written with jsbind.
	"internal/js/brand":        language,
	"internal/js/intl":         language + " internal/js/brand",
	"internal/js/sharedmemory": language,
	"internal/js/weakref":      language,

	// Parts of the host that modules use.
	"internal/host/stdio":  "uv jsbind",
	"internal/host/thread": "uv jsbind internal/js internal/node",

	"internal/node":  modules + " internal/web internal/host/thread",
	"internal/web":   modules + " internal/node",
	"internal/tools": modules + " phases internal/node internal/web",
	"internal/host":  everything,
	".":              everything + " internal/host",

	// What a program links only if it asks.
	"ext": "internal/host internal/node internal/web",

	"cmd":         "internal/lib uv internal/tools ext .",
	"bench":       "uv .",
	"examples":    "uv .",
	"conformance": "",
}

const (
	language   = "internal/lib " + boundary + " internal/js jsbind"
	modules    = language + " uv internal/js/brand internal/js/sharedmemory internal/host/stdio"
	everything = modules + " phases threadpool internal/js/intl internal/js/weakref internal/node internal/web internal/tools internal/host/thread"
)

// A moduleEdge lists what a package in internal/node or internal/web uses there, by a Go
// import or by a module's name. It may use only packages that stand above it in the table.
type moduleEdge struct{ name, uses string }

var moduleEdges = []moduleEdge{
	{"asynchooks", ""},
	{"browser/record", ""},
	{"constants", ""},
	{"crypto/ossl", ""},
	{"diagnostics", ""},
	{"path", ""},
	{"punycode", ""},
	{"unsupported", ""},
	{"util/deepequal", ""},
	{"util/inspect", ""},
	{"assert", "util/deepequal util/inspect"},
	{"crypto/ciphers", "crypto/ossl"},
	{"events", "asynchooks"},
	{"buffer", "events util/inspect"},
	{"crypto/keys", "crypto/ciphers crypto/ossl"},
	{"domain", "asynchooks events"},
	{"timers", "events"},
	{"clone", "buffer events"},
	{"crypto/certificate", "buffer"},
	{"querystring", "buffer"},
	{"stringdecoder", "buffer util/inspect"},
	{"perf", "clone events timers util/inspect"},
	{"readline", "events stringdecoder"},
	{"stream", "buffer events stringdecoder"},
	{"url", "buffer path querystring util/inspect"},
	{"dns", "perf"},
	{"zlib", "buffer stream"},
	{"net", "buffer diagnostics dns events perf stream timers url"},
	{"webstream", "clone events stream util/inspect zlib"},
	{"dgram", "buffer diagnostics dns events net stream"},
	{"fs", "buffer clone constants events path readline stream timers url webstream"},
	{"tty", "net readline"},
	{"process", "buffer events fs net stream timers tty unsupported zlib"},
	{"childprocess", "buffer clone constants dgram events fs net process stream timers"},
	{"console", "diagnostics events process util/inspect"},
	{"http/proxy", "net process"},
	{"module", "buffer diagnostics process unsupported"},
	{"navigator", "process"},
	{"os", "buffer constants process"},
	{"v8", "asynchooks buffer clone events fs module process stream unsupported"},
	{"inspector", "events module unsupported v8"},
	{"cluster", "buffer childprocess dgram events net process timers"},
	{"http", "buffer diagnostics events http/proxy net perf stream timers url"},
	{"util", "buffer clone console events process util/deepequal util/inspect"},
	{"vm", "buffer module process util"},
	{"crypto", "buffer crypto/certificate crypto/ciphers crypto/keys crypto/ossl events stream util"},
	{"fetch", "buffer diagnostics events http/proxy net stream url util util/inspect webstream"},
	{"repl", "fs module os path readline util vm"},
	{"test", "assert asynchooks childprocess events fs module os path process readline stream timers url util v8"},
	{"webevents", "events util"},
	{"browser", "events process webevents"},
	{"tls", "buffer crypto crypto/certificate crypto/ossl fs http http/proxy net process stream"},
	{"http2", "buffer diagnostics events fs http net perf stream timers tls"},
	{"sqlite", "buffer unsupported"},
	{"webassembly", "clone"},
	{"wasi", "buffer fs webassembly"},
	{"websocket", "buffer events timers webevents"},
	{"worker", "asynchooks clone diagnostics events fs module process stream v8 webevents"},
}

// lateUses are the edges that run against the table. Each is a call by name to
// a public API, which Node's own API makes circular, and never a Go import.
var lateUses = map[string]string{
	"buffer":     "webstream",
	"constants":  "crypto",
	"events":     "process",
	"http/proxy": "tls",
	"module":     "worker",
	"navigator":  "worker",
	"path":       "process",
	"process":    "childprocess crypto module os util v8 worker",
	"readline":   "util",
	"stream":     "webstream",
	"url":        "process",
}

type sourceFile struct {
	dir, name, text string
	imports         []string
}

// sourceFiles returns the product's Go and embedded JavaScript.
func sourceFiles(t *testing.T) (files []sourceFile) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go"), path.Ext(name) != ".go" && path.Ext(name) != ".js":
			return nil
		}
		text, err := os.ReadFile(name)
		files = append(files, sourceFile{path.Dir(name), name, string(text), importsOf(t, name)})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func importsOf(t *testing.T, name string) (imports []string) {
	if path.Ext(name) != ".go" {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		imports = append(imports, imported)
	}
	return imports
}

// ownImports returns the folders of the project's packages that a file imports.
func (f sourceFile) ownImports() (dirs []string) {
	for _, imported := range f.imports {
		if dir, ours := strings.CutPrefix(imported, modulePath); ours {
			dirs = append(dirs, path.Clean("."+dir))
		}
	}
	return dirs
}

func (f sourceFile) importsGoja() bool {
	return slices.ContainsFunc(f.imports, func(imported string) bool { return strings.HasPrefix(imported, "github.com/dop251/goja") })
}

func groupOf(dir string) string {
	for {
		if _, listed := groupEdges[dir]; listed {
			return dir
		}
		dir = path.Dir(dir)
	}
}

func lists(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func TestGroupsImportOnlyWhatIsListed(t *testing.T) {
	for _, file := range sourceFiles(t) {
		group := groupOf(file.dir)
		if file.importsGoja() && lists("internal/lib poller phases threadpool uv", group) {
			t.Errorf("%s imports goja, but %s knows nothing of JavaScript", file.name, group)
		}
		for _, dir := range file.ownImports() {
			if other := groupOf(dir); other != group && !lists(groupEdges[group], other) {
				t.Errorf("%s imports %s, but %s may not import %s", file.name, dir, group, other)
			}
		}
	}
}

func TestLargeLibrariesAreLinkedOnlyOnRequest(t *testing.T) {
	const optional = "internal/node/sqlite internal/node/wasi internal/web/webassembly"
	for _, file := range sourceFiles(t) {
		mayLink := lists(optional, file.dir) || groupOf(file.dir) == "ext"
		for _, dir := range file.ownImports() {
			if lists(optional, dir) && !mayLink {
				t.Errorf("%s imports %s, which only ext may link", file.name, dir)
			}
		}
	}
}

// privateAccess matches the ways to a field or function that another package does not export.
var privateAccess = regexp.MustCompile(`go:linkname|\.(Unsafe(Addr|Pointer)|FieldByName(Func)?)\(|\.Field\(\d|reflect\.NewAt\(`)

func TestOnePackageReachesIntoGoja(t *testing.T) {
	usesGoja, reachesIn := map[string]bool{}, map[string]string{}
	for _, file := range sourceFiles(t) {
		// jsbind's values are goja's.
		if file.importsGoja() || slices.Contains(file.ownImports(), "jsbind") {
			usesGoja[file.dir] = true
		}
		if slices.Contains(file.imports, "unsafe") || privateAccess.MatchString(file.text) {
			reachesIn[file.dir] = file.name
		}
	}
	maps.DeleteFunc(reachesIn, func(dir, _ string) bool { return !usesGoja[dir] })
	if len(reachesIn) != 1 || reachesIn[boundary] == "" {
		t.Errorf("only %s may use unsafe or read private fields, but these do: %v", boundary, reachesIn)
	}
}

var (
	modulePackage = regexp.MustCompile(`^internal/(?:node|web)/(.+)`)
	// An entry of the list of built-in modules, such as "https": tls.HTTPS.
	builtinEntry = regexp.MustCompile(`(?m)^\t\t"([^"]+)": +(\w+)\.`)
	useByName    = regexp.MustCompile(`(?:\.Require\("|jsbind\.Export\("|\brequire\(')([^"']+)`)
)

func moduleOf(dir string) string {
	if match := modulePackage.FindStringSubmatch(dir); match != nil {
		return match[1]
	}
	return ""
}

// moduleUses returns the packages that each one uses, and whether it does so by a Go import.
func moduleUses(t *testing.T) map[string]map[string]bool {
	list, err := os.ReadFile("internal/host/platform/builtins.go")
	if err != nil {
		t.Fatal(err)
	}
	packageOf := map[string]string{}
	for _, entry := range builtinEntry.FindAllStringSubmatch(string(list), -1) {
		packageOf[entry[1]] = entry[2]
	}

	uses := map[string]map[string]bool{}
	for _, file := range sourceFiles(t) {
		user := moduleOf(file.dir)
		if user == "" {
			continue
		}
		if uses[user] == nil {
			uses[user] = map[string]bool{}
		}
		note := func(used string, imported bool) {
			if used != "" && used != user && used != "jsbind" {
				uses[user][used] = uses[user][used] || imported
			}
		}
		for _, dir := range file.ownImports() {
			note(moduleOf(dir), true)
		}
		for _, use := range useByName.FindAllStringSubmatch(file.text, -1) {
			note(packageOf[use[1]], false)
		}
	}
	return uses
}

func TestModulesUseOnlyWhatIsListed(t *testing.T) {
	uses, above := moduleUses(t), map[string]bool{}
	for _, module := range moduleEdges {
		for used, imported := range uses[module.name] {
			switch {
			case lists(lateUses[module.name], used) && !imported:
			case !lists(module.uses, used):
				t.Errorf("%s uses %s, which is not listed for it", module.name, used)
			case !above[used]:
				t.Errorf("%s uses %s, which does not stand above it", module.name, used)
			}
		}
		for _, listed := range strings.Fields(module.uses + " " + lateUses[module.name]) {
			if _, used := uses[module.name][listed]; !used {
				t.Errorf("%s no longer uses %s", module.name, listed)
			}
		}
		above[module.name] = true
	}
	for name := range uses {
		if !above[name] {
			t.Errorf("%s is not in the table", name)
		}
	}
}

package resolve_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/gonode/gonode/internal/lib/resolve"
)

func project() fstest.MapFS {
	text := func(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }
	return fstest.MapFS{
		"app/main.js":                       text(""),
		"app/with space.js":                 text(""),
		"app/node_modules/dual":             {Data: []byte("../../store/dual"), Mode: fs.ModeSymlink},
		"store/dual/package.json":           text("\uFEFF" + `{"exports": {"test": "./t.js", "import": "./m.js", "default": "./c.js"}}`),
		"store/dual/t.js":                   text(""),
		"store/dual/m.js":                   text(""),
		"store/dual/c.js":                   text(""),
		"app/node_modules/bad/package.json": text("{"),
	}
}

func requireFromMain(r *resolve.Resolver, specifier string) (string, error) {
	directories := resolve.NodeModulePaths("/app")
	if resolve.IsRelative(specifier) {
		directories = []string{"/app"}
	}
	return r.Require(resolve.Requirement{Specifier: specifier, Parent: "/app/main.js", Directories: directories, Extensions: []string{".js"}})
}

func TestImportResolvesWithinAnFS(t *testing.T) {
	r := &resolve.Resolver{Files: resolve.FromFS(project())}
	for specifier, want := range map[string]string{
		"dual":                 "file:///store/dual/m.js",
		"./with space.js?v=1":  "file:///app/with%20space.js?v=1",
		"../../../app/main.js": "file:///app/main.js",
		"./main":               "ERR_MODULE_NOT_FOUND",
		"./a%2Fb.js":           "ERR_INVALID_MODULE_SPECIFIER",
		"dual/c.js":            "ERR_PACKAGE_PATH_NOT_EXPORTED",
		"bad":                  "ERR_INVALID_PACKAGE_CONFIG",
	} {
		found, err := r.Import(specifier, resolve.FileURL("/app/main.js"))
		if failure, failed := errors.AsType[*resolve.Error](err); failed && failure.Code != want || !failed && found.String() != want {
			t.Errorf("%s: got %v, %v; want %s", specifier, found, err, want)
		}
	}
}

func TestRequireHonoursConditionsAndSymlinkOption(t *testing.T) {
	files := resolve.FromFS(project())
	for want, r := range map[string]*resolve.Resolver{
		"/store/dual/c.js":            {Files: files},
		"/store/dual/t.js":            {Files: files, Conditions: []string{"test"}},
		"/app/node_modules/dual/c.js": {Files: files, PreserveSymlinks: true},
	} {
		if got, err := requireFromMain(r, "dual"); got != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}

func TestAFileWrittenAfterAMissIsFound(t *testing.T) {
	files := project()
	r := &resolve.Resolver{Files: resolve.FromFS(files)}
	if got, err := requireFromMain(r, "./late"); got != "" || err != nil {
		t.Fatalf("got %q, %v; want nothing", got, err)
	}
	files["app/late.js"] = &fstest.MapFile{}
	if got, err := requireFromMain(r, "./late"); got != "/app/late.js" {
		t.Errorf("got %q, %v", got, err)
	}
}

package trace

import (
	"bufio"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/*.js
	pageModules embed.FS
)

// A snapshot is all that a page is made from. Any goroutine may use it.
type snapshot struct {
	*recorder
	script  string
	browser bool
	until   time.Duration
	ending  ending
}

// snapshot may be called by any goroutine, while there is a recorder.
func (t *Tracer) snapshot(end ending) *snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	return &snapshot{t.recorder.freeze(t.current, now), t.script, t.options.Browser, now, end}
}

func (s *snapshot) writePage(out io.Writer) error {
	script, err := bundleScript()
	if err != nil {
		return err
	}
	markup := strings.NewReplacer("/*STYLE*/", pageStyle, "/*SCRIPT*/", script).Replace(pageMarkup)
	before, after, _ := strings.Cut(markup, "/*RECORDING*/")

	// The buffer keeps the first error for Flush.
	buffer := bufio.NewWriter(out)
	_, _ = buffer.WriteString(before)
	// The encoder escapes "<", so no text in the recording can end its element.
	if err := json.NewEncoder(buffer).Encode(newPageData(s)); err != nil {
		return err
	}
	_, _ = buffer.WriteString(after)
	return buffer.Flush()
}

// bundleScript joins the page's modules, since a file that stands alone cannot import any.
func bundleScript() (string, error) {
	embedded := api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(request api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Base(request.Path), Namespace: "page"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(request api.OnLoadArgs) (api.OnLoadResult, error) {
			text, err := pageModules.ReadFile("page/" + request.Path)
			return api.OnLoadResult{Contents: new(string(text))}, err
		})
	}}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.js"}, AbsWorkingDir: "/", Plugins: []api.Plugin{embedded}, Bundle: true, Format: api.FormatESModule,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("bundling the page's script: %s", result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents), nil
}

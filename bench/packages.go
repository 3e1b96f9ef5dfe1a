package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

const packagesDirectory = "bench/packages"

// packageWorkloads bundles each program with its packages, so that an engine with no module
// loader can run it. There are none unless the packages are installed.
func packageWorkloads(scratch string) ([]workload, error) {
	if _, err := os.Stat(filepath.Join(packagesDirectory, "node_modules")); err != nil {
		return nil, nil //nolint:nilerr // They are optional.
	}
	result := api.Build(api.BuildOptions{
		EntryPoints:  []string{packagesDirectory + "/*.mjs"},
		Bundle:       true,
		Target:       api.ES2020,
		Define:       map[string]string{"process.env.NODE_ENV": `"production"`},
		Outdir:       filepath.Join(scratch, "packages"),
		OutExtension: map[string]string{".js": ".cjs"},
		Write:        true,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundling %s: %s", packagesDirectory, result.Errors[0].Text)
	}

	var all []workload
	programsIn(filepath.Join(scratch, "packages", "*.cjs"), func(name, path string) {
		all = append(all, workload{"packages/" + name, "ms", 1, func(rt runtime) (sample, error) { return cpuOfScript(rt, path) }})
	})
	return all, nil
}

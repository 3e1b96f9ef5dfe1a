package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// runPackageScript is --run. It replaces this process with a shell, and so returns only if it fails.
func runPackageScript(line commandLine) error {
	if line.has("permission") && !line.has("allow-child-process") {
		return errors.New("--run starts a shell, which needs --allow-child-process")
	}
	start, err := os.Getwd()
	if err != nil {
		return err
	}
	manifest, binaries := findPackage(start)
	if manifest == "" {
		return fmt.Errorf("there is no package.json in %s or above it", start)
	}
	name, _ := line.value("run")
	command, err := readPackageScript(manifest, name)
	if err != nil {
		return err
	}
	for _, argument := range line.args {
		command += " '" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	}

	err = errors.Join(
		os.Setenv("PATH", strings.Join(append(binaries, os.Getenv("PATH")), ":")),
		os.Setenv("NODE_RUN_SCRIPT_NAME", name),
		os.Setenv("NODE_RUN_PACKAGE_JSON_PATH", manifest),
		os.Chdir(filepath.Dir(manifest)),
	)
	if err != nil {
		return err
	}
	return syscall.Exec("/bin/sh", []string{"/bin/sh", "-c", command}, os.Environ())
}

// findPackage returns the nearest package.json, and each node_modules/.bin from there to the root.
func findPackage(directory string) (manifest string, binaries []string) {
	exists := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	}
	for previous := ""; directory != previous; previous, directory = directory, filepath.Dir(directory) {
		if name := filepath.Join(directory, "package.json"); manifest == "" && exists(name) {
			manifest = name
		}
		if name := filepath.Join(directory, "node_modules", ".bin"); exists(name) {
			binaries = append(binaries, name)
		}
	}
	return manifest, binaries
}

func readPackageScript(manifest, name string) (string, error) {
	content, err := os.ReadFile(manifest)
	if err != nil {
		return "", err
	}
	var parsed struct{ Scripts map[string]json.RawMessage }
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &parsed); err != nil {
		return "", fmt.Errorf("%s: %w", manifest, err)
	}
	var command string
	if json.Unmarshal(parsed.Scripts[name], &command) != nil {
		return "", fmt.Errorf("%s has no script %q, only %q", manifest, name, slices.Sorted(maps.Keys(parsed.Scripts)))
	}
	return command, nil
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/gonode/gonode/internal/lib/dotenv"
)

// readCommandLine parses the arguments and NODE_OPTIONS, which an --env-file may set.
func readCommandLine(arguments []string) (commandLine, error) {
	line, err := parseCommandLine(arguments, os.Getenv("NODE_OPTIONS"))
	if err != nil || len(line.envFiles) == 0 {
		return line, err
	}
	if err := loadEnvFiles(line.envFiles); err != nil {
		return line, err
	}
	return parseCommandLine(arguments, os.Getenv("NODE_OPTIONS"))
}

type envFile struct {
	path     string
	optional bool
}

// loadEnvFiles adds to the process's environment. A later file overrides an earlier
// one, and none overrides what was already set.
func loadEnvFiles(files []envFile) error {
	variables := map[string]string{}
	for _, file := range files {
		content, err := os.ReadFile(file.path)
		switch {
		case errors.Is(err, fs.ErrNotExist) && file.optional:
			fmt.Fprintln(os.Stderr, file.path, "not found. Continuing without it.")
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s: not found", file.path)
		case err != nil:
			return err
		}
		found, err := dotenv.ParseFile(content)
		if err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
		maps.Copy(variables, found)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if _, set := os.LookupEnv(name); !set {
			if err := os.Setenv(name, variables[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

// Command release builds gonode's release archives, and their checksums:
//
//	go run ./cmd/release [-o DIR] [OS/ARCH...]
//
// It runs at the top of the repository. The version is the one that Go records,
// which on a tagged commit is the tag.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	dir := flag.String("o", "dist", "the directory to write to")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64"}
	}
	if err := release(*dir, targets); err != nil {
		log.SetFlags(0)
		log.Fatal("release: ", err)
	}
}

func release(dir string, targets []string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		name, archive, err := build(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive, 0o666); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(dir, name))
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), checksums, 0o666)
}

// build returns the name and content of one target's archive.
func build(target string) (name string, archive []byte, err error) {
	system, arch, valid := strings.Cut(target, "/")
	if !valid {
		return "", nil, errors.New("a target is OS/ARCH, such as linux/amd64")
	}
	stage, err := os.MkdirTemp("", "gonode-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)

	// With cgo, package net links the C library, and the binary is not static.
	binary := filepath.Join(stage, "gonode")
	compile := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/gonode")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("gonode-%s-%s-%s", strings.Trim(info.Main.Version, "()"), system, arch)
	archive, err = pack(folder, binary, "LICENSE")
	return folder + ".tar.gz", archive, err
}

// pack puts files in one folder of a .tar.gz. It records no times or owners, so
// the same source gives the same archive.
func pack(folder string, paths ...string) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressor)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		header := tar.Header{Name: folder + "/" + filepath.Base(path), Size: int64(len(content)), Mode: 0o644}
		if filepath.Base(path) == "gonode" {
			header.Mode = 0o755
		}
		if err := files.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := files.Write(content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(files.Close(), compressor.Close())
	return archive.Bytes(), err
}

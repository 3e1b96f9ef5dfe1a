package fs

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A copier is one run of cp.
type copier struct {
	files uv.FS
	host  *jsbind.Host
	// dir is the working directory, for making links absolute.
	dir string

	recursive, force, errorOnExist                    bool
	dereference, verbatimSymlinks, preserveTimestamps bool
	flags                                             uv.CopyFlags
	// wanted is nil if there is no filter.
	wanted func(from, to string) bool
}

func (m *module) cp(c call) job {
	r, options := m.r, c.Argument(2)
	if !jsbind.IsUndefined(options) {
		r.CheckObject(options, "options")
	}
	cp := &copier{
		files: m.files(writing), host: r.Host, dir: r.Host.Dir,
		recursive:          m.strictFlag(options, "recursive", false),
		force:              m.strictFlag(options, "force", true),
		errorOnExist:       m.strictFlag(options, "errorOnExist", false),
		dereference:        m.strictFlag(options, "dereference", false),
		verbatimSymlinks:   m.strictFlag(options, "verbatimSymlinks", false),
		preserveTimestamps: m.strictFlag(options, "preserveTimestamps", false),
		flags:              uv.CopyFlags(m.modeBits(jsbind.Get(options, "mode"))),
	}
	if cp.dereference && cp.verbatimSymlinks {
		panic(r.TypeError("ERR_INCOMPATIBLE_OPTION_PAIR",
			`Option "dereference" cannot be used in combination with option "verbatimSymlinks"`))
	}

	_, from := m.path(c.Argument(0), "src", reading)
	_, to := m.path(c.Argument(1), "dest", writing)
	j := job{Work: func() error { return cp.copy(from, to, true) }}
	if filter := jsbind.Get(options, "filter"); !jsbind.IsUndefined(filter) {
		script := &scriptFilter{r: r}
		j.Start = script.start
		cp.wanted = m.copyFilter(script, r.CheckFunc(filter, "options.filter"))
	}
	return j
}

func (m *module) copyFilter(script *scriptFilter, filter jsbind.Func) func(from, to string) bool {
	r := m.r
	return func(from, to string) bool {
		return script.ask(func() value {
			answer := filter.Call(jsbind.Undefined, r.String(from), r.String(to))
			if script.pause == nil && jsbind.IsThenable(answer) {
				panic(r.TypeError("ERR_INVALID_RETURN_VALUE",
					`Expected boolean to be returned from the "filter" function but got %s.`, r.Describe(answer)))
			}
			return answer
		})
	}
}

func refuseCopy(code, title string, errno syscall.Errno, path, format string, args ...any) error {
	return &refusal{code, title, "cp", errno, fmt.Sprintf(format, args...), path}
}

func invalidCopy(path, format string, args ...any) error {
	return refuseCopy("ERR_FS_CP_EINVAL", "Invalid src or dest", syscall.EINVAL, path, format, args...)
}

func (cp *copier) stat(path string) (uv.Stat, error) {
	if cp.dereference {
		return cp.files.Stat(path)
	}
	return cp.files.Lstat(path)
}

func (cp *copier) copy(from, to string, outermost bool) error {
	if cp.wanted != nil && !cp.wanted(from, to) {
		return nil
	}
	source, err := cp.stat(from)
	if err != nil {
		return err
	}
	existing, err := cp.stat(to)
	exists := err == nil
	if exists {
		err = checkReplacement(from, to, &source, &existing)
	} else if failedWith(err, syscall.ENOENT) {
		err = nil
	}
	// A link that is followed can lead anywhere, so each one is a new start.
	if err == nil && (outermost || cp.dereference && source.IsDir()) {
		err = cp.prepareParent(from, to, &source)
	}
	if err != nil {
		return err
	}

	switch source.Type() {
	case unix.S_IFDIR:
		return cp.copyDir(from, to, &source, exists)
	case unix.S_IFLNK:
		if err := permitLinks(cp.host); err != nil {
			return err
		}
		return cp.copyLink(from, to, exists)
	case unix.S_IFSOCK:
		return refuseCopy("ERR_FS_CP_SOCKET", "Cannot copy a socket file", syscall.EINVAL, to, "cannot copy a socket file: %s", to)
	case unix.S_IFIFO:
		return refuseCopy("ERR_FS_CP_FIFO_PIPE", "Cannot copy a FIFO pipe", syscall.EINVAL, to, "cannot copy a FIFO pipe: %s", to)
	}
	return cp.copyFile(from, to, &source, exists)
}

func checkReplacement(from, to string, source, existing *uv.Stat) error {
	switch {
	case source.SameFile(existing):
		return invalidCopy(to, "src and dest cannot be the same")
	case source.IsDir() && !existing.IsDir():
		return refuseCopy("ERR_FS_CP_DIR_TO_NON_DIR", "Cannot overwrite non-directory with directory", syscall.EISDIR, to,
			"cannot overwrite non-directory %s with directory %s", to, from)
	case !source.IsDir() && existing.IsDir():
		return refuseCopy("ERR_FS_CP_NON_DIR_TO_DIR", "Cannot overwrite directory with non-directory", syscall.ENOTDIR, to,
			"cannot overwrite directory %s with non-directory %s", to, from)
	}
	return nil
}

// prepareParent creates the directory that will hold the copy, having made sure
// that this is not inside the source by any name.
func (cp *copier) prepareParent(from, to string, source *uv.Stat) error {
	parent := filepath.Dir(cp.absolute(to))
	for dir := parent; source.IsDir(); dir = filepath.Dir(dir) {
		if real, err := cp.files.Realpath(dir); err == nil {
			dir = real
		}
		if status, err := cp.files.Stat(dir); err == nil && status.SameFile(source) {
			return invalidCopy(to, "cannot copy %s to a subdirectory of self %s", from, to)
		}
		if dir == "/" {
			break
		}
	}
	if source.IsDir() && !cp.recursive {
		return refuseCopy("ERR_FS_EISDIR", "Path is a directory", syscall.EISDIR, from, "%s is a directory (not copied)", from)
	}
	_, err := cp.files.MkdirAll(parent, defaultDirMode)
	if _, refused := errors.AsType[*uv.RefusedError](err); refused {
		return nil // The copy itself may be permitted, and the parent already there.
	}
	return err
}

func (cp *copier) absolute(path string) string {
	return filepath.Clean(uv.FS{Dir: cp.dir}.Resolve(path))
}

func (cp *copier) copyDir(from, to string, source *uv.Stat, exists bool) error {
	// The real mode comes last, since it may forbid writing.
	if !exists {
		if err := cp.files.Mkdir(to, source.Mode&0o777|0o700); err != nil {
			return err
		}
	}
	entries, err := cp.files.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := cp.copy(filepath.Join(from, entry.Name), filepath.Join(to, entry.Name), false); err != nil {
			return err
		}
	}
	if exists {
		return nil
	}
	return cp.files.Chmod(to, source.Mode&0o7777)
}

func (cp *copier) copyFile(from, to string, source *uv.Stat, exists bool) error {
	switch {
	case exists && cp.force:
		if err := cp.files.Unlink(to); err != nil {
			return err
		}
	case exists && cp.errorOnExist:
		return refuseCopy("ERR_FS_CP_EEXIST", "Target already exists", syscall.EEXIST, to, "%s already exists", to)
	case exists:
		return nil
	}

	if err := cp.files.CopyFile(from, to, cp.flags); err != nil || !cp.preserveTimestamps {
		return err
	}
	// Copying has just read the source, which may have moved its access time.
	status, err := cp.files.Stat(from)
	if err != nil {
		return err
	}
	return cp.files.Utimes(to, status.Atime, source.Mtime)
}

// linkTarget returns the absolute path that the link at path names.
func (cp *copier) linkTarget(path string) (string, error) {
	target, err := cp.files.Readlink(path)
	if err != nil || filepath.IsAbs(target) {
		return target, err
	}
	return filepath.Join(filepath.Dir(cp.absolute(path)), target), nil
}

func (cp *copier) copyLink(from, to string, exists bool) error {
	target, err := cp.linkTarget(from)
	if err != nil {
		return err
	}
	// If a file is in the way instead, Symlink says so.
	if oldTarget, err := cp.linkTarget(to); exists && err == nil {
		if err := cp.removeOldLink(to, target, oldTarget); err != nil {
			return err
		}
	}

	if cp.verbatimSymlinks {
		target, err = cp.files.Readlink(from)
		if err != nil {
			return err
		}
	}
	return cp.files.Symlink(target, to)
}

func (cp *copier) removeOldLink(link, target, oldTarget string) error {
	if status, err := cp.files.Stat(target); err == nil && status.IsDir() {
		if isWithin(oldTarget, target) {
			return invalidCopy(link, "cannot copy %s to a subdirectory of self %s", target, oldTarget)
		}
		if isWithin(target, oldTarget) {
			return refuseCopy("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", "Cannot overwrite symlink in subdirectory of self",
				syscall.EINVAL, link, "cannot overwrite %s with %s", oldTarget, target)
		}
	}
	return cp.files.Unlink(link)
}

// isWithin reports whether path is dir or lies under it.
func isWithin(path, dir string) bool {
	return strings.HasPrefix(filepath.Clean(path)+"/", uv.JoinPath(filepath.Clean(dir), ""))
}

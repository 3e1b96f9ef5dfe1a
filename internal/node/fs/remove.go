package fs

import (
	"math"
	"syscall"
	"time"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

func (m *module) unlink(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	return job{Work: func() error { return files.Unlink(path) }}
}

func (m *module) rmdir(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	removal := m.removal(c.Argument(1))
	if removal.recursive {
		m.r.Deprecate("DEP0147", "In future versions of Node.js, fs.rmdir(path, { recursive: true }) "+
			"will be removed. Use fs.rm(path, { recursive: true }) instead")
	}

	return job{Work: func() error {
		if removal.recursive {
			if status, err := files.Lstat(path); err != nil {
				return err
			} else if status.IsDir() {
				return removal.run(files, path)
			}
		}
		return files.Rmdir(path)
	}}
}

func (m *module) rm(c call) job {
	files, path := m.path(c.Argument(0), "path", writing)
	removal := m.removal(c.Argument(1))
	force := m.strictFlag(c.Argument(1), "force", false)

	return job{Work: func() error {
		status, err := files.Lstat(path)
		switch {
		case force && failedWith(err, syscall.ENOENT):
			return nil
		case err != nil:
			return err
		case status.IsDir() && !removal.recursive:
			return &refusal{"ERR_FS_EISDIR", "Path is a directory", "rm", syscall.EISDIR, "is a directory", path}
		}
		return removal.run(files, path)
	}}
}

// removal holds the options that rm and rmdir share.
type removal struct {
	recursive  bool
	maxRetries int
	retryDelay time.Duration
}

func (m *module) removal(options value) removal {
	if !jsbind.IsUndefined(options) {
		m.r.CheckObject(options, "options")
	}
	return removal{
		recursive:  m.strictFlag(options, "recursive", false),
		retryDelay: time.Duration(m.r.IntOption(options, "retryDelay", 100, 0, math.MaxInt32)) * time.Millisecond,
		maxRetries: m.r.IntOption(options, "maxRetries", 0, 0, math.MaxUint32),
	}
}

// run waits one more retryDelay after each failure that might pass.
func (r removal) run(files uv.FS, path string) error {
	for attempt := 1; ; attempt++ {
		err := files.RemoveAll(path)
		if err == nil || attempt > r.maxRetries {
			return err
		}
		switch uv.ErrnoOf(err) {
		case syscall.EBUSY, syscall.EMFILE, syscall.ENFILE, syscall.ENOTEMPTY, syscall.EPERM:
			time.Sleep(time.Duration(attempt) * r.retryDelay)
		default:
			return err
		}
	}
}

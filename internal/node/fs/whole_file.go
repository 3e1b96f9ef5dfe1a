package fs

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// maxFileSize is the most that readFile reads.
const maxFileSize = math.MaxInt32

// wholeFile makes the job that does work on the file named by a path or a
// descriptor. steps is how many trips to the pool that work takes in Node.
func (m *module) wholeFile(target value, o *options, defaultFlags string, steps uint64, work func(uv.File) error) job {
	if isDescriptor(target) {
		file := m.descriptor(target)
		return m.abortable(job{Work: func() error { return work(file) }, Turns: steps}, o.signal)
	}

	flags := o.get("flag")
	if !flags.ToBoolean() && !goja.IsNumber(flags) {
		flags = jsbind.Undefined
	}
	opening := m.opening(target, flags, defaultFlags, o.get("mode"))
	const openAndClose = 2
	return m.abortable(job{Work: func() error { return opening.use(work) }, Turns: steps + openAndClose}, o.signal)
}

func (m *module) readFile(c call) job {
	options := m.options(c.Argument(1))
	var data []byte
	j := m.wholeFile(c.Argument(0), &options, "r", 2, func(file uv.File) (err error) {
		if reader := m.hostReader(file); reader != nil {
			data, err = io.ReadAll(io.LimitReader(reader, maxFileSize))
		} else {
			data, err = readAll(file)
		}
		return err
	})

	j.Result = func() value {
		if !options.hasEncoding {
			return buffer.New(m.r, data)
		}
		buffer.CheckStringLength(m.r, options.encoding, len(data))
		return options.encoding.Adopt(m.r.VM, data)
	}
	return j
}

func readAll(file uv.File) ([]byte, error) {
	status, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// Only a regular file knows its size, and those in /proc claim to be empty.
	size := 0
	if status.Type() == unix.S_IFREG {
		size = int(status.Size)
	}
	if size > maxFileSize {
		return nil, tooLarge(size)
	}

	data, err := file.ReadAll(size, maxFileSize)
	if errors.Is(err, io.ErrShortBuffer) {
		return nil, tooLarge(maxFileSize + 1)
	}
	return data[:len(data):len(data)], err
}

func tooLarge(size int) error {
	return &jsbind.CodedError{
		Kind: "RangeError", Code: "ERR_FS_FILE_TOO_LARGE",
		Message: fmt.Sprintf("File size (%d) is greater than 2 GiB", size),
	}
}

func (m *module) writeFile(c call) job  { return m.store(c, "w") }
func (m *module) appendFile(c call) job { return m.store(c, "a") }

func (m *module) store(c call, defaultFlags string) job {
	options := m.options(c.Argument(2))
	flush := m.flag(options.object, "flush", false)
	data := m.content(c.Argument(1), "data", options.encoding)
	if isDescriptor(c.Argument(0)) {
		if report, ok := m.hostWrite(m.descriptor(c.Argument(0)), data); ok {
			return job{Work: m.transfer(nil, report).Work}
		}
	}

	return m.wholeFile(c.Argument(0), &options, defaultFlags, 1, func(file uv.File) error {
		if err := file.WriteAll(data); err != nil || !flush {
			return err
		}
		return file.Sync()
	})
}

// openAsBlob reads the whole file at once. As in Node, the blob cannot be read once the
// file has changed.
func (m *module) openAsBlob(c call) value {
	r := m.r
	if !jsbind.IsUndefined(c.Argument(1)) {
		r.CheckObject(c.Argument(1), "options")
	}
	blobOptions := r.NewObject()
	jsbind.Define(blobOptions, "type", r.String(r.StringOption(c.Argument(1), "type", "")))

	files, path := m.path(c.Argument(0), "path", reading)
	original, _ := files.Stat(path) // Reading meets any error again.
	j := m.readFile(call{Arguments: []value{c.Argument(0)}})
	content := j.Result
	j.Result = func() value {
		blob := r.Construct(jsbind.Get(r.Require("buffer"), "Blob"), r.NewArray(content()), blobOptions)
		jsbind.StateOf[buffer.Blob](blob).Stale = func() bool {
			current, err := files.Stat(path)
			return err != nil || current.Size != original.Size || current.Mtime != original.Mtime
		}
		return blob
	}
	return r.Async(func(d *jsbind.Deferred) { m.r.Submit(j.Holding(d), jsbind.Settle(d)) })
}

// ReadFile returns the content of a file that a script has named in any form, or throws.
func ReadFile(r *jsbind.Realm, path jsbind.Value) []byte {
	content, _ := r.Bytes(r.Perform(moduleOf(r).readFile(call{Arguments: []value{path}})))
	return content
}

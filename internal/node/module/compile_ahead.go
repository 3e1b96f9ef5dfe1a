package module

import (
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/gonode/gonode/internal/lib/resolve"
)

const maxCompilers = 4

// compileAhead uses idle processors to compile the files that a module is about
// to load. It only guesses: the loader still resolves and reads each file itself,
// and takes a result only if it was made from the very same source.
type compileAhead struct {
	lock    sync.Mutex
	guesses []guess
	workers int

	// jobs has an entry for each file that anyone has started on. It is nil once
	// the loader has taken the file.
	jobs map[string]*compileJob
}

type guess struct {
	specifier, parent string
	imported          bool
}

type compileJob struct {
	done   chan struct{}
	source source
	result compilation
}

// compile returns the compilation of a source, and starts on its dependencies.
func (a *compileAhead) compile(s source, resolver *resolve.Resolver) compilation {
	if job := a.swap(s.filename, nil); job != nil {
		<-job.done
		if job.source == s {
			return job.result
		}
	}
	result := s.compile(nil)
	a.guess(s.filename, result, resolver)
	return result
}

// keep saves a compilation that the loader will want again.
func (a *compileAhead) keep(s source, result compilation) {
	job := &compileJob{make(chan struct{}), s, result}
	close(job.done)
	a.swap(s.filename, job)
}

func (a *compileAhead) swap(filename string, job *compileJob) *compileJob {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.jobs == nil {
		a.jobs = make(map[string]*compileJob)
	}
	old := a.jobs[filename]
	a.jobs[filename] = job
	return old
}

// guess queues a file's dependencies. The loader starts at the first, so the
// workers start at the last.
func (a *compileAhead) guess(parent string, compiled compilation, resolver *resolve.Resolver) {
	var guesses []guess
	if compiled.commonJS != nil {
		for _, specifier := range compiled.commonJS.Requires {
			guesses = append(guesses, guess{specifier, parent, false})
		}
	} else if compiled.module != nil {
		for _, request := range compiled.module.Requests {
			guesses = append(guesses, guess{request.Specifier, parent, true})
		}
	}
	guesses = slices.DeleteFunc(guesses, func(g guess) bool { return resolver.IsBuiltin(g.specifier) })

	limit := min(runtime.GOMAXPROCS(0)-1, maxCompilers)
	if limit == 0 || !path.IsAbs(parent) {
		return
	}

	a.lock.Lock()
	defer a.lock.Unlock()
	a.guesses = append(a.guesses, guesses...)
	for ; a.workers < min(limit, len(a.guesses)); a.workers++ {
		go a.work(resolver.Fork())
	}
}

func (a *compileAhead) work(resolver *resolve.Resolver) {
	for g, ok := a.next(); ok; g, ok = a.next() {
		filename := g.resolve(resolver)
		if !path.IsAbs(filename) || !isCode(filename) {
			continue
		}
		// Reading a pipe would take its contents from the loader.
		if info, err := resolver.Files.Stat(filename); err != nil || !info.Mode().IsRegular() {
			continue
		}
		job := a.claim(filename)
		if job == nil {
			continue
		}

		// The loader meets any error again for itself, and reports it.
		text, readErr := readText(resolver.Files, filename)
		declared, formatErr := declaredFormat(resolver, filename)
		if readErr == nil && formatErr == nil {
			job.source = source{filename, text, declared}
			job.result = job.source.compile(nil)
		}
		close(job.done)
		a.guess(filename, job.result, resolver)
	}
}

// next takes a guess, or retires the calling worker.
func (a *compileAhead) next() (guess, bool) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if len(a.guesses) == 0 {
		a.workers--
		return guess{}, false
	}
	last := a.guesses[len(a.guesses)-1]
	a.guesses = a.guesses[:len(a.guesses)-1]
	return last, true
}

// claim returns a new job for a file, or nil if someone has started on it.
func (a *compileAhead) claim(filename string) *compileJob {
	a.lock.Lock()
	defer a.lock.Unlock()
	if _, started := a.jobs[filename]; started {
		return nil
	}
	a.jobs[filename] = &compileJob{done: make(chan struct{})}
	return a.jobs[filename]
}

// resolve returns the file that is guessed at, or "".
func (g guess) resolve(resolver *resolve.Resolver) string {
	if !g.imported {
		filename, _ := resolver.Require(usualRequirement(g.specifier, g.parent))
		return filename
	}
	if location, err := resolver.Import(g.specifier, resolve.FileURL(g.parent)); err == nil {
		return location.Path
	}
	return ""
}

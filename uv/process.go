package uv

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// defaultPath is searched when the child's environment has no PATH.
const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// ProcessOptions describes a child process.
type ProcessOptions struct {
	// File is the program. Without a slash, it is looked up in the PATH of Env.
	File string
	// Args is the whole argument list, starting with the program's own name.
	Args []string
	// Env holds "NAME=value" entries. Nil means this process's environment.
	Env []string
	// Dir is the child's working directory. Empty means this process's.
	Dir string
	// Stdio gives the child's descriptors from 0 up. Those of the first three that
	// are left out are ignored.
	Stdio []Stdio
	// Detached puts the child in a new session, apart from the terminal's signals.
	Detached bool
	// UID and GID, if not nil, change the child's identity.
	UID, GID *uint32
}

// ExitStatus is how a process ended: by Signal if that is not 0, else with Code.
type ExitStatus struct {
	Code   int
	Signal syscall.Signal
}

// Process is a child process. It is active until the child exits.
type Process struct {
	handle
	watcher watcher
	pid     int
	exited  bool
	onExit  func(ExitStatus)
}

// Spawn starts a child, and calls onExit at the end of the poll phase that finds
// it gone. The Process needs Close only to stop waiting before that. The pipes in
// options.Stdio are the caller's to close, even if Spawn fails: they then read as
// ended.
func (l *Loop) Spawn(options ProcessOptions, onExit func(ExitStatus)) (*Process, error) {
	var files childFiles
	defer files.closeCopies()
	if err := files.open(options.Stdio); err != nil {
		return nil, pathError("spawn", options.File, err)
	}
	pid, err := startProcess(&options, files.descriptors)
	if err != nil {
		return nil, pathError("spawn", options.File, err)
	}

	p := &Process{handle: handle{loop: l, kind: ProcessKeeper}, pid: pid, onExit: onExit}
	p.setActive(true)
	p.watcher.last = true
	p.awaitExit(openPidfd)
	return p, nil
}

func (p *Process) awaitExit(open func(pid int) (int, error)) {
	l := p.loop
	if pidfd, err := open(p.pid); err == nil {
		if l.attach(&p.watcher, p, pidfd) == nil {
			l.watch(&p.watcher, poller.Readable)
			return
		}
		_ = unix.Close(pidfd)
	}

	// Without a descriptor for the child, a thread has to wait for it.
	go func() {
		status := reap(p.pid)
		l.send(&l.inbox.queued.signals, messageFunc(func() { p.exit(status) }))
	}()
}

func startProcess(options *ProcessOptions, files []uintptr) (pid int, err error) {
	attributes := syscall.ProcAttr{
		Dir: options.Dir, Env: options.Env, Files: files,
		Sys: &syscall.SysProcAttr{Setsid: options.Detached, Credential: credential(options)},
	}
	if attributes.Env == nil {
		attributes.Env = os.Environ()
	}

	program, err := findProgram(options.File, FS{Dir: options.Dir}, attributes.Env)
	if err != nil {
		return 0, err
	}
	pid, err = syscall.ForkExec(program, options.Args, &attributes)
	if errors.Is(err, syscall.ENOEXEC) && len(options.Args) > 0 {
		// As for execvp, an executable with no #! line is a shell script.
		const shell = "/bin/sh"
		pid, err = syscall.ForkExec(shell, append([]string{shell, program}, options.Args[1:]...), &attributes)
	}
	return pid, err
}

func credential(options *ProcessOptions) *syscall.Credential {
	if options.UID == nil && options.GID == nil {
		return nil
	}
	// Only root can drop its supplementary groups, and it must.
	identity := &syscall.Credential{Uid: uint32(os.Getuid()), Gid: uint32(os.Getgid()), NoSetGroups: os.Geteuid() != 0}
	if options.UID != nil {
		identity.Uid = *options.UID
	}
	if options.GID != nil {
		identity.Gid = *options.GID
	}
	return identity
}

// findProgram searches the child's PATH, from the child's directory.
func findProgram(file string, child FS, env []string) (string, error) {
	if strings.Contains(file, "/") {
		return file, nil
	}
	search := defaultPath
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			search = value
			break
		}
	}

	failure := syscall.ENOENT
	for dir := range strings.SplitSeq(search, ":") {
		if dir == "" {
			dir = "."
		}
		candidate := JoinPath(dir, file)
		status, err := child.Stat(candidate)
		if err != nil {
			continue
		}
		if status.Type() == unix.S_IFREG && child.Access(candidate, unix.X_OK) == nil {
			return candidate, nil
		}
		failure = syscall.EACCES
	}
	return "", failure
}

// reap waits for one child only, since the others may belong to an embedder.
func reap(pid int) ExitStatus {
	var status unix.WaitStatus
	_ = retry(func() error { // ECHILD means that other code took the status
		_, err := unix.Wait4(pid, &status, 0, nil)
		return err
	})
	if status.Signaled() {
		return ExitStatus{Signal: status.Signal()}
	}
	return ExitStatus{Code: status.ExitStatus()}
}

func (p *Process) ready(poller.Events) { p.exit(reap(p.pid)) }

func (p *Process) exit(status ExitStatus) {
	p.exited = true
	p.setActive(false)
	p.releasePidfd()
	if !p.closing {
		p.onExit(status)
	}
}

func (p *Process) releasePidfd() {
	if p.watcher.attached() {
		p.loop.detach(&p.watcher)
		_ = unix.Close(int(p.watcher.fd))
	}
}

// Pid returns the child's process id.
func (p *Process) Pid() int { return p.pid }

// Kill sends the child a signal. It fails with ESRCH after an exit or Close, when
// the id may belong to another process.
func (p *Process) Kill(sig syscall.Signal) error {
	if p.exited || p.closing {
		return newError("kill", syscall.ESRCH)
	}
	return newError("kill", unix.Kill(p.pid, sig))
}

// Close stops waiting for the child, which goes on running. done, if not nil,
// runs in the close phase.
func (p *Process) Close(done func()) {
	if p.beginClose(done) && p.watcher.attached() {
		p.releasePidfd()
		go reap(p.pid) // or it would linger as a zombie
	}
}

// Package constants owns the system's numbers as scripts see them: fs.constants,
// os.constants and the older node:constants, which has them all in one object.
package constants

import (
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
)

type constant struct {
	name  string
	value int
}

func fileConstants() []constant {
	return append([]constant{
		{"UV_FS_SYMLINK_DIR", 1}, {"UV_FS_SYMLINK_JUNCTION", 2}, {"UV_FS_O_FILEMAP", 0},
		{"UV_DIRENT_UNKNOWN", 0}, {"UV_DIRENT_FILE", 1}, {"UV_DIRENT_DIR", 2}, {"UV_DIRENT_LINK", 3},
		{"UV_DIRENT_FIFO", 4}, {"UV_DIRENT_SOCKET", 5}, {"UV_DIRENT_CHAR", 6}, {"UV_DIRENT_BLOCK", 7},

		{"S_IFMT", unix.S_IFMT}, {"S_IFREG", unix.S_IFREG}, {"S_IFDIR", unix.S_IFDIR}, {"S_IFCHR", unix.S_IFCHR},
		{"S_IFBLK", unix.S_IFBLK}, {"S_IFIFO", unix.S_IFIFO}, {"S_IFLNK", unix.S_IFLNK}, {"S_IFSOCK", unix.S_IFSOCK},

		{"S_IRWXU", 0o700}, {"S_IRUSR", 0o400}, {"S_IWUSR", 0o200}, {"S_IXUSR", 0o100},
		{"S_IRWXG", 0o070}, {"S_IRGRP", 0o040}, {"S_IWGRP", 0o020}, {"S_IXGRP", 0o010},
		{"S_IRWXO", 0o007}, {"S_IROTH", 0o004}, {"S_IWOTH", 0o002}, {"S_IXOTH", 0o001},
		{"F_OK", unix.F_OK}, {"R_OK", unix.R_OK}, {"W_OK", unix.W_OK}, {"X_OK", unix.X_OK},

		{"UV_FS_COPYFILE_EXCL", 1}, {"COPYFILE_EXCL", 1},
		{"UV_FS_COPYFILE_FICLONE", 2}, {"COPYFILE_FICLONE", 2},
		{"UV_FS_COPYFILE_FICLONE_FORCE", 4}, {"COPYFILE_FICLONE_FORCE", 4},

		{"O_RDONLY", unix.O_RDONLY}, {"O_WRONLY", unix.O_WRONLY}, {"O_RDWR", unix.O_RDWR},
		{"O_CREAT", unix.O_CREAT}, {"O_EXCL", unix.O_EXCL}, {"O_NOCTTY", unix.O_NOCTTY}, {"O_TRUNC", unix.O_TRUNC},
		{"O_APPEND", unix.O_APPEND}, {"O_DIRECTORY", unix.O_DIRECTORY}, {"O_NOFOLLOW", unix.O_NOFOLLOW},
		{"O_SYNC", unix.O_SYNC}, {"O_NONBLOCK", unix.O_NONBLOCK},
	}, systemOpenFlags()...)
}

func priorities() []constant {
	return []constant{
		{"PRIORITY_LOW", 19}, {"PRIORITY_BELOW_NORMAL", 10}, {"PRIORITY_NORMAL", 0},
		{"PRIORITY_ABOVE_NORMAL", -7}, {"PRIORITY_HIGH", -14}, {"PRIORITY_HIGHEST", -20},
	}
}

// posixErrors names the error numbers that Node lists, where the system has them.
const posixErrors = `E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY
	ECANCELED ECHILD ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EDQUOT EEXIST EFAULT EFBIG
	EHOSTUNREACH EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE EMULTIHOP
	ENAMETOOLONG ENETDOWN ENETRESET ENETUNREACH ENFILE ENOBUFS ENODATA ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM
	ENOMSG ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTCONN ENOTDIR ENOTEMPTY ENOTSOCK ENOTSUP ENOTTY ENXIO
	EOPNOTSUPP EOVERFLOW EPERM EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ESTALE ETIME
	ETIMEDOUT ETXTBSY EWOULDBLOCK EXDEV`

func errorNumbers() (list []constant) {
	// Of a number with two names, the search below finds just one.
	numbers := map[string]syscall.Errno{
		"EAGAIN": unix.EAGAIN, "EWOULDBLOCK": unix.EWOULDBLOCK, "ENOTSUP": unix.ENOTSUP, "EOPNOTSUPP": unix.EOPNOTSUPP,
	}
	for errno := range syscall.Errno(256) {
		numbers[unix.ErrnoName(errno)] = errno
	}
	for name := range strings.FieldsSeq(posixErrors) {
		if errno, ok := numbers[name]; ok {
			list = append(list, constant{name, int(errno)})
		}
	}
	return list
}

func signals() (list []constant) {
	for number := range syscall.Signal(32) {
		if name := unix.SignalName(number); name != "" {
			list = append(list, constant{name, int(number)})
		}
	}
	return append(list, signalAliases()...)
}

// Signal returns the number of a signal with a name such as "SIGTERM", or 0.
func Signal(name string) syscall.Signal {
	for _, alias := range signalAliases() {
		if alias.name == name {
			return syscall.Signal(alias.value)
		}
	}
	return unix.SignalNum(name)
}

func newTable(r *jsbind.Realm, list []constant) *jsbind.Object {
	table := r.CreateObject(nil)
	for _, c := range list {
		jsbind.DefineConstant(table, c.name, r.Int(c.value))
	}
	return table
}

func freeze(r *jsbind.Realm, object *jsbind.Object) jsbind.Value {
	return r.Invoke(r.Intrinsic("Object"), "freeze", object)
}

type fileTable struct{ object *jsbind.Object }

// FS returns fs.constants.
func FS(r *jsbind.Realm) jsbind.Value {
	return jsbind.Shared(r, func(t *fileTable, r *jsbind.Realm) { t.object = newTable(r, fileConstants()) }).object
}

// OS builds os.constants.
func OS(r *jsbind.Realm) jsbind.Value {
	table := newTable(r, []constant{{"UV_UDP_REUSEADDR", 4}})
	jsbind.Define(table, "dlopen", newTable(r, dlopenFlags()))
	jsbind.Define(table, "errno", newTable(r, errorNumbers()))
	jsbind.Define(table, "signals", freeze(r, newTable(r, signals())))
	jsbind.Define(table, "priority", newTable(r, priorities()))
	return table
}

// Module builds node:constants.
func Module(r *jsbind.Realm) jsbind.Value {
	table := newTable(r, slices.Concat(dlopenFlags(), errorNumbers(), priorities(), signals(), fileConstants()))
	r.Check(table.SetPrototype(r.Intrinsic("Object.prototype")))
	r.Invoke(r.Intrinsic("Object"), "assign", table, jsbind.Get(r.Require("crypto"), "constants"))
	return freeze(r, table)
}

package fs

import (
	"math"
	"math/big"

	"github.com/dop251/goja"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// fileKinds lists the tests that Stats and Dirent share.
var fileKinds = [...]struct {
	test     string
	modeBits int64
	dirent   int
}{
	{"isFile", unix.S_IFREG, direntFile},
	{"isDirectory", unix.S_IFDIR, direntDirectory},
	{"isSymbolicLink", unix.S_IFLNK, direntLink},
	{"isFIFO", unix.S_IFIFO, direntFIFO},
	{"isSocket", unix.S_IFSOCK, direntSocket},
	{"isCharacterDevice", unix.S_IFCHR, direntCharacter},
	{"isBlockDevice", unix.S_IFBLK, direntBlock},
}

// statsFields are the properties of a Stats, in the order of its constructor.
var statsFields = [...]string{
	"dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks",
	"atimeMs", "mtimeMs", "ctimeMs", "birthtimeMs",
}

var timeNames = [...]string{"atime", "mtime", "ctime", "birthtime"}

// statsClasses have no Go state: everything is in an instance's own properties.
type statsClasses struct {
	plain                        *jsbind.Object
	plainPrototype, bigPrototype *jsbind.Object
}

func statsClassesOf(r *jsbind.Realm) *statsClasses { return jsbind.Shared(r, (*statsClasses).setup) }

func (s *statsClasses) setup(r *jsbind.Realm) {
	base := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{Name: "StatsBase"})
	for _, kind := range fileKinds {
		r.Method(base.Prototype, kind.test, 0, func(c call) value {
			return r.Bool(toInt64(jsbind.Get(c.This, "mode"))&unix.S_IFMT == kind.modeBits)
		})
	}

	plain := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{
		Name: "Stats", Length: len(statsFields), Parent: base.Constructor, Style: jsbind.Mixin,
		Init: func(this *jsbind.Object, c call) {
			r.Deprecate("DEP0180", "fs.Stats constructor is deprecated.")
			for i, name := range statsFields {
				jsbind.Set(this, name, c.Argument(i))
			}
		},
	})
	big := jsbind.NewClass[struct{}](r, jsbind.ClassSpec{Name: "BigIntStats", Parent: base.Constructor})
	for _, name := range timeNames {
		addDate(r, plain.Prototype, name)
		addDate(r, big.Prototype, name)
	}
	s.plain, s.plainPrototype, s.bigPrototype = plain.Constructor, plain.Prototype, big.Prototype
}

// addDate defines a Date property that is made on first use.
func addDate(r *jsbind.Realm, prototype *jsbind.Object, name string) {
	keep := func(this, date value) {
		if object, ok := this.(*jsbind.Object); ok && object != prototype {
			// A frozen object makes a new Date each time.
			_ = object.DefineDataProperty(name, date, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
		}
	}
	r.Accessor(prototype, name, func(this value) value {
		milliseconds := jsbind.Get(this, name+"Ms")
		if goja.IsBigInt(milliseconds) {
			milliseconds = r.Int(int(toInt64(milliseconds)))
		}
		date := r.Construct(r.Intrinsic("Date"), r.Number(math.Floor(milliseconds.ToFloat()+0.5)))
		keep(this, date)
		return date
	}, keep)
}

func toInt64(v value) int64 {
	if goja.IsBigInt(v) {
		return v.Export().(*big.Int).Int64()
	}
	return v.ToInteger()
}

func unsigned(r *jsbind.Realm, n uint64, bigint bool) value {
	if bigint {
		return r.VM.ToValue(new(big.Int).SetUint64(n))
	}
	return r.Number(float64(n))
}

func newStats(r *jsbind.Realm, status *uv.Stat, bigint bool) *jsbind.Object {
	prototype := statsClassesOf(r).plainPrototype
	if bigint {
		prototype = statsClassesOf(r).bigPrototype
	}
	var values [len(statsFields)]value

	counts := [...]uint64{
		status.Dev, uint64(status.Mode), status.Nlink, uint64(status.UID), uint64(status.GID),
		status.Rdev, uint64(status.Blksize), status.Ino, uint64(status.Size), uint64(status.Blocks),
	}
	for i, count := range counts {
		values[i] = unsigned(r, count, bigint)
	}

	times := [...]uv.Timespec{status.Atime, status.Mtime, status.Ctime, status.Birthtime}
	for i, t := range times {
		milliseconds := r.Number(float64(t.Sec)*1e3 + float64(t.Nsec)/1e6)
		if bigint {
			milliseconds = r.VM.ToValue(new(big.Int).Quo(nanoseconds(t), big.NewInt(1e6)))
		}
		values[len(counts)+i] = milliseconds
	}

	stats := objects.Fill(r.CreateObject(prototype), statsFields[:], values[:]...)
	if bigint {
		for i, t := range times {
			jsbind.Define(stats, timeNames[i]+"Ns", r.VM.ToValue(nanoseconds(t)))
		}
	}
	return stats
}

func nanoseconds(t uv.Timespec) *big.Int {
	n := big.NewInt(t.Sec)
	return n.Mul(n, big.NewInt(1e9)).Add(n, big.NewInt(t.Nsec))
}

type statFSClass struct{ prototype *jsbind.Object }

func newStatFS(r *jsbind.Realm, status *uv.StatFS, bigint bool) *jsbind.Object {
	class := jsbind.Shared(r, func(class *statFSClass, r *jsbind.Realm) {
		class.prototype = jsbind.NewClass[struct{}](r, jsbind.ClassSpec{Name: "StatFs"}).Prototype
	})
	object := r.CreateObject(class.prototype)
	for _, field := range []struct {
		name  string
		count uint64
	}{
		{"type", status.Type}, {"bsize", status.Bsize}, {"frsize", status.Frsize}, {"blocks", status.Blocks},
		{"bfree", status.Bfree}, {"bavail", status.Bavail}, {"files", status.Files}, {"ffree", status.Ffree},
	} {
		jsbind.Define(object, field.name, unsigned(r, field.count, bigint))
	}
	return object
}

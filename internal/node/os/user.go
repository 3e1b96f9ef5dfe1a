package os

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

type account struct {
	name, home, shell string
	uid, gid          int
}

// currentAccount reads /etc/passwd itself, since package os/user leaves out the
// shell. Accounts that live elsewhere, as on macOS, are described by the
// environment that login set up.
func currentAccount(env *jsbind.Env) (account, error) {
	uid := os.Geteuid()
	passwd, err := os.ReadFile("/etc/passwd")
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return account{}, err
	}
	for line := range strings.Lines(string(passwd)) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) == 7 && fields[2] == strconv.Itoa(uid) {
			gid, _ := strconv.Atoi(fields[3])
			return account{name: fields[0], home: fields[5], shell: fields[6], uid: uid, gid: gid}, nil
		}
	}
	if env.Get("USER") == "" {
		return account{}, syscall.ENOENT
	}
	return account{name: env.Get("USER"), home: env.Get("HOME"), shell: env.Get("SHELL"), uid: uid, gid: os.Getegid()}, nil
}

func homeDir(r *jsbind.Realm) string {
	if home, ok := r.Host.Env.Lookup("HOME"); ok {
		return home
	}
	user, err := currentAccount(&r.Host.Env)
	check(r, "uv_os_homedir", err)
	return user.home
}

func userInfo(r *jsbind.Realm, options jsbind.Value) jsbind.Value {
	encodingName := jsbind.Get(options, "encoding").String()
	text := func(s string) jsbind.Value {
		if encodingName == "buffer" {
			return buffer.New(r, []byte(s))
		}
		as, _ := encoding.Parse(encodingName)
		return as.Decode(r.VM, []byte(s))
	}

	user, err := currentAccount(&r.Host.Env)
	check(r, "uv_os_get_passwd", err)
	info := record(r, field{"uid", r.Int(user.uid)}, field{"gid", r.Int(user.gid)},
		field{"username", text(user.name)}, field{"homedir", text(user.home)}, field{"shell", text(user.shell)})
	r.Check(info.SetPrototype(nil))
	return info
}

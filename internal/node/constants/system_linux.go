package constants

import "golang.org/x/sys/unix"

func systemOpenFlags() []constant {
	return []constant{{"O_DSYNC", unix.O_DSYNC}, {"O_DIRECT", unix.O_DIRECT}, {"O_NOATIME", unix.O_NOATIME}}
}

func signalAliases() []constant {
	return []constant{{"SIGIOT", int(unix.SIGIOT)}, {"SIGPOLL", int(unix.SIGPOLL)}}
}

func dlopenFlags() []constant {
	return []constant{{"RTLD_LAZY", 1}, {"RTLD_NOW", 2}, {"RTLD_GLOBAL", 256}, {"RTLD_LOCAL", 0}, {"RTLD_DEEPBIND", 8}}
}

package constants

import "golang.org/x/sys/unix"

func systemOpenFlags() []constant {
	return []constant{{"O_DSYNC", unix.O_DSYNC}, {"O_SYMLINK", unix.O_SYMLINK}}
}

func signalAliases() []constant {
	return []constant{{"SIGIOT", int(unix.SIGIOT)}}
}

func dlopenFlags() []constant {
	return []constant{{"RTLD_LAZY", 1}, {"RTLD_NOW", 2}, {"RTLD_GLOBAL", 8}, {"RTLD_LOCAL", 4}}
}

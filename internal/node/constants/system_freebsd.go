package constants

import "golang.org/x/sys/unix"

func systemOpenFlags() []constant {
	return []constant{{"O_DIRECT", unix.O_DIRECT}}
}

func signalAliases() []constant {
	return []constant{{"SIGIOT", int(unix.SIGIOT)}}
}

func dlopenFlags() []constant {
	return []constant{{"RTLD_LAZY", 1}, {"RTLD_NOW", 2}, {"RTLD_GLOBAL", 256}, {"RTLD_LOCAL", 0}}
}

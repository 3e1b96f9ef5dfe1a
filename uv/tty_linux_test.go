package uv

import (
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

func openPseudoTerminal(t *testing.T) (keyboard, terminal File) {
	keyboard, err := FS{}.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	check(t, unix.IoctlSetPointerInt(int(keyboard), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard), unix.TIOCGPTN)
	check(t, err)
	terminal, err = FS{}.Open("/dev/pts/"+strconv.Itoa(int(number)), unix.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	t.Cleanup(func() { _, _ = terminal.Close(), keyboard.Close() })
	return keyboard, terminal
}

func TestRawModeReadsKeysAndLeavesNoTrace(t *testing.T) {
	loop := newLoop(t)
	keyboard, terminal := openPseudoTerminal(t)
	before, err := unix.IoctlGetTermios(int(terminal), getTermios)
	check(t, err)

	tty, err := loop.NewTTY(int(terminal))
	check(t, err)
	check(t, tty.SetRawMode(true))
	check(t, keyboard.WriteAll([]byte("\x03")))
	var log journal
	check(t, tty.ReadStart(func(data []byte, _ error) {
		log = append(log, string(data))
		tty.ReadStop()
	}))
	loop.Run(RunDefault)
	log.expect(t, "\x03")

	loop.RestoreModes()
	after, _ := unix.IoctlGetTermios(int(terminal), getTermios)
	flags, _ := unix.FcntlInt(uintptr(terminal), unix.F_GETFL, 0)
	if *after != *before || flags&unix.O_NONBLOCK != 0 {
		t.Errorf("the shell would find mode %+v and flags %#o", after, flags)
	}
}

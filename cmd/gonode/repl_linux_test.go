package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/lib/terminal"
)

func openPseudoTerminal(t *testing.T) (keyboard, device *os.File) {
	descriptor, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Skip(err)
	}
	keyboard = os.NewFile(uintptr(descriptor), "keyboard")
	number, err := unix.IoctlGetUint32(descriptor, unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(descriptor, unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		device, err = os.OpenFile("/dev/pts/"+strconv.Itoa(int(number)), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = keyboard.Close(), device.Close() })
	return keyboard, device
}

// An exchange is keys to press, and what must then appear.
type exchange struct{ keys, shown string }

func converse(t *testing.T, history string, exchanges []exchange) {
	keyboard, device := openPseudoTerminal(t)
	cmd := command(t, gonodePath)
	cmd.Env = append(cmd.Env, "TERM=xterm", "NODE_REPL_HISTORY="+history)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = keyboard.SetDeadline(time.Now().Add(time.Minute))
	for _, e := range append([]exchange{{"", "> "}}, exchanges...) {
		_, err := keyboard.WriteString(e.keys)
		for screen, chunk := "", make([]byte, 4096); !strings.Contains(terminal.StripEscapes(screen), e.shown); {
			if err != nil {
				t.Fatalf("after %q, want %q in %q: %v", e.keys, e.shown, screen, err)
			}
			var n int
			n, err = keyboard.Read(chunk)
			screen += string(chunk[:n])
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestREPLOnATerminal(t *testing.T) {
	history := filepath.Join(t.TempDir(), "history")
	converse(t, history, []exchange{
		{"const answer = { value: await 42 }\r", "undefined\r\n> "},
		{"answ\t", "answer"},
		{".val\t", "ue"},
		{"\r", "42\r\n> "},
		{"[_,\r", "| "},
		{"1]\r", "[ 42, 1 ]\r\n> "},
		{"void setTimeout(() => { throw new Error('la' + 'te') })\r", "Uncaught Error: late\r\n> "},
		{"console.log('spin' + 'ning'); for (;;);\r", "spinning"},
		{"\x03", "ERR_SCRIPT_EXECUTION_INTERRUPTED'\r\n}\r\n> "},
		{"await new Promise(() => setTimeout(console.log, 1, 'wait' + 'ing'))\r", "waiting"},
		{"\x03", "ERR_SCRIPT_EXECUTION_INTERRUPTED'\r\n}\r\n> "},
		{"answer.value\r", "42\r\n> "},
		{"6 * 9\r", "54\r\n> "},
		{"\x04", ""},
	})
	converse(t, history, []exchange{{"\x1b[A\r", "54\r\n> "}, {"\x03", "Ctrl+C again"}, {"\x03", ""}})
}

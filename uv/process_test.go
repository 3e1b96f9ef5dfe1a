package uv

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAChildTalksOverPipes(t *testing.T) {
	loop := newLoop(t)
	input, output := loop.NewPipe(), loop.NewPipe()
	var status ExitStatus
	_, err := loop.Spawn(ProcessOptions{
		File: "sh", Args: []string{"sh", "-c", `cat; echo "$WORD $PWD"; exit 3`},
		Env: []string{"WORD=word"}, Dir: "/",
		Stdio: []Stdio{ConnectPipe(input), ConnectPipe(output)},
	}, func(exit ExitStatus) { status = exit })
	check(t, err)

	input.Write(nil, []byte("input "))
	input.Shutdown(nil)
	received := collect(t, &output.Stream)
	loop.Run(RunDefault)
	if string(*received) != "input word /\n" || status != (ExitStatus{Code: 3}) {
		t.Errorf("got %q and %+v", *received, status)
	}
}

func TestKillEndsAChildOnce(t *testing.T) {
	loop := newLoop(t)
	var status ExitStatus
	child, err := loop.Spawn(ProcessOptions{File: "sleep", Args: []string{"sleep", "60"}},
		func(exit ExitStatus) { status = exit })
	check(t, err)
	check(t, child.Kill(syscall.SIGTERM))

	loop.Run(RunDefault)
	if status.Signal != syscall.SIGTERM {
		t.Errorf("got %+v", status)
	}
	checkIs(t, child.Kill(syscall.SIGTERM), syscall.ESRCH)
}

func TestSpawnSearchesTheChildsPath(t *testing.T) {
	loop, dir := newLoop(t), t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "bare-script"), []byte("exit 7\n"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, "data"), nil, 0o600))
	var status ExitStatus
	spawn := func(file string) error {
		_, err := loop.Spawn(ProcessOptions{File: file, Args: []string{file}, Env: []string{"PATH=/none:."}, Dir: dir},
			func(exit ExitStatus) { status = exit })
		return err
	}

	checkIs(t, spawn("sh"), syscall.ENOENT)
	checkIs(t, spawn("data"), syscall.EACCES)
	check(t, spawn("bare-script"))
	loop.Run(RunDefault)
	if status.Code != 7 {
		t.Errorf("got %+v", status)
	}
}

func TestTheLoopReapsOnlyItsOwnChildren(t *testing.T) {
	foreign := exec.Command("true")
	check(t, foreign.Start())

	loop := newLoop(t)
	_, err := loop.Spawn(ProcessOptions{File: "true", Args: []string{"true"}}, func(ExitStatus) {})
	check(t, err)
	loop.Run(RunDefault)
	check(t, foreign.Wait())
}

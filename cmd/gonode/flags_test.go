package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// project writes files to a new directory.
func project(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// A use is a command line, split at spaces, and parts of what it must print.
type use struct {
	args, env, stdin string
	stdout, stderr   string
	code             int
}

func checkUses(t *testing.T, dir string, uses []use) {
	for _, u := range uses {
		cmd := command(t, gonodePath, strings.Fields(u.args)...)
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(u.stdin), append(cmd.Env, strings.Fields(u.env)...)
		got := finish(t, cmd)
		if got.code != u.code || !strings.Contains(got.stdout, u.stdout) || !strings.Contains(got.stderr, u.stderr) ||
			u.stdout == "" && got.stdout != "" || u.stderr == "" && got.stderr != "" {
			t.Errorf("want %+v\ngot %+v", u, got)
		}
	}
}

func TestFlags(t *testing.T) {
	checkUses(t, project(t, map[string]string{"good.mjs": "console.log(await 1)", "bad.js": "let let"}), []use{
		{args: "-c good.mjs"},
		{args: "-c bad.js", stderr: "SyntaxError", code: 1},
		{args: "-c --input-type=commonjs", stdin: "export {}", stderr: "SyntaxError", code: 1},
		{args: "-p Promise.resolve().then(()=>42)", stdout: "Promise { 42 }"},
		{args: "-c --input-type=module", stdin: "export let let", stderr: "[stdin]:1", code: 1},
		{args: "-c -e 1", stderr: "not both", code: exitUsage},
		{args: "--input-type=module", stdin: "console.log(typeof require)", stdout: "undefined"},
		{args: "--input-type=esm", stderr: "use one of commonjs, module", code: exitUsage},
		{args: "--env-fiel=.env", stderr: "did you mean --env-file?", code: exitUsage},
		{args: "--wacth", stderr: "did you mean --watch?", code: exitUsage},
		{args: "--experimental-strip-types --experimental-specifier-resolution node -p 7", stdout: "7"},
		{args: "--max_semi_space_size=64 -p 7", stdout: "7", stderr: "ignoring --max-semi-space-size"},
		{args: "--max_old_space_size=4096 -p 7", stdout: "7"},
		{args: "--max-old-space-size=8 -e for(a=[];;)a.push({})", stderr: "heap out of memory", code: exitOutOfMemory},
		{args: "--no-enable-source-maps -p process.sourceMapsEnabled", env: "NODE_OPTIONS=--enable-source-maps", stdout: "false"},
		{args: "--warnings -e process.emitWarning('w')", env: "NODE_OPTIONS=--no-warnings", stderr: "Warning: w"},
		{args: "-p 1", env: "NODE_OPTIONS=--test", stderr: "--test is not allowed in NODE_OPTIONS", code: exitUsage},
		{args: "--stack-trace-limit=3 -p Error.stackTraceLimit", stdout: "3"},
		{
			args:   "-p ['-r','no_warnings','--import=x','--eval'].map(f=>process.allowedNodeEnvironmentFlags.has(f))",
			stdout: "[ true, true, true, false ]",
		},
	})
}

func TestEnvFiles(t *testing.T) {
	const show = " -p [process.env.A,process.env.B].join()"
	checkUses(t, project(t, map[string]string{
		".env":    "\ufeff# note\r\nexport A='one' # first\r\n\r\nB=two\r\n",
		"later":   "B=three\rA=\"a\\nb\"\r",
		"utf16":   "\xff\xfeA\x00=\x00\xe9\x00",
		"latin1":  "A=caf\xe9",
		"options": "NODE_OPTIONS=--title=mine",
	}), []use{
		{args: "--env-file .env" + show, stdout: "one,two\n"},
		{args: "--env-file .env" + show, env: "A=set", stdout: "set,two\n"},
		{args: "--env-file .env --env-file-if-exists later" + show, stdout: "a\nb,three\n"},
		{args: "--env-file utf16" + show, stdout: "é,\n"},
		{args: "--env-file latin1" + show, stderr: `latin1: "A" is not UTF-8`, code: exitUsage},
		{args: "--env-file absent" + show, stderr: "absent: not found", code: exitUsage},
		{args: "--env-file-if-exists absent" + show, stdout: ",\n", stderr: "Continuing without it"},
		{args: "--env-file options -p process.title", stdout: "mine"},
		{args: "-p process.loadEnvFile(),process.env.A+process.env.B", env: "A=set", stdout: "settwo"},
		{args: "--permission -e process.loadEnvFile()", stderr: "ERR_ACCESS_DENIED", code: 1},
	})
}

func TestTestRunner(t *testing.T) {
	const header = "const { test, describe } = require('node:test');"
	checkUses(t, project(t, map[string]string{
		"a.test.js":                header + "describe('group', () => { test('one'); test.only('two') }); test('three')",
		"test/fails.js":            header + "test('wrong', () => { throw new Error('because') })",
		"crash_test.mjs":           "process.exit(3)",
		"node_modules/x/x.test.js": "process.exit(1)",
		"library.js":               "process.exit(1)",
	}), []use{
		{args: "--test --test-concurrency=3", stdout: "ℹ tests 5\nℹ suites 1\nℹ pass 3\nℹ fail 2\n", code: 1},
		{args: "--test test", stdout: "Error: because", code: 1},
		{args: "--test *.test.js", stdout: "ℹ pass 3\nℹ fail 0\n"},
		{args: "--test absent.js", stderr: "Could not find 'absent.js'", code: 1},
		{args: "--test --test-only --test-reporter=tap a.test.js", stdout: "    ok 1 - two\n"},
		{args: "--test-only a.test.js", stdout: "ℹ tests 1\n"},
		{args: "--test --test-name-pattern=/GROUP.o/i a.test.js", stdout: "ℹ tests 1\n"},
		{args: "--test --test-skip-pattern=group a.test.js", stdout: "ℹ tests 1\nℹ suites 0\n"},
	})
}

func TestCPUProfileNamesTheBusyFunction(t *testing.T) {
	dir := project(t, map[string]string{"a.js": "function busy() { for (const t = Date.now(); Date.now() < t + 300;); }\nbusy()"})
	checkUses(t, dir, []use{{args: "--cpu-prof --cpu-prof-dir=out --cpu-prof-name=p a.js"}})
	content, err := os.ReadFile(filepath.Join(dir, "out/p"))
	var got struct {
		Nodes   []struct{ CallFrame struct{ FunctionName string } }
		Samples []int
	}
	if err == nil {
		err = json.Unmarshal(content, &got)
	}
	if err != nil || !slices.ContainsFunc(got.Samples, func(id int) bool { return got.Nodes[id-1].CallFrame.FunctionName == "busy" }) {
		t.Errorf("%v: %s", err, content)
	}
}

func TestToolRunsThroughALinkNamedNode(t *testing.T) {
	dir := project(t, map[string]string{"lib/tool": "#!/usr/bin/env node\nconsole.log(require.main === module, process.argv[2])"})
	for link, target := range map[string]string{"node": gonodePath, "tool": "lib/tool"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	cmd := command(t, "/bin/sh", "-c", "tool --help")
	cmd.Env = append(cmd.Env, "PATH="+dir)
	if got := finish(t, cmd); got.stdout != "true --help\n" {
		t.Errorf("got %+v", got)
	}
}

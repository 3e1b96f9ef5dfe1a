package gonode_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/gonode/gonode"
)

func TestWorkerInheritsSourceAndPermissions(t *testing.T) {
	source := fstest.MapFS{
		"main.js": {Data: []byte(`
			const { Worker } = require('worker_threads');
			try {
				new Worker('./worker.js').on('message', () => process.exit());
			} catch (error) {
				console.log(error.permission);
			}`)},
		"worker.js": {Data: []byte(`
			try {
				require('child_process').execSync('true');
			} catch (error) {
				console.log(error.permission);
			}
			setTimeout(() => { require('worker_threads').parentPort.postMessage(0); for (;;); });`)},
	}
	for allowed, want := range map[bool]string{false: "WorkerThreads\n", true: "ChildProcess\n"} {
		var output bytes.Buffer
		rt, err := gonode.New(gonode.Config{Source: source, Stdout: &output, Permissions: gonode.Permissions{Workers: allowed}})
		if err != nil {
			t.Fatal(err)
		}
		if err := rt.Run(t.Context(), "main.js"); err != nil {
			t.Error(err)
		}
		// Close fails unless the spinning worker has stopped too.
		if err := rt.Close(); err != nil {
			t.Error(err)
		}
		if output.String() != want {
			t.Errorf("with Workers %v, got %q, want %q", allowed, output.String(), want)
		}
	}
}

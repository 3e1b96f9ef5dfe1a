package gonode_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

var (
	misuseCalls = flag.Int("misuse", 4, "how many times the misuse tests call each function")
	misuseSeed  = flag.Int("misuse-seed", 1, "the seed of their arguments, from 1 up")
)

// The zero Config grants nothing, so no call can reach a file, process or address.
func TestMisuseIsAScriptError(t *testing.T) {
	var modules []string
	check(t, start(t, gonode.Config{}).Eval(t.Context(), `process.getBuiltinModule("module").builtinModules`, &modules))

	// The test runner and the REPL take over their runtime, and the rest are aliases.
	modules = slices.DeleteFunc(modules, func(name string) bool {
		return name[0] == '_' || slices.Contains([]string{"node:test", "repl", "sys", "assert/strict", "path/posix"}, name)
	})
	for _, name := range append(modules, "globalThis") {
		t.Run(strings.ReplaceAll(name, "/", "_"), func(t *testing.T) {
			t.Parallel()
			misuse(t, name, gonode.Config{}, nil)
		})
	}
}

// These modules do little until they are let at something. Each gets an empty
// directory, and no address but that of the test's own peers.
func TestMisuseWithPermissionsIsAScriptError(t *testing.T) {
	limitFileSize(t)
	port := startPeers(t)
	key, err := os.ReadFile("internal/node/tls/testdata/keys/server.key")
	check(t, err)
	cert, err := os.ReadFile("internal/node/tls/testdata/keys/server.pem")
	check(t, err)

	for _, name := range []string{"fs", "fs/promises", "net", "http", "tls", "https", "dgram", "dns", "child_process", "worker_threads"} {
		t.Run(strings.ReplaceAll(name, "/", "_"), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			config := gonode.Config{Dir: dir, Env: []string{"PATH=" + dir}, Permissions: gonode.Permissions{
				Read: []string{dir}, Write: []string{dir},
				Connect: []string{fmt.Sprint("127.0.0.1:", port)}, Listen: []string{"127.0.0.1"},
				ChildProcesses: name == "child_process", Workers: name == "worker_threads",
			}}
			misuse(t, name, config, &surroundings{Port: port, Key: string(key), Cert: string(cert)})
		})
	}
}

type surroundings struct {
	Port int    `json:"port"`
	Key  string `json:"key"`
	Cert string `json:"cert"`
}

// limitFileSize keeps a huge length from filling the disk.
func limitFileSize(t *testing.T) {
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: min(limit.Cur, 16<<20), Max: limit.Max}))
	t.Cleanup(func() { check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) })
}

// startPeers starts an HTTPS server, and echoes the datagrams sent to the same port.
func startPeers(t *testing.T) (port int) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	address := server.Listener.Addr().(*net.TCPAddr).AddrPort()
	echo, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
	if errors.Is(err, syscall.EADDRINUSE) {
		server.Close()
		return startPeers(t)
	}
	check(t, err)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	t.Cleanup(func() { check(t, echo.Close()) })

	go func() {
		for data := make([]byte, 512); ; {
			size, from, err := echo.ReadFromUDP(data)
			if err != nil {
				return
			}
			_, _ = echo.WriteToUDP(data[:size], from) // The sender may have gone.
		}
	}()
	return int(address.Port())
}

func misuse(t *testing.T, module string, config gonode.Config, around *surroundings) {
	script, err := os.ReadFile("testdata/misuse.js")
	check(t, err)
	latest := make(chan string, 1)
	latest <- "nothing"
	var panics []string
	host := gonode.Exports{
		"module":       module,
		"calls":        *misuseCalls,
		"seed":         *misuseSeed,
		"surroundings": around,
		"begin":        func(call string) { <-latest; latest <- call },
		"panicked": func(call, message string) {
			// One report for each place is enough.
			if place := panicPlace(message); !slices.Contains(panics, place) {
				panics = append(panics, place)
				t.Errorf("%s: %s", call, place)
			}
		},
	}
	config.Modules, config.CallbackTimeout = map[string]gonode.HostModule{"host": host}, time.Minute
	rt := start(t, config)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	if err := rt.RunSource(ctx, "misuse.js", string(script)); err != nil {
		t.Errorf("after %s: %v", <-latest, err)
	}
}

// panicPlace shortens the report of a Go panic to its cause and our innermost frames.
func panicPlace(message string) string {
	cause, _, _ := strings.Cut(message, "\n")
	_, stack, _ := strings.Cut(message[max(strings.LastIndex(message, "\npanic("), 0):], "\n")
	place := []string{cause}
	for line := range strings.Lines(stack) {
		ours := strings.Contains(line, "/internal/") || strings.Contains(line, "/jsbind/")
		if ours && strings.HasPrefix(line, "\t") && len(place) < 3 {
			place = append(place, strings.Fields(line)[0])
		}
	}
	return strings.Join(place, "\n\t")
}

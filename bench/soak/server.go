package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	_ "embed"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gonode/gonode"
)

//go:embed server.cjs
var serverSource string

// usage is what the server holds, and how its 10 ms timer has fared since the last reading.
type usage struct {
	Heap                    uint64
	Descriptors, Goroutines int
	Ticks                   int
	LongestGap              float64 // in milliseconds
}

func (u usage) String() string {
	return fmt.Sprintf("heap %d KiB, %d descriptors, %d goroutines", u.Heap>>10, u.Descriptors, u.Goroutines)
}

func measure() (usage, error) {
	// The second collection empties what the first moved aside in each sync.Pool.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := os.ReadDir("/dev/fd")
	return usage{Heap: memory.HeapAlloc, Descriptors: len(descriptors), Goroutines: runtime.NumGoroutine()}, err
}

// serve runs in a process of its own, so that the clients do not count towards its usage.
func serve(dir string) error {
	rt, err := gonode.New(gonode.Config{
		Permissions: gonode.AllowAll(),
		Modules:     map[string]gonode.HostModule{"host": gonode.Exports{"measure": measure}},
		Dir:         dir,
		Stdin:       os.Stdin,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
	})
	if err != nil {
		return err
	}
	return errors.Join(rt.RunSource(context.Background(), "server.cjs", serverSource), rt.Close())
}

// A server is the parent's view of that process. It answers each line with its usage.
type server struct {
	Plain, Secure string // addresses

	roots   *x509.CertPool
	command *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
	dir     string
}

func startServer() (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s := &server{roots: x509.NewCertPool()}
	s.dir, err = os.MkdirTemp("", "soak")
	if err != nil {
		return nil, err
	}
	if err := s.writeCertificate(); err != nil {
		return nil, err
	}

	s.command = exec.Command(self, "-serve", s.dir)
	s.command.Stderr = os.Stderr
	s.input, err = s.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	s.output = json.NewDecoder(output)
	return s, s.output.Decode(s)
}

func (s *server) writeCertificate() error {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().AddDate(1, 0, 0)}
	template.Subject.CommonName = "soak"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return err
	}
	key, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	both := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	s.roots.AppendCertsFromPEM(both)
	both = append(both, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	return os.WriteFile(filepath.Join(s.dir, "identity.pem"), both, 0o600)
}

func (s *server) usage() (u usage, err error) {
	_, err = io.WriteString(s.input, "\n")
	if err == nil {
		err = s.output.Decode(&u)
	}
	if err != nil {
		return u, fmt.Errorf("the server has gone: %w", err)
	}
	return u, nil
}

// settledUsage waits until the server has stopped closing what its clients left.
func (s *server) settledUsage() (usage, error) {
	for previous := -1; ; {
		time.Sleep(500 * time.Millisecond)
		u, err := s.usage()
		if err != nil || u.Descriptors == previous {
			return u, err
		}
		previous = u.Descriptors
	}
}

func (s *server) stop() {
	if err := errors.Join(s.input.Close(), s.command.Wait(), os.RemoveAll(s.dir)); err != nil {
		fmt.Fprintln(os.Stderr, "soak: stopping the server:", err)
	}
}

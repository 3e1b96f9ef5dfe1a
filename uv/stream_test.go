package uv

import (
	"bytes"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/phases"
)

func listenTCP(t *testing.T, loop *Loop, onConnection func(server, conn *TCP)) netip.AddrPort {
	server := loop.NewTCP()
	check(t, server.Bind(loopback(), BindOptions{}))
	check(t, server.Listen(16, func(conn *TCP, err error) {
		check(t, err)
		onConnection(server, conn)
	}))
	address, err := server.LocalAddr()
	check(t, err)
	return address
}

func TestQueuedWritesArriveWholeAndInOrder(t *testing.T) {
	loop := newLoop(t)
	var received *[]byte
	address := listenTCP(t, loop, func(server, conn *TCP) {
		server.Close(nil)
		received = collect(t, &conn.Stream)
	})
	client := loop.NewTCP()
	client.Connect(address, func(err error) { check(t, err) })

	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	var sent []byte
	const writes = 200
	completed := 0
	for i := range writes {
		buffers := make([][]byte, random.IntN(3)*random.IntN(150))
		for j := range buffers {
			buffers[j] = make([]byte, random.IntN(3)*random.IntN(2000))
			_, _ = source.Read(buffers[j])
			sent = append(sent, buffers[j]...)
		}
		client.Write(func(err error) {
			if err != nil || i != completed {
				t.Fatalf("write %d ended in place %d: %v", i, completed, err)
			}
			completed++
		}, buffers...)
	}
	if client.WriteQueueSize() != len(sent) {
		t.Errorf("%d bytes queued of %d", client.WriteQueueSize(), len(sent))
	}
	client.Shutdown(func(err error) {
		if err != nil || completed != writes {
			t.Errorf("shut down after %d writes: %v", completed, err)
		}
	})

	loop.Run(RunDefault)
	if !bytes.Equal(*received, sent) {
		t.Errorf("received %d bytes that differ from the %d sent", len(*received), len(sent))
	}
}

func TestAnImmediateWriteCompletesInThePendingPhase(t *testing.T) {
	loop := newLoop(t)
	a, _ := pipePair(t, loop)
	var log journal
	notePhase := func(error) { log = append(log, loop.Phase().String()) }
	a.Write(notePhase, []byte("x"))
	a.Shutdown(notePhase)
	a.Write(func(err error) { checkIs(t, err, syscall.EPIPE) }, []byte("late"))

	loop.Run(RunDefault)
	log.expect(t, "pending", "pending")
}

func TestCloseCancelsRequestsBeforeItsOwnCallback(t *testing.T) {
	loop := newLoop(t)
	a, _ := pipePair(t, loop)
	var log journal
	noteError := func(err error) { log = append(log, ErrnoName(ErrnoOf(err))) }
	a.Write(noteError, make([]byte, 8<<20))
	if count, err := a.TryWrite([]byte("out of turn")); count != 0 || err != nil {
		t.Errorf("TryWrite passed the queue: %d, %v", count, err)
	}
	a.Shutdown(noteError)
	a.Close(log.note("closed"))

	loop.Run(RunDefault)
	log.expect(t, "ECANCELED", "ECANCELED", "closed")
}

func TestWritingToABrokenPipeIsAnErrorNotASignal(t *testing.T) {
	loop := newLoop(t)
	var ends [2]int
	check(t, unix.Pipe(ends[:]))
	check(t, unix.Close(ends[0]))
	pipe := loop.NewPipe()
	check(t, pipe.Open(ends[1]))

	_, err := pipe.TryWrite([]byte("x"))
	checkIs(t, err, syscall.EPIPE)
}

func TestConnectErrorsArriveLater(t *testing.T) {
	loop := newLoop(t)
	// macOS does not refuse, but ignores, a connection to a port that is bound and not listening.
	bound := loop.NewTCP()
	check(t, bound.Bind(loopback(), BindOptions{}))
	address, _ := bound.LocalAddr()
	bound.Close(nil)

	var refused, missing error
	loop.NewTCP().Connect(address, func(err error) { refused = err })
	loop.NewPipe().Connect(filepath.Join(socketDir(t), "none"), func(err error) { missing = err })
	if refused != nil || missing != nil {
		t.Error("called back from inside Connect")
	}
	loop.Run(RunDefault)
	checkIs(t, refused, syscall.ECONNREFUSED)
	checkIs(t, missing, fs.ErrNotExist)
}

func TestCloseResetIsSeenByThePeer(t *testing.T) {
	loop := newLoop(t)
	var failure error
	address := listenTCP(t, loop, func(server, conn *TCP) {
		server.Close(nil)
		check(t, conn.ReadStart(func(_ []byte, err error) { failure = err }))
	})
	client := loop.NewTCP()
	client.Connect(address, func(error) { check(t, client.CloseReset(nil)) })

	loop.Run(RunDefault)
	checkIs(t, failure, syscall.ECONNRESET)
}

func TestAcceptBacksOffWhileDescriptorsAreShort(t *testing.T) {
	loop := newLoop(t)
	accepted := false
	address := listenTCP(t, loop, func(server, _ *TCP) {
		accepted = true
		server.Close(nil)
	})
	client, err := net.Dial("tcp", address.String())
	check(t, err)
	defer client.Close() //nolint:errcheck

	var limit unix.Rlimit
	check(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 3, Max: limit.Max}))
	loop.NewTimer(func() { check(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)) }).Start(20*time.Millisecond, 0)

	loop.Run(RunDefault)
	if !accepted || loop.Turns() > 50 {
		t.Errorf("accepted: %v, after %d turns", accepted, loop.Turns())
	}
}

func TestAFileThatCannotBePolledIsStillRead(t *testing.T) {
	loop := newLoop(t)
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte("content"), 0o600))
	file, err := FS{}.Open(path, unix.O_RDONLY, 0)
	check(t, err)

	pipe := loop.NewPipe()
	check(t, pipe.Open(int(file)))
	received := collect(t, &pipe.Stream)
	loop.Run(RunDefault)
	if string(*received) != "content" {
		t.Errorf("read %q", *received)
	}
}

func TestAClosedSocketIsSilentThoughADuplicateIsOpen(t *testing.T) {
	loop := newLoop(t)
	a, b := pipePair(t, loop)
	collect(t, &a.Stream)
	loop.Run(RunNoWait)
	duplicate, err := Dup(a.Fd())
	check(t, err)
	defer unix.Close(duplicate) //nolint:errcheck

	collect(t, &b.Stream)
	b.Write(nil, []byte("x"))
	a.Close(nil)
	if events, _ := loop.poller.Wait(0); len(events) != 0 {
		t.Errorf("the kernel still reports %v", events)
	}
}

func TestAUnixSocketPassesDescriptorsAndRemovesItsFile(t *testing.T) {
	loop := newLoop(t)
	path := filepath.Join(t.TempDir(), "s")
	reader, writer, err := os.Pipe()
	check(t, err)

	server := loop.NewPipe()
	check(t, server.Bind(path))
	check(t, server.Listen(1, func(conn *Pipe, err error) {
		check(t, err)
		server.Close(nil)
		conn.ReceiveDescriptors()
		check(t, conn.ReadStart(func(data []byte, _ error) {
			if fd, ok := conn.TakeDescriptor(); ok {
				check(t, File(fd).WriteAll(data))
				check(t, File(fd).Close())
			}
		}))
	}))

	client := loop.NewPipe()
	client.Connect(path, func(err error) { check(t, err) })
	passed, err := Dup(int(writer.Fd()))
	check(t, err)
	client.WriteDescriptor(nil, []byte("relayed"), passed)
	check(t, writer.Close())
	client.Shutdown(nil)
	loop.Run(RunDefault)

	if relayed, _ := io.ReadAll(reader); string(relayed) != "relayed" {
		t.Errorf("got %q", relayed)
	}
	_, err = os.Stat(path)
	checkIs(t, err, fs.ErrNotExist)
}

func TestUDPRoundTrip(t *testing.T) {
	loop := newLoop(t)
	server, client := loop.NewUDP(), loop.NewUDP()
	check(t, server.Bind(loopback(), BindOptions{}))
	check(t, server.ReceiveStart(func(data []byte, from netip.AddrPort, _ error) {
		check(t, server.TrySend(from, []byte("re: "), data))
		server.Close(nil)
	}))
	address, _ := server.LocalAddr()

	var log journal
	check(t, client.Connect(address))
	client.Send(func(err error) {
		if err == nil && loop.Phase() == phases.Pending {
			log = append(log, "sent")
		}
	}, netip.AddrPort{}, []byte("ping"))
	check(t, client.ReceiveStart(func(data []byte, _ netip.AddrPort, _ error) {
		log = append(log, string(data))
		client.ReceiveStop()
	}))
	loop.Run(RunDefault)
	log.expect(t, "sent", "re: ping")

	check(t, client.Disconnect())
	_, err := client.PeerAddr()
	checkIs(t, err, syscall.ENOTCONN)
}

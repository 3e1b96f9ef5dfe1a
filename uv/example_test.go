package uv_test

import (
	"bytes"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/gonode/gonode/uv"
)

// A TCP echo server with back-pressure, and a client on the same loop.
func Example_echoServer() {
	loop, err := uv.NewLoop(uv.Options{})
	must(err)
	defer func() { must(loop.Close()) }()

	server := loop.NewTCP()
	must(server.Bind(netip.MustParseAddrPort("127.0.0.1:0"), uv.BindOptions{}))
	must(server.Listen(128, func(conn *uv.TCP, err error) {
		must(err)
		echo(conn)
	}))
	address, err := server.LocalAddr()
	must(err)

	client := loop.NewTCP()
	client.Connect(address, func(err error) {
		must(err)
		client.Write(must, []byte("hello"))
		must(client.ReadStart(func(data []byte, err error) {
			must(err)
			fmt.Printf("echoed %q\n", data)
			client.Close(nil)
			server.Close(nil)
		}))
	})

	loop.Run(uv.RunDefault)
	// Output: echoed "hello"
}

// echo reads no more until what it has read is written.
func echo(conn *uv.TCP) {
	must(conn.ReadStart(func(data []byte, err error) {
		if err != nil {
			conn.Close(nil)
			return
		}
		conn.ReadStop()
		conn.Write(func(err error) {
			if err != nil || conn.Closing() {
				conn.Close(nil)
				return
			}
			echo(conn)
		}, bytes.Clone(data))
	}))
}

func ExampleLoop_QueueWork() {
	loop, err := uv.NewLoop(uv.Options{})
	must(err)
	defer func() { must(loop.Close()) }()

	var answer int
	loop.QueueWork(func() {
		time.Sleep(time.Millisecond) // blocks a worker, not the loop
		answer = 42
	}, func(error) {
		fmt.Println(answer, "in the", loop.Phase(), "phase")
	})

	loop.Run(uv.RunDefault)
	// Output: 42 in the poll phase
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Soak checks that a gonode server stays right, and stays the same size, under a
// long run of mixed work from clients that sometimes abort. It then holds many
// connections open at once while a timer runs. All traffic is over loopback.
//
//	go run ./bench/soak -duration 20m
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"time"
)

const (
	warmUpRequests = 300
	// heapSlack allows for pools and caches, which fill at their own pace.
	heapSlack = 1 << 20
	// goroutineSlack allows for the workers of the thread pool, which come and go.
	goroutineSlack = 4
)

func main() {
	duration := flag.Duration("duration", 20*time.Minute, "how long the mixed work lasts")
	rate := flag.Int("rate", 25, "requests each second")
	connections := flag.Int("connections", 10_000, "how many connections to hold open at once")
	serveFrom := flag.String("serve", "", "be the server, with this working directory")
	flag.Parse()

	var err error
	switch {
	case *serveFrom != "":
		err = serve(*serveFrom)
	case *rate < 1:
		err = errors.New("-rate must be at least 1")
	default:
		err = run(*duration, *rate, *connections)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(duration time.Duration, rate, connections int) error {
	server, err := startServer()
	if err != nil {
		return err
	}
	defer server.stop()

	return errors.Join(soak(server, duration, rate), crowd(server, connections))
}

func soak(server *server, duration time.Duration, rate int) error {
	clients := newLoad(server)
	clients.send(warmUpRequests, 100)
	before, err := server.settledUsage()
	if err != nil {
		return err
	}
	fmt.Printf("%8s  %v\n", "warm", before)

	after := before
	for start := time.Now(); time.Since(start) < duration; {
		stretch := min(time.Minute, duration-time.Since(start))
		clients.send(int(stretch.Seconds()*float64(rate)), rate)
		after, err = server.settledUsage()
		if err != nil {
			return err
		}
		fmt.Printf("%8v  %v; %v\n", time.Since(start).Round(time.Second), after, clients)
	}

	switch {
	case clients.wrong.Load() > 0:
		return fmt.Errorf("%d responses were wrong", clients.wrong.Load())
	case after.Heap > before.Heap+heapSlack,
		after.Descriptors > before.Descriptors,
		after.Goroutines > before.Goroutines+goroutineSlack:
		return fmt.Errorf("the server grew from %v to %v", before, after)
	}
	return nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A server is a running server program that has answered one request.
type server struct {
	address, url, body string
	pid                int
	stop               func()
}

func startServer(words []string, path string) (*server, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{address: probe.Addr().String()}
	s.url = "http://" + s.address + "/items/7?name=ada"
	probe.Close()
	_, port, _ := net.SplitHostPort(s.address)

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	cmd, exited := command(ctx, slices.Concat(words, []string{path, port})...), make(chan struct{})
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // It ends by being killed.
		close(exited)
	}()
	s.pid, s.stop = cmd.Process.Pid, func() {
		cancel()
		<-exited
	}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	for {
		if response, err := client.Get(s.url); err == nil {
			body, err := io.ReadAll(response.Body)
			s.body = string(body)
			return s, errors.Join(err, response.Body.Close())
		}
		select {
		case <-exited:
			return nil, errors.New("the server did not answer")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func numberAfter(label string, text []byte) (n float64, unit string, err error) {
	match := regexp.MustCompile(label + `\s+([\d.]+)(\w*)`).FindSubmatch(text)
	if match == nil {
		return 0, "", fmt.Errorf("no %s in %s", label, text)
	}
	n, err = strconv.ParseFloat(string(match[1]), 64)
	return n, string(match[2]), err
}

// loadServer gives the time per request, with the server on one core and wrk on another.
func loadServer(rt runtime, path string) (sample, error) {
	s, err := startServer(slices.Concat([]string{"taskset", "-c", "0"}, rt.command), path)
	if err != nil {
		return sample{}, err
	}
	defer s.stop()
	var report []byte
	for _, duration := range []string{"2s", "3s"} { // The first run warms up a JIT.
		report, err = exec.Command("taskset", "-c", "1", "wrk", "-t1", "-c64", "--latency", "-d"+duration, s.url).Output()
		if err != nil {
			return sample{}, err
		}
	}
	if regexp.MustCompile("Non-2xx|Socket errors").Match(report) {
		return sample{}, errors.New("requests failed")
	}
	rate, _, rateErr := numberAfter("Requests/sec:", report)
	tail, unit, err := numberAfter(" 99%", report)
	return sample{1e6 / rate, s.body, fmt.Sprintf(", p99 %.3g %s", tail, unit)}, errors.Join(rateErr, err)
}

// residentMemory measures the plain server once each connection has had an answer.
func residentMemory(rt runtime, connections int) (sample, error) {
	s, err := startServer(rt.command, "bench/servers/http-plain.cjs")
	if err != nil {
		return sample{}, err
	}
	defer s.stop()
	reply := make([]byte, 1024)
	for range connections {
		conn, err := net.Dial("tcp", s.address)
		if err != nil {
			return sample{}, err
		}
		defer conn.Close()
		_, err = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: bench\r\n\r\n")
		if err == nil {
			_, err = conn.Read(reply)
		}
		if err != nil {
			return sample{}, err
		}
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	if err != nil {
		return sample{}, err
	}
	kibibytes, _, err := numberAfter("VmRSS:", status)
	return sample{cost: kibibytes / 1024}, err
}

package main

import (
	"bytes"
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
	"strings"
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

// numberIn returns what the one group of a pattern matches.
func numberIn(text []byte, pattern string) (float64, error) {
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("nothing matches %s in %s", pattern, text)
	}
	return strconv.ParseFloat(string(match[1]), 64)
}

// cpuTime returns what a process has used, on all its threads.
func cpuTime(pid int) (time.Duration, error) {
	const userField, tick = 11, 10 * time.Millisecond // The fields count from after the process's name.
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	user, userErr := strconv.Atoi(fields[userField])
	system, err := strconv.Atoi(fields[userField+1])
	return time.Duration(user+system) * tick, errors.Join(userErr, err)
}

func memoryInMiB(pid int, field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	kibibytes, err := numberIn(status, field+`:\s+(\d+)`)
	return kibibytes / 1024, err
}

// load keeps a server busy from the second core, and returns how many requests it answered.
func (s *server) load(duration string) (float64, error) {
	report, err := exec.Command("taskset", "-c", "1", "wrk", "-t1", "-c64", "-d"+duration, s.url).Output()
	if err != nil {
		return 0, err
	}
	if regexp.MustCompile("Non-2xx|Socket errors").Match(report) {
		return 0, errors.New("requests failed")
	}
	return numberIn(report, `(\d+) requests in`)
}

// loadServer gives the server's CPU time for a request. Throughput would measure wrk, once a server outruns it.
func loadServer(rt runtime, path string) (sample, error) {
	s, err := startServer(slices.Concat([]string{"taskset", "-c", "0"}, rt.command), path)
	if err != nil {
		return sample{}, err
	}
	defer s.stop()

	_, warmUpErr := s.load("2s")
	before, beforeErr := cpuTime(s.pid)
	requests, loadErr := s.load("3s")
	after, afterErr := cpuTime(s.pid)
	peak, err := memoryInMiB(s.pid, "VmHWM")
	cost := float64((after - before).Microseconds()) / requests
	return sample{cost, s.body, fmt.Sprintf(", %.0f MiB", peak)}, errors.Join(warmUpErr, beforeErr, loadErr, afterErr, err)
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
	resident, err := memoryInMiB(s.pid, "VmRSS")
	return sample{cost: resident}, err
}

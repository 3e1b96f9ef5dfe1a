package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/google/pprof/profile"
)

// startCPUProfile samples the JavaScript of every thread, if --cpu-prof asks for
// that. The function it returns writes the profile, in the format of Chrome's DevTools.
func startCPUProfile(line commandLine) (stop func(), err error) {
	if !line.has("cpu-prof") {
		return func() {}, nil
	}
	dir, _ := line.value("cpu-prof-dir")
	name, _ := line.value("cpu-prof-name")
	name = cmp.Or(name, fmt.Sprintf("CPU.%s.%d.cpuprofile", time.Now().Format("20060102.150405"), os.Getpid()))
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--cpu-prof: %w", err)
	}
	var recording bytes.Buffer
	return func() {
		goja.StopProfile()
		if err := errors.Join(writeProfile(file, &recording), file.Close()); err != nil {
			fmt.Fprintln(os.Stderr, "gonode: --cpu-prof:", err)
		}
	}, goja.StartProfile(&recording)
}

type callFrame struct {
	FunctionName string `json:"functionName"`
	ScriptID     string `json:"scriptId"`
	URL          string `json:"url"`
	LineNumber   int64  `json:"lineNumber"`
	ColumnNumber int64  `json:"columnNumber"`
}

type profileNode struct {
	ID        int       `json:"id"`
	CallFrame callFrame `json:"callFrame"`
	Children  []int     `json:"children,omitempty"`
}

// A devToolsProfile has its times in microseconds.
type devToolsProfile struct {
	Nodes      []*profileNode `json:"nodes"`
	StartTime  int64          `json:"startTime"`
	EndTime    int64          `json:"endTime"`
	Samples    []int          `json:"samples"`
	TimeDeltas []int64        `json:"timeDeltas"`
}

// writeProfile converts goja's recording. It goes by the counts of samples, since
// goja's times are those of single instructions.
func writeProfile(w io.Writer, recording io.Reader) error {
	recorded, err := profile.Parse(recording)
	if err != nil {
		return err
	}
	frames := callFrames(recorded)
	period := time.Duration(recorded.Period).Microseconds()
	root := &profileNode{ID: 1, CallFrame: callFrame{FunctionName: "(root)", ScriptID: "0"}}
	result := devToolsProfile{Nodes: []*profileNode{root}, Samples: []int{root.ID}, TimeDeltas: []int64{0}}
	for _, sample := range recorded.Sample {
		node := root
		for _, location := range slices.Backward(sample.Location) {
			node = result.child(node, frames[location.Line[0].Function])
		}
		for range sample.Value[0] {
			result.Samples, result.TimeDeltas = append(result.Samples, node.ID), append(result.TimeDeltas, period)
			result.EndTime += period
		}
	}
	return json.NewEncoder(w).Encode(result)
}

// callFrames places each function at the first of its lines that was sampled.
func callFrames(recorded *profile.Profile) map[*profile.Function]callFrame {
	frames := map[*profile.Function]callFrame{}
	for _, location := range recorded.Location {
		line := location.Line[0]
		if known, seen := frames[line.Function]; !seen || line.Line-1 < known.LineNumber {
			name := strings.TrimSuffix(line.Function.Name, fmt.Sprintf(".%d", line.Function.ID))
			frames[line.Function] = callFrame{FunctionName: name, ScriptID: "0", URL: line.Function.Filename, LineNumber: line.Line - 1}
		}
	}
	return frames
}

// child finds or adds the node for a call that parent makes.
func (p *devToolsProfile) child(parent *profileNode, frame callFrame) *profileNode {
	for _, id := range parent.Children {
		if node := p.Nodes[id-1]; node.CallFrame == frame {
			return node
		}
	}
	node := &profileNode{ID: len(p.Nodes) + 1, CallFrame: frame}
	p.Nodes, parent.Children = append(p.Nodes, node), append(parent.Children, node.ID)
	return node
}

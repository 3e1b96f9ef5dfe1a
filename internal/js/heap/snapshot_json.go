package heap

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

type (
	nodeKind uint8
	edgeKind uint8
)

// These are places in the lists of types in the header.
const (
	hiddenNode       nodeKind = 0
	stringNode       nodeKind = 2
	objectNode       nodeKind = 3
	codeNode         nodeKind = 4
	closureNode      nodeKind = 5
	nativeNode       nodeKind = 8
	syntheticNode    nodeKind = 9
	concatenatedNode nodeKind = 10
	symbolNode       nodeKind = 12

	contextEdge  edgeKind = 0
	elementEdge  edgeKind = 1
	propertyEdge edgeKind = 2
	internalEdge edgeKind = 3
	shortcutEdge edgeKind = 5
)

const nodeFields = 6

// Readers that stream rely on the order of the keys, and on the line breaks.
const header = `{"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count","detachedness"],` +
	`"node_types":[["hidden","array","string","object","code","closure","regexp","number","native","synthetic",` +
	`"concatenated string","sliced string","symbol","bigint","object shape"],"string","number","number","number","number"],` +
	`"edge_fields":["type","name_or_index","to_node"],` +
	`"edge_types":[["context","element","property","internal","hidden","shortcut","weak"],"string_or_number","node"],` +
	`"trace_function_info_fields":["function_id","name","script_name","script_id","line","column"],` +
	`"trace_node_fields":["id","function_info_index","count","size","children"],` +
	`"sample_fields":["timestamp_us","last_assigned_id"],"location_fields":["object_index","script_id","line","column"]},` +
	`"node_count":%d,"edge_count":%d,"trace_function_count":0},` + "\n" + `"nodes":[`

// Write writes the snapshot in the format of Chrome's DevTools.
func (s *Snapshot) Write(destination io.Writer) error {
	const chunkSize = 64 << 10

	out := rowWriter{Writer: bufio.NewWriterSize(destination, chunkSize)}
	out.begin(fmt.Sprintf(header, len(s.nodes), len(s.edges)))
	for _, n := range s.nodes {
		out.numbers(int64(n.kind), int64(n.name), int64(n.id), n.size, int64(n.edges), 0)
	}
	out.begin("],\n" + `"edges":[`)
	for _, e := range s.edges {
		out.numbers(int64(e.kind), int64(e.name), int64(e.to)*nodeFields)
	}
	out.begin("],\n" + `"trace_function_infos":[],` + "\n" + `"trace_tree":[],` + "\n" + `"samples":[],` + "\n" + `"locations":[],` + "\n" + `"strings":[`)
	for _, text := range s.strings {
		out.text(text)
	}
	out.begin("]}")
	return out.Flush()
}

// A rowWriter writes the items of arrays. Its first error waits for Flush.
type rowWriter struct {
	*bufio.Writer
	separator string
}

func (w *rowWriter) begin(text string) {
	_, _ = w.WriteString(text)
	w.separator = ""
}

func (w *rowWriter) numbers(numbers ...int64) {
	row := w.AvailableBuffer()
	for _, number := range numbers {
		row, w.separator = strconv.AppendInt(append(row, w.separator...), number, 10), ","
	}
	_, _ = w.Write(append(row, '\n'))
}

// text writes only ASCII, so that a reader may cut the result anywhere.
func (w *rowWriter) text(text string) {
	quoted, _ := json.Marshal(text) // A string cannot fail.
	row := append(w.AvailableBuffer(), w.separator...)
	for _, char := range string(quoted) {
		if char < utf8.RuneSelf {
			row = append(row, byte(char))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, char) {
			row = fmt.Appendf(row, `\u%04x`, unit)
		}
	}
	_, _ = w.Write(row)
	w.separator = ",\n"
}

package console

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/lib/terminal"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// A column is a heading and its cells by row. It may be shorter than the table.
type column struct {
	heading string
	cells   []string
}

func (col *column) set(row int, text string) {
	col.cells = append(col.cells, make([]string, row-len(col.cells))...)
	col.cells = append(col.cells, text)
}

func (c *console) table(call jsbind.Call) {
	var wanted []jsbind.Value
	if !goja.IsUndefined(call.Argument(1)) {
		wanted = append([]jsbind.Value{}, c.CheckArray(call.Argument(1), "properties")...)
	}
	data, ok := call.Argument(0).(*jsbind.Object)
	if !ok || jsbind.IsFunction(data) {
		c.relay("log", call.Argument(0))
		return
	}
	switch brand.Of(data) {
	case brand.Map, brand.Set, brand.MapIterator, brand.SetIterator:
		c.relay("log", c.String(render(c.collectionColumns(data))))
	default:
		c.relay("log", c.String(render(c.objectColumns(data, wanted))))
	}
}

func (c *console) cell(v jsbind.Value) string {
	options := inspect.Defaults(c.Realm)
	options.Depth, options.MaxArrayLength, options.BreakLength = 0, 3, jsbind.MaxSafeInteger
	options.Colors = c.options(&c.out).Colors
	if o, ok := v.(*jsbind.Object); ok && !jsbind.IsArray(o) && brand.Of(o) != brand.TypedArray && len(o.Keys()) > 2 {
		options.Depth = -1
	}
	return inspect.With(c.Realm, v, options)
}

func (c *console) collectionColumns(data *jsbind.Object) []*column {
	read, kind := brand.ReaderFor(c.Realm), brand.Of(data)
	var entries []brand.Entry
	keyed := kind == brand.Map
	if keyed || kind == brand.Set {
		entries = read.Entries(data)
	} else {
		items, pairs := read.Remaining(data)
		keyed = pairs && kind == brand.MapIterator
		for _, item := range items {
			if keyed {
				entries = append(entries, brand.Entry{Key: jsbind.Get(item, "0"), Value: jsbind.Get(item, "1")})
			} else {
				entries = append(entries, brand.Entry{Value: item})
			}
		}
	}

	index, keys, values := &column{heading: "(iteration index)"}, &column{heading: "Key"}, &column{heading: "Values"}
	for row, entry := range entries {
		index.set(row, c.cell(c.Int(row)))
		values.set(row, c.cell(entry.Value))
		if keyed {
			keys.set(row, c.cell(entry.Key))
		}
	}
	if keyed {
		return []*column{index, keys, values}
	}
	return []*column{index, values}
}

// objectColumns has a row for each property of data, and a column for each
// property of those, or for each wanted one unless wanted is nil.
func (c *console) objectColumns(data *jsbind.Object, wanted []jsbind.Value) []*column {
	read := brand.ReaderFor(c.Realm)
	values := &column{heading: "Values"}
	byName := map[string]*column{}
	headings := c.CreateObject(nil) // keeps them in JavaScript's order: integers first
	rows := data.Keys()
	for row, key := range rows {
		item := jsbind.Get(data, key)
		record, isObject := item.(*jsbind.Object)
		var names []string
		switch {
		case wanted != nil:
			for _, name := range wanted {
				names = append(names, name.String())
			}
		case isObject:
			names = record.Keys()
		default:
			values.set(row, c.cell(item))
		}
		for _, name := range names {
			if byName[name] == nil {
				byName[name] = &column{heading: name}
				jsbind.Define(headings, name, jsbind.Null)
			}
			if isObject && read.HasOwn(record, name) && len(byName[name].cells) <= row {
				byName[name].set(row, c.cell(record.Get(name)))
			}
		}
	}

	columns := []*column{{heading: "(index)", cells: rows}}
	for _, name := range headings.Keys() {
		columns = append(columns, byName[name])
	}
	if len(values.cells) > 0 {
		columns = append(columns, values)
	}
	return columns
}

// render draws the table. The first column has a cell in every row.
func render(columns []*column) string {
	rows := make([][]string, 1+len(columns[0].cells))
	var rules []string
	for _, col := range columns {
		cells := slices.Concat([]string{col.heading}, col.cells, make([]string, len(rows)-1-len(col.cells)))
		width := 0
		for _, cell := range cells {
			width = max(width, terminal.Width(cell))
		}
		for row, cell := range cells {
			rows[row] = append(rows[row], cell+strings.Repeat(" ", width-terminal.Width(cell)))
		}
		rules = append(rules, strings.Repeat("─", width+2))
	}

	lines := []string{"┌" + strings.Join(rules, "┬") + "┐"}
	for row, cells := range rows {
		lines = append(lines, "│ "+strings.Join(cells, " │ ")+" │")
		if row == 0 {
			lines = append(lines, "├"+strings.Join(rules, "┼")+"┤")
		}
	}
	return strings.Join(append(lines, "└"+strings.Join(rules, "┴")+"┘"), "\n")
}

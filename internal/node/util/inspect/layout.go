package inspect

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/terminal"
)

// The figures in this file are those that make the output match Node's.

// arrange puts the entries of an object on one line if they fit, and otherwise
// on one line each, or in columns.
func (p *printer) arrange(s *outline, entries []string, depth int) string {
	if p.Compact == CompactLegacy {
		return p.arrangeLegacy(s, entries)
	}
	opening := s.open
	if s.head != "" {
		opening = s.head + " " + s.open
	}
	if p.Compact != CompactNever {
		count := len(entries)
		if s.list && count > 6 {
			entries = p.columns(entries, s.elements)
		}
		innermost := float64(p.lastOpened-depth) < p.Compact
		taken := count + p.indent + length(s.open) + length(s.head) + 10
		if innermost && count == len(entries) && p.fits(entries, taken, s.head) {
			if line := strings.Join(entries, ", "); !strings.Contains(line, "\n") {
				return opening + " " + line + " " + s.close
			}
		}
	}
	newline := p.newline(2)
	if len(entries) == 0 {
		entries = []string{""}
	}
	// One join, since the text may be huge and is copied again at every level.
	parts := append(make([]string, 0, 3*len(entries)+2), opening)
	for _, entry := range entries {
		parts = append(parts, newline, entry, ",")
	}
	return strings.Join(append(parts[:len(parts)-1], newline[:len(newline)-2], s.close), "")
}

func (p *printer) arrangeLegacy(s *outline, entries []string) string {
	opening := s.open
	if s.head != "" {
		opening += " " + s.head
	}
	if p.fits(entries, 0, s.head) {
		return opening + " " + strings.Join(entries, ", ") + " " + s.close
	}
	gap := p.newline(2)
	if len(opening) == 1 {
		gap = " "
	}
	return opening + gap + strings.Join(entries, ","+p.newline(2)) + " " + s.close
}

// fits reports whether the entries fit in what is left of a line.
func (p *printer) fits(entries []string, taken int, head string) bool {
	taken += len(entries)
	if float64(taken+len(entries)) > p.BreakLength {
		return false
	}
	for _, entry := range entries {
		if p.Colors {
			entry = withoutColors(entry)
		}
		if float64(len(entry)/utf8.UTFMax) > p.BreakLength { // too long to be worth measuring
			return false
		}
		taken += length(entry)
		if float64(taken) > p.BreakLength {
			return false
		}
	}
	return !strings.Contains(head, "\n")
}

// columns sets many short entries in rows, aiming at a roughly square block. It
// returns the rows, or the entries if they do not lend themselves to it.
func (p *printer) columns(entries []string, array *goja.Object) []string {
	const gap = len(", ")
	cells := entries
	if p.MaxArrayLength < float64(len(entries)) {
		cells = entries[:len(entries)-1] // "... more items" gets a row of its own
	}
	widths := make([]int, len(cells))
	total := 0
	for i, cell := range cells {
		widths[i] = terminal.Width(cell)
		total += widths[i] + gap
	}
	widest := float64(slices.Max(widths) + gap)
	room := p.BreakLength - float64(p.indent)
	if widest*3 >= room || float64(total)/widest <= 5 && widest > float64(6+gap) {
		return entries
	}

	const characterAspect = 2.5
	bias := math.Sqrt(widest - float64(total)/float64(len(entries)))
	cellWidth := max(widest-3-bias, 1)
	square := math.Round(math.Sqrt(characterAspect*cellWidth*float64(len(cells))) / cellWidth)
	count := int(min(square, math.Floor(room/widest), p.Compact*4, 15))
	if count <= 1 {
		return entries
	}

	columnWidths := make([]int, count)
	for i, width := range widths {
		columnWidths[i%count] = max(columnWidths[i%count], width)
	}
	alignRight := true
	for i := range entries {
		element := array.GetIdx(int64(i))
		alignRight = alignRight && (goja.IsNumber(element) || goja.IsBigInt(element))
	}
	var rows []string
	for start := 0; start < len(cells); start += count {
		var row strings.Builder
		end := min(start+count, len(cells))
		for i := start; i < end; i++ {
			padding := strings.Repeat(" ", columnWidths[i-start]-widths[i])
			if alignRight {
				row.WriteString(padding)
				padding = ""
			}
			row.WriteString(cells[i])
			if i < end-1 {
				row.WriteString(", " + padding)
			}
		}
		rows = append(rows, row.String())
	}
	return append(rows, entries[len(cells):]...)
}

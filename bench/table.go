package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
)

// A table has a column for each runtime, and a last one that says how many times
// faster the first is than the second, the reference.
type table struct {
	runtimes  []runtime
	reference int
	wanted    *regexp.Regexp
	runs      int

	rows   [][]string
	ratios []float64
}

func newTable(runtimes []runtime, wanted *regexp.Regexp, runs int) *table {
	return &table{runtimes: runtimes, reference: min(1, len(runtimes)-1), wanted: wanted, runs: runs}
}

func (t *table) addRow(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) measure(workloads []workload) {
	for _, w := range workloads {
		if t.wanted.MatchString(w.name) {
			log.Println(w.name)
			t.addRow(t.cells(w)...)
		}
	}
}

// cells measures every runtime in turn, several times, so that drift hits all alike.
func (t *table) cells(w workload) []string {
	samples, failed := make([][]sample, len(t.runtimes)), make([]bool, len(t.runtimes))
	for range t.runs * w.repeats {
		for i, rt := range t.runtimes {
			if !failed[i] {
				s, err := w.measure(rt)
				samples[i], failed[i] = append(samples[i], s), err != nil
			}
		}
	}
	cells, medians := []string{w.name}, make([]float64, len(t.runtimes))
	for i, taken := range samples {
		slices.SortFunc(taken, func(a, b sample) int { return cmp.Compare(a.cost, b.cost) })
		if median := taken[len(taken)/2]; failed[i] || !failed[t.reference] && median.output != samples[t.reference][0].output {
			cells = append(cells, "-")
		} else {
			cells, medians[i] = append(cells, fmt.Sprintf("%.1f %s%s", median.cost, w.unit, median.note)), median.cost
		}
	}
	if medians[0] == 0 || medians[t.reference] == 0 {
		return append(cells, "-")
	}
	ratio := medians[t.reference] / medians[0]
	t.ratios = append(t.ratios, ratio)
	return append(cells, fmt.Sprintf("%.2f", ratio))
}

// addMean adds the geometric mean of the ratios, and says how many rows have one.
func (t *table) addMean() {
	if len(t.ratios) == 0 {
		return
	}
	var logs float64
	for _, ratio := range t.ratios {
		logs += math.Log(ratio)
	}
	cells := make([]string, len(t.runtimes)+1)
	cells[0] = fmt.Sprintf("geometric mean of %d", len(t.ratios))
	t.addRow(append(cells, fmt.Sprintf("%.2f", math.Exp(logs/float64(len(t.ratios)))))...)
}

func (t *table) print() error {
	if len(t.rows) == 0 {
		return nil
	}
	header := []string{""}
	for _, rt := range t.runtimes {
		header = append(header, rt.name)
	}
	header = append(header, "x "+t.runtimes[t.reference].name)

	out := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', tabwriter.AlignRight)
	for _, cells := range slices.Insert(t.rows, 0, header) {
		fmt.Fprintln(out, strings.Join(cells, "\t")+"\t")
	}
	fmt.Fprintln(out)
	return out.Flush()
}

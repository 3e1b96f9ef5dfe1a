package interpreter

// CountIn gives a script that has not run the counters of its Count instructions. Runtimes may
// then no longer share it.
func (t *Template) CountIn(counts []int64) { t.counts = counts }

type counter struct{ count *int64 }

func (c counter) Exec(m *Machine) {
	*c.count++
	m.Advance()
}

package net

// SuspendReading stops taking data from the system until the script next reads or
// resumes. What arrives meanwhile is left for other processes, and the socket does
// not keep the loop alive.
func (s *Socket) SuspendReading() {
	s.stopReading()
	s.Readable.AbandonRead()
}

package net

// HandOver destroys a socket whose connection lives on in another process. If a
// server accepted it, that goes on counting it until closed is called; otherwise
// closed is nil.
func (s *Socket) HandOver() (closed func()) {
	if s.server != nil {
		closed, s.server = s.server.connectionClosed, nil
	}
	s.Destroy(nil)
	return closed
}

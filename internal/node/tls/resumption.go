package tls

import (
	"crypto/tls"
	"encoding/binary"
	"slices"
)

// sessionCache holds one client's session, as bytes that a script can store: the
// length of the ticket, the ticket, and crypto/tls's own form of the state.
type sessionCache session

func splitSession(data []byte) (ticket, state []byte) {
	if len(data) < 2 || len(data) < 2+int(binary.BigEndian.Uint16(data)) {
		return nil, nil
	}
	end := 2 + int(binary.BigEndian.Uint16(data))
	return data[2:end], data[end:]
}

func (c *sessionCache) Get(string) (*tls.ClientSessionState, bool) {
	ticket, serialised := splitSession(c.resumable)
	state, err := tls.ParseSessionState(serialised)
	if err != nil {
		return nil, false
	}
	resumption, err := tls.NewResumptionState(ticket, state)
	return resumption, err == nil
}

func (c *sessionCache) Put(_ string, resumption *tls.ClientSessionState) {
	ticket, state, err := resumption.ResumptionState()
	if err != nil || state == nil {
		return
	}
	if serialised, err := state.Bytes(); err == nil {
		c.resumable = slices.Concat(binary.BigEndian.AppendUint16(nil, uint16(len(ticket))), ticket, serialised)
		c.secrets = append(c.secrets, secret{"session", slices.Clone(c.resumable)})
	}
}

package dns

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/gonode/gonode/jsbind"
)

// A queryError is a failed look-up, in the form that Node reports one.
type queryError struct {
	code, call, host string
	errno            int
}

func (e *queryError) Error() string { return strings.TrimSpace(e.call + " " + e.code + " " + e.host) }

// JSValue implements [jsbind.Throwable].
func (e *queryError) JSValue(r *jsbind.Realm) jsbind.Value {
	err, errno := r.NewError("Error", e.Error()), jsbind.Undefined
	if e.errno != 0 {
		errno = r.Int(e.errno)
	}
	jsbind.Define(err, "errno", errno)
	jsbind.Define(err, "code", r.String(e.code))
	jsbind.Define(err, "syscall", r.String(e.call))
	if e.host != "" {
		jsbind.Define(err, "hostname", r.String(e.host))
	}
	return err
}

// settings say whom a resolver asks, and how patiently. A query takes a copy.
type settings struct {
	servers             []netip.AddrPort
	local               [2]netip.Addr // for IPv4 and IPv6
	timeout, maxTimeout time.Duration
	tries               int
}

const (
	defaultPort = 53
	cancelled   = "ECANCELLED"
)

func systemServers() (servers []netip.AddrPort) {
	text, err := os.ReadFile("/etc/resolv.conf")
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return nil // The next query looks again.
	}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "nameserver" {
			if address, err := netip.ParseAddr(words[1]); err == nil {
				servers = append(servers, netip.AddrPortFrom(address, defaultPort))
			}
		}
	}
	if servers == nil {
		servers = append(servers, netip.MustParseAddrPort("127.0.0.1:53"))
	}
	return servers
}

// query returns the answers, or else the code of the failure.
func (s settings) query(ctx context.Context, name string, kind dnsmessage.Type) (answers []dnsmessage.Resource, code string) {
	fullName, err := dnsmessage.NewName(strings.TrimSuffix(name, ".") + ".")
	var id [2]byte
	_, _ = rand.Read(id[:]) // It never fails.
	request := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: binary.BigEndian.Uint16(id[:]), RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: fullName, Type: kind, Class: dnsmessage.ClassINET}},
	}
	packet, packErr := request.Pack()
	if err != nil || packErr != nil {
		return nil, "EBADNAME"
	}

	code = "ENOSERVER"
	for try, patience := 0, s.timeout; try < s.tries && len(s.servers) > 0; try, patience = try+1, min(2*patience, max(s.maxTimeout, s.timeout)) {
		for _, server := range s.servers {
			reply, err := s.exchange(ctx, "udp", server, request.Questions[0], packet, patience)
			if err == nil && reply.Truncated {
				reply, err = s.exchange(ctx, "tcp", server, request.Questions[0], packet, patience)
			}
			if ctx.Err() != nil {
				return nil, cancelled
			}
			code = outcome(reply, err)
			if code == "" || code == "ENOTFOUND" || code == "EBADRESP" {
				return reply.Answers, code
			}
		}
	}
	return nil, code
}

var errBadReply = errors.New("malformed DNS reply")

func outcome(reply dnsmessage.Message, err error) (code string) {
	switch {
	case errors.Is(err, errBadReply):
		return "EBADRESP"
	case errors.Is(err, net.ErrClosed), errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return "ETIMEOUT"
	case err != nil:
		return "ECONNREFUSED"
	case reply.RCode > dnsmessage.RCodeRefused:
		return "EBADRESP"
	}
	return [...]string{"", "EFORMERR", "ESERVFAIL", "ENOTFOUND", "ENOTIMP", "EREFUSED"}[reply.RCode]
}

func (s settings) dial(ctx context.Context, network string, server netip.AddrPort) (net.Conn, error) {
	var dialer net.Dialer
	local := netip.AddrPortFrom(s.local[server.Addr().BitLen()/128], 0)
	if network == "udp" {
		return dialer.DialUDP(ctx, network, local, server)
	}
	return dialer.DialTCP(ctx, network, local, server)
}

func (s settings) exchange(ctx context.Context, network string, server netip.AddrPort, asked dnsmessage.Question, packet []byte, patience time.Duration) (reply dnsmessage.Message, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := s.dial(ctx, network, server)
	if err != nil {
		return reply, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })

	id := packet[:2]
	if network == "tcp" {
		packet = append(binary.BigEndian.AppendUint16(nil, uint16(len(packet))), packet...)
	}
	if _, err := conn.Write(packet); err != nil {
		return reply, err
	}
	for {
		data, err := readMessage(conn, network)
		if err != nil {
			return reply, err
		}
		// Anything with another id, or about another question, is a stray or a forgery.
		if len(data) < len(id) || string(data[:2]) != string(id) {
			continue
		}
		reply = (dnsmessage.Message{})
		if reply.Unpack(data) != nil && !reply.Truncated {
			return reply, errBadReply
		}
		if !slices.ContainsFunc(reply.Questions, func(q dnsmessage.Question) bool {
			return q.Type != asked.Type || !strings.EqualFold(q.Name.String(), asked.Name.String())
		}) {
			return reply, nil
		}
	}
}

func readMessage(conn net.Conn, network string) ([]byte, error) {
	if network == "udp" {
		data := make([]byte, 4096)
		n, err := conn.Read(data)
		return data[:n], err
	}
	var length uint16
	if err := binary.Read(conn, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	data := make([]byte, length)
	_, err := io.ReadFull(conn, data)
	return data, err
}

// Package permission decides what a script may do outside its realm.
package permission

import (
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"

	"github.com/gonode/gonode/jsbind"
)

// A Policy lists what is allowed. gonode.Permissions documents its fields.
type Policy struct {
	Read, Write     []string
	Connect, Listen []string
	ChildProcesses  bool
	Workers         bool
	Environment     bool
	Descriptors     bool
}

// guard is a Policy made ready for checking.
type guard struct {
	policy          Policy
	read, write     pathRules
	connect, listen *networkRules
	standard        []int
}

// NewGuard checks a policy. Its relative paths start at dir. The descriptors of
// the standard streams, where they have any, are the script's own.
func NewGuard(policy Policy, dir string, streams ...any) (_ jsbind.Guard, err error) {
	g := &guard{policy: policy, read: newPathRules(policy.Read, dir), write: newPathRules(policy.Write, dir), standard: descriptorsOf(streams)}
	g.connect, err = newNetworkRules(policy.Connect)
	if err != nil {
		return nil, fmt.Errorf("permission to connect: %w", err)
	}
	g.listen, err = newNetworkRules(policy.Listen)
	if err != nil {
		return nil, fmt.Errorf("permission to listen: %w", err)
	}
	return g, nil
}

func descriptorsOf(streams []any) (descriptors []int) {
	for _, stream := range streams {
		if file, ok := stream.(*os.File); ok {
			if raw, err := file.SyscallConn(); err == nil {
				_ = raw.Control(func(fd uintptr) { descriptors = append(descriptors, int(fd)) }) // Fd would make it blocking.
			}
		}
	}
	return descriptors
}

func (g *guard) Permits(access jsbind.Access, resource string) bool {
	switch access {
	case jsbind.ReadFiles:
		return g.read.allow(resource)
	case jsbind.WriteFiles:
		return g.write.allow(resource)
	case jsbind.Connect:
		return g.connect.allow(resource)
	case jsbind.Listen:
		return g.listen.allow(resource)
	case jsbind.LookUp:
		return g.connect.allowName(resource) || g.listen.allowName(resource)
	case jsbind.Spawn:
		return g.policy.ChildProcesses
	case jsbind.StartWorkers:
		return g.policy.Workers
	case jsbind.Environment:
		return g.policy.Environment
	case jsbind.Descriptors:
		fd, err := strconv.Atoi(resource)
		return g.policy.Descriptors || err == nil && slices.Contains(g.standard, fd)
	}
	return false
}

func (g *guard) PermitsReal(access jsbind.Access, path string) bool {
	switch access {
	case jsbind.ReadFiles:
		return g.read.containReal(path)
	case jsbind.WriteFiles:
		return g.write.containReal(path)
	case jsbind.Connect:
		return g.connect.sockets.containReal(path)
	case jsbind.Listen:
		return g.listen.sockets.containReal(path)
	default:
		return false
	}
}

func (g *guard) Resolved(name string, addresses []netip.Addr) { g.connect.learn(name, addresses) }

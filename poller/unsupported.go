//go:build !(linux || darwin || freebsd) || 386 || arm || mips || mipsle

// A second package name stops the build before anything is compiled, so that this is the
// only error and not one among hundreds.

package gonode_needs_64_bit_Linux_macOS_or_FreeBSD

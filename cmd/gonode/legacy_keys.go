// Node's crypto module accepts RSA keys from 512 bits, and Go's only with this
// setting. node:tls refuses such keys in a peer's chain by itself.

//go:debug rsa1024min=0

package main

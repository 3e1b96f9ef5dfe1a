// Node's crypto module accepts RSA keys from 512 bits, and Go's only with this
// setting. node:tls refuses such keys in a peer's chain by itself. Some
// private authorities also issue negative serial numbers, which OpenSSL accepts.

//go:debug rsa1024min=0
//go:debug x509negativeserial=1

package main

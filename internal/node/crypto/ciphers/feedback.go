package ciphers

import "crypto/cipher"

// narrowFeedback is CFB8 or CFB1, which encrypt the register anew for each byte or bit.
type narrowFeedback struct {
	block             cipher.Block
	register, scratch []byte
	width             uint // in bits
	encrypt           bool
}

func (f *narrowFeedback) XORKeyStream(dst, src []byte) {
	for i, input := range src {
		var output byte
		for done := uint(0); done < 8; done += f.width {
			output = output<<f.width | f.step(input<<done>>(8-f.width))
		}
		dst[i] = output
	}
}

// step processes one segment, and shifts its ciphertext into the register.
func (f *narrowFeedback) step(input byte) (output byte) {
	f.block.Encrypt(f.scratch, f.register)
	output = input ^ f.scratch[0]>>(8-f.width)

	last := len(f.register) - 1
	for i := range last {
		f.register[i] = f.register[i]<<f.width | f.register[i+1]>>(8-f.width)
	}
	f.register[last] <<= f.width
	if f.encrypt {
		f.register[last] |= output
	} else {
		f.register[last] |= input
	}
	return output
}

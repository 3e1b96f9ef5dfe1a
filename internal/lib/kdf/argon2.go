package kdf

import (
	"context"
	"encoding/binary"
	"math"
	"math/bits"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/blake2b"
)

// An Argon2Variant has the number that RFC 9106 gives it.
type Argon2Variant int

// The variants.
const (
	Argon2d Argon2Variant = iota
	Argon2i
	Argon2id
)

// Argon2 holds the inputs of RFC 9106, which must be within its ranges.
type Argon2 struct {
	Variant                                Argon2Variant
	Message, Nonce, Secret, AssociatedData []byte
	// Memory is in KiB.
	Lanes, Memory, Passes, Length int
}

// Derive returns the tag.
func (a Argon2) Derive(ctx context.Context) ([]byte, error) {
	const aboutASecond = 1 << 21
	isShort := float64(a.Memory)*float64(a.Passes) <= aboutASecond
	if !isShort || a.Variant == Argon2d || a.Lanes > math.MaxUint8 || len(a.Secret)+len(a.AssociatedData) > 0 {
		return a.derivePausing(ctx)
	}
	derive := argon2.IDKey
	if a.Variant == Argon2i {
		derive = argon2.Key
	}
	return derive(a.Message, a.Nonce, uint32(a.Passes), uint32(a.Memory), uint8(a.Lanes), uint32(a.Length)), nil
}

const (
	blockWords    = 128
	slicesPerPass = 4
)

type block [blockWords]uint64

// A matrix is the memory: a row of columns blocks for each lane.
type matrix struct {
	Argon2
	blocks  []block
	columns int
}

func (m *matrix) at(lane, column int) *block { return &m.blocks[lane*m.columns+column%m.columns] }

func (a Argon2) derivePausing(ctx context.Context) ([]byte, error) {
	m := &matrix{Argon2: a, columns: a.Memory / (slicesPerPass * a.Lanes) * slicesPerPass}
	m.blocks = make([]block, a.Lanes*m.columns)
	seed := a.seed()
	for lane := range a.Lanes {
		for column := range 2 {
			first := longHash(appendNumbers(seed[:], column, lane), 8*blockWords)
			for i := range blockWords {
				m.at(lane, column)[i] = binary.LittleEndian.Uint64(first[8*i:])
			}
		}
	}

	for step := range a.Passes * slicesPerPass {
		for lane := range a.Lanes {
			if err := m.fillSegment(ctx, step/slicesPerPass, step%slicesPerPass, lane); err != nil {
				return nil, err
			}
		}
	}

	var last []byte
	for i := range blockWords {
		word := uint64(0)
		for lane := range a.Lanes {
			word ^= m.at(lane, m.columns-1)[i]
		}
		last = binary.LittleEndian.AppendUint64(last, word)
	}
	return longHash(last, a.Length), nil
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, number := range numbers {
		data = binary.LittleEndian.AppendUint32(data, uint32(number))
	}
	return data
}

// seed is H_0.
func (a Argon2) seed() [blake2b.Size]byte {
	const version = 0x13
	input := appendNumbers(nil, a.Lanes, a.Length, a.Memory, a.Passes, version, int(a.Variant))
	for _, data := range [][]byte{a.Message, a.Nonce, a.Secret, a.AssociatedData} {
		input = append(appendNumbers(input, len(data)), data...)
	}
	return blake2b.Sum512(input)
}

// longHash is H'.
func longHash(data []byte, length int) []byte {
	output, link := make([]byte, 0, length), append(appendNumbers(nil, length), data...)
	for length-len(output) > blake2b.Size {
		sum := blake2b.Sum512(link)
		output, link = append(output, sum[:blake2b.Size/2]...), sum[:]
	}
	last, _ := blake2b.New(length-len(output), nil) // The size is from 1 to 64.
	last.Write(link)
	return last.Sum(output)
}

func (m *matrix) fillSegment(ctx context.Context, pass, slice, lane int) error {
	size, isStart := m.columns/slicesPerPass, pass == 0 && slice == 0
	usesAddresses := m.Variant == Argon2i || m.Variant == Argon2id && pass == 0 && slice < 2
	var addresses block
	for index := range size {
		if index%4096 == 0 && pause(ctx) != nil {
			return ctx.Err()
		}
		if usesAddresses && index%blockWords == 0 {
			addresses = m.addresses(pass, slice, lane, index/blockWords+1)
		}
		if isStart && index < 2 {
			continue
		}
		column := slice*size + index
		previous := m.at(lane, column+m.columns-1)
		random := previous[0]
		if usesAddresses {
			random = addresses[index%blockWords]
		}

		otherLane := int(random>>32) % m.Lanes
		if isStart {
			otherLane = lane
		}
		// The choice is among the finished segments, and in its own lane this one's blocks so far.
		oldest, choices := 0, slice*size
		if pass > 0 {
			oldest, choices = (slice+1)*size, m.columns-size
		}
		if otherLane == lane {
			choices += index - 1
		} else if index == 0 {
			choices--
		}
		low := random & math.MaxUint32
		age := int(low * low >> 32 * uint64(choices) >> 32)
		m.at(lane, column).absorb(previous, m.at(otherLane, oldest+choices-1-age))
	}
	return nil
}

func (m *matrix) addresses(pass, slice, lane, counter int) (addresses block) {
	var input, zero, once block
	for i, number := range [...]int{pass, lane, slice, len(m.blocks), m.Passes, int(m.Variant), counter} {
		input[i] = uint64(number)
	}
	once.absorb(&zero, &input)
	addresses.absorb(&zero, &once)
	return addresses
}

// absorb combines b with G(x, y).
func (b *block) absorb(x, y *block) {
	var sum block
	for i := range sum {
		sum[i] = x[i] ^ y[i]
		b[i] ^= sum[i]
	}
	for row := 0; row < blockWords; row += 16 {
		permute((*[16]uint64)(sum[row:]))
	}
	for column := 0; column < 16; column += 2 {
		var words [16]uint64
		for i := range words {
			words[i] = sum[column+i/2*16+i%2]
		}
		permute(&words)
		for i, word := range words {
			b[column+i/2*16+i%2] ^= word
		}
	}
}

// permute is P, which mixes the columns of a square of words, and then its diagonals.
func permute(v *[16]uint64) {
	for i := range 4 {
		v[i], v[4+i], v[8+i], v[12+i] = mix(v[i], v[4+i], v[8+i], v[12+i])
	}
	for a := range 4 {
		b, c, d := 4+(a+1)%4, 8+(a+2)%4, 12+(a+3)%4
		v[a], v[b], v[c], v[d] = mix(v[a], v[b], v[c], v[d])
	}
}

// mix is GB.
func mix(a, b, c, d uint64) (_, _, _, _ uint64) {
	add := func(x, y uint64) uint64 { return x + y + 2*uint64(uint32(x))*uint64(uint32(y)) }
	a = add(a, b)
	d = bits.RotateLeft64(d^a, -32)
	c = add(c, d)
	b = bits.RotateLeft64(b^c, -24)
	a = add(a, b)
	d = bits.RotateLeft64(d^a, -16)
	c = add(c, d)
	b = bits.RotateLeft64(b^c, -63)
	return a, b, c, d
}

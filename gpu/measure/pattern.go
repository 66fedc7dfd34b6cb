// Package measure is the part of measuring on a GPU that needs no CUDA: test
// data, clock arithmetic, limits and repeats. It is apart from package cuda so
// that its tests run on any machine.
package measure

import (
	"bytes"
	"encoding/binary"
	"math"
)

// Period is the length of the test data before it repeats. It is a prime number
// of floats, so data that lands at a wrong offset does not match.
const Period = 4 * 65521

// Pattern is the data that workloads copy and compute on: floats from 1 to 2.
type Pattern struct{ twice []byte }

// NewPattern generates the data.
func NewPattern() Pattern {
	const one, mantissa, mixer = 0x3F800000, 9, 2654435761
	once := make([]byte, 0, 2*Period)
	for i := range uint32(Period / 4) {
		once = binary.LittleEndian.AppendUint32(once, one|((i+1)*mixer)>>mantissa)
	}
	return Pattern{append(once, once...)}
}

// From is one period of the data, starting at a byte offset.
func (p Pattern) From(offset int64) []byte { return p.twice[offset%Period:][:Period] }

// Float is the float at an index.
func (p Pattern) Float(index int64) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(p.From(4 * index)))
}

// Fill writes the data from its start.
func (p Pattern) Fill(into []byte) {
	for len(into) > 0 {
		into = into[copy(into, p.twice):]
	}
}

// Matches reports whether data is the pattern from a byte offset on.
func (p Pattern) Matches(data []byte, offset int64) bool {
	for want := p.From(offset); len(data) > 0; {
		n := min(len(data), Period)
		if !bytes.Equal(data[:n], want[:n]) {
			return false
		}
		data = data[n:]
	}
	return true
}

// Doubled is the pattern of what the elementwise kernel makes of this one: 2x + 1.
func (p Pattern) Doubled() Pattern {
	out := make([]byte, 0, len(p.twice))
	for i := range int64(len(p.twice) / 4) {
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(2*p.Float(i)+1))
	}
	return Pattern{out}
}

// Product is one entry of (m×k)·(k×n) where both matrices hold the pattern. It
// rounds each term as the kernel does, so the two agree to the last bits.
func (p Pattern) Product(row, column, k, n int64) (sum float32) {
	for i := range k {
		sum = float32(float64(p.Float(row*k+i))*float64(p.Float(i*n+column)) + float64(sum))
	}
	return sum
}

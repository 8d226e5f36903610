package vector

import "bytes"

// Count counts a byte. In the page, where bytes.Count takes one at a time, the builder gives it
// a body with vector instructions: see internal/dist/kernels.
//
//go:noinline
func Count(text []byte, c byte) int { return bytes.Count(text, []byte{c}) }

// Between lists the values from first to last, for a Pattern.
func Between(first, last byte) string {
	values := []byte{first}
	for b := first; b < last; b++ {
		values = append(values, b+1)
	}
	return string(values)
}

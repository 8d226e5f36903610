// Package unescape reads the inside of a JSON string. Every text that is drawn, searched or
// exported passes through it, and it is several times as fast as jsontext, to which a fuzz test holds it.
package unescape

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rundown/rundown/internal/vector"
)

// UnitSize is the length of an escape of the \u kind.
const UnitSize = len(`\u0000`)

// Append appends what stored stands for, with U+FFFD for bad Unicode. At an escape that
// JSON does not have, it stops and returns false.
func Append(dst, stored []byte) (_ []byte, ok bool) {
	if !utf8.Valid(stored) {
		stored = []byte(string(bytes.Runes(stored)))
	}
	// No escape is shorter than what it stands for, so a whole word always fits.
	start := len(dst)
	dst = slices.Grow(dst, len(stored))[:start+len(stored)]
	for from, to := 0, start; ; {
		if hasVectors && from+block <= len(stored) && stored[from] != '\\' {
			read, written := copyOrdinary(&dst[to], stored[from:], &kept[0])
			from, to = from+read, to+written
		}
		if from+8 <= len(stored) {
			word := binary.LittleEndian.Uint64(stored[from:])
			binary.LittleEndian.PutUint64(dst[to:], word)
			found := backslashes(word)
			if found == 0 {
				from, to = from+8, to+8
				continue
			}
			plain := bits.TrailingZeros64(found) >> 3
			from, to = from+plain, to+plain
		} else if from == len(stored) {
			return dst[:to], true
		} else if stored[from] != '\\' {
			dst[to] = stored[from]
			from, to = from+1, to+1
			continue
		}
		if from+1 < len(stored) && short[stored[from+1]] != 0 {
			dst[to] = short[stored[from+1]]
			from, to = from+2, to+1
			continue
		}
		r, size := Rune(stored[from:])
		if size == 0 {
			return dst[:to], false
		}
		from, to = from+size, to+utf8.EncodeRune(dst[to:], r)
	}
}

// short is what each escape of two bytes stands for, by its second.
var short = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// IsShort says whether a backslash and c make a whole escape.
func IsShort(c byte) bool { return short[c] != 0 }

// Rune returns what the escape at the start of stored stands for, and its size, or 0 if there is none.
func Rune(stored []byte) (r rune, size int) {
	if len(stored) >= 2 && stored[0] == '\\' && short[stored[1]] != 0 {
		return rune(short[stored[1]]), 2
	}
	r, ok := unit(stored)
	switch {
	case !ok:
		return utf8.RuneError, 0
	case !utf16.IsSurrogate(r):
		return r, UnitSize
	}
	low, _ := unit(stored[UnitSize:])
	r = utf16.DecodeRune(r, low)
	if r == utf8.RuneError {
		return r, UnitSize
	}
	return r, 2 * UnitSize
}

func unit(stored []byte) (r rune, ok bool) {
	if len(stored) < UnitSize || stored[0] != '\\' || stored[1] != 'u' {
		return 0, false
	}
	var code [2]byte
	_, err := hex.Decode(code[:], stored[2:UnitSize])
	return rune(binary.BigEndian.Uint16(code[:])), err == nil
}

// longOrDoubled finds the escapes that are not one backslash and one other byte.
var longOrDoubled = vector.NewProbe(vector.Pattern{`\`, `\`}, vector.Pattern{`\`, "u"})

// Excess returns by how many bytes the escapes are longer than one for each code point.
func Excess(stored []byte) int {
	excess := vector.Count(stored, '\\')
	for i := 0; i < len(stored); {
		if stored[i] != '\\' { // else they come in a run, which needs no search
			i = longOrDoubled.Index(stored, i)
			if i < 0 {
				break
			}
		}
		_, size := Rune(stored[i:])
		switch {
		case size == 2 && stored[i+1] == '\\':
			excess--
		case size > 2:
			excess += size - 1 - size/UnitSize
		}
		i += max(size, 1)
	}
	return excess
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// backslashes has the high bit set in the first byte of word that is one. Later bytes may be marked wrongly.
func backslashes(word uint64) uint64 { return ((word ^ '\\'*eachByte) - eachByte) &^ word & highBits }

// StoredSize returns how many bytes at the start of stored stand for n bytes.
func StoredSize(stored []byte, n int) (i int) {
	for n > 0 && i < len(stored) {
		if n >= 8 && i+8 <= len(stored) {
			word := binary.LittleEndian.Uint64(stored[i:])
			if plain := bits.TrailingZeros64(backslashes(word)|word&highBits) >> 3; plain > 0 {
				i, n = i+plain, n-plain
				continue
			}
		}
		if c := stored[i]; c < utf8.RuneSelf && c != '\\' {
			i, n = i+1, n-1
			continue
		}
		r, size := Rune(stored[i:])
		if size == 0 {
			r, size = utf8.DecodeRune(stored[i:])
		}
		i, n = i+size, n-utf8.RuneLen(r)
	}
	return i
}

package lazy

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A piece is the number of stored bytes decoded in one go.
const (
	minPiece = 256
	maxPiece = 1 << 20
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func borrow() *[]byte { return buffers.Get().(*[]byte) }

func release(buffer *[]byte) {
	if cap(*buffer) <= 4*maxPiece {
		*buffer = (*buffer)[:0]
		buffers.Put(buffer)
	}
}

// appendStored appends about n stored bytes, from the given distance into the
// span, and returns how many it used.
func (t Text) appendStored(dst []byte, from, n int) (_ []byte, used int) {
	start, rest := len(dst), t.Size()-from
	n = min(n, rest)
	switch dst = t.src.AppendSpan(dst, t.off+int64(from), n); {
	case len(dst)-start < n:
		return dst[:start], rest
	case n < rest:
		n = t.form.boundary(dst[start:])
	}
	return dst[:start+n], n
}

// appendPiece is appendStored, decoded.
func (t Text) appendPiece(dst []byte, from, n int) (_ []byte, used int) {
	if t.form == Binary {
		buffer := borrow()
		defer release(buffer)
		*buffer, used = t.appendStored(*buffer, from, n)
		return base64.StdEncoding.AppendEncode(dst, *buffer), used
	}
	start := len(dst)
	if dst, used = t.appendStored(dst, from, n); !utf8.Valid(dst[start:]) {
		dst = append(dst[:start], string(bytes.Runes(dst[start:]))...)
	}
	if t.form == Quoted {
		dst = append(dst[:start], unescape(dst[start:])...)
	}
	return dst, used
}

// shortEscapes holds what each two-byte escape stands for.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the inside of a JSON string in place. It moves what lies between
// escapes in one go, where the library would look at each byte.
func unescape(stored []byte) []byte {
	first := bytes.IndexByte(stored, '\\')
	if first < 0 {
		return stored
	}
	var few [64]byte
	out, rest, quoted := stored[:first], stored[first:], few[:0]
	for len(rest) > 1 { // rest starts with an escape
		n := 2
		if c := shortEscapes[rest[1]]; c != 0 {
			out = append(out, c)
		} else if n = unicodeEscapes(rest); n > 0 {
			// The only error left after scanning is a lone surrogate, which reads as U+FFFD.
			quoted = append(append(append(quoted[:0], '"'), rest[:n]...), '"')
			out, _ = jsontext.AppendUnquote(out, quoted)
		} else {
			break // the file has changed since it was scanned
		}
		rest = rest[n:]
		if n = bytes.IndexByte(rest, '\\'); n < 0 {
			n = len(rest)
		}
		out, rest = append(out, rest[:n]...), rest[n:]
	}
	return out
}

// unicodeEscapes returns the length of the run of \u escapes that stored starts with.
func unicodeEscapes(stored []byte) (n int) {
	const size = len(`\uD83D`)
	for n+size <= len(stored) && stored[n] == '\\' && stored[n+1] == 'u' && stored[n+size-1] < utf8.RuneSelf {
		n += size
	}
	return n
}

// codePoints counts those of valid UTF-8: its bytes, less those that continue a character.
func codePoints(text []byte) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, b := range text {
		if !utf8.RuneStart(b) {
			n--
		}
	}
	return n
}

// boundary returns a place near the end of stored that splits no character,
// escape or surrogate pair.
func (f Form) boundary(stored []byte) int {
	end := len(stored)
	if f == Binary {
		return end - end%3
	}
	for back := 1; back < utf8.UTFMax && stored[end-back] >= utf8.RuneSelf; back++ {
		if utf8.RuneStart(stored[end-back]) {
			end -= back
			break
		}
	}
	if f == Plain {
		return end
	}
	for i := end - 1; i >= end-len(`\uD83D`); i-- {
		if startsEscape(stored, i) {
			end = i
			break
		}
	}
	if high := end - len(`\uD83D`); startsEscape(stored, high) && isHighSurrogate(stored[high:]) && !isHighSurrogate(stored[end:]) {
		return high
	}
	return end
}

func startsEscape(stored []byte, i int) bool {
	run := 0
	for i-run >= 0 && stored[i-run] == '\\' {
		run++
	}
	return run%2 == 1
}

func isHighSurrogate(escape []byte) bool {
	return len(escape) >= 4 && escape[0] == '\\' && escape[1] == 'u' && escape[2]|0x20 == 'd' &&
		bytes.IndexByte([]byte("89abAB"), escape[3]) >= 0
}

package lazy

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/rundown/rundown/internal/unescape"
)

// Length counts the text's code points. For a filtered text it counts those of
// the original.
func (t Text) Length() (n int) {
	switch src := t.source().(type) {
	case *filtered:
		return src.original(t).Length()
	case *joined:
		for _, text := range src.texts {
			n += text.Length()
		}
		return n + (len(src.texts)-1)*utf8.RuneCountInString(src.separator)
	}
	if t.form() == Quoted {
		return t.quotedLength()
	}
	for piece := range t.Pieces() {
		n += CountRunes(piece)
	}
	return n
}

// quotedLength counts without decoding, which would take several times as long.
func (t Text) quotedLength() (n int) {
	buffer := borrow()
	defer release(buffer)
	for used, step := 0, 0; used < t.Size(); used += step {
		*buffer, step = t.appendStored((*buffer)[:0], used, maxPiece)
		n += CountRunes(*buffer) - unescape.Excess(*buffer)
	}
	return n
}

// CountRunes is utf8.RuneCount, many times faster.
func CountRunes(text []byte) int {
	const highBits = 0x8080808080808080
	n, le := len(text), binary.LittleEndian
	for len(text) >= 32 && (le.Uint64(text)|le.Uint64(text[8:])|le.Uint64(text[16:])|le.Uint64(text[24:]))&highBits == 0 {
		text = text[32:]
	}
	if !utf8.Valid(text) {
		return n - len(text) + utf8.RuneCount(text)
	}
	// Every byte starts a code point but those whose top bits are 10.
	for ; len(text) >= 8; text = text[8:] {
		word := le.Uint64(text)
		if high := word & highBits; high != 0 {
			n -= bits.OnesCount64(high &^ (word << 1))
		}
	}
	for _, b := range text {
		if !utf8.RuneStart(b) {
			n--
		}
	}
	return n
}

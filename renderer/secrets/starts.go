package secrets

import (
	"encoding/binary"
	"math/bits"
)

const (
	pairsInStart = 4      // so the first five bytes of a literal count
	pairMask     = 0x5f5f // in any case
)

// starts rules out nearly every place where no literal begins, with one lookup for each byte.
// Literals are dealt into eight sets. For a pair of bytes, it holds the sets that have no
// literal with that pair first, second, third or fourth: eight bits each, the fourth lowest.
type starts [pairMask + 1]uint32

// setOf keeps the short literals apart, since a set is only as choosy as its shortest.
func setOf(literal string) int {
	switch first := int(literal[0] & 0x5f); len(literal) {
	case 2:
		return 0
	case 3:
		return 1 + first>>6
	case 4:
		return 3 + first%2
	default:
		return 5 + first%3
	}
}

func newStarts(literals []string) *starts {
	bit := func(literal string, pair int) uint32 { return 1 << (setOf(literal) + 8*(pairsInStart-1-pair)) }
	ruledOut := ^uint32(0)
	for _, literal := range literals {
		for pair := len(literal); pair < pairsInStart; pair++ {
			ruledOut &^= bit(literal, pair)
		}
	}
	s := new(starts)
	for i := range s {
		s[i] = ruledOut
	}
	for _, literal := range literals {
		for pair := range min(len(literal), pairsInStart) {
			least, most := 0, pairMask>>8 // anything may follow its last byte
			if pair+1 < len(literal) {
				least, most = int(literal[pair+1]), int(literal[pair+1])
			}
			for second := least; second <= most; second++ {
				s[(int(literal[pair])|second<<8)&pairMask] &^= bit(literal, pair)
			}
		}
	}
	return s
}

// skip returns the first place from i on where a literal may begin, or one near the end of text.
// This loop is most of the time that scrubbing takes.
func (s *starts) skip(text []byte, i int) int {
	const lag = pairsInStart - 1 // a place is judged when its last pair is met
	missed, at := uint64(1<<(8*lag)-1), i
	for ; at+8 <= len(text); at += 4 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		missed |= uint64(s[word&pairMask]) | uint64(s[word>>8&pairMask])<<8 | uint64(s[word>>16&pairMask])<<16 | uint64(s[word>>24&pairMask])<<24
		if passed := ^uint32(missed); passed != 0 {
			return at - lag + bits.TrailingZeros32(passed)/8
		}
		missed >>= 32
	}
	return max(at-lag, i)
}

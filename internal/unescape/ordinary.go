package unescape

// block is how many bytes copyOrdinary needs, on both sides.
const block = 32

// kept lists, for each eight bits that mark bytes to be dropped, the places of the others.
// Vector instructions close the gaps by it. They read sixteen bytes of the last entry too.
var kept = func() (table [256 + 1][8]uint8) {
	for dropped := range 256 {
		n := 0
		for place := range uint8(8) {
			if dropped>>place&1 == 0 {
				table[dropped][n] = place
				n++
			}
		}
	}
	return table
}()

package secrets

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestNoAnchorIsSkipped(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	noise := func(n int) (text []byte) {
		for range n {
			text = append(text, byte(r.UintN(256)))
		}
		return text
	}
	for _, a := range append(allAnchors(), anchor{literal: `\u0`}, anchor{literal: `\/x`}) {
		for at := range 14 {
			for after := range 10 {
				literal := []byte(a.literal)
				if a.anyCase && after%2 == 0 {
					literal = bytes.ToUpper(literal)
				}
				text := append(append(noise(at), literal...), noise(after)...)
				i := anchors().next(text, 0)
				for i < at {
					i = anchors().next(text, i+1)
				}
				if i != at {
					t.Fatalf("%q was passed over in %q", literal, text)
				}
			}
		}
	}
}

package secrets

import "bytes"

var controlSequence = []byte("\x1b[")

// findVisible is findPlain, also in the text as a terminal shows it: grep and jq
// put colour codes between a name and its value.
func (s *Scrubber) findVisible(text []byte) (matches []match, escaped bool) {
	matches, escaped = s.findPlain(text)
	if !bytes.Contains(text, controlSequence) {
		return matches, escaped
	}
	visible, shifts := withoutColour(text)
	shown, _ := s.findPlain(visible)
	for _, m := range shown {
		m.start, m.end = shifts.original(m.start), shifts.original(m.end-1)+1
		matches = append(matches, m)
	}
	return matches, escaped
}

// withoutColour removes control sequences: their numbers, and the letter that ends each.
func withoutColour(text []byte) (visible []byte, moved shifts) {
	visible = make([]byte, 0, len(text))
	for rest := text; len(rest) > 0; {
		before, after, _ := bytes.Cut(rest, controlSequence)
		visible, rest = append(visible, before...), bytes.TrimLeft(after, "0123456789;:?")
		if is(rest, 0, letter) {
			rest = rest[1:]
		}
		moved = append(moved, shift{len(visible), len(text) - len(rest) - len(visible)})
	}
	return visible, moved
}

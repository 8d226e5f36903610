package secrets

import (
	"encoding/binary"
	"strings"
	"sync"
)

// A rule looks at text[at:], where its anchor was found, and reports a secret.
// It reads at most a few times maxValue bytes, unless it says in the end of the
// match, found or not, how far it went.
type rule func(text []byte, at int) (match, bool)

// A listRule is a rule that may append several secrets. It returns how far it read.
type listRule func(text []byte, at int, matches []match) (_ []match, end int)

func (r rule) list(text []byte, at int, matches []match) ([]match, int) {
	m, ok := r(text, at)
	if ok {
		matches = append(matches, m)
	}
	return matches, m.end
}

// anchor is a literal of three bytes or more that makes a rule worth running.
type anchor struct {
	literal string
	anyCase bool
	rule    listRule
	// head is the literal's first eight bytes in any case, and mask says how many it has.
	// One comparison of these turns away most places where only three bytes agree.
	head, mask uint64
}

func newAnchor(literal string, anyCase bool, r listRule) anchor {
	mask := ^uint64(0) >> (64 - 8*min(len(literal), 8))
	return anchor{literal, anyCase, r, foldedWord([]byte(literal)) & mask, mask}
}

// foldedWord returns the first eight bytes of text, in any case.
func foldedWord(text []byte) uint64 {
	if len(text) < 8 {
		var padded [8]byte
		copy(padded[:], text)
		return binary.LittleEndian.Uint64(padded[:]) | foldCase
	}
	return binary.LittleEndian.Uint64(text) | foldCase
}

// allAnchors lists every rule under each of its literals.
func allAnchors() (all []anchor) {
	add := func(r listRule, anyCase bool, literals ...string) {
		for _, literal := range literals {
			if !strings.Contains(literal, "#") {
				all = append(all, newAnchor(literal, anyCase, r))
				continue
			}
			for _, digit := range "0123456789" {
				all = append(all, newAnchor(strings.Replace(literal, "#", string(digit), 1), anyCase, r))
			}
		}
	}
	add(rule(privateKey).list, false, "-----BEGIN ")
	add(rule(privateKeyTail).list, false, "-----END ")
	add(rule(encodedPrivateKey).list, false, "LS0tLS1CRUdJTi")
	add(rule(webToken).list, false, "eyJ")
	add(rule(urlLogin).list, false, "://")
	add(rule(driverLogin).list, false, "@tcp(")
	add(rule(bearerToken).list, true, "bearer ")
	add(rule(basicCredentials).list, true, "basic ")
	add(rule(authorizationHeader).list, true, "authorization")
	add(cookies, true, "cookie")
	add(rule(jarLine).list, false, "TRUE\t/", "FALSE\t/")
	add(rule(lastArgument).list, true, "login(", "authenticate(", "getconnection(", "basicauth(")
	add(rule(queryValue).list, true, queryNames...)
	add(rule(pgpassLine).list, false, ":*:", ":54", ":64", ":65", ":74", ":84", ":94", ":154", ":254", ":554", ":25060:", ":26257:")
	add(rule(pipedPassword).list, false, passwordReaders...)
	for _, c := range commands {
		add(c.rule(), true, strings.Split(c.programs, "|")...)
	}
	for _, key := range issuedKeys {
		for prefix := range strings.FieldsSeq(key.prefixes) {
			add(key.after(prefix).list, false, prefix)
		}
	}
	for _, key := range shapedKeys {
		add(key.rule().list, false, strings.Fields(key.marks)...)
	}
	add(named, true, secretWords...)
	add(named, true, shortWords...)
	return all
}

const (
	slotBits   = 15
	foldCase   = 0x2020202020202020
	escapeSlot = 1 // the group of \u and \/, which has no anchors
)

// anchorIndex maps the hash of three bytes, in any case, to the anchors that
// begin with them. Group 0 is empty.
type anchorIndex struct {
	slots  [1 << slotBits]uint8
	groups [256][]anchor
	starts *starts
}

// slot hashes the low three bytes of word. The multiplier's low byte is zero,
// which shifts the fourth byte out.
func slot(word uint64) uint32 { return uint32(word) * 0x9E377900 >> (32 - slotBits) }

func slotOf(a, b, c byte) uint32 { return slot(uint64(a) | uint64(b)<<8 | uint64(c)<<16 | foldCase) }

var anchors = sync.OnceValue(func() *anchorIndex {
	index, used, literals := &anchorIndex{}, 0, []string{`\u`, `\/`}
	for _, a := range allAnchors() {
		literals = append(literals, a.literal)
		group := &index.slots[slotOf(a.literal[0], a.literal[1], a.literal[2])]
		if *group == 0 {
			// Slots share groups once those run out, which costs a comparison or two.
			*group = uint8(escapeSlot + 1 + used%(len(index.groups)-escapeSlot-1))
			used++
		}
		index.groups[*group] = append(index.groups[*group], a)
	}
	for c := range byte(128) {
		for _, escape := range []byte("u/") {
			if group := &index.slots[slotOf('\\', escape, c)]; *group == 0 {
				*group = escapeSlot
			}
		}
	}
	index.starts = newStarts(literals)
	return index
})

// next returns the first position from i on where an anchor may begin, or len(text).
func (x *anchorIndex) next(text []byte, i int) int {
	for ; i+3 <= len(text); i++ {
		if i+8 <= len(text) {
			i = x.starts.skip(text, i)
		}
		if x.slots[slotOf(text[i], text[i+1], text[i+2])] != 0 {
			return i
		}
	}
	return len(text)
}

// findAnchored runs each rule where its anchor occurs. It also reports whether
// text holds JSON escapes that could hide a secret from the rules.
func findAnchored(text []byte) (matches []match, escaped bool) {
	index := anchors()
	for i := index.next(text, 0); i < len(text); i = index.next(text, i+1) {
		if text[i] == '\\' {
			escaped = escaped || text[i+1] == 'u' || text[i+1] == '/'
			continue
		}
		word := foldedWord(text[i:])
		group := index.groups[index.slots[slot(word)]]
		for k := range group {
			a := &group[k]
			if word&a.mask != a.head || a.anyCase && !hasPrefixFold(text[i:], a.literal) || !a.anyCase && !hasPrefix(text[i:], a.literal) {
				continue
			}
			var end int
			matches, end = a.rule(text, i, matches)
			// Reading a long run once per anchor inside it would be quadratic.
			if end-i > maxValue {
				i = end - 1
				break
			}
		}
	}
	return matches, escaped
}

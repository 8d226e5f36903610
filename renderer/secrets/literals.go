package secrets

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const kindLiteral = "chosen text"

// literals are the texts that the user asked to have removed.
type literals struct {
	texts  []string
	starts [256]bool // the first byte of any of them, in any case
	only   bool      // no other rule applies
}

func newLiterals(texts []string) (l literals) {
	for _, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		// A text may quote JSON, where a path's backslashes are doubled, and that JSON may quote more.
		for range 3 {
			l.add(text)
			quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, as it is in a session
			text = string(quoted[1 : len(quoted)-1])
		}
	}
	return l
}

func (l *literals) add(text string) {
	if slices.Contains(l.texts, text) {
		return
	}
	l.texts = append(l.texts, text)
	first, _ := utf8.DecodeRuneInString(text)
	l.starts[text[0]] = true
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
		l.starts[string(r)[0]] = true
	}
}

// find appends each occurrence in text to matches, except within a Marker.
func (l *literals) find(text []byte, matches []match) []match {
	if len(l.texts) == 0 {
		return matches
	}
	for i, c := range text {
		if !l.starts[c] {
			continue
		}
		for _, literal := range l.texts {
			if n := foldedLength(text[i:], literal); n > 0 && !withinMarker(text, i, i+n) {
				matches = append(matches, match{i, i + n, kindLiteral, ""})
			}
		}
	}
	return matches
}

func withinMarker(text []byte, start, end int) bool {
	return strings.Contains(string(within(text, start, len(Marker))[max(0, min(start, end-len(Marker))):]), Marker) && end-start <= len(Marker)
}

// foldedLength returns the length of literal, in any case, at the start of text, or 0.
func foldedLength(text []byte, literal string) (n int) {
	for _, want := range literal {
		got, size := utf8.DecodeRune(text[n:])
		if size == 0 || got != want && !strings.EqualFold(string(got), string(want)) {
			return 0
		}
		n += size
	}
	return n
}

// completion returns the rest of a literal whose first few characters end text.
func (l *literals) completion(text string) string {
	const least = 3
	for _, literal := range l.texts {
		for n := min(len(literal)-1, len(text)); n >= least; n-- {
			if strings.EqualFold(text[len(text)-n:], literal[:n]) {
				return literal[n:]
			}
		}
	}
	return ""
}

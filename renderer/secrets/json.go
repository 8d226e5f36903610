package secrets

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON scrubs every string of a JSON value, keys included, and the values of
// keys such as "password". Valid JSON stays valid, and what holds no secret
// keeps its spelling. Like Text, it returns raw itself when that is clean.
// What turns out not to be JSON is scrubbed as text.
func (s *Scrubber) JSON(raw []byte) []byte {
	var out, key []byte
	done := 0
	for i := 0; i < len(raw); {
		end, isString := tokenEnd(raw, i)
		token := raw[i:end]
		var clean []byte
		switch {
		case isString && (len(token) < 2 || end == len(raw) && !jsontext.Value(token).IsValid(jsontext.AllowInvalidUTF8(true))):
			return s.Text(raw) // cut short, so not JSON after all
		case isString:
			text := s.unquote(token)
			clean = s.valueOf(key, text)
			if next := bytes.TrimLeft(raw[end:], " \t\r\n"); hasPrefix(next, ":") {
				key = append(key[:0], within(text, 0, longestName+1)...)
			} else {
				key = key[:0]
			}
		case is(token, 0, digit|hyphen):
			clean = s.valueOf(key, token)
			key = key[:0]
		case token[0] == ',' || token[0] == '{' || token[0] == '}':
			key = key[:0]
		case is(token, 0, letter) && listed(" true false null ", string(token)):
		case bytes.IndexByte([]byte("[]: \t\r\n"), token[0]) < 0:
			return s.Text(raw)
		}
		if clean != nil {
			out, _ = jsontext.AppendQuote(append(out, raw[done:i]...), clean) // invalid UTF-8 becomes U+FFFD
			done = end
		}
		i = end
	}
	if out == nil {
		return raw
	}
	return append(out, raw[done:]...)
}

// tokenEnd returns the end of the string, number or word at i; anything else is one byte.
func tokenEnd(raw []byte, i int) (end int, isString bool) {
	if raw[i] != '"' {
		if is(raw, i, alnum|hyphen) {
			return skip(raw, i, token68), false
		}
		return i + 1, false
	}
	for end = i + 1; ; end++ {
		n := bytes.IndexByte(raw[end:], '"')
		if n < 0 {
			return len(raw), true
		}
		end += n
		if escapes := end - i - len(bytes.TrimRight(raw[i:end], `\`)); escapes%2 == 0 {
			return end + 1, true
		}
	}
}

// unquote returns the text of a JSON string, valid until the next call.
func (s *Scrubber) unquote(token []byte) []byte {
	inside := token[1 : len(token)-1]
	if bytes.IndexByte(inside, '\\') < 0 {
		return inside
	}
	// A lone surrogate is an error, but is still decoded, as U+FFFD.
	s.unquoted, _ = jsontext.AppendUnquote(s.unquoted[:0], token)
	return s.unquoted
}

// valueOf returns the scrubbed form of text, the value of key, or nil if it is clean.
func (s *Scrubber) valueOf(key, text []byte) []byte {
	var matches []match
	if !s.literals.only {
		if kind := secretKind(key); kind != "" && isSecretValue(kind, text) {
			matches = append(matches, match{0, len(text), kind, string(key) + "="})
		} else if hasPrefixFold(key[max(0, len(key)-len("authorization")):], "authorization") {
			if m, ok := headerValue(text, 0); ok {
				matches = append(matches, m)
			}
		}
	}
	if matches = merge(append(matches, s.find(text)...)); len(matches) == 0 {
		return nil
	}
	return s.replace(text, matches, len(text))
}

package secrets

import "bytes"

// maxValue bounds how far a rule reads before it knows that it has a secret.
const maxValue = 512

// assignment matches the value given to a name that holds the anchor at i:
// NAME=value, name: "value", --name value, <name>value< and their kin.
func assignment(text []byte, at int) (match, bool) {
	nameEnd := skip(within(text, at, longestName), at, urlBase64)
	i, assigned := afterOperator(text, nameEnd)
	if !assigned && !is(text, nameEnd, blank) && !hasPrefix(text[nameEnd:], ">") {
		return match{}, false
	}
	floor := max(0, at-longestName)
	nameStart := floor + skipBack(text[floor:], at-floor, urlBase64)
	if nameStart > 0 && nameStart < at && text[nameStart-1] == '\\' {
		nameStart++ // the n of \n
	}
	name := text[nameStart:nameEnd]
	if !assigned {
		isFlag := hasPrefix(name, "--") && is(text, nameEnd, blank) && !is(text, nameEnd+1, hyphen)
		isTag := text[nameEnd] == '>' && nameStart > 0 && text[nameStart-1] == '<' &&
			hasPrefix(text[until(within(text, nameEnd, maxValue), nameEnd+1, delimiter):], "</")
		if !isFlag && !isTag {
			return match{}, false
		}
		i = nameEnd + 1
	}
	kind := secretKind(name)
	if kind == "" || nameStart > 0 && text[nameStart-1] == '/' && text[nameEnd] == ':' {
		return match{}, false // the second is grep's output for a file such as /etc/passwd
	}
	// NAME=value is a shell's or an env file's, where a bare word is a literal.
	shell := !has(name, lower) && text[i-1] == '=' && i == nameEnd+1
	if shell && kind == kindToken {
		kind = kindSecret
	}
	m, ok := quotedValue(text, i)
	if !ok {
		if m, ok = bareValue(text, i, shell, kind); !ok {
			return match{end: m.end}, false
		}
	}
	m.kind, m.label = kind, string(name)+"="
	return m, isSecretValue(kind, text[m.start:m.end])
}

func skipBackslashes(text []byte, i int) int {
	for i < len(text) && text[i] == '\\' {
		i++
	}
	return min(i, len(text))
}

// afterOperator returns where the value starts, if the name that ends at i is
// being assigned to.
func afterOperator(text []byte, i int) (int, bool) {
	text = within(text, i, maxValue)
	if end := skipBackslashes(text, i); is(text, end, quote) {
		i = end + 1
	}
	for _, closer := range []string{"]", "**"} {
		if hasPrefix(text[i:], closer) {
			i += len(closer)
		}
	}
	i = skip(text, i, blank)
	switch rest := text[i:]; {
	case hasPrefix(rest, "=="), hasPrefix(rest, "::"), hasPrefix(rest, "://"):
		return 0, false
	case hasPrefix(rest, ":="), hasPrefix(rest, "=>"):
		return skip(text, i+2, blank), true
	case hasPrefix(rest, ":** "):
		return i + len(":** "), true
	case hasPrefix(rest, "="):
		if !is(text, i-1, blank) && !is(text, skip(text, i+1, blank), quote) {
			return i + 1, true // NAME= with nothing after it is empty
		}
		return skipToValue(text, i+1), true
	case hasPrefix(rest, ":"):
		i = skipToValue(text, i+1)
		if typed := skip(text, i, letter); typed > i && hasPrefix(text[typed:], " = ") {
			i = typed + len(" = ")
		}
		return i, true
	}
	return 0, false
}

// skipToValue skips blanks, and a line break too if a string literal follows it.
func skipToValue(text []byte, i int) int {
	i = skip(text, i, blank)
	next := i
	for _, lineEnd := range []string{"\r", "\n", `\r`, `\n`} {
		if hasPrefix(text[next:], lineEnd) {
			next += len(lineEnd)
		}
	}
	next = skip(text, next, blank)
	if m, ok := quotedValue(text, next); ok && !hasPrefix(text[skip(text, min(skipBackslashes(text, m.end)+1, len(text)), blank):], ":") {
		return next // and not the first key of an indented map
	}
	return i
}

// quotedValue matches the inside of the string literal at i, which ends on its
// line. Its quotes may be escaped, as they are in JSON inside JSON.
func quotedValue(text []byte, i int) (match, bool) {
	open := skipBackslashes(text, i)
	if !is(text, open, quote) {
		return match{}, false
	}
	depth, start := open-i, open+1
	// A key may be longer than maxValue; any other text that long is no secret.
	line := within(text, skip(text, start, token68), maxValue)
	for end := start; end < len(line) && line[end] != '\n'; end++ {
		next := skipBackslashes(line, end)
		if next < len(line) && line[next] == text[open] && (next-end)%(2*depth+2) == depth {
			return match{start: start, end: next - depth}, true
		}
		end = next
	}
	return match{start: start, end: until(line, start, delimiter)}, skip(text, start, token68) == len(text)
}

// bareValue matches the unquoted value at i, unless it is code or prose.
func bareValue(text []byte, i int, shell bool, kind string) (match, bool) {
	line := within(text, skip(text, i, token68), maxValue)
	end := until(line, i, delimiter)
	// In a query or a connection string, the next pair ends the value.
	for j := i; j < end; j++ {
		if line[j] != '&' && line[j] != ';' && line[j] != ',' {
			continue
		}
		if name := skip(line, j+1, word|dot); name > j+1 && (hasPrefix(line[name:], "=") || line[j] == ';' && is(line, name, blank)) {
			end = j
		}
	}
	end = i + len(bytes.TrimRight(text[i:end], ",;.:)}]&"))
	m, value, rest := match{start: i, end: end}, text[i:end], text[end:]
	if len(value) == 0 || value[0] == '[' {
		return m, false
	}
	if shell {
		return m, bytes.IndexByte(value, '(') < 0 || !isCode(value, rest)
	}
	if only(value, letter|hyphen|plusSlash) && !looksRandom(value) {
		// Plain words are a value only in a setting: name=words, or name: words on a line of their own.
		const leastWord = 8
		lastOnLine := len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '\\'
		setting := text[i-1] == '=' || lastOnLine && i >= 2 && text[i-2] == ':' && is(value, 0, lower)
		if !setting || len(value) < leastWord || kind != kindPassword && has(value, upper) {
			return m, false
		}
	}
	return m, has(value, alnum) && !isCode(value, rest)
}

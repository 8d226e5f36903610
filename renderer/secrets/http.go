package secrets

import (
	"bytes"
	"encoding/base64"
)

// urlPassword matches the password of scheme://user:password@host.
func urlPassword(text []byte, at int) (match, bool) {
	start := at + len("://")
	authority := text[start:until(within(text, start, maxValue), start, delimiter)]
	colon := bytes.IndexAny(authority, ":/?#@[")
	if colon < 0 || authority[colon] != ':' {
		return match{}, false
	}
	rest := authority[colon+1:]
	// A port is followed by a path, which may hold an @ of its own.
	if port := skip(rest, 0, digit); port > 0 && port < len(rest) && bytes.IndexByte([]byte("/?#,)]"), rest[port]) >= 0 {
		return match{}, false
	}
	end := bytes.IndexByte(rest, '@')
	if end <= 0 {
		return match{}, false
	}
	host := rest[end:]
	if n := bytes.IndexAny(host, "/?,;)"); n >= 0 {
		host = host[:n]
	}
	end += bytes.LastIndexByte(host, '@')
	start += colon + 1
	return match{start, start + end, "password in a URL", "://"}, !isPlaceholder(rest[:end])
}

// credential matches the token that follows an authentication scheme at i.
func credential(text []byte, i int, kind, label string) (match, []byte) {
	start := skip(text, i, blank)
	end := skip(text, start, token68)
	for end < len(text) && bytes.IndexByte([]byte("~%|:"), text[end]) >= 0 && is(text, end+1, alnum) {
		end = skip(text, end+1, token68)
	}
	end = max(start, skipBack(text, end, dot))
	return match{start, end, kind, label}, text[start:end]
}

func bearerToken(text []byte, at int) (match, bool) {
	const leastInProse = 16
	m, token := credential(text, at+len("bearer "), "bearer token", "Bearer ")
	return m, len(token) >= leastInProse && looksRandom(token) && !isPlaceholder(token)
}

// basicCredentials matches base64 that decodes to user:password.
func basicCredentials(text []byte, at int) (match, bool) {
	const least = 8
	m, token := credential(text, at+len("basic "), "basic credentials", "Basic ")
	if len(token) < least {
		return m, false
	}
	pair, err := base64.StdEncoding.AppendDecode(nil, token)
	unprintable := func(r rune) bool { return r < ' ' || r == '\uFFFD' }
	return m, err == nil && bytes.IndexByte(pair, ':') >= 0 && !bytes.ContainsFunc(pair, unprintable)
}

// authorizationHeader matches the credentials of that header, whatever their
// scheme. Here the context vouches for a token too plain to pass in prose.
func authorizationHeader(text []byte, at int) (match, bool) {
	i, ok := afterOperator(text, at+len("authorization"))
	if !ok {
		return match{}, false
	}
	return headerValue(text, skip(text, skipBackslashes(text, i), quote))
}

func headerValue(text []byte, i int) (match, bool) {
	const least, longestScheme = 8, 10
	scheme := skip(text, i, letter)
	named := is(text, scheme, blank) && scheme-i <= longestScheme
	known := named && (hasPrefixFold(text[i:], "bearer ") || hasPrefixFold(text[i:], "token "))
	if named {
		i = scheme
	}
	m, token := credential(text, i, "authorization header", "Authorization: ")
	plausible := looksRandom(token) || known && !isCode(token, text[m.end:]) && !only(token, lower)
	return m, len(token) >= least && plausible && !isPlaceholder(token) && !hasPrefix(text[m.end:], "(")
}

// curlUser matches the password of curl -u user:password.
func curlUser(text []byte, at int) (match, bool) {
	command := within(text, at, maxValue)
	for i := at; i < len(command) && (command[i] != '\n' || command[i-1] == '\\'); i++ {
		if command[i] != '-' {
			continue
		}
		if !hasPrefix(command[i-1:], " -u ") && !hasPrefix(command[i-1:], " --user ") {
			continue
		}
		start := skip(command, skipBackslashes(command, until(command, i+1, blank)+1), quote)
		end := until(command, start, delimiter)
		user, password, _ := bytes.Cut(command[start:end], []byte(":"))
		return match{start + len(user) + 1, end, kindPassword, "curl -u "}, len(password) > 0 && !isPlaceholder(password)
	}
	return match{}, false
}

package secrets

import (
	"bytes"
	"slices"
	"strings"
)

const (
	kindPassword = "password"
	kindSecret   = "secret"
	kindToken    = "token"
	kindKey      = "key" // a name that is often, but not always, a credential's
	longestName  = 96
)

// secretWords are the anchors of assignments: each name that secretKind accepts
// holds one.
var secretWords = []string{"pass", "pwd", "secret", "token", "key", "credential", "auth"}

// Each of these lists holds lower-case words between spaces.
const (
	// nameSuffixes may follow the telling word, as in SECRET_KEY_BASE.
	nameSuffixes = " base value prod production dev staging test live old new confirmation b64 "
	// keyOwners make "key" a credential instead of a map's or a keyboard's.
	keyOwners = " api access secret private signing encryption master license auth account app client service subscription admin role session "
	// publicKeys are no credentials, even in an environment variable.
	publicKeys = " public cache primary sort partition storage gpg "
	// publicTokens are cursors and pieces of text.
	publicTokens = " page next continuation pagination sync cancel cancellation progress resume eos bos pad unk sep mask cls stop start end first last max per "
)

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// words splits a name in any style into lower-case words, without numbers.
func words(name []byte) []string {
	var list []string
	for i := until(name, 0, letter); i < len(name); i = until(name, i, letter) {
		end := skip(name, i, upper)
		if end-i > 1 && is(name, end, lower) {
			end-- // the K of APIKey
		} else {
			end = skip(name, end, lower)
		}
		list = append(list, strings.ToLower(string(name[i:end])))
		i = end
	}
	return list
}

// secretKind returns the kind of secret that a variable of this name holds, or "".
func secretKind(name []byte) string {
	if len(name) > longestName || !holdsSecretWord(name) {
		return ""
	}
	list := words(name)
	for len(list) > 1 && listed(nameSuffixes, list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	last, before := list[len(list)-1], ""
	if len(list) > 1 {
		before = list[len(list)-2]
	}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(last, e) })
	}
	shouted := !has(name, lower)
	switch {
	case endsIn("password", "passwd", "passphrase"), last == "pwd" && string(name) != "PWD",
		last == "pass" && (shouted && before != "" || listed(" db smtp mail user admin ", before)):
		return kindPassword
	case endsIn("secret", "secretkey"), last == "key" && before == "secret":
		return kindSecret
	case endsIn("apikey", "accesskey", "privatekey"), last == "key" && listed(keyOwners, before),
		endsIn("token") && !listed(publicTokens, before):
		return kindToken
	case endsIn("credential", "credentials"), last == "auth",
		last == "key" && shouted && before != "" && !listed(publicKeys, before):
		return kindKey
	}
	return ""
}

func holdsSecretWord(name []byte) bool {
	for i := range name {
		for _, w := range secretWords {
			if name[i]|0x20 == w[0] && hasPrefixFold(name[i:], w) {
				return true
			}
		}
	}
	return false
}

// isSecretValue reports whether a literal given to a name of this kind is a
// secret. People choose passwords and secrets, so nearly any will do; keys look random.
func isSecretValue(kind string, value []byte) bool {
	const leastPassword, leastKey, leastPlainKey = 4, 8, 16
	if len(value) < leastPassword || isPlaceholder(value) {
		return false
	}
	spaced := bytes.IndexByte(value, ' ') >= 0
	if kind == kindPassword {
		isMessage := spaced && (holdsSecretWord(value) || !is(value, 0, alnum))
		return !isMessage
	}
	if spaced || len(value) < leastKey || bytes.Contains(value, []byte("://")) || only(value, digit|dot) && len(value) < leastPlainKey {
		return false
	}
	return kind == kindSecret || looksRandom(value) || len(value) >= leastPlainKey && !has(value, underscore|dot)
}

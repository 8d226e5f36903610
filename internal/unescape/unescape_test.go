package unescape

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func agrees(t *testing.T, stored []byte) {
	got, ok := Append([]byte("<"), stored)
	quoted := jsontext.Value(`"` + string(stored) + `"`)
	if !quoted.IsValid(jsontext.AllowInvalidUTF8(true)) {
		return
	}
	want, _ := jsontext.AppendUnquote([]byte("<"), quoted)
	if !ok || string(got) != string(want) {
		t.Fatalf("%q gives %q, %v; want %q", stored, got, ok, want)
	}
	if length := utf8.RuneCount(stored) - Excess(stored); length != utf8.RuneCount(want)-1 {
		t.Fatalf("%q has %d code points, not %d", stored, utf8.RuneCount(want)-1, length)
	}
	for n := range string(want[1:]) {
		if head, _ := Append(nil, stored[:StoredSize(stored, n)]); string(head) != string(want[1:1+n]) {
			t.Fatalf("the first %d bytes of %q are not %q", n, stored, head)
		}
	}
}

func TestMixturesOfEscapesReadAsTheLibraryReadsThem(t *testing.T) {
	pieces := []string{`\\`, `\"`, `\n`, `\/`, `\t`, `\r`, `\b`, `\f`, "rt/", `\u00e9`, `\uD83D`, `\ude00`, `\u005c`, "u", "n", "plain words", "é", "\xff", "\xe2\x82"}
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var stored []byte
		for range r.IntN(48) {
			stored = append(stored, pieces[r.IntN(len(pieces))]...)
		}
		agrees(t, stored)
	}
}

func TestEveryByteAtEveryPlaceOfABlock(t *testing.T) {
	after := strings.Repeat(`and \"on\"\n`, 8)
	for at := range 2 * block {
		before := strings.Repeat("n", at)
		for c := range byte(utf8.RuneSelf) {
			got, ok := Append(nil, []byte(before+`\`+string(rune(c))+after))
			if want := before + string(rune(short[c])) + strings.Repeat("and \"on\"\n", 8); ok != IsShort(c) || ok && string(got) != want || !ok && string(got) != before {
				t.Fatalf("a backslash and %q at %d give %q, %v", c, at, got, ok)
			}
		}
	}
}

func TestAnUnknownEscapeEndsTheText(t *testing.T) {
	for _, stored := range []string{`ab\`, `ab\x and more after it`, `ab\u12`, `ab\u12g4 and more`} {
		if got, ok := Append(nil, []byte(stored)); ok || string(got) != "ab" {
			t.Errorf("%s gives %q, %v", stored, got, ok)
		}
	}
}

func FuzzAgreesWithTheLibrary(f *testing.F) {
	f.Add([]byte(`a\\u0041\ud83d\ude00 and \"more\"\n`))
	f.Fuzz(agrees)
}

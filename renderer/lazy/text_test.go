package lazy

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// However a text is read, whole or in part, it reads as the standard library decodes it.
func TestEveryWayOfReadingAgrees(t *testing.T) {
	pieces := []string{"a", "é", "日本", "😀", `\n`, `\\`, `\"`, `\/`, `\b\f\r\t`, `\u00e9`, `\ud83d\ude00`, `\ud83d`, `\ude00`, "\xff", "\xe6\x97", "u", "d83d"}
	rapid.Check(t, func(t *rapid.T) {
		unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(t, "unit"), "")
		stored := strings.Repeat(unit, rapid.IntRange(1, 600).Draw(t, "times"))
		form := rapid.SampledFrom([]Form{Plain, Quoted, Binary}).Draw(t, "form")
		want := string([]rune(stored))
		switch form {
		case Binary:
			want = base64.StdEncoding.EncodeToString([]byte(stored))
		case Quoted:
			if err := json.Unmarshal([]byte(`"`+stored+`"`), &want); err != nil {
				t.Fatal(err)
			}
		}
		text := Span(literal(stored), 0, int64(len(stored)), form)
		if text.String() != want || text.Length() != utf8.RuneCountInString(want) {
			t.Fatalf("whole: %q of %d, not %q", text.String(), text.Length(), want)
		}
		n := rapid.IntRange(0, len(want)+5).Draw(t, "n")
		if head := text.Head(n); head != string(Clip([]byte(want), n)) {
			t.Fatalf("head of %d: %q", n, head)
		}
		var joined strings.Builder
		for _, slice := range text.Slices(rapid.IntRange(64, 300).Draw(t, "size")) {
			joined.WriteString(slice.String())
		}
		if joined.String() != want {
			t.Fatalf("slices: %q, not %q", joined.String(), want)
		}
	})
}

func TestJoinPassesOverEmptyTextsAndReadsOnlyWhatIsAskedFor(t *testing.T) {
	unread := Func(5, func() Text { t.Error("a text past the head was read"); return Text{} })
	if got := Join("|", Literal("a"), Text{}, Literal("b").Map(strings.ToUpper)).String(); got != "a|B" {
		t.Errorf("got %q", got)
	}
	if got := Join("|", Literal(strings.Repeat("x", 9000)), unread).Head(3); got != "xxx" {
		t.Errorf("got %q", got)
	}
}

// A file can change after it was scanned.
func TestBrokenEscapesStillReadAsValidText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{`\`, `\u`, `\ud83d`, `"`, "é", "日", "0", "x", "\n", "\xff"})).Draw(t, "parts")
		stored := strings.Join(parts, "")
		if got := Span(literal(stored), 0, int64(len(stored)), Quoted).String(); !utf8.ValidString(got) {
			t.Fatalf("%q reads as %q", stored, got)
		}
	})
}

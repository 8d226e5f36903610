package jsonout

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rundown/rundown/renderer/lazy"
)

func TestALongTextIsWrittenAsAStringIs(t *testing.T) {
	long := strings.Repeat("a \"line\" of <日本語>\u2028\x01\\\n", maxHeld/25)
	for _, open := range []func(io.Writer) *Writer{Lines, Indented} {
		// The lead moves the place at which the encoder flushes.
		for _, lead := range []int{0, 40, 3000} {
			written := func(text func(*Writer)) string {
				var out strings.Builder
				w := open(&out)
				text(w)
				w.Array(func() {
					w.String(strings.Repeat("x", lead))
					text(w)
					w.Object(func() { text(w.Key("text")) })
				})
				if err := w.Close(); err != nil {
					t.Fatal(err)
				}
				return out.String()
			}
			if written(func(w *Writer) { w.Text(lazy.Literal(long)) }) != written(func(w *Writer) { w.String(long) }) {
				t.Errorf("after %d bytes, a text is not written as its string is", lead)
			}
		}
	}
}

func TestManyTextsKeepTheirPlacesAndAreReadWhenAsked(t *testing.T) {
	var got, want strings.Builder
	var read atomic.Int64
	texts, strs := Indented(&got), Indented(&want)
	all := func(w *Writer, write func(text string)) {
		r := rand.New(rand.NewPCG(1, 2))
		w.Array(func() {
			for i := range 3000 {
				write(strings.Repeat(fmt.Sprintf("%d \"é\"\n", i), 1+r.IntN(1<<r.IntN(12))))
			}
			if w.ReadTexts(); w == texts && read.Load() != 3000 {
				t.Errorf("only %d texts have been read", read.Load())
			}
		})
	}
	all(strs, strs.String)
	all(texts, func(text string) {
		once := sync.OnceFunc(func() { read.Add(1) })
		texts.Text(lazy.Func(len(text), func() lazy.Text { once(); return lazy.Literal(text) }))
	})
	if err := errors.Join(texts.Close(), strs.Close()); err != nil || got.String() != want.String() {
		t.Errorf("%d bytes for %d, with %v", got.Len(), want.Len(), err)
	}
}

func TestAFailedWriteKeepsItsCause(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	w := Indented(closed)
	w.Object(func() {
		w.Key("rows").Value(ValueOf(lazy.Literal("[" + strings.Repeat("1,", 10_000) + "1]").AsJSON()))
	})
	if err := w.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

package jsonout

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rundown/rundown/internal/parallel"
	"github.com/rundown/rundown/renderer/lazy"
)

// These go by stored sizes.
const (
	leastGap  = 128 // a shorter text is given to the encoder
	batchSize = 256 << 10
	maxHeld   = 4 << 20 // a longer text is streamed
)

// filler lies between the encoder and its output, and puts each text into the empty string that
// the encoder wrote in its place. Reading and quoting texts is half of an export's work, so it
// does that in batches, on another processor. Only the encoder's goroutine writes to out.
type filler struct {
	out    io.Writer
	err    error
	passed int64     // bytes of the encoder's
	noted  []gap     // in what the encoder still holds
	next   lazy.Text // its empty string is being written

	open, handedOver batch
	filling          parallel.Group
}

type gap struct {
	at   int64
	text lazy.Text
}

type batch struct {
	encoded, filled []byte
	gaps            []gap // at offsets in encoded
	size            int
	text            []byte
}

func (b *batch) add(encoded []byte) {
	b.encoded, b.size = append(b.encoded, encoded...), b.size+len(encoded)
}

func (b *batch) fill() {
	done := 0
	for _, g := range b.gaps {
		b.text = g.text.Append(b.text[:0])
		b.filled = appendInside(append(b.filled, b.encoded[done:g.at]...), b.text)
		done = int(g.at)
	}
	b.filled = append(b.filled, b.encoded[done:]...)
	b.encoded, b.gaps, b.size = b.encoded[:0], b.gaps[:0], 0
}

// appendInside appends text, which is valid UTF-8, as a JSON string without its quotes.
func appendInside(dst, text []byte) []byte {
	quoted, _ := jsontext.AppendQuote(dst, text)
	return append(quoted[:len(dst)], quoted[len(dst)+1:len(quoted)-1]...)
}

// noteGap notes that any next text belongs in the empty string that ends at the given offset.
func (f *filler) noteGap(end int64) {
	if !f.next.Empty() {
		f.noted, f.next = append(f.noted, gap{end - int64(len(`"`)), f.next}), lazy.Text{}
	}
}

func (f *filler) Write(p []byte) (int, error) {
	f.noteGap(f.passed + int64(len(p)))
	done := 0
	for _, g := range f.noted {
		f.open.add(p[done : g.at-f.passed])
		done = int(g.at - f.passed)
		if g.text.Size() > maxHeld {
			f.stream(g.text)
		} else {
			f.open.gaps, f.open.size = append(f.open.gaps, gap{int64(len(f.open.encoded)), g.text}), f.open.size+g.text.Size()
			f.handOverIfFull()
		}
	}
	f.open.add(p[done:])
	f.handOverIfFull()
	f.noted, f.passed = f.noted[:0], f.passed+int64(len(p))
	return len(p), f.err
}

func (f *filler) handOverIfFull() {
	if f.open.size >= batchSize {
		f.writeFilled()
		f.open, f.handedOver = f.handedOver, f.open
		f.filling.Go(f.handedOver.fill)
	}
}

func (f *filler) writeFilled() {
	f.filling.Wait()
	f.write(f.handedOver.filled)
	f.handedOver.filled = f.handedOver.filled[:0]
}

// flush writes all that the encoder has let go of.
func (f *filler) flush() {
	f.writeFilled()
	f.open, f.handedOver = f.handedOver, f.open
	f.handedOver.fill()
	f.writeFilled()
}

func (f *filler) stream(text lazy.Text) {
	f.flush()
	var quoted []byte
	for piece := range text.Pieces() {
		quoted = appendInside(quoted[:0], piece)
		f.write(quoted)
		if f.err != nil {
			return
		}
	}
}

func (f *filler) write(p []byte) {
	if f.err == nil && len(p) > 0 {
		_, f.err = f.out.Write(p)
	}
}

// ReadTexts returns once every text so far has been read, as it must have been for a count of its secrets.
func (w *Writer) ReadTexts() {
	w.filler.flush()
	for _, g := range w.filler.noted {
		for range g.text.Pieces() {
		}
	}
}

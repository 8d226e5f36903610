// Package jsonout streams JSON for the exports. Its output does not depend on
// how the JSON inside a session was spaced or escaped when it was saved.
package jsonout

import (
	"errors"
	"io"
	"math"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
)

// Writer writes values, and keeps its first error. Key returns the Writer, so a
// member is w.Key("name").String(value).
type Writer struct {
	encoder *jsontext.Encoder
	filler  filler
	text    []byte // used again for each
	err     error
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Lines returns a Writer that puts each top-level value on a line.
func Lines(w io.Writer) *Writer { return newWriter(w) }

// Indented returns a Writer that indents by two spaces.
func Indented(w io.Writer) *Writer { return newWriter(w, jsontext.WithIndent("  ")) }

func newWriter(out io.Writer, options ...jsontext.Options) *Writer {
	w := &Writer{filler: filler{out: out}}
	w.encoder = jsontext.NewEncoder(&w.filler, append(options, lenient...)...)
	return w
}

// Err returns the first error.
func (w *Writer) Err() error { return w.err }

// Close writes what is still held, and returns the first error. Call it after an error too.
func (w *Writer) Close() error {
	w.filler.flush()
	w.Fail(w.filler.err)
	return w.err
}

// Fail stops the writing, unless err is nil.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Writer) token(t jsontext.Token) {
	if w.err == nil {
		w.err = w.encoder.WriteToken(t)
	}
}

// Key writes a member's name.
func (w *Writer) Key(name string) *Writer {
	w.String(name)
	return w
}

// Object writes an object around the members that body writes.
func (w *Writer) Object(body func()) {
	w.token(jsontext.BeginObject)
	body()
	w.token(jsontext.EndObject)
}

// Array writes an array around the elements that body writes.
func (w *Writer) Array(body func()) {
	w.token(jsontext.BeginArray)
	body()
	w.token(jsontext.EndArray)
}

// Null writes null.
func (w *Writer) Null() { w.token(jsontext.Null) }

// Bool writes true or false.
func (w *Writer) Bool(b bool) { w.token(jsontext.Bool(b)) }

// Int writes a whole number.
func (w *Writer) Int(n int) { w.token(jsontext.Int(int64(n))) }

// String writes a string.
func (w *Writer) String(s string) { w.token(jsontext.String(s)) }

// StringOrNull writes null for "".
func (w *Writer) StringOrNull(s string) {
	if s == "" {
		w.Null()
	} else {
		w.String(s)
	}
}

// Figure writes null for a figure that was not reported.
func (w *Writer) Figure(n opt.Int) {
	if n.Known() {
		w.token(jsontext.Int(n.OrZero()))
	} else {
		w.Null()
	}
}

// Text writes a text as a string.
func (w *Writer) Text(t lazy.Text) {
	switch {
	case w.err != nil:
	case t.IsJSON():
		content := jsontext.Value(t.Append(nil))
		_ = content.Format(lenient...) // what is not JSON after all stays as it is
		w.String(string(content))
	case t.Size() >= leastGap && w.encoder.StackDepth() > 0:
		w.filler.next = t
		w.String("")
		w.filler.noteGap(w.encoder.OutputOffset())
	default:
		w.text = t.Append(w.text[:0])
		w.String(unsafe.String(unsafe.SliceData(w.text), len(w.text))) // the encoder keeps no string
	}
}

// Value is a text that has been read, and is known to be JSON or not.
type Value struct {
	content []byte
	Kind    scan.Kind // Missing unless it is JSON
}

// ValueOf reads a text.
func ValueOf(t lazy.Text) Value {
	v := Value{content: t.Append(nil)}
	if t.IsJSON() {
		v.Kind = scan.Parse(v.content).Kind()
	}
	return v
}

// Empty says whether the text was.
func (v Value) Empty() bool { return len(v.content) == 0 }

// Value writes JSON as itself, and any other text as a string.
func (w *Writer) Value(v Value) {
	if w.err == nil && v.Kind != scan.Missing {
		err := w.encoder.WriteValue(v.content)
		if _, isNotJSON := errors.AsType[*jsontext.SyntacticError](err); !isNotJSON {
			w.Fail(err)
			return
		}
	}
	w.String(string(v.content))
}

// Arguments writes an object: v itself or, as the formats ask, {"input": v}.
func (w *Writer) Arguments(v Value) {
	if v.Kind == scan.Object {
		w.Value(v)
		return
	}
	w.Object(func() {
		if !v.Empty() {
			w.Key("input").Value(v)
		}
	})
}

// The Put methods write a member, unless there is nothing to say.

// PutString leaves out "".
func (w *Writer) PutString(name, s string) {
	if s != "" {
		w.Key(name).String(s)
	}
}

// PutStrings leaves out an empty list.
func (w *Writer) PutStrings(name string, list []string) {
	if len(list) > 0 {
		w.Key(name).Array(func() {
			for _, s := range list {
				w.String(s)
			}
		})
	}
}

// PutText leaves out an empty text.
func (w *Writer) PutText(name string, t lazy.Text) {
	if !t.Empty() {
		w.Key(name).Text(t)
	}
}

// PutFlag leaves out false.
func (w *Writer) PutFlag(name string, set bool) {
	if set {
		w.Key(name).Bool(true)
	}
}

// PutFigure leaves out a figure that was not reported.
func (w *Writer) PutFigure(name string, n opt.Int) {
	if n.Known() {
		w.Key(name).Figure(n)
	}
}

// PutFloat leaves out a figure that was not reported, or that has overflowed.
func (w *Writer) PutFloat(name string, f opt.Float) {
	if n, known := f.Get(); known && math.Abs(n) <= math.MaxFloat64 {
		w.Key(name).token(jsontext.Float(n))
	}
}

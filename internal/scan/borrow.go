package scan

import (
	"sync"

	"github.com/rundown/rundown/renderer/lazy"
)

// Loans is ParseText with nothing left to collect. Its values, and every Text from them, are
// valid until Return. The zero value is ready to use.
type Loans struct{ latest *loan }

type loan struct {
	tape
	memory
	earlier *loan
}

var spareLoans = sync.Pool{New: func() any { return new(loan) }}

func (all *Loans) take() *loan {
	l := spareLoans.Get().(*loan)
	l.earlier, all.latest = all.latest, l
	return l
}

// Parse returns a Missing value unless text is exactly one valid value.
func (all *Loans) Parse(text lazy.Text) Value {
	l := all.take()
	l.data = text.Append(l.buf[:0])
	l.file, l.base, l.buf = &l.memory, 0, l.data
	if !l.parseWhole(l.data) {
		return Value{}
	}
	return Value{t: &l.tape}
}

// Keep is Value.Keep until Return. The copy's texts are those of v, and last as long.
func (all *Loans) Keep(v Value) Value {
	if v.t == nil || v.t.large != nil {
		return v
	}
	return v.copyTo(&all.take().tape)
}

// Inside returns the JSON that a string holds, or a Missing value.
func (all *Loans) Inside(v Value) Value {
	if v.Kind() != String {
		return Value{}
	}
	return all.Parse(v.Content())
}

// Return lets the room of all that was parsed be used again.
func (all *Loans) Return() {
	for l := all.latest; l != nil; l = all.latest {
		all.latest, l.earlier = l.earlier, nil
		l.nodes = l.nodes[:0] // so that tests catch a value that is used too late
		if cap(l.buf) <= maxWindow {
			spareLoans.Put(l)
		}
	}
}

// Derived returns the text that write makes of the JSON in stored, each time that it is read.
// size is an estimate of its length in bytes.
func Derived(stored lazy.Text, size int, write func(dst []byte, v Value) []byte) lazy.Text {
	return lazy.Written(size, func(dst []byte) []byte {
		var loans Loans
		defer loans.Return()
		return write(dst, loans.Parse(stored))
	})
}

// Content is Text for use at once, which reads no file. It is valid only as long as v is.
func (v Value) Content() lazy.Text {
	if v.Kind() != String || v.t.large != nil {
		return v.Text()
	}
	n := &v.t.nodes[v.i]
	return v.t.ofTape.Span(v.t, int64(n.start)+1, int64(n.end-n.start)-2, lazy.Quoted)
}

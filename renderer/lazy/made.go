package lazy

import "unicode/utf8"

// maker is the source of a computed text.
type maker interface {
	appendHead(dst []byte, n int) (_ []byte, whole bool)
}

// computed makes a maker a Source; nothing takes spans of one.
type computed struct{}

func (computed) AppendSpan(dst []byte, _ int64, _ int) []byte { return dst }

// Func returns the text that produce gives each time it is read. size is an
// estimate of its length in bytes.
func Func(size int, produce func() Text) Text {
	return Span(&deferred{produce: produce}, 0, int64(max(size, 1)), made)
}

type deferred struct {
	computed
	produce func() Text
}

func (d *deferred) appendHead(dst []byte, n int) ([]byte, bool) {
	return d.produce().AppendHead(dst, n)
}

// Map returns the text that change makes of the whole of t, each time it is
// read. The result is not marked as JSON.
func (t Text) Map(change func(string) string) Text {
	if t.Empty() {
		return Text{}
	}
	return Func(t.Size(), func() Text { return Literal(change(t.String())) })
}

// FilterMargin is how far past the end of a head a Filter gets to see.
const FilterMargin = 4096

// A Filter rewrites text[:limit], and may look at the rest of text, which is all
// that there is or at least FilterMargin bytes. isJSON says that text is the
// whole of a JSON text; then limit is its length.
type Filter interface {
	Rewrite(text []byte, limit int, isJSON bool) []byte
}

// Filter returns t as f rewrites it, and keeps the JSON mark. Unlike Map it
// reads little more than is asked for.
func (t Text) Filter(f Filter) Text {
	if t.Empty() {
		return t
	}
	return Text{src: &filtered{inner: t, filter: f}, size: t.size, form: made, isJSON: t.isJSON}
}

type filtered struct {
	computed
	inner  Text
	filter Filter
}

func (f *filtered) appendHead(dst []byte, n int) ([]byte, bool) {
	start := len(dst)
	for limit, step := max(n, 0), utf8.UTFMax; ; step *= 2 {
		limit = min(limit, MaxSize-FilterMargin)
		read, whole := f.inner.AppendHead(dst[:start], limit+FilterMargin)
		text := read[start:]
		if whole = whole && len(text) <= limit; whole {
			limit = len(text)
		}
		dst = append(read[:start], f.filter.Rewrite(text, limit, whole && f.inner.isJSON)...)
		missing := n - (len(dst) - start)
		if whole || missing <= 0 || limit == MaxSize-FilterMargin {
			return dst, whole
		}
		limit += max(missing, step)
	}
}

// Join returns the texts that are not empty, with a separator between them.
func Join(separator string, texts ...Text) Text {
	j := &joined{separator: separator}
	size := 0
	for _, t := range texts {
		if !t.Empty() {
			j.texts = append(j.texts, t)
			size += t.Size()
		}
	}
	switch len(j.texts) {
	case 0:
		return Text{}
	case 1:
		return j.texts[0]
	}
	return Span(j, 0, int64(size), made)
}

type joined struct {
	computed
	separator string
	texts     []Text
}

func (j *joined) appendHead(dst []byte, n int) (_ []byte, whole bool) {
	start := len(dst)
	for i, t := range j.texts {
		if i > 0 {
			dst = append(dst, j.separator...)
		}
		if dst, whole = t.AppendHead(dst, n-(len(dst)-start)); !whole {
			return dst, false
		}
	}
	return dst, true
}

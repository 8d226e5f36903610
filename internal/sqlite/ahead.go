package sqlite

import (
	"io"
	"slices"
)

// readAhead reads a stretch of pages at once where they are asked for near each other, as a
// session's mostly are: in a few places by turns, one for each table and index. A page is then
// a little older than when it is used, which changes nothing: a Read is verified by the content
// of its pages, not by their time.
type readAhead struct {
	recent []stretch // the latest first
	// credit is how many stretches may be read. It is earned by using half of one, which a listing does not.
	credit int
}

type stretch struct {
	start int64
	used  int    // bytes that were asked for
	data  []byte // once it has been read
}

const (
	stretchSize   = 128 << 10 // no page crosses the end of one
	mostStretches = 8
)

// fill says whether it has filled p. An error is left for a plain read to meet.
func (a *readAhead) fill(file io.ReaderAt, p []byte, off int64) bool {
	s := a.touch(off - off%stretchSize)
	if s.used < stretchSize/2 && s.used+len(p) >= stretchSize/2 {
		a.credit = min(a.credit+2, mostStretches)
	}
	s.used += len(p)
	if len(s.data) == 0 && s.used > len(p) && a.credit > 0 {
		a.credit--
		s.data = slices.Grow(s.data, stretchSize)[:stretchSize]
		n, _ := file.ReadAt(s.data, s.start)
		s.data = s.data[:n]
	}
	from := int(off - s.start)
	return from+len(p) <= len(s.data) && copy(p, s.data[from:]) > 0
}

// touch moves a stretch to the front, in place of the oldest if it is new.
func (a *readAhead) touch(start int64) *stretch {
	i := slices.IndexFunc(a.recent, func(s stretch) bool { return s.start == start })
	switch {
	case i >= 0:
	case len(a.recent) < mostStretches:
		i, a.recent = len(a.recent), append(a.recent, stretch{start: start})
	default:
		i = len(a.recent) - 1
		a.recent[i] = stretch{start: start, data: a.recent[i].data[:0]}
	}
	found := a.recent[i]
	copy(a.recent[1:], a.recent[:i])
	a.recent[0] = found
	return &a.recent[0]
}

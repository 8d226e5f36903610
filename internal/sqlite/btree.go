package sqlite

import (
	"math"
)

// The first byte of a b-tree page is one of the kinds, plus leafFlag on a leaf.
const (
	indexTree = 2 // keyed by records: an index, or a WITHOUT ROWID table
	tableTree = 5 // keyed by rowid
	leafFlag  = 8
	// maxDepth is SQLite's own limit.
	maxDepth = 20
)

// node is a page of a b-tree.
type node struct {
	s        *snapshot
	number   uint32
	data     []byte
	kind     byte
	leaf     bool
	pointers []byte // two bytes for each cell
	right    uint32 // the child after the last cell
}

func (s *snapshot) node(number uint32, from link, kind byte) (n node, ok bool) {
	data := s.page(number, from, nil)
	if data == nil {
		return n, false
	}
	header := data
	if number == 1 {
		header = data[headerSize:]
	}
	n = node{s: s, number: number, data: data, kind: kind, leaf: header[0]&leafFlag != 0, pointers: header[8:]}
	if !n.leaf {
		n.right, n.pointers = be.Uint32(header[8:]), header[12:]
	}
	count := int(be.Uint16(header[3:]))
	if header[0]&^leafFlag != kind || 2*count > len(n.pointers) {
		s.fail(damaged("page %d is not the part of a table that it should be", number))
		return n, false
	}
	n.pointers = n.pointers[:2*count]
	return n, true
}

// cell is an entry of a node.
type cell struct {
	left    uint32 // the child that holds what comes before it
	rowid   int64
	payload payload
	size    int // on the page
}

// cell fills c and returns it, or nil after an error.
func (n *node) cell(i int, c *cell) *cell {
	*c = cell{}
	stored := n.data[min(int(be.Uint16(n.pointers[2*i:])), len(n.data)):]
	r := cursor{rest: stored}
	if !n.leaf {
		c.left = r.uint32()
	}
	var size uint64
	if n.leaf || n.kind == indexTree {
		size = r.varint()
	}
	if n.kind == tableTree {
		c.rowid = int64(r.varint())
	}
	c.payload = payload{s: n.s, size: int64(min(size, math.MaxInt32)), from: link{n.number, ^int32(i)}}
	c.payload.local = r.bytes(n.localSize(c.payload.size))
	if int64(len(c.payload.local)) < c.payload.size {
		c.payload.chain = []uint32{r.uint32()}
	}
	if r.short || size > math.MaxInt32 {
		n.s.fail(damaged("a cell does not fit on page %d", n.number))
		return nil
	}
	c.size = len(stored) - len(r.rest)
	return c
}

// localSize is how much of a payload is on the node itself, by the format's formula.
func (n *node) localSize(size int64) int {
	usable := int64(len(n.data))
	most, least := usable-35, (usable-12)*32/255-23
	if n.kind == indexTree {
		most = (usable-12)*64/255 - 23
	}
	if size <= most {
		return int(size)
	}
	if filling := least + (size-least)%(usable-4); filling <= most {
		return int(filling)
	}
	return int(least)
}

// walk goes through a stretch of a b-tree in order.
type walk struct {
	s    *snapshot
	kind byte
	// side says whether a cell is before the stretch (-1), in it (0) or after it (1).
	side  func(*cell) int
	yield func(*cell) bool
}

// from says whether the walk goes on after that page and those below it.
func (w walk) from(number uint32, parent link, depth int) bool {
	if depth > maxDepth {
		w.s.fail(damaged("a table is more than %d pages deep", maxDepth))
	}
	n, ok := w.s.node(number, parent, w.kind)
	if !ok {
		return false
	}
	count, room := len(n.pointers)/2, len(n.data)
	// Rows are mostly looked up in the order that they are stored, so the search starts where the last one ended.
	latest := &w.s.latest[number%uint32(len(w.s.latest))]
	first := searchNear(int(*latest), count, func(i int) bool {
		c := n.cell(i, &w.s.probe)
		return c == nil || w.side(c) >= 0
	})
	*latest = uint16(first)
	// Above a table's leaves there are only copies of rowids; an index has entries there.
	hasEntries := n.leaf || w.kind == indexTree
	for i := first; i < count; i++ {
		c := n.cell(i, &w.s.probe)
		if c == nil {
			return false
		}
		room -= c.size
		if room < 0 {
			w.s.fail(damaged("the cells of page %d overlap", number))
			return false
		}
		isPast, kept := w.side(c) > 0, *c // the pages below use the probe too
		if !n.leaf && !w.from(kept.left, link{number, int32(i)}, depth+1) {
			return false
		}
		if isPast || w.s.err != nil || hasEntries && !w.yield(new(kept)) {
			return false
		}
	}
	return n.leaf || w.from(n.right, link{number, int32(count)}, depth+1)
}

// searchNear is sort.Search that first tries a guess and what lies beside it.
func searchNear(guess, count int, isReached func(int) bool) int {
	const guesses = 3
	low, high := 0, count
	for tries := 0; low < high; tries++ {
		i := (low + high) / 2
		if tries < guesses {
			i = min(max(guess, low), high-1)
		}
		if isReached(i) {
			high = i
		} else {
			low = i + 1
		}
	}
	return low
}

// cursor reads numbers and bytes. Past its end it gives zeros, and notes that.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) bytes(n int) []byte {
	if n > len(c.rest) {
		c.rest, c.short = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) uint32() uint32 {
	if stored := c.bytes(4); stored != nil {
		return be.Uint32(stored)
	}
	return 0
}

// varint reads SQLite's kind: big-endian, seven bits to a byte, and eight in a ninth.
func (c *cursor) varint() (v uint64) {
	for i, b := range c.rest {
		if i == 8 {
			c.rest = c.rest[i+1:]
			return v<<8 | uint64(b)
		}
		v = v<<7 | uint64(b&0x7f)
		if b < 0x80 {
			c.rest = c.rest[i+1:]
			return v
		}
	}
	c.rest, c.short = nil, true
	return 0
}

package scan

import (
	"bytes"
	"iter"
	"slices"

	"github.com/rundown/rundown/renderer/lazy"
)

// tape is one parsed value and the bytes it lies in.
type tape struct {
	file  File
	base  int64 // offset of buf in file
	buf   []byte
	nodes []node
	large *large
	// ofFile makes texts that last; ofTape, those that are read at once.
	ofFile, ofTape lazy.Spanner
	// records is room for the batch that All makes of the tape.
	records []Record
}

// Value is a JSON value. The zero Value is Missing, and every method is safe on
// a value of any kind, so lookups chain without checks.
//
// A value handed out by a Reader, or by Members or Elements, is valid only until
// the next one. Keep makes it last; so do its Text and String.
type Value struct {
	t *tape
	i uint32
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.t == nil {
		return Missing
	}
	return v.t.nodes[v.i].kind
}

// Exists says whether the value is there and is not null.
func (v Value) Exists() bool { return v.Kind() > Null }

// Or returns v if it Exists, else other.
func (v Value) Or(other Value) Value {
	if v.Exists() {
		return v
	}
	return other
}

// Has says whether an object has the key, even with a null value.
func (v Value) Has(key string) bool { return v.Get(key).t != nil }

// Get returns an object's first member of that name. In a huge object this reads
// the file up to the member, so a reader that streams asks for later keys last.
func (v Value) Get(key string) Value {
	t := v.t
	if t == nil || t.nodes[v.i].keys&keyBit(key) == 0 {
		return Value{}
	}
	nodes := t.nodes[:t.nodes[v.i].next]
	for i := v.i + 1; int(i)+1 < len(nodes); i = nodes[i+1].next {
		n := &nodes[i]
		if n.escaped {
			if (Value{t, i}).String() == key {
				return Value{t, i + 1}
			}
		} else if int(n.end-n.start)-2 == len(key) && string(t.buf[n.start+1:n.end-1]) == key {
			return Value{t, i + 1}
		}
	}
	if t.large != nil {
		return t.large.get(key)
	}
	return Value{}
}

// keyBit is one of an object's sixteen bits that say which keys it may have.
func keyBit[T string | []byte](key T) uint16 {
	if len(key) == 0 {
		return 1
	}
	return 1 << ((uint(key[0]) + uint(key[len(key)-1])*3 + uint(len(key))*5) % 16)
}

const anyKeys = 1<<16 - 1

// Members yields an object's members in stored order. In a hot loop, one pass
// with switch string(key) is faster than many calls of Get, and allocates nothing.
// For that speed, a key is not checked to be UTF-8.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for c := v.children(); c.nextPlainMember() || c.next(); {
			if !yield(c.key, c.value) {
				return
			}
		}
	}
}

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for c := v.children(); c.next(); {
			if !yield(c.value) {
				c.walker.close()
				return
			}
		}
	}
}

// cursor steps through a container. It is pulled, not pushed, so that the loop
// bodies of Members and Elements inline and stay off the heap.
type cursor struct {
	key   []byte
	value Value

	t        *tape
	i, end   uint32
	isObject bool
	walker   *walker
}

func (v Value) children() cursor {
	n := &v.t.nodes[v.i]
	c := cursor{t: v.t, i: v.i + 1, end: n.next, isObject: n.kind == Object}
	if v.t.large != nil {
		c.walker = v.t.large.walker(0)
		if !c.isObject {
			c.walker.scoutAt = v.t.large.start + scoutAfter
		}
	}
	return c
}

// nextPlainMember is next for the usual case, and short enough to be inlined.
func (c *cursor) nextPlainMember() bool {
	t, i := c.t, c.i
	if i >= c.end || t.nodes[i].escaped {
		return false
	}
	c.key, c.value, c.i = t.buf[t.nodes[i].start+1:t.nodes[i].end-1], Value{t, i + 1}, t.nodes[i+1].next
	return true
}

func (c *cursor) next() bool {
	if c.i >= c.end {
		if c.walker == nil || !c.walker.next() {
			return false
		}
		c.key, c.value = []byte(c.walker.key), c.walker.value
		return true
	}
	if c.isObject {
		c.key = Value{c.t, c.i}.Bytes()
		c.i++
	}
	c.value = Value{c.t, c.i}
	c.i = c.t.nodes[c.i].next
	return true
}

// First returns an array's first element.
func (v Value) First() Value {
	for element := range v.Elements() {
		return element
	}
	return Value{}
}

// Len counts an array's elements or an object's members.
func (v Value) Len() (n int) {
	if v.Kind() >= Array {
		for c := v.children(); c.isObject && c.nextPlainMember() || c.next(); {
			n++
		}
	}
	return n
}

// Offset returns where the value starts in its file.
func (v Value) Offset() int64 {
	switch {
	case v.t == nil:
		return 0
	case v.t.large != nil:
		return v.t.large.start
	}
	return v.t.base + int64(v.t.nodes[v.i].start)
}

// End returns where the value ends. For a huge one this reads the rest of it.
func (v Value) End() int64 {
	switch {
	case v.t == nil:
		return 0
	case v.t.large == nil:
		return v.t.base + int64(v.t.nodes[v.i].end)
	}
	if err := v.t.large.finish(); err != nil {
		return max(err.Offset, v.t.large.start)
	}
	return v.t.large.end
}

// Pending says whether the value is huge and its end has not been reached.
func (v Value) Pending() bool { return v.t != nil && v.t.large != nil && v.t.large.end == 0 }

// Check reads the rest of a huge value and returns what is wrong with it. A walk
// of such a value just stops at an error.
func (v Value) Check() *Error {
	if v.t == nil || v.t.large == nil {
		return nil
	}
	return v.t.large.finish()
}

// Fault returns what is wrong with a huge value as far as it has been read.
func (v Value) Fault() *Error {
	if !v.Pending() {
		return nil
	}
	return v.t.large.group.err
}

// Keep returns a copy that stays valid. It holds the value's bytes in memory, so
// of many values keep only the Offset, and come back with At.
func (v Value) Keep() Value {
	if v.t == nil || v.t.large != nil {
		return v
	}
	return v.copyTo(new(tape))
}

func (v Value) copyTo(t *tape) Value {
	root := v.t.nodes[v.i]
	nodes := append(t.nodes[:0], v.t.nodes[v.i:root.next]...)
	for i := range nodes {
		nodes[i].start -= root.start
		nodes[i].end -= root.start
		nodes[i].next -= v.i
	}
	t.file, t.base, t.buf, t.nodes = v.t.file, v.Offset(), append(t.buf[:0], v.stored()...), nodes
	return Value{t: t}
}

// Parse reads JSON that is in memory, such as that inside a string. It returns a
// Missing value unless data is exactly one valid value.
func Parse(data []byte) Value {
	v := parseStored(data)
	if v.t != nil && slices.ContainsFunc(v.t.nodes, func(n node) bool { return n.kind == Null && data[n.start] != 'n' }) {
		return Value{}
	}
	return v
}

func parseStored(data []byte) Value {
	scratch := takeTape(nil, 0) // its room saves the nodes from being copied as they grow
	defer spareTapes.Put(scratch)
	if !scratch.parseWhole(data) {
		return Value{}
	}
	parsed := &struct {
		tape
		memory
	}{tape{buf: data, nodes: slices.Clone(scratch.nodes)}, memory{data}}
	parsed.file = &parsed.memory
	return Value{t: &parsed.tape}
}

func (t *tape) parseWhole(data []byte) bool {
	nodes, stop, _, result := parse(data, 0, t.nodes[:0], true)
	t.nodes = nodes
	return result == complete && skipSpace(data, stop) == len(data)
}

// Parser is Parse for many texts, each of whose values is valid until the next. They have no Text.
type Parser struct{ t tape }

// Parse returns a Missing value unless data is exactly one valid value.
func (p *Parser) Parse(data []byte) Value {
	p.t.buf = data
	if !p.t.parseWhole(data) {
		return Value{}
	}
	return Value{t: &p.t}
}

// ParseText is Parse of a stored text, which may hold NaN and Infinity as a file may.
func ParseText(text lazy.Text) Value { return parseStored(text.Append(nil)) }

// Memory returns data as a File.
func Memory(data []byte) File { return &memory{data} }

type memory struct{ data []byte }

func (m *memory) ReadAt(p []byte, off int64) (int, error) {
	return bytes.NewReader(m.data).ReadAt(p, off)
}

func (m *memory) AppendSpan(dst []byte, off int64, n int) []byte {
	return append(dst, m.data[off:off+int64(n)]...)
}

// ValueEnd returns where the value that starts at data[i] ends, if there is a whole and valid one.
// Otherwise it returns how far it is valid.
func ValueEnd(data []byte, i int) (end int, ok bool) {
	var result outcome
	if data[i] == '"' {
		end, _, result = stringEnd(data, i+1)
	} else {
		var few [16]node
		_, end, _, result = parse(data, i, few[:0], true)
	}
	return end, result == complete
}

package sqlite

import (
	"bytes"
	"iter"
	"math"
	"slices"
)

// Match is a condition on a column. Its values are nil, or of type int, int64,
// float64, string or []byte. They are compared exactly, whatever the column's
// declared type and collation: "1" is not 1, nor "a" "A", and nil is NULL.
type Match struct {
	column    string
	low, high any
	prefix    bool
}

// Equal matches one value.
func Equal(column string, v any) Match { return Match{column, v, v, false} }

// Between matches from low to high, both included.
func Between(column string, low, high any) Match { return Match{column, low, high, false} }

// Prefix matches the texts that start with prefix.
func Prefix(column, prefix string) Match { return Match{column, prefix, prefix, true} }

// bound is a Match in the terms of one table.
type bound struct {
	column    int
	low, high value
	prefix    bool
}

func (t *Table) bounds(matches []Match) []bound {
	bounds := make([]bound, len(matches))
	for i, m := range matches {
		bounds[i] = bound{t.column(m.column), t.s.valueOf(m.low), t.s.valueOf(m.high), m.prefix}
	}
	return bounds
}

// side says whether v is below the bound (-1), within it (0) or above it (1).
func (b *bound) side(v value) int {
	switch {
	case compare(v, b.low) < 0:
		return -1
	case compare(v, b.high) <= 0, b.prefix && v.kind == Text && bytes.HasPrefix(v.bytes, b.low.bytes):
		return 0
	}
	return 1
}

// enough is how many of a value's bytes decide its side.
func (b *bound) enough() int64 { return int64(max(len(b.low.bytes), len(b.high.bytes)) + 1) }

func (b *bound) isOneValue() bool { return !b.prefix && compare(b.low, b.high) == 0 }

// index is a b-tree whose entries are sorted by columns of a table.
type index struct {
	root uint32
	key  []keyColumn
}

type keyColumn struct {
	column     int // -1 for an expression
	collation  string
	descending bool
}

func (k keyColumn) sameAs(other keyColumn) bool {
	return k.column == other.column && k.collation == other.collation
}

// usable returns the bounds that narrow a search of key, in its order: single
// values for its first columns, and then at most one range.
func usable(key []keyColumn, bounds []bound) (used []bound) {
	for _, k := range key {
		i := slices.IndexFunc(bounds, func(b bound) bool { return b.column == k.column })
		if i < 0 || k.column < 0 || k.collation != binaryCollation {
			break
		}
		used = append(used, bounds[i])
		if !bounds[i].isOneValue() {
			break
		}
	}
	return used
}

// plan is a way to find rows: the bounds by which an index is searched.
type plan struct {
	index *index // nil for the table's own order
	used  []bound
}

func (t *Table) plan(bounds []bound) plan {
	own := t.primary
	if rowid := slices.IndexFunc(t.columns, func(c column) bool { return c.field == isRowid }); rowid >= 0 {
		own = []keyColumn{{column: rowid, collation: binaryCollation}}
	}
	best := plan{used: usable(own, bounds)}
	if slices.ContainsFunc(t.primary, func(k keyColumn) bool { return k.collation != binaryCollation }) {
		return best // each entry of an index would take a scan to follow
	}
	for i := range t.indexes {
		if used := usable(t.indexes[i].key, bounds); len(used) > len(best.used) {
			best = plan{&t.indexes[i], used}
		}
	}
	return best
}

// Seeks says whether Rows would find these rows without reading all of the table.
func (t *Table) Seeks(matches ...Match) bool {
	return t != nil && len(t.plan(t.bounds(matches)).used) > 0
}

// Narrows says whether Rows would read no rows but those that fit all the matches.
func (t *Table) Narrows(matches ...Match) bool {
	return t != nil && len(t.plan(t.bounds(matches)).used) == len(matches)
}

// Rows yields the rows that fit all the matches. It takes the index that narrows them
// most, and they come in its order; with none, in that of the rowid or primary key.
// A partial index is never taken.
func (t *Table) Rows(matches ...Match) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		if t == nil {
			return
		}
		bounds := t.bounds(matches)
		filter := func(r *Row) bool {
			fits := r.fits(bounds)
			return t.s.err == nil && (!fits || yield(r))
		}
		switch p := t.plan(bounds); {
		case p.index != nil:
			t.walkIndex(p, filter)
		case t.primary != nil:
			t.walkPrimary(p.used, filter)
		case len(p.used) > 0:
			t.walkRowids(func(c *cell) int { return p.used[0].side(value{kind: Integer, integer: c.rowid}) }, filter)
		default:
			t.walkRowids(func(*cell) int { return 0 }, filter)
		}
	}
}

func (r *Row) fits(bounds []bound) bool {
	return !slices.ContainsFunc(bounds, func(b bound) bool { return b.side(r.value(b.column, b.enough())) != 0 })
}

func (t *Table) walkRowids(side func(*cell) int, yield func(*Row) bool) {
	var last *cell
	walk{t.s, tableTree, side, func(c *cell) bool {
		if side(c) != 0 || last != nil && c.rowid <= last.rowid {
			t.s.fail(damaged("the rows of page %d are out of order", c.payload.from.page))
			return false
		}
		last = c
		return yield(t.rowOf(c))
	}}.from(t.root, link{}, 1)
}

func (t *Table) walkPrimary(used []bound, yield func(*Row) bool) {
	t.walkKeys(index{t.root, t.primary}, used, func(c *cell) bool { return yield(t.rowOf(c)) })
}

func (t *Table) walkKeys(tree index, used []bound, yield func(*cell) bool) {
	side := func(c *cell) int {
		if len(used) == 0 {
			return 0
		}
		fields := c.payload.fieldsIn(t.s.probeFields)
		t.s.probeFields = fields
		for i := range min(len(used), len(fields)) {
			b := &used[i]
			side := b.side(c.payload.value(fields[i], b.enough()))
			if tree.key[i].descending {
				side = -side
			}
			if side != 0 {
				return side
			}
		}
		return 0
	}
	walk{t.s, indexTree, side, yield}.from(tree.root, link{}, 1)
}

func (t *Table) walkIndex(p plan, yield func(*Row) bool) {
	found := map[link]bool{}
	t.walkKeys(*p.index, p.used, func(entry *cell) bool {
		r := t.follow(p.index.key, &entry.payload)
		if r == nil || found[r.cell.payload.from] || !r.fits(p.used) {
			t.s.fail(damaged("the index on page %d does not agree with its table", entry.payload.from.page))
			return false
		}
		found[r.cell.payload.from] = true
		return yield(r)
	})
}

// follow returns the row of an index's entry, or nil. After its key, an entry has the
// rowid, or else those columns of the primary key that its own key lacks.
func (t *Table) follow(key []keyColumn, entry *payload) *Row {
	fields, next := entry.fields(), len(key)
	if t.primary == nil {
		if len(fields) != next+1 {
			return nil
		}
		return t.Row(entry.value(fields[next], 0).integer)
	}
	values := make([]value, len(t.primary))
	for i, k := range t.primary {
		position := slices.IndexFunc(key, k.sameAs)
		if position < 0 {
			position, next = next, next+1
		}
		if position >= len(fields) {
			return nil
		}
		values[i] = entry.value(fields[position], math.MaxInt64)
	}
	return t.withPrimary(values)
}

// withPrimary returns the row of a WITHOUT ROWID table that has these values in its key, or nil.
func (t *Table) withPrimary(values []value) (found *Row) {
	if len(values) != len(t.primary) {
		return nil
	}
	bounds := make([]bound, len(values))
	for i, v := range values {
		bounds[i] = bound{column: t.primary[i].column, low: v, high: v}
	}
	used := usable(t.primary, bounds)
	t.walkPrimary(used, func(r *Row) bool {
		if r.fits(bounds) {
			found = r
		}
		return found == nil && len(used) < len(bounds)
	})
	return found
}

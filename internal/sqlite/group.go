package sqlite

import (
	"iter"
	"math"
	"slices"
)

// Group yields the rows that have a text in one column, sorted by others. With an
// index in just that order it reads only the rows that are asked for. Without any on
// the column, the table is read once for all of a Read's groups.
func (t *Table) Group(column, text string, by ...string) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		if t == nil {
			return
		}
		match, order := Equal(column, text), []keyColumn{{column: t.column(column), collation: binaryCollation}}
		for _, name := range by {
			order = append(order, keyColumn{column: t.column(name), collation: binaryCollation})
		}
		for i, candidate := range t.indexes {
			if t.primary == nil && len(candidate.key) >= len(order) && slices.Equal(candidate.key[:len(order)], order) &&
				!slices.ContainsFunc(order, func(k keyColumn) bool { return k.column < 0 }) {
				t.walkIndex(plan{&t.indexes[i], t.bounds([]Match{match})}, func(r *Row) bool { return t.s.err == nil && yield(r) })
				return
			}
		}
		rows := t.Rows(match)
		if t.primary == nil && !t.Seeks(match) {
			rows = t.withRowids(t.s.groups(t, column)[text])
		}
		t.sorted(rows, order[1:], yield)
	}
}

func (t *Table) sorted(rows iter.Seq[*Row], order []keyColumn, yield func(*Row) bool) {
	type entry struct {
		key   []value
		rowid int64
		row   *Row // only if it has no rowid to be found by: a row holds on to its page
	}
	var entries []entry
	for r := range rows {
		e := entry{rowid: r.Rowid()}
		if t.primary != nil {
			e.row = r
		}
		for _, k := range order {
			e.key = append(e.key, r.value(k.column, math.MaxInt16))
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return slices.CompareFunc(a.key, b.key, compare) })
	for _, e := range entries {
		if e.row == nil {
			e.row = t.Row(e.rowid)
		}
		if e.row == nil || !yield(e.row) {
			return
		}
	}
}

func (t *Table) withRowids(rowids []int64) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for _, rowid := range rowids {
			if r := t.Row(rowid); r == nil || !yield(r) {
				return
			}
		}
	}
}

// groups stands in for an index that the database lacks.
func (s *snapshot) groups(t *Table, column string) map[string][]int64 {
	key := [2]string{t.name, column}
	if s.grouped[key] == nil {
		rowids := map[string][]int64{}
		for r := range t.Rows(Prefix(column, "")) {
			text := r.String(column)
			rowids[text] = append(rowids[text], r.Rowid())
		}
		s.grouped[key] = rowids
	}
	return s.grouped[key]
}

// Texts yields each text that a column holds, once. With an index, it reads one row for each.
func (t *Table) Texts(column string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if t == nil {
			return
		}
		seen := map[string]bool{}
		// Once a text has been met, a search can skip its other rows, if they come in rising order.
		skips := t.s.utf16 == nil && t.rises(t.plan(t.bounds([]Match{Prefix(column, "")})))
		for from, more := "", true; more; {
			more = false
			for r := range t.Rows(Between(column, from, []byte{})) {
				text := r.String(column)
				if !seen[text] && !yield(text) {
					return
				}
				isNew := !seen[text]
				seen[text] = true
				if skips && isNew {
					from, more = text+"\x00", true
					break
				}
			}
		}
	}
}

func (t *Table) rises(p plan) bool {
	if p.index != nil {
		return !p.index.key[0].descending
	}
	return len(p.used) > 0 && t.primary != nil && !t.primary[0].descending
}

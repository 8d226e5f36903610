package renderer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rundown/rundown/renderer/transcript"
)

type identity struct{ format, id string }

// arrange fills Entries. Of several files with one session's id, as when a log
// has been compressed or converted, the most recent and then the plainest stays.
func (c *Catalog) arrange() {
	best := map[identity]*Entry{}
	for _, e := range c.all {
		id := identity{e.Format, e.ID}
		if other := best[id]; other == nil || e.supersedes(other) {
			best[id] = e
		}
	}
	c.Entries = nil
	claimed := claimedEntries(c.all)
	for _, e := range c.all {
		kept := best[identity{e.Format, e.ID}]
		isCopy := kept != e && kept.place == e.place && stem(kept.Path) == stem(e.Path) && kept.Path != e.Path &&
			path.Dir(kept.Path) == path.Dir(e.Path)
		if !isCopy && !claimed[e] && !hasAncestor(e, best) {
			c.Entries = append(c.Entries, e)
		}
	}
	slices.SortStableFunc(c.Entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(a.LastUpdate(), b.LastUpdate()), cmp.Compare(a.Path, b.Path), cmp.Compare(b.offset, a.offset))
	})
}

// hasAncestor says whether the entry's parents lead to a session that is listed.
func hasAncestor(e *Entry, byID map[identity]*Entry) bool {
	at := e
	for range transcript.MaxAgentDepth {
		parent := byID[identity{at.Format, at.Parent}]
		if at.Parent == "" || parent == nil || parent.place != e.place {
			return at != e
		}
		at = parent
	}
	return false
}

func (e *Entry) supersedes(other *Entry) bool {
	plain := func(e *Entry) bool { return strings.HasSuffix(e.Path, ".jsonl") }
	if plain(e) != plain(other) {
		return plain(e)
	}
	return e.LastUpdate() > other.LastUpdate()
}

// stem returns a file's base name without the extensions of JSON and compression.
func stem(name string) string {
	name = path.Base(name)
	for _, extension := range []string{".gz", ".zst", ".jsonl", ".json"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

package catalog

import (
	"path"
	"slices"
)

// claimedEntries returns the entries that are part of another listed session, or
// that have claimed the folder they lie in and are not all that was opened. Of files that only claim each other,
// the first stays.
func claimedEntries(all []*Entry) map[*Entry]bool {
	if !slices.ContainsFunc(all, func(e *Entry) bool { return len(e.claims) > 0 }) {
		return nil
	}
	byFile := map[string][]*Entry{}
	for _, e := range all {
		byFile[e.Path] = append(byFile[e.Path], e)
	}
	claimed, parts, isPart := map[*Entry]bool{}, map[*Entry][]*Entry{}, map[*Entry]bool{}
	isSetAside := func(e *Entry) bool { return slices.Contains(e.claims, path.Dir(e.Path)) }
	hasOthers := slices.ContainsFunc(all, func(e *Entry) bool { return !isSetAside(e) })
	for _, e := range all {
		claimed[e] = hasOthers && isSetAside(e)
		for _, name := range e.claims {
			for _, part := range byFile[name] {
				if part.Path != e.Path && part.Format == e.Format && !part.shared {
					parts[e], isPart[part] = append(parts[e], part), true
				}
			}
		}
	}
	reached := map[*Entry]bool{}
	for _, inCycle := range []bool{false, true} {
		for _, owner := range all {
			if reached[owner] || isPart[owner] != inCycle {
				continue
			}
			reached[owner] = true
			for queue := []*Entry{owner}; len(queue) > 0; queue = queue[1:] {
				for _, part := range parts[queue[0]] {
					if !reached[part] {
						reached[part], claimed[part], queue = true, true, append(queue, part)
					}
				}
			}
		}
	}
	return claimed
}

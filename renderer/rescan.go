package renderer

import (
	"context"
	"io/fs"
	"slices"
)

// stamp tells whether a file has changed.
type stamp struct{ size, modified int64 }

// Rescan takes in the files that have appeared, changed or gone since the last
// Rescan, in all that was given to AddPath. A changed file gets new entries.
// Afterwards, Problems and Others are about the changed files only.
func (c *Catalog) Rescan(ctx context.Context) error {
	c.Problems, c.Others = nil, nil
	for _, p := range c.onDisk {
		stamps, changed := c.survey(p)
		if len(changed) == 0 && len(stamps) == len(p.stamps) {
			continue
		}
		outdated := map[string]bool{}
		for name, before := range p.stamps {
			if now, exists := stamps[name]; !exists || now != before {
				outdated[p.diskPath(name)] = true
			}
		}
		for _, name := range changed {
			outdated[p.diskPath(name)] = true
		}
		stale := func(e *Entry) bool { return (e.place == p || e.Root() == "") && outdated[e.DiskPath()] }
		c.all, p.entries = slices.DeleteFunc(c.all, stale), slices.DeleteFunc(p.entries, stale)
		p.stamps = stamps
		c.addFiles(ctx, p, changed, 0)
		c.arrange()
	}
	return ctx.Err()
}

func (c *Catalog) survey(p *place) (stamps map[string]stamp, changed []string) {
	names := []string{p.top}
	if info, err := fs.Stat(p.tree.FS(), p.top); err == nil && info.IsDir() {
		names = c.candidates(p, p.top)
	}
	stamps = make(map[string]stamp, len(names))
	for _, name := range names {
		info, err := fs.Stat(p.tree.FS(), name)
		if err != nil {
			continue // it has just gone
		}
		now := stamp{info.Size(), info.ModTime().UnixNano()}
		if stamps[name] = now; now != p.stamps[name] {
			changed = append(changed, name)
		}
	}
	return stamps, changed
}

package viewer

import (
	"context"
	"slices"
	"time"

	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/format"
)

// Refresh takes in files that have changed or appeared, and extends the shown session in place.
func (v *Viewer) Refresh(files []File) {
	v.run(func() {
		ctx := v.ctx
		if v.whenQuiet(ctx) != nil || v.relist(ctx, v.store(files)) != nil {
			return
		}
		r := v.reading
		if r == nil {
			if entries := v.catalog.Entries; v.state == "error" && len(entries) > 0 {
				v.choose(entries[len(entries)-1])
			}
			return
		}
		v.follow(r)
	})
}

// whenQuiet waits until no session is being opened or saved.
func (v *Viewer) whenQuiet(ctx context.Context) error {
	for v.state == "loading" || v.awaited != nil || v.saving > 0 {
		v.yield()
	}
	return ctx.Err()
}

// Thousands of files take seconds to list, so the reader gets a turn after every few.
// The list is drawn seldom, as that loses a click that is under way.
const (
	relistStep  = 16
	relistEvery = 2 * time.Second
)

func (v *Viewer) relist(ctx context.Context, names []string) error {
	drawn := time.Now()
	for some := range slices.Chunk(names, relistStep) {
		if err := v.catalog.Add(ctx, v.files, some...); err != nil {
			return err
		}
		v.catalog.Problems, v.catalog.Others = nil, nil // a file that is being written will be told of again
		if len(names) <= relistStep {
			break
		}
		if time.Since(drawn) > relistEvery {
			drawn, v.listChanged = time.Now(), true
			v.flush()
		}
		if v.yield(); v.whenQuiet(ctx) != nil {
			return ctx.Err()
		}
	}
	v.listChanged = true
	return nil
}

func (v *Viewer) follow(r *reading) {
	current := v.successorOf(r.entry)
	if current != nil {
		r.entry = current
	}
	change := r.session.Refresh()
	if r.stale = r.stale || change == format.Rewritten || r.session.Err() != nil; !r.stale && change == format.Unchanged {
		return
	}
	if r.view.Running = true; !r.stale {
		v.update.Grew = true
		r.layOut(r.session)
		r.settle()
		r.survey()
	} else if current != nil && v.reopen(current) == nil && v.reading == r {
		v.dismiss()
	}
}

// successorOf returns the entry that the same file and session have now, if any.
func (v *Viewer) successorOf(old *renderer.Entry) *renderer.Entry {
	entries := v.catalog.Entries
	i := slices.IndexFunc(entries, func(e *renderer.Entry) bool { return e.Path == old.Path && e.ID == old.ID })
	if i < 0 {
		i = slices.IndexFunc(entries, func(e *renderer.Entry) bool { return e.Path == old.Path })
	}
	if i < 0 {
		return nil
	}
	return entries[i]
}

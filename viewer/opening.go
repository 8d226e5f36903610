package viewer

import (
	"context"
	"slices"
	"time"

	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/format"
)

// Until the screen is full, rows are laid out each time that twice as much has
// been read; after that, also no more often than previewEvery.
const (
	screenRows   = 40
	previewEvery = 700 * time.Millisecond
)

// progressEvery spares the browser a frame for each step of the bar.
const progressEvery = 100 * time.Millisecond

// open shows a session's first rows at once, and the rest as it is read.
func (v *Viewer) open(e *renderer.Entry) {
	v.stopReading()
	ctx := v.opening.restart(v.ctx)
	v.setState("loading")
	v.awaited = e
	var r *reading
	show := func(s *renderer.Session) {
		if r == nil {
			r = v.newReading(e)
			v.reading = r
		}
		r.layOut(s)
	}
	var next int64
	var previewed, reported time.Time
	s, err := e.Open(ctx, func(s *renderer.Session, done, total int64) {
		if ctx.Err() != nil {
			return
		}
		if time.Since(reported) > progressEvery {
			reported, v.update.Progress = time.Now(), float64(done)/float64(max(total, 1))
		}
		if done >= next && (r == nil || r.view.Len() < screenRows || time.Since(previewed) > previewEvery) {
			s.Preview()
			show(s)
			next, previewed = 2*done, time.Now()
			v.yield()
		}
		_ = v.pace(ctx) // Open looks at ctx itself
	})
	switch {
	case ctx.Err() != nil:
		if err == nil {
			_ = s.Close()
		}
	case err != nil:
		v.stopReading()
		v.fail(err)
	default:
		v.awaited = nil
		show(s)
		r.settle()
		v.setState("ready")
		if address := v.address; address != "" {
			v.place(address)
		}
		r.survey()
	}
}

func (v *Viewer) cancelOpening() {
	if v.state == "loading" {
		v.stopReading()
		v.dismiss()
	}
}

// stopReading closes the session that is shown or being opened.
func (v *Viewer) stopReading() {
	v.opening.stop()
	v.stopPreview()
	v.awaited, v.listChanged = nil, true
	if r := v.reading; r != nil {
		v.reading, v.address = nil, ""
		r.close()
	}
}

// whenReady waits for the session that is being opened, and returns nil if that
// fails or another takes its place.
func (v *Viewer) whenReady() *reading {
	awaited := v.awaited
	for awaited != nil && v.awaited == awaited {
		v.yield()
	}
	if r := v.reading; r != nil && r.ready && (awaited == nil || r.session.Entry() == awaited) {
		return r
	}
	return nil
}

// reopen reads the shown session afresh. The old one stays on screen until then,
// and also if that fails.
func (v *Viewer) reopen(e *renderer.Entry) error {
	r := v.reading
	ctx := v.opening.restart(r.ctx)
	s, err := v.read(ctx, e)
	if err != nil {
		return err
	}
	for r.exports > 0 && ctx.Err() == nil {
		v.yield()
	}
	if ctx.Err() != nil {
		_ = s.Close()
		return ctx.Err()
	}
	_ = r.session.Close() // nothing was written
	r.replace(e, s)
	r.settle()
	r.survey()
	return nil
}

// read opens a session without showing it.
func (v *Viewer) read(ctx context.Context, e *renderer.Entry) (*renderer.Session, error) {
	s, err := e.Open(ctx, func(*renderer.Session, int64, int64) { _ = v.pace(ctx) }) // Open looks at ctx itself
	if err == nil && ctx.Err() != nil {
		_ = s.Close()
		return nil, ctx.Err()
	}
	return s, err
}

// Refresh takes in files that have changed or appeared, and extends the shown session in place.
func (v *Viewer) Refresh(files []File) {
	v.run(func() {
		for v.state == "loading" || v.awaited != nil || v.saving > 0 {
			v.yield()
		}
		names := v.store(files)
		if v.catalog.Add(context.Background(), v.files, names...) != nil {
			return
		}
		v.catalog.Problems, v.catalog.Others = nil, nil // a file that is being written will be told of again
		v.listChanged = true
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

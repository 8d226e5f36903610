package viewer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rundown/rundown/internal/draw/runs"
	"github.com/rundown/rundown/internal/table"
	"github.com/rundown/rundown/renderer"
)

// Less work than this is done before assistants could have started.
var (
	bytesWorthHelp    int64 = 8 << 20
	sessionsWorthHelp       = 200
	// typingPause is waited before assistants start on a search, as the next key would stop them.
	typingPause = 150 * time.Millisecond
)

const (
	excerptsInRow = 3
	// requestsAtOnce lets an assistant read the next files while it parses one.
	requestsAtOnce = 3
	// shedEvery is how many bytes this worker reads for the table before it lets them go.
	shedEvery = 16 << 20
	// While it fills, the table is drawn anew soon and then less often, and for a tenth of the time at most.
	firstRedraw = 150 * time.Millisecond
	laterRedraw = time.Second
)

// unread returns the runs that must be read before the table is complete.
func (v *Viewer) unread() (unread []*runs.Run) {
	for _, run := range slices.Backward(v.numbered) {
		if run == nil || run.Entry == nil {
			continue
		}
		needed := run.NeedsSummary()
		if v.isSearch() {
			needed = !run.Searched && (needed || run.Problem == nil && v.query.Admits(run.Row))
		}
		if needed {
			unread = append(unread, run)
		}
	}
	return unread
}

// fill reads sessions until the table is complete, unless that is under way already.
// Beside an open session, only a query needs it.
func (v *Viewer) fill() {
	if !v.isFilling && !v.stopped && !v.isListing {
		ctx := v.filling.restart(v.ctx)
		v.isFilling = true
		for v.showsTable() || v.queryText != "" {
			unread := v.unread()
			if len(unread) == 0 {
				break
			}
			v.announceTable()
			v.readRuns(ctx, unread)
			if ctx.Err() != nil {
				return
			}
		}
		v.isFilling = false
	}
	v.announceTable()
}

func (v *Viewer) stopFilling() {
	v.filling.stop()
	v.isFilling = false
}

// setStopped cancels the filling of the table, or takes it up again.
func (v *Viewer) setStopped(stopped bool) {
	v.stopFilling()
	v.stopped = stopped
	v.tableChanged()
	v.fill()
}

func (v *Viewer) expectMore(isExpected bool) {
	v.moreToCome = isExpected
	v.announceTable()
}

// announceTable sets the page's state while the table is shown. Catching up with a live
// session does not count as loading, or the progress bar would blink all day.
func (v *Viewer) announceTable() {
	if !v.showsTable() || v.awaited != nil || v.state == "error" && v.failure != "" {
		return
	}
	state := "ready"
	if v.moreToCome || v.isListing || slices.ContainsFunc(v.unread(), func(run *runs.Run) bool { return !run.Outdated || !run.Running }) {
		state = "loading"
		if v.stopped {
			state = "idle"
		}
	}
	v.setState(state)
}

// task is one session to read. It holds all that an assistant's goroutine needs, which has no lock.
type task struct {
	run     *runs.Run
	entry   *renderer.Entry
	source  int
	changes int // of the run, when the task was made
	request request
	result  table.Result
}

// readRuns is one pass over some runs, the latest first. Assistants take what they can, and this worker the rest.
func (v *Viewer) readRuns(ctx context.Context, unread []*runs.Run) {
	slices.SortStableFunc(unread, func(a, b *runs.Run) int { return cmp.Compare(b.Entry.LastUpdate(), a.Entry.LastUpdate()) })
	var own, shared []*task
	var bytes int64
	for _, run := range unread {
		t := &task{run: run, entry: run.Entry, source: v.sources[run.Entry.Path], changes: run.Changes}
		t.request = request{path: run.Entry.Path, summarize: run.NeedsSummary()}
		if t.entry.Mirrored() && t.source > 0 {
			shared, bytes = append(shared, t), bytes+t.entry.Size
		} else {
			own = append(own, t)
		}
	}
	p := &pass{v: v, ctx: ctx, total: len(unread), drawn: time.Now(), interval: firstRedraw}
	if len(shared) > 1 && (bytes > bytesWorthHelp || len(shared) > sessionsWorthHelp) {
		if v.isSearch() {
			v.makeWay(func() { time.Sleep(typingPause) })
		}
		own = p.share(shared, own)
	} else {
		own = append(shared, own...)
	}
	for _, t := range own {
		p.readHere(t)
	}
	if ctx.Err() == nil {
		v.catalog.Sort()
		v.markRunning()
		v.tableChanged()
		v.shed()
	}
}

type pass struct {
	v           *Viewer
	ctx         context.Context
	done, total int
	held        int64 // bytes read since they were last shed
	drawn       time.Time
	interval    time.Duration
}

// share has assistants do some tasks while this worker does its own, and returns those that are left.
func (p *pass) share(tasks, own []*task) (left []*task) {
	v := p.v
	for v.hasHired { // a pass that was stopped has yet to dismiss its own
		v.rest()
	}
	if p.ctx.Err() != nil {
		return nil
	}
	queue, finished := make(chan *task, len(tasks)), make(chan *task, len(tasks))
	for _, t := range tasks {
		queue <- t
	}
	close(queue)
	assistants, dismiss := v.host.Hire()
	v.hasHired = true
	defer func() {
		dismiss()
		v.hasHired = false
	}()
	briefing := v.briefing()
	var working sync.WaitGroup
	for _, ask := range assistants {
		working.Go(func() { employ(p.ctx, ask, briefing, queue, finished) })
	}
	go func() {
		working.Wait()
		close(finished)
	}()
	for isOpen := true; isOpen && p.ctx.Err() == nil; {
		var t *task
		if len(own) > 0 && len(finished) == 0 {
			p.readHere(own[0])
			own = own[1:]
			continue
		}
		v.makeWay(func() {
			select {
			case t, isOpen = <-finished:
			case <-p.ctx.Done():
			}
		})
		switch {
		case t == nil:
		case t.result.Err == errReadItYourself: //nolint:errorlint // it is never wrapped
			own = append(own, t)
		default:
			p.take(t)
		}
	}
	for t := range queue {
		own = append(own, t)
	}
	return own
}

// employ keeps an assistant at work until the queue is empty, or the assistant fails.
func employ(ctx context.Context, ask Assistant, briefing []byte, queue <-chan *task, finished chan<- *task) {
	if _, err := ask(briefing, 0); err != nil {
		return
	}
	var lanes sync.WaitGroup
	for range requestsAtOnce {
		lanes.Go(func() {
			for t := range queue {
				answer, err := ask(t.request.encode(), t.source)
				t.result = decodeResult(answer)
				if err != nil { // it would have stopped this worker too, and with it the whole table
					t.result = table.Result{Err: fmt.Errorf("reading stopped at or near %s: %w", t.request.path, err)}
				}
				finished <- t
				if err != nil || ctx.Err() != nil {
					return
				}
			}
		})
	}
	lanes.Wait()
}

func (p *pass) readHere(t *task) {
	v := p.v
	pace := func() {
		if v.pace(p.ctx) == nil {
			_ = v.whenQuiet(p.ctx) // the reading looks at ctx itself
		}
	}
	pace()
	if p.ctx.Err() != nil {
		return
	}
	t.entry, t.changes = t.run.Entry, t.run.Changes
	t.result = t.request.examine(p.ctx, t.entry, table.Request{Query: v.query, Prices: v.prices, Pace: pace})
	p.take(t)
	if t.entry.Mirrored() {
		p.held += t.entry.Size
	}
	if p.held > shedEvery {
		p.held = 0
		v.shed()
	}
}

// take puts a result in its row, unless the session has been closed. One that has changed
// meanwhile is shown as it was, and read again.
func (p *pass) take(t *task) {
	v, run := p.v, t.run
	if p.ctx.Err() != nil || v.runs[run.Row] != run {
		return
	}
	if t.result.Summary != nil || t.result.Err != nil || !run.Filled {
		v.table.Take(run.Row, t.result)
		run.Outdated = false
	}
	run.Found, run.Searched = t.result.Found, true
	if t.result.Info != nil {
		run.Used = t.result.Used
	}
	if run.Changes != t.changes {
		outdate(run)
	}
	p.done++
	if time.Since(p.drawn) < p.interval {
		return
	}
	start := time.Now()
	if v.showsTable() && v.awaited == nil {
		v.update.Progress = float64(p.done) / float64(p.total)
	}
	v.tableChanged()
	v.listChanged = v.queryText != "" // drawing it anew could lose a click
	v.flush()
	p.drawn = time.Now()
	p.interval = max(min(2*p.interval, laterRedraw), 9*p.drawn.Sub(start))
}

// outdateUsers has the sessions read again that some changed files are, or may have become, a part of.
func (v *Viewer) outdateUsers(changed []string, areNew bool) {
	isChanged := make(map[string]bool, len(changed))
	for _, name := range changed {
		isChanged[name] = true
	}
	for _, run := range v.byEntry {
		if areNew && (run.Running || run.Warnings > 0) || slices.ContainsFunc(run.Used, func(name string) bool { return isChanged[name] }) {
			outdate(run)
		}
	}
}

// shed lets go of the bytes of all files but those of the sessions that the user has opened.
func (v *Viewer) shed() { v.host.Shed(slices.Collect(maps.Keys(v.viewed))) }

// shedListed is shed after a listing. A file of several sessions is about to be read again, in many pieces.
func (v *Viewer) shedListed() {
	kept := maps.Clone(v.viewed)
	for _, e := range v.catalog.Added {
		if !e.Mirrored() {
			kept[v.sources[e.Path]] = true
		}
	}
	v.host.Shed(slices.Collect(maps.Keys(kept)))
}

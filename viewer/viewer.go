// Package viewer is the page's state and all that it shows. The page sends it
// actions, and gets back regions of HTML and windows of rows.
package viewer

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rundown/rundown/internal/draw/markup"
	"github.com/rundown/rundown/internal/draw/sheet"
	"github.com/rundown/rundown/renderer"
)

// Host is the page, as the viewer sees it.
type Host interface {
	Post(Update)
	// Yield lets the page's messages in.
	Yield()
	// Shell returns the page's own HTML.
	Shell() (string, error)
	// NewDownload starts a file.
	NewDownload() Download
	// Release says that the file with this Source is not needed any more.
	Release(source int)
	// Shed says that the bytes of all files but these need not be kept at hand.
	Shed(except []int)
	// Hire starts other workers, if it can. Only one set is hired at a time.
	Hire() (assistants []Assistant, dismiss func())
}

// Download is a file on its way to the user.
type Download interface {
	io.Writer
	Save(name, mediaType string)
}

// Update says what has changed. Empty fields have not.
type Update struct {
	State    string // for <html data-state>
	Title    string
	Progress float64 // from 0 to 1, while loading
	// Regions hold the HTML of elements, by id.
	Regions map[string]markup.HTML
	// Sheet names what the rows are of; it changes with the session and the tab.
	Sheet string
	// Redraw says that rows have changed.
	Redraw bool
	// Grew says that the session has grown, so that a reader at its end stays there.
	Grew bool
	// GoTo is the key of a row to bring into view, and Address the fragment for it.
	GoTo, Address string
	// Push is a fragment to add to the browser's history, before all else.
	Push string
	// Query is the text for the table's filter box.
	Query  *string
	Copy   string // for the clipboard
	Toast  string
	Search *SearchState
	Notes  NoteUpdate
	// Unseen is rows to lay out and discard, so that their fonts are at hand.
	Unseen markup.HTML
}

// SearchState is what the page needs in order to highlight matches.
type SearchState struct {
	Query string
	Count int
	Done  bool
}

// Action is something that the user did.
type Action struct {
	Name string
	Arg  string
	Key  string // of the row that it was done in, or else of the row being read
}

// Viewer is safe for concurrent use: one action runs at a time, and long ones
// make way for others as they go.
type Viewer struct {
	host  Host
	mutex sync.Mutex

	library
	notebook
	reading *reading
	state   string
	failure string // why the last thing that was asked for could not be done
	address string // a place to go to once a session is ready

	trail           map[string]string // the address that each entry of the browser's history was left at
	comparesExactly bool

	// listing cancels the search for sessions in new files, for which other actions have to wait.
	listing     atomic.Pointer[context.CancelFunc]
	isListing   bool            // the first files are being listed, and some actions get a turn
	glimpsed    context.Context // of a listing that has begun with Glimpse, while Open has yet to come
	listingGate sync.Mutex      // is held for as long

	opening, previewing job
	awaited             *renderer.Entry // the one that is being opened
	exportPreview       markup.HTML
	shareRegions        map[string]markup.HTML
	hasHired            bool // assistants are at work
	saving              int  // how many exports are being written

	// behindFirstScreen says that the page still shows the screen that it was exported with.
	behindFirstScreen bool

	update  Update
	subject string // the table or the session that the page's address was last made for
	sent    map[string]markup.HTML
	wanted  time.Time // when the page last wanted something
	yielded time.Time
	flushed time.Time
	serial  int
}

// New returns a viewer with nothing open.
func New(host Host) *Viewer {
	v := &Viewer{host: host, state: "idle", sent: map[string]markup.HTML{}}
	v.library.reset()
	v.unsaved, v.shareRegions = map[renderer.Note]bool{}, drawFormats(nil)
	return v
}

// start holds back every update from a page that has a first screen, until it can be given the same one.
func (v *Viewer) start(hasFirstScreen bool) {
	if hasFirstScreen {
		v.behindFirstScreen = true
		v.setState("loading")
	}
}

// Do carries out an action, and returns when it is done.
func (v *Viewer) Do(a Action) {
	if cancel := v.listing.Load(); cancel != nil && a.Name == "cancel" {
		(*cancel)()
	}
	v.run(func() {
		if !slices.Contains(duringListing, a.Name) {
			v.awaitListing()
		}
		if act, known := viewerActions[a.Name]; known {
			act(v, a)
		} else if act, known := readingActions[a.Name]; known && v.reading != nil {
			act(v.reading, a)
		}
	})
}

// Query says which rows to draw.
type Query = sheet.Query

// Window draws rows of the current tab, and says which sheet they are of.
func (v *Viewer) Window(q Query) (w sheet.Window, of string) {
	v.run(func() {
		if v.showsTable() {
			w = v.tableSheet().Window(q)
		} else if v.reading != nil {
			w = v.reading.sheet().Window(q)
			v.reading.isDrawn, v.reading.isNearEnd = true, w.Anchor+q.After >= w.Count
		}
		of = v.sheetName()
	})
	return w, of
}

func (v *Viewer) run(body func()) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			v.stopReading()
			v.stopFilling()
			v.atTable = false
			v.fail(fmt.Errorf("there is a fault in Rundown, and the session was closed: %v", cause))
		}
		v.flush()
	}()
	v.wanted = time.Now()
	v.yielded = v.wanted
	body()
	if r := v.reading; r != nil && r.ready && !r.stale && !v.saveFailed() {
		if err := r.session.Err(); err != nil {
			v.failure = sentence(err)
		}
	}
}

func (v *Viewer) setState(state string) { v.state, v.update.State = state, state }

func (v *Viewer) fail(err error) {
	v.failure = sentence(err)
	v.setState("error")
}

func sentence(err error) string {
	text := err.Error()
	if text[len(text)-1] != '.' {
		text += "."
	}
	return text
}

// flush posts what has changed since the last time.
func (v *Viewer) flush() {
	if v.behindFirstScreen && v.state == "loading" {
		return
	}
	v.behindFirstScreen = false
	update := v.update
	v.update = Update{}
	v.changeRegions(&update)
	update.Sheet = v.sheetName()
	subject, _, _ := strings.Cut(update.Sheet, ":")
	if subject != v.subject && update.Address == "" {
		update.Address = v.currentAddress()
	}
	v.subject = subject
	v.host.Post(update)
	v.flushed = time.Now()
}

func (v *Viewer) sheetName() string {
	switch {
	case v.showsTable():
		return "runs:" + strconv.Itoa(v.arrangement)
	case v.reading != nil:
		return v.reading.sheetName()
	}
	return ""
}

// slice is how long work goes on before the page's messages get a turn.
var slice = 4 * time.Millisecond

// pace is called often in long work. It returns an error when the work is to stop.
// Anything may have changed by the time that it returns.
func (v *Viewer) pace(ctx context.Context) error {
	if v.isOverdue() {
		v.yield()
	}
	return ctx.Err()
}

// isOverdue allows a frame's time while the page asks for nothing, since each turn costs a tenth of a slice.
func (v *Viewer) isOverdue() bool {
	if v.yielded.Sub(v.wanted) > 16*slice {
		return time.Since(v.yielded) >= 4*slice
	}
	return time.Since(v.yielded) >= slice
}

func (v *Viewer) yield() { v.makeWay(v.host.Yield) }

// rest is yield for a wait that may be long, which must leave the processor to other workers.
func (v *Viewer) rest() { v.makeWay(func() { time.Sleep(5 * slice) }) }

// makeWay posts what is new, and lets other actions run during wait.
func (v *Viewer) makeWay(wait func()) {
	u := &v.update
	// A search's count changes in every slice, and each post costs the page a frame.
	isCountDue := u.Search != nil && (u.Search.Done || u.Search.Count == 0 || time.Since(v.flushed) > progressEvery)
	if u.State != "" || u.Redraw || u.Progress > 0 || isCountDue || u.Push != "" || u.Toast != "" {
		v.flush()
	}
	v.mutex.Unlock()
	wait()
	v.mutex.Lock()
	v.yielded = time.Now()
}

// job is long work of which only the latest is wanted.
type job struct{ cancel context.CancelFunc }

func (j *job) restart(parent context.Context) (ctx context.Context) {
	j.stop()
	ctx, j.cancel = context.WithCancel(parent)
	return ctx
}

func (j *job) stop() {
	if j.cancel != nil {
		j.cancel()
	}
}

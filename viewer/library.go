package viewer

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/insight"
	"github.com/rundown/rundown/renderer/source"
)

// File is a file that the page was given.
type File struct {
	// Source stays the same when the page tells of the same file again, after it changed.
	Source   int
	Path     string
	Data     io.ReaderAt
	Size     int64
	Modified time.Time
	Watched  bool // the page will tell when it changes
}

// library is the files that have been given, and the sessions in them.
type library struct {
	files   *source.Files
	catalog *renderer.Catalog
	paths   map[int]string // by File.Source
	watched map[string]bool
	drops   int
	numbers []*renderer.Entry // for the buttons of the list
	prices  *insight.Prices

	sessionList
}

func (l *library) reset() {
	if l.catalog != nil {
		_ = l.catalog.Close() // nothing was written
	}
	l.searching.stop()
	*l = library{files: &source.Files{}, catalog: &renderer.Catalog{}, paths: map[int]string{}, watched: map[string]bool{}}
	l.listLimit, l.listChanged = listStep, true
}

func (l *library) entry(number string) *renderer.Entry {
	n, err := strconv.Atoi(number)
	if err != nil || n < 0 || n >= len(l.numbers) {
		return nil
	}
	return l.numbers[n]
}

func (l *library) numberOf(e *renderer.Entry) int {
	n := slices.Index(l.numbers, e)
	if n < 0 {
		n, l.numbers = len(l.numbers), append(l.numbers, e)
	}
	return n
}

// store puts files in the library and returns their names. Files whose names are
// taken go in a folder of their own: every Copilot session is "events.jsonl".
func (l *library) store(files []File) (names []string) {
	taken := func(name string) bool {
		_, err := fs.Stat(l.files, name)
		return err == nil
	}
	folder := ""
	for _, f := range files {
		name, known := l.paths[f.Source]
		if !known {
			for taken(folder + f.Path) {
				l.drops++
				folder = strconv.Itoa(l.drops+1) + "/"
			}
			name = folder + f.Path
		}
		name = l.files.Add(name, f.Data, f.Size, f.Modified)
		l.paths[f.Source], l.watched[name], names = name, f.Watched, append(names, name)
	}
	return names
}

// Open adds files, and shows the session with the given id or else the latest
// among them. Files that hold no session may still complete the open one.
func (v *Viewer) Open(files []File, id string) {
	v.run(func() {
		v.failure = ""
		v.setState("loading")
		v.flush()
		v.openNames(v.store(files), id)
	})
}

func (v *Viewer) openNames(names []string, id string) {
	before, problems, others := slices.Clone(v.catalog.Entries), len(v.catalog.Problems), len(v.catalog.Others)
	if err := v.catalog.Add(context.Background(), v.files, names...); err != nil {
		v.fail(err)
		return
	}
	v.listChanged = true
	added := &renderer.Catalog{Problems: v.catalog.Problems[problems:], Others: v.catalog.Others[others:]}
	added.Entries = v.replaceRepeats(before)
	pricesRead := len(added.Others) > 0 && v.readPrices(names)
	switch {
	case len(added.Entries) > 0:
		if len(added.Problems) > 0 {
			v.failure = sentence(added.Problems[0]) + moreProblems(len(added.Problems)-1)
		}
		chosen := added.Entries[len(added.Entries)-1]
		if wanted, err := v.catalog.Find(id); id != "" && err == nil {
			chosen = wanted
		}
		v.open(chosen)
	case pricesRead:
		v.update.Toast = "Prices read. The Overview now has an estimate."
		v.dismiss()
		if v.reading != nil {
			v.reading.invalidate()
			v.reading.showTab("overview")
		}
	case v.reading == nil:
		v.fail(added.WhyEmpty())
	case !v.complete():
		if len(added.Problems)+len(added.Others) > 0 {
			v.fail(added.WhyEmpty())
		} else {
			v.dismiss()
		}
	}
}

func moreProblems(n int) string {
	if n == 0 {
		return ""
	}
	return " Other files that could not be read: " + strconv.Itoa(n) + "."
}

// replaceRepeats returns the entries that are new. A file that is given again
// takes the place of its earlier self.
func (v *Viewer) replaceRepeats(before []*renderer.Entry) (added []*renderer.Entry) {
	type identity struct{ format, id, name string }
	identify := func(e *renderer.Entry) identity {
		return identity{e.Format, e.ID, e.Path[strings.LastIndexByte(e.Path, '/')+1:]}
	}
	old, earlier := map[*renderer.Entry]bool{}, map[identity]*renderer.Entry{}
	for _, e := range before {
		old[e], earlier[identify(e)] = true, e
	}
	var repeated []*renderer.Entry
	for _, e := range v.catalog.Entries {
		if !old[e] {
			if added = append(added, e); earlier[identify(e)] != nil {
				repeated = append(repeated, earlier[identify(e)])
			}
		}
	}
	v.catalog.Forget(repeated...)
	return added
}

// complete opens the session again, and says whether the new files filled a gap in it.
func (v *Viewer) complete() bool {
	r := v.reading
	records, missing := r.session.RecordCount(), slices.Clone(r.session.Missing)
	if !r.ready {
		v.open(r.entry)
		return true
	}
	if v.reopen(r.entry) != nil {
		return false
	}
	if r = v.reading; r == nil || r.session.RecordCount() == records && slices.Equal(r.session.Missing, missing) {
		return false
	}
	v.update.Toast = "Added to this session."
	v.dismiss()
	return true
}

// dismiss clears the last failure.
func (v *Viewer) dismiss() {
	switch v.failure = ""; {
	case v.reading == nil:
		v.setState("idle")
	case v.reading.ready:
		v.setState("ready")
	}
}

func (v *Viewer) choose(e *renderer.Entry) {
	if e == nil {
		return
	}
	v.failure = ""
	if v.open(e); v.reading != nil && v.reading.entry == e && v.matches[e] > 0 {
		v.reading.startSearch(v.filter)
	}
}

// closeEntry forgets a session. Its file is not touched.
func (v *Viewer) closeEntry(e *renderer.Entry) {
	if e == nil {
		return
	}
	v.catalog.Remove(e)
	v.listChanged = true
	switch entries := v.catalog.Entries; {
	case len(entries) == 0:
		v.closeAll()
	case v.reading == nil || v.reading.entry == e:
		v.open(entries[len(entries)-1])
	case v.reading.other != nil && v.reading.other.Entry() == e:
		v.compareWith(nil)
	}
}

func (v *Viewer) closeAll() {
	v.opening.stop()
	v.closeReading()
	v.library.reset()
	v.host.Release()
	v.dismiss()
}

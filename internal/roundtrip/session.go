package roundtrip

import (
	"cmp"
	"strconv"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/jsonout"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

// PutSession writes the session's header, and its Spend.
func PutSession(w *jsonout.Writer, s *transcript.Session) {
	w.Key("session").Object(func() {
		w.PutString("format", s.Format)
		w.PutString("program", s.Agent)
		w.PutString("program_version", s.Version)
		if !s.TitleFromPrompt {
			w.PutString("title", s.Title)
		}
		w.PutString("mode", s.Mode)
		w.PutString("project", s.Project)
		putTime(w, "created", s.Created)
		putTime(w, "updated", s.Updated)
		w.PutFlag("local_times", s.LocalTimes)
		w.PutString("repository", s.Repository)
		w.PutString("branch", s.Branch)
		w.PutString("diffstat", s.Diffstat)
		w.PutString("task", s.Outcome.Task)
		w.PutFloat("score", s.Outcome.Score)
		w.PutString("status", s.Outcome.Status)
		w.PutString("error", s.Outcome.Error)
		putFacts(w, s.Facts)
		putSpend(w, s.Spend)
		w.PutFlag("failures_unrecorded", s.FailuresUnrecorded)
		w.PutFlag("usage_unread", s.UsageUnread)
		w.PutStrings("gaps", s.Gaps)
		w.PutStrings("problems", s.Problems())
	})
}

// ReadSession says whether the note holds a session's header.
func ReadSession(note scan.Value, s *transcript.Session) bool {
	v := note.Get("session")
	if v.Kind() != scan.Object {
		return false
	}
	s.Agent, s.Version = cmp.Or(v.Get("program").String(), s.Agent), v.Get("program_version").String()
	s.Title = ""
	s.SetTitle(v.Get("title").String())
	s.Mode, s.Project = v.Get("mode").String(), v.Get("project").String()
	s.Created, s.Updated, s.LocalTimes = readTime(v.Get("created")), readTime(v.Get("updated")), v.Get("local_times").Bool()
	s.Repository, s.Branch, s.Diffstat = v.Get("repository").String(), v.Get("branch").String(), v.Get("diffstat").String()
	s.Outcome = transcript.Outcome{
		Task: v.Get("task").String(), Score: v.Get("score").Float(), Status: v.Get("status").String(), Error: v.Get("error").String(),
	}
	s.Facts, s.Spend = readFacts(v), readSpend(v)
	s.UsageUnread = v.Get("usage_unread").Bool()
	s.FailuresUnrecorded, s.Gaps = v.Get("failures_unrecorded").Bool(), readStrings(v.Get("gaps"))
	for _, problem := range readStrings(v.Get("problems")) {
		s.Warn("In the session that this was exported from: %s", problem)
	}
	return true
}

// PutClosing writes what was taken out. It must be the last thing written, since
// secrets are counted as texts are read; secrets is nil if they were kept.
func PutClosing(w *jsonout.Writer, s *transcript.Session, secrets func() int) {
	w.PutStrings("omitted", s.Omitted)
	w.Key("scrubbed").Bool(s.Scrubbed)
	if secrets != nil {
		w.ReadTexts()
		w.Key("secrets_replaced").Int(secrets())
	}
}

// ReadClosing reads what PutClosing wrote.
func ReadClosing(note scan.Value, s *transcript.Session) {
	s.Omitted, s.Scrubbed = readStrings(note.Get("omitted")), note.Get("scrubbed").Bool()
}

// PutAgent writes all of an agent but its tools and turns.
func PutAgent(w *jsonout.Writer, a *transcript.Agent) {
	w.Key("agent").Object(func() {
		w.PutString("id", a.ID)
		w.PutString("name", a.Name)
		w.PutString("title", a.Title)
		w.PutString("status", a.Status)
		w.PutText("task", a.Task)
		putFacts(w, a.Facts)
		w.PutFlag("unrecorded", a.Unrecorded)
		if a.Skipped > 0 {
			w.Key("skipped_turns").Int(a.Skipped)
		}
	})
}

const maxSkipped = 1 << 30

// ReadAgent says whether the note describes an agent.
func ReadAgent(note scan.Value, a *build.Agent) bool {
	v := note.Get("agent")
	if v.Kind() != scan.Object {
		return false
	}
	a.ID, a.Name, a.Title, a.Status = v.Get("id").String(), v.Get("name").String(), v.Get("title").String(), v.Get("status").String()
	a.Task, a.Facts, a.Unrecorded = v.Get("task").Text(), readFacts(v), v.Get("unrecorded").Bool()
	a.Supplied = !a.Unrecorded
	a.Skipped = int(min(max(v.Get("skipped_turns").Int().OrZero(), 0), maxSkipped))
	return true
}

// Handles gives each agent of a session an id that no other has.
type Handles map[string]bool

// Take returns id itself, unless that is empty or taken.
func (h Handles) Take(id string) string {
	for n := len(h); id == "" || h[id]; n++ {
		id = "agent-" + strconv.Itoa(n)
	}
	h[id] = true
	return id
}

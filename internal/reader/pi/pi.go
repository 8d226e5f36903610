// Package pi reads the session logs of pi, and of OpenClaw, which is built on it.
package pi

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// Format reads versions 1 to 3.
var Format = &format.Format{
	Name:  "pi",
	Agent: "pi",
	Where: "~/.pi/agent/sessions",
	Gaps: []string{
		"Only newer releases store the system prompt and the tool definitions.",
		"A sub-agent that an extension runs is stored as an ordinary tool call, without its transcript.",
	},
	Homes:     homes,
	Resume:    "pi --session ",
	Recognise: func(p *format.Probe) bool { return p.AnyWhole(isHeader) || p.Any(isReply) },
	Reader: format.Logs{New: func(in *format.Input) format.Log {
		l := &reader{in: in, main: in.Build.Main, tree: tree{byID: map[string]int{}, awaited: map[string][]build.Point{}}}
		l.settings = &l.initial
		return l
	}, Titles: []string{"session_info", "title_change"}},
}

func homes(m format.Machine) []string {
	agent := cmp.Or(m.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(m.Home, ".pi", "agent"))
	state := cmp.Or(m.Getenv("OPENCLAW_STATE_DIR"), filepath.Join(cmp.Or(m.Getenv("OPENCLAW_HOME"), m.Home), ".openclaw"))
	return []string{
		cmp.Or(m.Getenv("PI_CODING_AGENT_SESSION_DIR"), filepath.Join(agent, "sessions")),
		filepath.Join(state, "agents"),
	}
}

func isHeader(v scan.Value) bool {
	return v.Get("type").Is("session") && v.Has("timestamp") && v.Has("cwd")
}

// isReply recognises a log whose start was cut away.
func isReply(v scan.Value) bool {
	message := v.Get("message")
	return v.Get("type").Is("message") && v.Has("timestamp") && message.Has("stopReason") && message.Has("usage")
}

type reader struct {
	in   *format.Input
	main *build.Agent
	tree
	initial  settings
	settings *settings
	// forked is when the session was copied from another. Copies keep their times.
	forked transcript.Time
	change *transcript.Item // the notice of the run of setting changes that ends the file
	said   *transcript.Item // the latest reply that has words
}

func (l *reader) Add(r *transcript.Record, v scan.Value) {
	r.Type, r.Time = transcript.NameOf(v.Get("type").Bytes()), transcript.ParseTime(v.Get("timestamp").Bytes())
	switch r.Type.String() {
	case "session":
		l.header(r, v)
		return
	case "title": // comes before the header, and is no part of the tree
		l.in.Session.SetTitle(v.Get("title").String())
		r.Hide("the session's name")
		return
	}
	if !l.follow(v) || r.Type.String() != "model_change" && r.Type.String() != "thinking_level_change" {
		l.change = nil
	}
	l.main.Inheriting = r.Time != 0 && r.Time < l.forked
	switch r.Type.String() {
	case "message":
		l.message(r, v.Get("id"), v.Get("message"))
	case "model_change", "thinking_level_change":
		l.changeSetting(r, v)
	case "compaction":
		l.summarise(l.main.Compacted(r, v.Get("tokensBefore").Int(), opt.Int{}), v)
	case "reset":
		l.main.Cleared(r)
	case "branch_summary":
		l.summarise(l.main.Add(transcript.Rewind, r).Titled("Returned here from another branch"), v)
	case "custom_message":
		l.custom(r, v)
	case "usage":
		l.internal(r, v.Get("id"), v)
		r.Hide("usage outside the conversation, counted in the total")
	case "label":
		if label := v.Get("label").Text(); !label.Empty() {
			l.main.Add(transcript.Notice, r).Titled("Bookmark").With(transcript.Prose, label)
		} else {
			r.Hide("clears a bookmark")
		}
	case "session_info", "title_change":
		l.in.Session.SetTitle(v.Get("name").Or(v.Get("title")).String())
		r.Hide("the session's name")
	case "leaf":
		r.Hide("moves to another place in the tree")
	case "custom":
		l.addState(r, v)
	case "context_edit":
		r.Hide("changes what the model sees later; the original is shown")
	default:
		r.MarkUnknown()
	}
	l.remember(v.Get("id").String())
}

func (l *reader) header(r *transcript.Record, v scan.Value) {
	r.Hide("the session's header")
	s, id := l.in.Session, v.Get("id").String()
	if s.ID != "" {
		if id != s.ID {
			s.Warn("The file holds the header of another session too; its entries are read as part of this one.")
		}
		return
	}
	s.ID, s.Project, s.Created = id, v.Get("cwd").String(), r.Time
	if inAgentFolder(l.in.Location()) {
		s.Agent = openClaw
		if l.in.Listing {
			l.claimCheckpoints(v)
		}
	}
	l.initial.model, l.initial.effort = v.Get("modelId").String(), v.Get("thinkingLevel").String()
	if source := v.Get("parentSession").Or(v.Get("branchedFrom")).String(); source != "" {
		s.SetFact("Forked from", source)
		l.forked = r.Time
	}
}

// changeSetting gives a run of changes one notice, which says where it ended.
func (l *reader) changeSetting(r *transcript.Record, v scan.Value) {
	now := *l.settings
	now.model = cmp.Or(l.in.Intern(v.Get("modelId").Or(v.Get("model"))), now.model)
	now.effort = cmp.Or(l.in.Intern(v.Get("thinkingLevel")), now.effort)
	l.settings = &now
	to := now.model
	if now.effort != "" {
		to = strings.TrimPrefix(to+", thinking level "+now.effort, ", ")
	}
	if l.change == nil {
		l.change = l.main.Switched(r, to)
		return
	}
	l.change.Titled(build.SwitchedLabel(to))
	r.Hide("merged with the change of setting before it")
}

// summarise gives an item the summary that an entry holds, and the model call that wrote it.
func (l *reader) summarise(item *transcript.Item, v scan.Value) {
	item.With(transcript.Prose, v.Get("summary").Text())
	if spent := v.Get("usage"); spent.Exists() {
		item.Step = &transcript.Step{
			ID: build.StepID(v.Get("id").Bytes(), item.Time), Model: transcript.NameOf(v.Get("model").Bytes()), Calls: opt.IntOf(1), Usage: usage(spent), Internal: true,
		}
	}
}

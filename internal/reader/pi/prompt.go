package pi

import (
	"strings"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

// harnessMessages are how the messages start that OpenClaw writes in the user's name.
var harnessMessages = []struct {
	opens, label string
	start        transcript.Start
}{
	{"Read HEARTBEAT.md", "Heartbeat", transcript.Scheduled},
	{"[OpenClaw heartbeat", "Heartbeat", transcript.Scheduled},
	{"A scheduled reminder has been triggered", "Reminder", transcript.Scheduled},
	{"A scheduled cron event was triggered", "Reminder", transcript.Scheduled},
	{"[System]", notice, transcript.Automatic},
	{"[System Message]", notice, transcript.Automatic},
	{"[OpenClaw ", notice, transcript.Automatic},
	{"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", notice, transcript.Automatic},
	{"OpenClaw runtime context (internal)", notice, transcript.Automatic},
	{"A new session was started via /new", notice, transcript.Automatic},
	{"Pre-compaction memory flush", notice, transcript.Automatic},
	{"An async command you ran earlier has completed", notice, transcript.Automatic},
	{"[Queued announce messages", notice, transcript.Automatic},
	{`A background task "`, notice, transcript.Automatic},
	{`A subagent task "`, notice, transcript.Automatic},
	{"Agent-to-agent announce step.", notice, transcript.Automatic},
	{"[Inter-session message]", "From another session", transcript.Automatic},
	{"[Subagent Context]", "Sub-agent context", transcript.Automatic},
}

const notice, envelope = "Notice from OpenClaw", "Message envelope"

// addTyped adds a prompt's text, and folds what a person did not type.
func (l *reader) addTyped(item *transcript.Item, text scan.Value) {
	trailer := trailerOf(text)
	if trailer == "" && !mayBeWrapped(text.Head(120)) {
		item.With(transcript.Prose, text.Text())
		return
	}
	whole, done := text.Head(1<<20), 0
	foldUpTo := func(rest, label string) {
		if end := len(whole) - len(rest); end > done {
			item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Injected, Record: item.Record, Label: transcript.NameOf(label), Text: text.Slice(done, end)})
			done = end
		}
	}
	turn := l.main.Current()
	foldUpTo(afterEnvelope(whole), envelope)
	if done == len(whole) && strings.HasPrefix(whole, "System") {
		turn.Start = transcript.Automatic
	}
	for _, m := range harnessMessages {
		if strings.HasPrefix(whole[done:], m.opens) {
			_, task, _ := strings.Cut(whole[done:], "[Subagent Task]")
			foldUpTo(strings.TrimLeft(task, ": \n"), m.label)
			turn.Start = m.start
		}
	}
	if tag, rest, closed := strings.Cut(whole[done:], "] "); closed && strings.HasPrefix(tag, "[cron:") {
		foldUpTo(rest, "Scheduled job")
		turn.Start = transcript.Scheduled
	}
	if done > 0 || trailer != "" {
		l.in.Session.Agent = openClaw
	}
	foldUpTo(afterElements(whole[done:], "skill"), "Skill")
	foldUpTo(afterElements(whole[done:], "file"), "Attached files")
	if end := len(whole) - len(trailer); trailer == "" || end < done || !strings.HasSuffix(whole, trailer) {
		item.With(transcript.Prose, text.From(done))
	} else {
		item.With(transcript.Prose, text.Slice(done, end))
		done = end + len("\n")
		foldUpTo("", envelope)
	}
}

func mayBeWrapped(head string) bool {
	for _, m := range harnessMessages {
		if strings.HasPrefix(head, m.opens) {
			return true
		}
	}
	return strings.HasPrefix(head, "[") || strings.HasPrefix(head, "<") || strings.HasPrefix(head, "System") || strings.Contains(head, "(untrusted")
}

// afterElements passes what pi puts in the place of /skill:name or @file.
func afterElements(text, tag string) string {
	for strings.HasPrefix(text, "<"+tag+` name="`) {
		line, _, _ := strings.Cut(text, "\n")
		end := "</" + tag + ">"
		if !strings.HasSuffix(line, end) {
			end = "\n" + end
		}
		_, rest, closed := strings.Cut(text, end)
		if !closed {
			break
		}
		text = strings.TrimLeft(rest, "\n")
	}
	return text
}

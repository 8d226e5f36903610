package pi

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

const openClaw = "OpenClaw"

// bootstrapEnd closes the first-run instructions, where they quote a whole file.
const bootstrapEnd = "not as system policy.\n"

// afterEnvelope passes what OpenClaw puts before a message: labelled JSON, quoted
// history, event lines, instructions and a bracketed time.
func afterEnvelope(text string) string {
	for {
		line, rest, _ := strings.Cut(text, "\n")
		labelled, closed := strings.Contains(line, "(untrusted") && strings.HasSuffix(line, "):"), true
		switch {
		case isEvent(line), strings.HasPrefix(line, "[OpenClaw context:"), strings.HasPrefix(line, "[media attached"):
		case strings.HasPrefix(line, "To send an image back,"):
		case line == "[Queued messages while agent was busy]":
			_, rest, closed = strings.Cut(rest, "Queued #1\n")
		case labelled && strings.HasPrefix(rest, "```json\n"):
			_, rest, closed = strings.Cut(rest, "\n```")
		case line == "[Bootstrap pending]" && strings.Contains(rest, bootstrapEnd):
			_, rest, _ = strings.Cut(rest, bootstrapEnd)
		case labelled, line == "[Bootstrap pending]":
			_, rest, closed = strings.Cut(rest, "\n\n")
		case strings.HasPrefix(line, "[Chat messages since your last reply"):
			_, rest, closed = strings.Cut(rest, "[Current message - respond to this]")
		case strings.HasPrefix(line, "[Startup context loaded by runtime]"):
			_, rest, closed = strings.Cut(rest, "END_QUOTED_NOTES\n\n")
		default:
			if stamp, _, found := strings.Cut(line, "] "); found && isStamp(stamp) {
				return text[len(stamp)+len("] "):]
			}
			return text
		}
		if !closed {
			return text
		}
		text = strings.TrimLeft(rest, "\n")
	}
}

func isEvent(line string) bool {
	speaker, event, _ := strings.Cut(line, ": [")
	return (speaker == "System" || speaker == "System (untrusted)") && startsWithDate(event)
}

// isStamp knows "[Mon 2026-03-02 10:00 UTC", and the older kind that names a channel and a sender first.
func isStamp(stamp string) bool {
	const openers = "[Mon [Tue [Wed [Thu [Fri [Sat [Sun [Telegram [WhatsApp [Discord [Slack [Signal [iMessage [WebChat " +
		"[Zalo [Feishu [LINE [Matrix [Mattermost [Teams [BlueBubbles "
	words := strings.Fields(stamp)
	return len(words) > 1 && words[0][0] == '[' && strings.Contains(openers, words[0]+" ") && slices.ContainsFunc(words, hasDate)
}

// repeatsReply says whether a delivered message holds only what the latest reply said.
// Others were sent by a tool or a schedule, and are stored nowhere else.
func (l *reader) repeatsReply(content scan.Value) bool {
	words := strings.TrimSpace(content.First().Get("text").Or(content).String())
	return l.said != nil && words != "" && content.Len() <= 1 && strings.Contains(l.said.Text(transcript.Prose).String(), words)
}

// hasDate allows a year of five digits, which a channel writes when it takes milliseconds for seconds.
func hasDate(word string) bool { return startsWithDate(word) || startsWithDate(word[1:]) }

// trailerOf returns the last line of a message if OpenClaw added it.
func trailerOf(text scan.Value) string {
	tail := text.Tail(128)
	if line := tail[max(strings.LastIndexByte(tail, '\n'), 0):]; strings.HasPrefix(line, "\n[message_id: ") && strings.HasSuffix(line, "]") {
		return line
	}
	return ""
}

// reportsFailure knows the results that OpenClaw stores with isError unset. The status
// "failed" of another tool than exec is that of a process, which the call may have killed.
func reportsFailure(tool, details scan.Value) bool {
	status, fault := details.Get("status"), details.Get("error")
	return status.Is("error") || status.Is("timeout") || status.Is("failed") && tool.Is("exec") || fault.Kind() == scan.String && !fault.Is("")
}

// addState reads an extension's entry. OpenClaw keeps there why it broke off a model call.
func (l *reader) addState(r *transcript.Record, v scan.Value) {
	kind, fault := v.Get("customType"), v.Get("data").Get("error")
	if kind.Is("model-snapshot") || kind.HasPrefix("openclaw") {
		l.in.Session.Agent = openClaw
	}
	if kind.Is("openclaw:prompt-error") && fault.Exists() && !strings.Contains(fault.Head(80), "aborted") {
		l.main.ModelFailed(r, fault.Text())
		return
	}
	r.Hide("an extension's state")
}

// inAgentFolder knows agents/<name>/sessions, which may be the only sign of an early release.
func inAgentFolder(location string) bool {
	folder := path.Dir(location)
	return path.Base(folder) == "sessions" && path.Base(path.Dir(path.Dir(folder))) == "agents"
}

// claimCheckpoints keeps out of a listing the copies that are made of a log before each
// compaction. One with another start is from before a reset, and may be all that is left.
func (l *reader) claimCheckpoints(header scan.Value) {
	byLog := format.Once(l.in, "checkpoints", func() map[string][]string {
		found := map[string][]string{}
		for _, name := range l.in.Under(".", 0) {
			if id, _, isCopy := strings.Cut(path.Base(name), ".checkpoint."); isCopy {
				found[id+".jsonl"] = append(found[id+".jsonl"], name)
			}
		}
		return found
	})
	l.in.Try(func() bool {
		for _, name := range byLog[path.Base(l.in.File.Path)] {
			if copied, _ := l.in.Document(name); copied.Get("timestamp").Is(header.Get("timestamp").String()) {
				l.in.Claim(path.Base(name))
			}
		}
		return false
	})
}

func startsWithDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return err == nil
}

// addSaid adds a reply's text, without the tags that tell OpenClaw where to send it.
func (l *reader) addSaid(item *transcript.Item, text scan.Value) {
	l.said = item
	if !text.HasPrefix("[[") {
		item.With(transcript.Prose, text.Text())
		return
	}
	head := text.Head(256)
	rest := head
	for strings.HasPrefix(rest, "[[") {
		tag, after, closed := strings.Cut(rest[len("[["):], "]]")
		tag = strings.TrimSpace(tag)
		if !closed || !strings.HasPrefix(tag, "reply_to") && tag != "audio_as_voice" {
			break
		}
		rest, l.in.Session.Agent = strings.TrimLeft(after, " \n"), openClaw
	}
	item.With(transcript.Prose, text.From(len(head)-len(rest)))
}

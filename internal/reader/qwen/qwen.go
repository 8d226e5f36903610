// Package qwen reads the logs of Qwen Code: Gemini's content in an envelope like Claude Code's.
package qwen

import (
	"cmp"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/genai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// Format must be tried before Claude Code's, whose test its records pass.
var Format = &format.Format{
	Name: "qwen-code", Agent: "Qwen Code", Where: "~/.qwen/projects", Resume: "qwen --resume ",
	Gaps: []string{
		"The system prompt, the tool definitions and costs are not stored.",
		"A sub-agent's tokens are stored only as telemetry, so they count in the total and not under that agent.",
	},
	Homes: func(m format.Machine) []string {
		return []string{filepath.Join(cmp.Or(m.Getenv("QWEN_RUNTIME_DIR"), m.Getenv("QWEN_HOME"), filepath.Join(m.Home, ".qwen")), "projects")}
	},
	Recognise: func(p *format.Probe) bool { return p.Any(isRecord) },
	Reader: format.Logs{Titles: []string{"custom_title"}, New: func(in *format.Input) format.Log {
		return &log{thread: newThread(in, in.Build.Main), agents: map[string]*thread{}}
	}},
}

func isRecord(v scan.Value) bool {
	return v.Has("uuid") && v.Has("sessionId") && (v.Get("message").Has("parts") || v.Has("systemPayload"))
}

type log struct {
	*thread
	agents map[string]*thread // by file
}

func (l *log) Add(r *transcript.Record, v scan.Value) {
	s := l.in.Session
	if s.ID == "" {
		s.ID, s.Project, s.Version, s.Branch = v.Get("sessionId").String(), v.Get("cwd").String(), v.Get("version").String(), v.Get("gitBranch").String()
		if agent := v.Get("agentId").String(); agent != "" && v.Get("isSidechain").Bool() {
			s.ID, s.Parent = agent, s.ID
		}
		s.SetFact("Forked from", v.Get("forkedFrom").Get("sessionId").String())
	}
	l.add(r, v)
}

// Join reads the sub-agents, whose folder lies beside chats and chats/archive.
func (l *log) Join() {
	id := l.in.Session.ID
	if !format.IsBaseName(id) {
		return
	}
	for _, file := range slices.Concat(l.in.Under("../subagents/"+id, 0), l.in.Under("../../subagents/"+id, 0)) {
		if !strings.Contains(file, ".jsonl") {
			continue
		}
		l.in.Follow(file, func(r *transcript.Record, v scan.Value) {
			if l.agents[file] == nil {
				agent := l.in.Build.Agent(v.Get("agentId").String())
				agent.Name, agent.Supplied = cmp.Or(v.Get("agentName").String(), agent.Name), true
				l.agents[file] = newThread(l.in, agent)
			}
			l.agents[file].add(r, v)
		})
	}
	// Only some releases write such files, and the tokens are counted without them: none is missed.
	if len(l.agents) > 0 {
		for _, call := range l.delegations {
			launch, args := l.in.Build.Launch(call), scan.ParseText(call.Args)
			launch.Title, launch.Task = args.Get("description").String(), args.Get("prompt").Text()
		}
		l.delegations = nil
	}
}

// thread reads the records of one agent.
type thread struct {
	*build.Agent
	in    *format.Input
	marks map[uint64]build.Point // after each record, by the hash of its uuid
	// unmatched are the turn's model calls that only telemetry has told of so far.
	unmatched   []*transcript.Item
	delegations []*transcript.Call
	command     command
}

// command is what the user typed, when the next prompt will hold its expansion.
type command struct {
	words  transcript.Text
	record *transcript.Record
	notice *transcript.Item // stands for it until then
	// unsure is for a release that does not say whether the command was sent. If it was,
	// the prompt follows the command's end at once.
	unsure bool
	ended  transcript.Time
}

// expandsWithin is in milliseconds: longer than the program takes, and shorter than a person would.
const expandsWithin = 500

func (c command) expandedAt(at transcript.Time) bool {
	return !c.words.Empty() && (!c.unsure || c.ended.Until(at).Known() && c.ended.Until(at).OrZero() < expandsWithin)
}

func newThread(in *format.Input, agent *build.Agent) *thread {
	return &thread{Agent: agent, in: in, marks: map[uint64]build.Point{}}
}

var seed = maphash.MakeSeed()

func (t *thread) add(r *transcript.Record, v scan.Value) {
	r.Type, r.Time = transcript.NameOf(v.Get("type").Bytes()), transcript.ParseTime(v.Get("timestamp").Bytes())
	t.Inheriting = v.Get("forkedFrom").Exists()
	parent, subtype := v.Get("parentUuid"), v.Get("subtype")
	switch mark, known := t.marks[maphash.Bytes(seed, parent.Bytes())]; {
	case subtype.Is("rewind") && (known || !parent.Exists()):
		t.Rewind(r, mark)
	case subtype.Is("rewind"):
		t.Rewound(r, 0)
	case known && parent.Exists():
		t.ReturnTo(mark)
	}
	switch parts := v.Get("message").Get("parts"); r.Type.String() {
	case "user":
		t.user(r, v, parts)
	case "assistant":
		t.assistant(r, v, parts)
	case "tool_result":
		t.results(r, v.Get("toolCallResult"), parts)
	case "system":
		t.system(r, t.in.Intern(subtype), v.Get("systemPayload"))
	default:
		r.MarkUnknown()
	}
	if v.Get("type").Is("assistant") || subtype.Is("rewind") {
		t.command = command{}
	}
	if id := v.Get("uuid").Bytes(); len(id) > 0 {
		t.marks[maphash.Bytes(seed, id)] = t.Mark()
	}
}

func (t *thread) user(r *transcript.Record, v, parts scan.Value) {
	subtype, shown := v.Get("subtype"), v.Get("systemPayload").Get("displayText").Text()
	var item *transcript.Item
	if subtype.Exists() && !subtype.Is("mid_turn_user_message") {
		item, shown = t.Add(transcript.Context, r).Titled("Added by Qwen Code: "+transcript.OneLine(subtype.Head(80), 40)), transcript.Text{}
	} else if typed := t.command; !subtype.Exists() && typed.expandedAt(r.Time) {
		if typed.notice != nil {
			t.Withdraw(typed.notice)
		}
		item, shown, t.unmatched, t.command = t.Prompt(transcript.Typed, r), typed.words, nil, command{}
		item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Prose, Record: typed.record, Text: shown})
	} else {
		item, t.unmatched = t.Prompt(transcript.Typed, r).With(transcript.Prose, shown), nil
	}
	for part := range genai.Parts(parts) {
		switch text := genai.Text(part).Text(); {
		case shown.Empty():
			item.With(transcript.Prose, text)
		case !text.Empty() && !text.Equal(shown):
			item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Injected, Record: r, Label: transcript.NameOf("Sent to the model"), Text: text})
		}
		item.Parts = genai.AppendMedia(item.Parts, r, part)
	}
}

func (t *thread) assistant(r *transcript.Record, v, parts scan.Value) {
	item, counts := t.Reply(r), v.Get("usageMetadata")
	step := item.Step
	step.ID, step.Model = build.StepID(v.Get("uuid").Bytes(), r.Time), transcript.NameOf(v.Get("model").Bytes())
	if t.Agent == t.in.Build.Main {
		step.Usage = usage(counts, "promptTokenCount", "cachedContentTokenCount", "candidatesTokenCount", "thoughtsTokenCount", "totalTokenCount")
	} else {
		step.Calls = opt.IntOf(0) // the session's own telemetry counts them
	}
	for i := len(t.unmatched) - 1; i >= max(len(t.unmatched)-maxBetween, 0); i-- {
		if reported := t.unmatched[i]; reported.Step.Input == step.Input && reported.Step.Output == step.Output {
			t.Withdraw(reported)
			// A snapshot may end after the telemetry, so the call keeps that id.
			step.ID, step.Duration, t.unmatched = reported.Step.ID, reported.Step.Duration, t.unmatched[:i]
			break
		}
	}
	for part := range genai.Parts(parts) {
		switch text, call := genai.Text(part).Text(), part.Get("functionCall"); {
		case call.Exists():
			made := t.Call(item, r, call.Get("id").String(), t.in.Intern(call.Get("name")), call.Get("args").Text())
			if made.Name == "agent" || made.Name == "task" {
				t.delegations = append(t.delegations, made)
			}
		case part.Get("thought").Bool():
			item.With(transcript.Reasoning, text)
		default:
			item.Parts = genai.AppendMedia(item.With(transcript.Prose, text).Parts, r, part)
		}
	}
}

// maxBetween is how many other calls may be logged between a reply's telemetry and its record.
const maxBetween = 16

// usage reads the counts of a reply or of its telemetry. Whether output includes
// reasoning depends on the provider, and shows in the total.
func usage(v scan.Value, input, cached, output, thoughts, total string) transcript.Usage {
	u := transcript.Usage{Input: v.Get(input).Int(), CacheRead: v.Get(cached).Int(), Output: v.Get(output).Int(), Reasoning: v.Get(thoughts).Int()}
	reasoning := u.Reasoning.OrZero()
	u.ReasoningApart = reasoning > 0 && v.Get(total).Int().OrZero() >= u.Input.OrZero()+u.Output.OrZero()+reasoning
	return u
}

func (t *thread) results(r *transcript.Record, outcome, parts scan.Value) {
	var call *transcript.Call
	for part := range genai.Parts(parts) {
		if response := part.Get("functionResponse"); response.Exists() {
			status := transcript.Done
			switch stored := outcome.Get("status"); {
			case stored.Is("cancelled"):
				status = transcript.Interrupted
			case stored.Is("error"), !stored.Exists() && response.Get("response").Get("error").Exists():
				status = transcript.Failed
			}
			call = t.Result(r, response.Get("id").String(), t.in.Intern(response.Get("name")), status)
		}
		if call != nil {
			genai.AddResult(call, r, part)
		}
	}
	if call == nil {
		r.Hide("a result with nothing in it")
	} else if display := outcome.Get("resultDisplay"); call.Status == transcript.Done && display.Has("fileDiff") {
		call.SetPatch(display.Get("fileDiff").Text())
	}
}

func (t *thread) system(r *transcript.Record, subtype string, payload scan.Value) {
	r.Type = transcript.NameOf([]byte("system/" + subtype))
	switch subtype {
	case "rewind":
	case "ui_telemetry":
		t.telemetry(r, payload.Get("uiEvent"))
	case "custom_title":
		t.in.Session.SetTitle(payload.Get("customTitle").String())
		r.Hide("the session's name")
	case "chat_compression":
		info := payload.Get("info")
		t.Compacted(r, info.Get("originalTokenCount").Int(), info.Get("newTokenCount").Int())
	case "slash_command", "at_command":
		if payload.Get("phase").Is("result") {
			if !payload.Get("outputHistoryItems").First().Exists() {
				t.command.ended = r.Time
			}
			r.Hide("what a command showed")
			return
		}
		notice := t.Add(transcript.Notice, r).Titled(cmp.Or(transcript.OneLine(payload.Get("rawCommand").Head(400), 160), "Files were attached"))
		switch {
		case subtype == "slash_command" && payload.Get("sentToModel").Kind() != scan.False:
			t.command = command{words: payload.Get("rawCommand").Text(), record: r, notice: notice, unsure: !payload.Has("sentToModel")}
		case payload.Get("status").Is("success"):
			t.command = command{words: payload.Get("userText").Text(), record: r}
		default:
			t.command = command{}
		}
	default:
		r.Hide("the program's own state")
	}
}

func (t *thread) telemetry(r *transcript.Record, event scan.Value) {
	switch name := event.Get("event.name"); {
	case name.Is("qwen-code.api_error") && isOwn(event):
		t.ModelFailed(r, event.Get("error_message").Or(event.Get("error")).Text())
		return
	case name.Is("qwen-code.api_response"):
		item := t.Internal(r, t.in.Intern(event.Get("model")),
			usage(event, "input_token_count", "cached_content_token_count", "output_token_count", "thoughts_token_count", "total_token_count"))
		item.Step.ID, item.Step.Duration = build.StepID(event.Get("response_id").Bytes(), r.Time), event.Get("duration_ms").Int()
		if isOwn(event) {
			t.unmatched = append(t.unmatched, item)
		}
	}
	r.Hide("telemetry; a model call that has no record of its own counts in the total")
}

// isOwn tells the entry agent's prompt id, <session>########<n>, from a sub-agent's <session>#<agent>#<n>.
func isOwn(event scan.Value) bool {
	_, rest, _ := strings.Cut(event.Get("prompt_id").Head(200), "#")
	return !event.Get("subagent_name").Exists() && (rest == "" || rest[0] == '#')
}

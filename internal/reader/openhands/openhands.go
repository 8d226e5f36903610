// Package openhands reads both of OpenHands' event formats: V0, of the original
// application, and V1, of its agent SDK. Either comes as a list, as a folder with a
// file for each event, or inside the rows of an evaluation.
package openhands

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/harness"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

const name, agent, where = "openhands", "OpenHands", "~/.openhands, or an evaluation's output.jsonl"

var gaps = []string{"Times have no zone. The agent SDK keeps usage only for the whole conversation, apart from its events."}

var logs = format.Logs{New: func(in *format.Input) format.Log { return &folder{conversation: newConversation(in)} }}

// Folder reads a conversation from one of its event files.
var Folder = &format.Format{
	Name: name, Agent: agent, Where: where, Gaps: gaps, Owns: owns, Reader: logs,
	Homes: func(m format.Machine) []string {
		home := cmp.Or(m.Getenv("OPENHANDS_PERSISTENCE_DIR"), filepath.Join(m.Home, ".openhands"))
		return []string{cmp.Or(m.Getenv("OPENHANDS_CONVERSATIONS_DIR"), filepath.Join(home, "conversations")), filepath.Join(home, "sessions")}
	},
	Recognise: func(p *format.Probe) bool { return len(p.Records) == 1 && isEvent(p.Root) },
}

// Events reads a list of events, or one on each line.
var Events = &format.Format{
	Name: name, Agent: agent, Where: where, Gaps: gaps, Reader: logs,
	Recognise: func(p *format.Probe) bool { return p.Any(isEvent) },
}

// Rows reads an evaluation's output, the issue resolver's, or a server's reply.
var Rows = &format.Format{
	Name: name, Agent: agent, Where: where, Gaps: gaps,
	Recognise: func(p *format.Probe) bool { return p.Any(isRow) || served(p.Root).Exists() },
	Reader:    format.Documents{Find: findRows, Decode: readRow, PerLine: true},
}

func isEvent(v scan.Value) bool {
	switch string(v.Get("source").Bytes()) {
	case "user", "agent", "environment":
		return v.Has("timestamp") && v.Has("id") && (v.Has("args") && v.Has("action") || v.Has("extras") && v.Has("observation") ||
			v.Has("system_prompt") || v.Has("llm_message") || v.Has("tool_call_id") && v.Has("tool_name") || v.Get("kind").Tail(5) == "Event")
	}
	return false
}

type conversation struct {
	*build.Agent
	in    *format.Input
	model string // where it is stored apart from the events

	reply   *transcript.Item
	replyID string            // the provider's, which parallel calls share
	callIDs map[string]string // by the id of a V0 action
	running transcript.Usage  // V0's latest totals
	stats   scan.Value        // V1's, which a server puts among the events
	marks   map[string]build.Point
}

func newConversation(in *format.Input) *conversation {
	return &conversation{Agent: in.Build.Main, in: in, callIDs: map[string]string{}, marks: map[string]build.Point{}}
}

func (c *conversation) add(r *transcript.Record, v scan.Value) {
	s := c.in.Session
	r.Time = transcript.ParseTime(v.Get("timestamp").Bytes())
	if r.Time != 0 {
		s.Created, s.Updated, s.LocalTimes = cmp.Or(s.Created, r.Time), max(s.Updated, r.Time), true
	}
	if v.Has("kind") {
		c.addV1(r, v)
	} else {
		c.addV0(r, v)
	}
}

// nudges are how the messages start that a harness or a critic sends in the user's name.
var nudges = []string{"Please continue working on the task", "Please continue on whatever approach", "The task appears incomplete (iteration"}

// prompt returns nil if the message is not the user's own.
func (c *conversation) prompt(r *transcript.Record, content scan.Value) *transcript.Item {
	if c.Started() && slices.ContainsFunc(nudges, content.First().Get("text").Or(content).HasPrefix) {
		harness.Nudged(c.Agent, r, openai.Text(content))
		return nil
	}
	return harness.AddPrompt(c.Agent, r, openai.AppendContent(nil, r, content, transcript.Prose), content)
}

// respond returns the reply with the provider's id, and whether it has just been added.
func (c *conversation) respond(r *transcript.Record, id scan.Value) (_ *transcript.Item, isNew bool) {
	if c.replyID != "" && id.Is(c.replyID) {
		return c.reply, false
	}
	c.reply, c.replyID = c.Reply(r), id.String()
	c.reply.Step.ID, c.reply.Step.Model = build.StepID(id.Bytes(), r.Time), transcript.NameOf(c.model)
	return c.reply, true
}

// conclude shows as a reply the words that the model passed to its finish tool.
func (c *conversation) conclude(r *transcript.Record, words scan.Value) {
	if !words.Text().Empty() {
		c.Reply(r).With(transcript.Prose, words.Text()).Step.Calls = opt.IntOf(0)
	}
}

// totals reads a metrics object. A figure of 0 was not measured.
func totals(metrics scan.Value) (u transcript.Usage) {
	if tokens := metrics.Get("accumulated_token_usage"); tokens.Get("prompt_tokens").Int().OrZero() > 0 {
		u = transcript.Usage{
			Input: tokens.Get("prompt_tokens").Int(), Output: tokens.Get("completion_tokens").Int(), Reasoning: tokens.Get("reasoning_tokens").Int(),
			CacheRead: tokens.Get("cache_read_tokens").Int(), CacheWrite: tokens.Get("cache_write_tokens").Int(),
		}
	}
	if u.CacheRead.Plus(u.CacheWrite).OrZero() > u.Input.OrZero() { // older LiteLLM leaves out what was written to the cache
		u.Input = u.Input.Plus(u.CacheWrite)
	}
	u.Cost = harness.Cost(metrics.Get("accumulated_cost"))
	return u
}

// spend takes the totals that were stored apart from the events, or else the events' last.
func (c *conversation) spend(stored transcript.Spend) {
	if !stored.HasTokens() {
		cost := stored.Cost
		stored.Usage = c.running
		stored.Cost = cost.Or(stored.Cost)
	}
	if stored.Usage != (transcript.Usage{}) {
		c.in.Session.Spend = &stored
	}
}

package otel

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/reader/internal/harness"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// thread turns one agent's model calls into its conversation.
type thread struct {
	sdk.Thread
	*session
	name, system string
	scratch      []byte
	tools        uint64 // a checksum of their definitions

	trace string             // that of the latest turn
	end   history            // the latest request, with its reply
	ends  map[history]bool   // all of those
	sent  map[history]string // the start of any request, and its latest trace
	said  map[uint64]string  // the user's words, likewise

	steps   []*transcript.Item
	silent  *transcript.Item // the latest model call, if its reply was not recorded
	runs    []run
	wrapper *span // whose content stands in for that of the calls below it
	answer  []scan.Value
}

// own copies a value out of its span, which is only lent.
func own(v scan.Value) scan.Value { return scan.ParseText(v.JSON()) }

func (t *thread) addCall(spans []*span) {
	sp, e := spans[0], t.load(spans...)
	defer e.loans.Return()
	r := t.use(sp)
	if t.wrapper != nil && sp.start > t.wrapper.end {
		t.leaveWrapper()
	}
	t.nameAfter(sp, r)
	t.addRequest(sp, r, e)
	t.ensureTurn(sp)
	item := t.Agent.Add(transcript.Response, r)
	t.Step, t.silent, t.steps = item, nil, append(t.steps, item)
	t.addReplies(r, e.replies)

	step := item.Step
	step.ID, step.Usage, step.Duration = build.StepID([]byte(sp.id), sp.start), e.usage(), sp.start.Until(sp.end)
	step.Model = transcript.NameOf(e.get("gen_ai.response.model", "ai.response.model", "llm.model_name", "gen_ai.request.model", "ai.model.id").Bytes())
	finish := e.get("ai.response.finishReason", "llm.finish_reason").Or(structured(e.get("gen_ai.response.finish_reasons")).First())
	if len(e.replies) > 0 {
		finish = finish.Or(e.replies[0].Get("finish_reason"))
	}
	step.Finish = transcript.NameOf(finish.Bytes())

	captured := transcript.Exchange{Run: t.Agent.ID, Agent: cmp.Or(t.name, t.Agent.Name), Entry: t == t.main}
	captured.Facts = transcript.SetFact(nil, "provider", t.in.Intern(e.get("gen_ai.provider.name", "gen_ai.system", "llm.provider", "ai.model.provider")))
	if files := t.files; len(e.request) > 0 {
		captured.Request = lazy.Written(int(sp.size), func(dst []byte) []byte { return files.appendRequest(dst, spans) }).AsJSON()
	}
	if message, failed := failure(e.stored); failed {
		t.Agent.ModelFailed(r, message)
		captured.Facts = transcript.SetFact(captured.Facts, "error", transcript.OneLine(message.Head(1024), maxName))
	} else if len(e.replies) == 0 {
		t.silent = item
	}
	t.blind = t.blind || len(e.request) == 0 || slices.ContainsFunc(e.request, func(m scan.Value) bool { return m.Get("content").Is(redacted) })
	t.Capture(t.main.Agent.Current(), item, captured)
}

// nameAfter shows a handoff: the conversation goes on under another agent.
func (t *thread) nameAfter(sp *span, r *transcript.Record) {
	named := nearest(sp, func(s *span) bool { return s.agent != "" && s.kind != tool })
	switch {
	case named == nil || named.agent == t.name:
		return
	case t.name != "" && t.trace == sp.trace:
		t.Agent.HandedOver(r, named.agent)
	case t != t.main:
		t.Agent.Name = named.agent
	}
	t.name = named.agent
}

// ensureTurn opens a turn for a trace whose prompt was not recorded.
func (t *thread) ensureTurn(sp *span) {
	if !t.Agent.Started() || t.trace != sp.trace {
		t.Agent.Open(transcript.Unprompted, sp.start)
	}
	t.trace = sp.trace
}

// addReplies fills Step. Some libraries split one reply into messages; others mean
// several choices, each with its own reason for finishing.
func (t *thread) addReplies(r *transcript.Record, replies []scan.Value) {
	for i, reply := range replies {
		reply = own(reply)
		switch {
		case reply.Kind() == scan.String:
			t.Step.With(transcript.Prose, reply.Text())
		case i > 0 && reply.Get("finish_reason").Exists() && replies[0].Get("finish_reason").Exists() && sdk.FirstCallID(reply) == "" && !sdk.Words(replies[0]).Empty():
			t.Step.Parts = append(t.Step.Parts, transcript.Part{Kind: transcript.Injected, Record: r, Label: transcript.NameOf("another choice"), Text: sdk.Words(reply)})
		case reply.Get("content").Is("null") && reply.Has("tool_calls"): // OpenLLMetry's way to write none
			t.Reply(r, object("tool_calls", reply.Get("tool_calls")))
		default:
			t.Reply(r, reply)
		}
	}
}

// addRequest shows what a request has that the earlier ones did not.
func (t *thread) addRequest(sp *span, r *transcript.Record, e *exchange) {
	if t.ends == nil {
		t.ends, t.sent, t.said = map[history]bool{}, map[history]string{}, map[uint64]string{}
	}
	positions, end := e.positions()
	fresh, continues := t.firstNew(sp, positions)
	if !continues {
		t.Agent.Add(transcript.Notice, r).Titled("The context changed: this request does not continue the one before")
	}
	t.setSystem(r, e)
	t.offerTools(e)
	isHistory := false
	for i, p := range positions {
		trace, said := t.said[p.words]
		switch {
		case p.role == sdk.System:
		case i < fresh && p.role == sdk.User && !said: // such as a summary
			t.Agent.Add(transcript.Context, r).Titled("New in the context").With(transcript.Prose, wordsOf(own(e.request[i])))
		case i < fresh, !continues && p.role == sdk.User && said && trace == sp.trace:
		default:
			isHistory = t.addMessage(r, p.role, own(e.request[i]), isHistory)
		}
		t.said[p.words], t.sent[p.history] = sp.trace, sp.trace
	}
	if len(positions) > 0 {
		t.end, t.ends[end], t.trace = end, true, sp.trace
	}
}

// firstNew compares by position, as a user may well say the same twice.
func (t *thread) firstNew(sp *span, positions []position) (fresh int, continues bool) {
	if len(t.ends) == 0 || len(positions) == 0 {
		return 0, true
	}
	for i, p := range slices.Backward(positions) {
		switch {
		case p.history == t.end:
			return i + 1, true
		case t.ends[p.history] && p.replied: // it goes on from an earlier request
			fresh = max(fresh, i+1)
		case t.sent[p.history] == sp.trace && p.history != history{}:
			if i == len(positions)-1 {
				return len(positions), true // it is sent again
			}
			fresh = max(fresh, i+1)
		case p.role == sdk.Assistant: // whatever else changed, what it answered was there before
			fresh = max(fresh, i+1)
		}
	}
	return fresh, false
}

func (t *thread) setSystem(r *transcript.Record, e *exchange) {
	texts := []lazy.Text{sdk.WordsOf(anthropic.Blocks(e.system))}
	for _, message := range e.request {
		if message.Get("role").Exists() && sdk.RoleOf(message) == sdk.System {
			texts = append(texts, sdk.Words(message))
		}
	}
	// Some libraries record it both ways.
	text := lazy.Join("\n\n", slices.CompactFunc(texts, lazy.Text.Equal)...).String()
	if text != "" && text != t.system {
		t.system = text
		t.Agent.SystemPrompt(r, lazy.Literal(text))
	}
}

// offerTools decodes the definitions unless they are those of the last request.
func (t *thread) offerTools(e *exchange) {
	var sum maphash.Hash
	sum.SetSeed(seed)
	for _, a := range e.attributes {
		if isToolsKey(a.key) && a.typed.Exists() {
			t.scratch = a.typed.AppendTo(t.scratch[:0])
			_, _ = sum.Write(t.scratch) // it never fails
		}
	}
	if sum.Sum64() == t.tools {
		return
	}
	t.tools = sum.Sum64()
	for _, definition := range e.tools() {
		if tool := openai.Tool(nil, own(definition)); tool.Name != "" {
			t.Agent.Offer(tool)
		}
	}
}

// addMessage reads a new message of a request. A reply there is one that the file has
// no span for, and is not counted. isHistory says that such a reply came last.
func (t *thread) addMessage(r *transcript.Record, role sdk.Role, message scan.Value, isHistory bool) bool {
	switch {
	case message.Kind() == scan.String:
		t.Agent.Prompt(transcript.Typed, r).With(transcript.Prose, message.Text())
	case role == sdk.Unknown:
		t.Agent.Add(transcript.Context, r).Titled(transcript.OneLine(message.Get("role").Head(maxName), 60)).With(transcript.Prose, sdk.Words(message))
	case role == sdk.User && t.Agent.Started() && harness.IsOutput(sdk.Words(message).Head(64)):
		t.Agent.Add(transcript.Context, r).Titled(harness.OutputLabel).With(transcript.Output, sdk.Words(message))
	case role == sdk.Assistant && t.silent != nil:
		t.Step = t.silent
		t.Reply(r, message)
		return false
	case role == sdk.Assistant:
		if !isHistory {
			t.Step = t.Agent.Add(transcript.Response, r)
			t.Step.Standing, t.Step.Step.Calls = transcript.Inherited, opt.IntOf(0)
		}
		t.Reply(r, message)
		return true
	default:
		t.Add(r, role, message)
	}
	t.silent = nil
	return false
}

// untracedCalls is how many model calls a step without a span stands for. Where
// none is traced at all, there were some, and the file does not say how many.
func (t *thread) untracedCalls() opt.Int {
	if len(t.steps) == 0 {
		return opt.Int{}
	}
	return opt.IntOf(0)
}

func (t *thread) enterWrapper(sp *span, e *exchange) {
	t.leaveWrapper()
	// Pydantic AI lists the whole run, whose replies belong to the calls below.
	if e.get("pydantic_ai.all_messages").Exists() {
		for len(e.request) > 0 && roleOf(e.request[len(e.request)-1]) != sdk.User {
			e.request = e.request[:len(e.request)-1]
		}
	}
	t.addRequest(sp, t.records[sp], e)
	t.wrapper, t.answer = sp, e.replies
}

// leaveWrapper gives the wrapper's answer to the last model call below it.
func (t *thread) leaveWrapper() {
	if t.wrapper == nil {
		return
	}
	r := t.records[t.wrapper]
	if len(t.answer) > 0 {
		t.Step = t.silent
		if t.silent == nil {
			t.Step = t.Agent.Add(transcript.Response, r)
			t.Step.Step.Calls = t.untracedCalls()
		}
		t.addReplies(r, t.answer)
	}
	t.wrapper, t.answer, t.silent = nil, nil, nil
}

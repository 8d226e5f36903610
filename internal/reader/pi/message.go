package pi

import (
	"cmp"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

func (l *reader) message(r *transcript.Record, id, m scan.Value) {
	if r.Time == 0 {
		r.Time = transcript.FromMillis(m.Get("timestamp").Int())
	}
	var name [32]byte
	role := m.Get("role").Bytes()
	r.Type = transcript.NameOf(append(append(name[:0], "message/"...), role...))
	switch string(role) {
	case "user":
		l.prompt(r, m)
	case "assistant":
		l.reply(r, id, m)
	case "toolResult":
		l.result(r, id, m)
	case "bashExecution":
		item := l.main.UserCommand(r, m.Get("command").Text(), m.Get("output").Text(), m.Get("exitCode").Int())
		if m.Get("cancelled").Bool() {
			item.Titled(item.Label() + ", and cancelled it")
		}
		if m.Get("truncated").Bool() {
			item.With(transcript.Remark, lazy.Literal("Only part of the output was stored."))
		}
	case "system":
		l.system(r, m)
	case "developer":
		l.main.Add(transcript.Context, r).Titled("Developer message").Parts = openai.AppendContent(nil, r, m.Get("content"), transcript.Prose)
	case "custom", "hookMessage":
		l.custom(r, m)
	default:
		r.MarkUnknown()
	}
}

func (l *reader) prompt(r *transcript.Record, m scan.Value) {
	item, content := l.main.Prompt(transcript.Typed, r), m.Get("content")
	l.said = nil
	if content.Kind() != scan.Array {
		l.addTyped(item, content)
	}
	for block := range content.Elements() {
		if block.Get("type").Is("text") {
			l.addTyped(item, block.Get("text"))
		} else {
			item.Parts = openai.AppendBlock(item.Parts, r, block, transcript.Prose)
		}
	}
	if origin := m.Get("provenance").Get("kind"); origin.Is("inter_session") || origin.Is("internal_system") {
		l.main.Current().Start = transcript.Automatic
	}
}

func (l *reader) reply(r *transcript.Record, id, m scan.Value) {
	content, spent := m.Get("content"), usage(m.Get("usage"))
	delivered := m.Get("provider").Is("openclaw") && spent.Input.OrZero()+spent.Output.OrZero() == 0
	if delivered {
		l.in.Session.Agent = openClaw
		if l.repeatsReply(content) {
			r.Drop("OpenClaw's copy of the reply that it delivered")
			return
		}
	}
	first := l.main.Last()
	var item *transcript.Item
	if delivered { // a greeting before the first prompt is no turn
		item = l.main.Add(transcript.Response, r)
	} else {
		item = l.main.Reply(r)
	}
	step := item.Step
	step.Model, step.Effort, step.Finish = transcript.NameOf(m.Get("model").Bytes()), transcript.NameOf(l.settings.effort), transcript.NameOf(m.Get("stopReason").Bytes())
	step.ID, step.Duration, step.Usage = build.StepID(id.Bytes(), r.Time), m.Get("durationMs").Int(), spent
	if content.Kind() != scan.Array {
		l.addSaid(item, content)
	}
	for block := range content.Elements() {
		l.addBlock(item, block)
	}
	if first != nil && first.Kind == transcript.Prompt && content.First().Get("text").Or(content).Is("HEARTBEAT_OK") {
		l.main.Current().Start = transcript.Scheduled
	}
	switch {
	case step.Finish.String() == "aborted":
		l.main.Interrupted(r)
		for call := range item.Calls() {
			call.Status = cmp.Or(call.Status, transcript.Interrupted)
		}
	case step.Finish.String() == "error":
		l.main.ModelFailed(r, m.Get("errorMessage").Text())
	case delivered:
		step.Calls = opt.IntOf(0)
	}
}

func (l *reader) addBlock(item *transcript.Item, block scan.Value) {
	r := item.Record
	switch string(block.Get("type").Bytes()) {
	case "text":
		l.addSaid(item, block.Get("text"))
	case "thinking":
		part := transcript.Part{Kind: transcript.Reasoning, Record: r}
		if !block.Get("redacted").Bool() {
			part.Text = block.Get("thinking").Text()
		}
		item.Parts = append(item.Parts, part)
	case "toolCall":
		l.main.Call(item, r, block.Get("id").String(), l.in.Intern(block.Get("name")), block.Get("arguments").Text())
	default:
		item.Parts = openai.AppendBlock(item.Parts, r, block, transcript.Prose)
	}
}

func (l *reader) result(r *transcript.Record, id, m scan.Value) {
	status, content, details := transcript.Done, m.Get("content"), m.Get("details")
	if m.Get("isError").Bool() || reportsFailure(m.Get("toolName"), details) {
		status = transcript.Failed
	}
	call := l.main.Result(r, string(m.Get("toolCallId").Bytes()), l.in.Intern(m.Get("toolName")), status)
	if content.Kind() != scan.Array {
		call.AddResult(transcript.Output, r, content.Text())
	}
	for block := range content.Elements() {
		if text := block.Get("text"); text.Kind() == scan.String { // OpenClaw has blocks of type toolResult too
			call.AddResult(transcript.Output, r, text.Text())
		} else {
			call.Result = openai.AppendBlock(call.Result, r, block, transcript.Output)
		}
	}
	call.Duration = m.Get("durationMs").Or(details.Get("durationMs")).Int()
	call.ExitCode = details.Get("exitCode").Int().Or(call.ExitCode)
	if (call.Failed() || call.Name == "exec") && !call.ExitCode.Known() { // OpenClaw's exec does not flag a failed command
		call.ExitCode = format.ExitCodeAfter(content.First().Get("text"), "Command exited with code ")
	}
	if patch := details.Get("patch"); patch.Kind() == scan.String {
		call.SetPatch(patch.Text())
	}
	if nested := m.Get("nestedCalls"); nested.Len() > 0 {
		call.Result = append(call.Result, transcript.Part{Kind: transcript.Injected, Record: r, Label: transcript.NameOf("Nested calls"), Text: nested.Text()})
	}
	if m.Get("usage").Exists() {
		l.internal(r, id, m)
	}
}

func (l *reader) custom(r *transcript.Record, v scan.Value) {
	if v.Get("display").Kind() == scan.False {
		r.Hide("an extension's message that is marked as not for display")
		return
	}
	item := l.main.Add(transcript.Context, r).Titled(cmp.Or(l.in.Intern(v.Get("customType")), "Extension message"))
	item.Parts = openai.AppendContent(nil, r, v.Get("content"), transcript.Prose)
}

// internal adds the model call behind an entry that is not a reply.
func (l *reader) internal(r *transcript.Record, id, v scan.Value) {
	l.main.Internal(r, l.in.Intern(v.Get("model")), usage(v.Get("usage"))).Step.ID = build.StepID(id.Bytes(), r.Time)
}

func usage(v scan.Value) (u transcript.Usage) {
	for key, value := range v.Members() {
		switch string(key) {
		case "input":
			u.Input = value.Int()
		case "output":
			u.Output = value.Int()
		case "reasoning":
			u.Reasoning = value.Int()
		case "cacheRead":
			u.CacheRead = value.Int()
		case "cacheWrite":
			u.CacheWrite = value.Int()
		case "cost":
			// A model without a known price is stored as costing 0.
			if cost := value.Get("total").Float(); cost.OrZero() != 0 {
				u.Cost = cost
			}
		}
	}
	if u.Input.Known() {
		u.Input = u.Input.Plus(u.CacheRead).Plus(u.CacheWrite)
	}
	return u
}

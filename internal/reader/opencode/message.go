package opencode

import (
	"cmp"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// export reads the messages of one document into an agent.
type export struct {
	*family
	agent *build.Agent
	// created is when the session began. A fork copies messages with their older times.
	created    transcript.Time
	compaction *transcript.Item // waiting for its summary
	announced  *transcript.Item // says that the next reply is a command of the user's

	// All from this message on, or from this part of it, was undone.
	revertMessage, revertPart string
	undone                    bool
	kept                      build.Point // the moment before that
}

func (e *export) add(r *transcript.Record, message scan.Value) {
	info, parts := message.Get("info"), message.Get("parts")
	flat := !info.Exists()
	if flat {
		info, parts = message, message.Get("content")
	}
	r.Type = transcript.NameOf(info.Get("role").Or(info.Get("type")).Bytes())
	r.Time = transcript.FromMillis(info.Get("time").Get("created").Int())
	e.agent.Inheriting = r.Time != 0 && r.Time < e.created
	reverted := e.revertMessage != "" && info.Get("id").Is(e.revertMessage)
	if reverted && e.revertPart == "" {
		e.undo()
	}
	switch r.Type.String() {
	case "user":
		e.user(r, info, parts)
	case "assistant":
		e.assistant(r, info, parts, flat)
	case "synthetic", "system":
		e.agent.Add(transcript.Context, r).Titled(addedLabel).With(transcript.Prose, info.Get("text").Text())
	case "shell":
		output := info.Get("output")
		e.agent.UserCommand(r, info.Get("command").Text(), output.Get("output").Or(output).Text(), info.Get("exit").Int())
	case "compaction":
		e.flatCompaction(r, info)
	case "skill":
		e.agent.Add(transcript.Context, r).Titled("Skill "+info.Get("name").String()).With(transcript.Prose, info.Get("text").Text())
	case "idle":
		e.idle(r, info)
	case "location-switched":
		e.agent.Add(transcript.Notice, r).Titled("Moved to " + cmp.Or(info.Get("location").Get("directory").String(), "another folder"))
	case "model-switched":
		e.agent.Switched(r, cmp.Or(info.Get("model").Get("id").String(), "another model"))
	case "agent-switched":
		e.agent.Switched(r, cmp.Or(info.Get("agent").String(), "another")+" agent")
	default:
		r.MarkUnknown()
	}
	if reverted {
		e.undo()
	}
}

func (e *export) undo() {
	if !e.undone {
		e.undone, e.kept = true, e.agent.Mark()
	}
}

const addedLabel = "Added by OpenCode"

func (e *export) compacted(r *transcript.Record, automatic bool) *transcript.Item {
	item := e.agent.Compacted(r, opt.Int{}, opt.Int{})
	if automatic {
		item.Titled(item.Label() + " automatically")
	}
	return item
}

func (e *export) flatCompaction(r *transcript.Record, info scan.Value) {
	var step *transcript.Step
	if spent := usage(info, true); spent.HasTokens() {
		step = &transcript.Step{ID: build.StepID(info.Get("id").Bytes(), r.Time), Model: transcript.NameOf(info.Get("model").Get("id").Bytes()), Calls: opt.IntOf(1), Usage: spent}
	}
	if !info.Get("status").Is("failed") {
		e.compacted(r, info.Get("reason").Is("auto")).With(transcript.Prose, info.Get("summary").Text()).Step = step
		return
	}
	if step != nil {
		e.agent.Add(transcript.Overhead, r).Step = step
	}
	e.agent.Add(transcript.Error, r).Titled("Compaction").With(transcript.Output, errorText(info.Get("error")))
}

// idle says how a run ended, unless its last reply has.
func (e *export) idle(r *transcript.Record, info scan.Value) {
	last := e.agent.Last()
	told := last != nil && (last.Kind == transcript.Error || last.Kind == transcript.Interrupt)
	switch outcome := info.Get("outcome"); {
	case outcome.Is("interrupted") && !told:
		e.agent.Interrupted(r)
	case outcome.Is("failed") && !told:
		e.agent.Add(transcript.Error, r).Titled("Run").With(transcript.Output, errorText(info.Get("error")))
	default:
		r.Hide("marks the end of a run")
	}
}

func (e *export) user(r *transcript.Record, info, parts scan.Value) {
	said := &transcript.Item{Record: r} // its parts decide what kind of item it becomes
	said.With(transcript.Prose, info.Get("text").Text())
	for file := range info.Get("files").Elements() {
		said.Parts = append(said.Parts, attachment(r, file))
	}
	typed := !parts.Exists()
	e.compaction, e.announced = nil, nil
	for part := range parts.Elements() {
		switch string(part.Get("type").Bytes()) {
		case "text":
			if part.Get("synthetic").Bool() {
				addInjected(said, part.Get("text").Text())
				continue
			}
			said.With(transcript.Prose, part.Get("text").Text())
		case "file":
			said.Parts = append(said.Parts, attachment(r, part))
		case "subtask":
			said.With(transcript.Prose, part.Get("prompt").Text())
		case "compaction":
			e.compaction = e.compacted(r, part.Get("auto").Bool())
			continue
		default: // an agent part repeats the @mention in the text
			continue
		}
		typed = true
	}
	switch {
	case typed:
		e.agent.Prompt(transcript.Typed, r).Parts = said.Parts
		if s := e.in.Session; e.agent.Agent == s.Main && s.Mode == "" {
			s.Mode = info.Get("agent").String()
		}
	case len(said.Parts) > 0:
		item := e.agent.Add(transcript.Context, r).Titled(addedLabel).With(transcript.Prose, said.Text(transcript.Injected))
		if parts.First().Get("text").Is("The following tool was executed by the user") {
			e.announced = item
		}
	case e.compaction == nil:
		r.Hide("a message with nothing in it")
	}
	if system := info.Get("system"); system.Kind() == scan.String {
		e.agent.SystemPrompt(r, system.Text())
	}
}

func addInjected(item *transcript.Item, text transcript.Text) {
	if !text.Empty() {
		item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Injected, Record: item.Record, Label: transcript.NameOf(addedLabel), Text: text})
	}
}

// userCommand reads a command typed after "!", which is stored as a reply that no model wrote.
func (e *export) userCommand(r *transcript.Record, parts scan.Value) bool {
	announced, state := e.announced, parts.First().Get("state")
	e.announced = nil
	if announced == nil || parts.Len() != 1 || !state.Get("input").Has("command") {
		return false
	}
	e.agent.Withdraw(announced)
	announced.Record.Hide("announces the user's command")
	metadata := state.Get("metadata")
	e.agent.UserCommand(r, state.Get("input").Get("command").Text(), state.Get("output").Or(metadata.Get("output")).Text(), metadata.Get("exit").Int())
	return true
}

func (e *export) assistant(r *transcript.Record, info, parts scan.Value, flat bool) {
	if e.userCommand(r, parts) {
		return
	}
	item := e.compaction
	e.compaction = nil
	if !info.Get("summary").Bool() {
		item = e.agent.Reply(r)
	} else {
		if item == nil {
			item = e.compacted(r, false)
		} else {
			item.Record.Hide("asks for the summary that follows")
		}
		item.Record, item.Step = r, &transcript.Step{Calls: opt.IntOf(1)}
	}
	step, model := item.Step, info.Get("model")
	step.Model = transcript.NameOf(info.Get("modelID").Or(model.Get("id")).Bytes())
	step.Effort, step.Finish = transcript.NameOf(info.Get("variant").Or(model.Get("variant")).Bytes()), transcript.NameOf(info.Get("finish").Bytes())
	step.ID, step.Usage = build.StepID(info.Get("id").Bytes(), r.Time), usage(info, flat)
	// Where a message spans several steps, its own tokens are only those of the last.
	if steps, sum := e.addParts(item, parts); steps > 1 {
		step.Calls, step.Usage = opt.IntOf(steps), sum
	}
	step.Duration = modelTime(item, transcript.FromMillis(info.Get("time").Get("completed").Int()))
	switch fault := info.Get("error"); {
	case fault.Get("name").Is("MessageAbortedError") || fault.Get("type").Is("aborted"):
		e.agent.Interrupted(r)
		for call := range item.Calls() {
			if call.Status == transcript.Unfinished {
				call.Status = transcript.Interrupted
			}
		}
	case fault.Exists():
		e.agent.ModelFailed(r, errorText(fault))
	}
}

// modelTime is how long the model took. A message is stamped when it is asked for, and
// completes only after its tools, so the model's part ends where the first of them starts.
func modelTime(item *transcript.Item, end transcript.Time) opt.Int {
	for call := range item.Calls() {
		if millis, known := call.Duration.Get(); known {
			started := call.Ended - transcript.Time(millis*1000)
			end = min(cmp.Or(end, started), started)
		}
	}
	return item.Record.Time.Until(end)
}

// errorText leaves out the rest of an error, which can hold response headers.
func errorText(fault scan.Value) transcript.Text {
	if fault.Kind() != scan.Object {
		return fault.Text()
	}
	return fault.Get("data").Get("message").Or(fault.Get("message")).Or(fault.Get("name")).Text()
}

// usage reads a message or a step-finish part. apart says how to take reasoning
// where the figures do not show whether output includes it.
func usage(v scan.Value, apart bool) transcript.Usage {
	tokens := v.Get("tokens")
	cache := tokens.Get("cache")
	u := transcript.Usage{
		Output: tokens.Get("output").Int(), Reasoning: tokens.Get("reasoning").Int(),
		CacheRead: cache.Get("read").Int(), CacheWrite: cache.Get("write").Int(),
	}
	if fresh := tokens.Get("input").Int(); fresh.Known() {
		u.Input = fresh.Plus(u.CacheRead).Plus(u.CacheWrite)
	}
	sum := u.Input.OrZero() + u.Output.OrZero()
	if sum == 0 { // the zeros that a message starts with
		u = transcript.Usage{}
	}
	if total, known := tokens.Get("total").Int().Get(); known {
		apart = total != sum
	}
	u.ReasoningApart = u.Reasoning.OrZero() > 0 && (apart || u.Reasoning.OrZero() > u.Output.OrZero())
	if cost := v.Get("cost").Float(); cost.OrZero() != 0 {
		u.Cost = cost
	}
	return u
}

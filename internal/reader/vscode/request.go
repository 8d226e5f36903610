package vscode

import (
	"cmp"
	"path"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// cancelled is the modelState of a request that the user stopped.
const cancelled = 2

func addRequest(in *format.Input, request view) {
	s, main, r := in.Session, in.Build.Main, request.record
	at, state := transcript.FromMillis(request.get("timestamp").Int()), request.get("modelState")
	ended := cmp.Or(transcript.FromMillis(state.Get("completedAt").Int()), at)
	s.Created, s.Updated = cmp.Or(s.Created, at), max(s.Updated, at, ended)
	if in.Listing && main.FirstWords() != "" {
		return
	}
	addPrompt(main, request).Time = at
	result := request.get("result")
	metadata := result.Get("metadata")
	reply := &response{in: in, item: main.Reply(r), rounds: roundsOf(metadata), agents: map[string]*transcript.Item{}, made: map[*transcript.Call]bool{}}
	step := reply.item.Step
	step.ID, step.Output, step.Calls = build.StepID(request.get("requestId").Bytes(), at), request.get("completionTokens").Int(), opt.Int{}
	step.Model = cmp.Or(transcript.NameOf(metadata.Get("resolvedModel").Bytes()), transcript.NameOf(strings.TrimPrefix(in.Intern(request.get("modelId")), "copilot/")))
	if calls := metadata.Get("toolCallRounds").Len(); calls > 0 {
		step.Calls = opt.IntOf(int64(calls))
	}
	turn := main.Current()
	turn.Time = cmp.Or(turn.Time, at)
	turn.Duration = turn.Duration.Plus(result.Get("timings").Get("totalElapsed").Int())
	for part := range request.member("response").elements() {
		reply.add(part.record, part.value())
	}
	reply.endProse()
	reply.item.Time = ended
	reply.completeCalls(r)
	switch fault := result.Get("errorDetails"); {
	case state.Get("value").Int().OrZero() == cancelled, request.get("isCanceled").Bool(), fault.Get("code").Is("canceled"), fault.Get("message").Is("Canceled"):
		main.Interrupted(r).Time = ended
	case fault.Exists():
		main.ModelFailed(r, fault.Get("message").Text()).Time = ended
	}
}

func addPrompt(main *build.Agent, request view) *transcript.Item {
	r, message := request.record, request.member("message")
	text := message.get("text").Or(message.whole)
	if text.Kind() != scan.String {
		text = scan.Value{}
	}
	switch {
	case request.get("confirmation").Exists() && main.Started():
		return main.Add(transcript.Notice, r).Titled("The user chose: " + transcript.OneLine(request.get("confirmation").Head(400), 120))
	case request.get("isSystemInitiated").Bool():
		return main.Prompt(transcript.Automatic, r).With(transcript.Prose, text.Text())
	}
	item := main.Prompt(transcript.Typed, r).With(transcript.Prose, text.Text())
	for variable := range request.get("variableData").Get("variables").Elements() {
		if kind := variable.Get("kind"); kind.Is("file") || kind.Is("directory") || kind.Is("image") {
			label, name := "file", variable.Get("name")
			if kind.Is("image") {
				label = "image"
			}
			prefix := len(name.Head(5)) - len(strings.TrimPrefix(name.Head(5), "file:"))
			item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Reference, Record: r, Label: transcript.NameOf(label), Text: name.From(prefix)})
		}
	}
	return item
}

// response gathers the parts of one request's answer, which may span many model calls.
type response struct {
	in     *format.Input
	item   *transcript.Item
	rounds rounds
	calls  []*invocation
	made   map[*transcript.Call]bool   // a call may be listed again, as it goes on
	agents map[string]*transcript.Item // the replies of sub-agents

	prose       []lazy.Text
	proseRecord *transcript.Record
}

func (p *response) add(r *transcript.Record, part scan.Value) {
	switch kind := part.Get("kind"); string(kind.Bytes()) {
	case "", "markdownContent", "markdownVuln":
		text := part.Get("content").Get("value").Or(part.Get("value"))
		if head := strings.TrimSpace(text.Head(16)); text.Text().Size() > 16 || len(head) < 3 || strings.Trim(head, "`") != "" { // not the bare fence around an edit
			p.prose, p.proseRecord = append(p.prose, text.Text()), r
		}
	case "inlineReference":
		target := part.Get("inlineReference")
		file := path.Base(strings.ReplaceAll(editor.Path(target.Get("uri").Or(target)), `\`, "/"))
		name := transcript.OneLine(cmp.Or(part.Get("name").Or(target.Get("name")).String(), file), 200)
		p.prose, p.proseRecord = append(p.prose, lazy.Literal("`"+strings.ReplaceAll(name, "`", "'")+"`")), r
	case "thinking":
		text := part.Get("value").Text()
		if list := part.Get("value"); list.Kind() == scan.Array {
			text = leaves(list)
		}
		if !text.Empty() {
			p.endProse()
			p.say(r, transcript.Reasoning, text)
		}
	case "toolInvocationSerialized", "toolInvocation":
		p.addCall(r, part)
	case "textEditGroup", "notebookEditGroup":
		p.addEdit(r, part)
	case "warning", "info":
		p.in.Build.Main.Warned(r, part.Get("content").Get("value").Text())
	case "confirmation", "elicitation", "elicitationSerialized":
		p.in.Build.Main.Add(transcript.Notice, r).Titled(transcript.OneLine(markdown(part.Get("title")).Head(400), 120)).With(transcript.Prose, markdown(part.Get("message")).Text())
	case "prepareToolInvocation", "undoStop", "codeblockUri", "mcpServersStarting", "progressTaskSerialized", "progressTask", "progressMessage", "command", "questionCarousel", "workspaceEdit", "hook":
	default:
		p.in.Session.Warn("A response has a part of an unknown kind, %q, which is kept in the raw view.", transcript.OneLine(kind.Head(256), 60))
	}
}

// markdown returns a message that is stored as a string or as {value}.
func markdown(v scan.Value) scan.Value { return v.Get("value").Or(v) }

func (p *response) endProse() {
	if text := lazy.Join("", p.prose...); !text.Empty() {
		p.say(p.proseRecord, transcript.Prose, text)
	}
	p.prose = nil
}

// say starts a new reply after a call, as a reply's words are shown above its calls.
func (p *response) say(r *transcript.Record, kind transcript.PartKind, text lazy.Text) {
	if last := len(p.item.Parts) - 1; last >= 0 && p.item.Parts[last].Call != nil {
		before := p.item.Step
		p.item = p.in.Build.Main.Reply(r)
		p.item.Step.Model, p.item.Step.Calls = before.Model, opt.Int{}
		if before.Calls.Known() {
			p.item.Step.Calls = opt.IntOf(0) // the request's first reply counts them all
		}
	}
	p.item.Parts = append(p.item.Parts, transcript.Part{Kind: kind, Record: r, Text: text})
}

// addEdit shows new text that no call's arguments will: edit mode has no calls, and an unfinished request no arguments.
func (p *response) addEdit(r *transcript.Record, part scan.Value) {
	if len(p.calls) > 0 && len(p.rounds.calls) > 0 {
		return
	}
	var texts []lazy.Text
	for group := range part.Get("edits").Elements() {
		for edit := range group.Elements() {
			texts = append(texts, edit.Get("text").Text())
		}
	}
	p.in.Build.Main.Add(transcript.Notice, r).Titled("Edited "+transcript.OneLine(editor.Path(part.Get("uri")), 200)).With(transcript.Output, lazy.Join("", texts...))
}

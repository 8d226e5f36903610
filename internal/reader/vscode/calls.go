package vscode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// invocation is a call as the chat showed it, which lacks most arguments and results.
type invocation struct {
	*transcript.Call
	item      *transcript.Item
	delegated bool
}

func (p *response) addCall(r *transcript.Record, part scan.Value) {
	name, id := p.in.Intern(part.Get("toolId")), part.Get("toolCallId").String()
	if strings.HasSuffix(name, "_internal") { // what another call runs on its way
		return
	}
	agent := p.in.Build.Main
	var item *transcript.Item
	if parent := part.Get("subAgentInvocationId").String(); parent != "" {
		agent = p.in.Build.Agent(parent)
		if p.agents[parent] == nil {
			agent.CallID, p.agents[parent] = parent, agent.Reply(r)
			p.agents[parent].Step.Calls = opt.Int{}
		}
		item = p.agents[parent]
	} else {
		p.endProse()
		item = p.item
	}
	call := agent.Find(id)
	if call == nil || !p.made[call] {
		call = agent.Call(item, r, id, name, transcript.Text{})
		p.made[call] = true
		p.calls = append(p.calls, &invocation{call, item, item != p.item})
	}
	details, data := part.Get("resultDetails"), part.Get("toolSpecificData")
	switch command, input := data.Get("commandLine").Get("original").Or(data.Get("command")), details.Get("input"); {
	case command.Exists():
		call.Args = editor.Object("command", command.String())
	case input.Exists():
		call.Args = input.Text().AsJSON()
	default:
		call.Args = markdown(part.Get("invocationMessage")).Text()
	}
	ran, confirmed := data.Get("terminalCommandState"), part.Get("isConfirmed")
	call.Result, call.ExitCode, call.Duration = nil, ran.Get("exitCode").Int(), ran.Get("duration").Int()
	switch answer := confirmed.Get("type").Label(); {
	case confirmed.Kind() == scan.False, answer == denied:
		call.Finish(r, transcript.Denied)
	case answer == skipped:
		call.Finish(r, transcript.Interrupted)
	case details.Get("isError").Bool():
		call.Finish(r, transcript.Failed)
	case part.Get("isComplete").Kind() != scan.False:
		build.Answer(call, r, transcript.Done)
	}
	for _, output := range []lazy.Text{leaves(details.Get("output")), data.Get("terminalCommandOutput").Get("text").Text(), data.Get("result").Text(), markdown(part.Get("pastTenseMessage")).Text()} {
		if len(call.Result) == 0 {
			call.AddResult(transcript.Output, r, output)
		}
	}
}

// Answers to a request for confirmation.
const denied, skipped = "0", "5"

// rounds is what the extension noted of the model's calls: their arguments and results.
type rounds struct{ calls []*modelCall }

type modelCall struct {
	id, name     string
	args, output lazy.Text
	shown        *invocation
}

func roundsOf(metadata scan.Value) (all rounds) {
	outputs := map[string]lazy.Text{}
	for id, result := range metadata.Get("toolCallResults").Members() {
		outputs[string(id)] = leaves(result.Get("content"))
	}
	for round := range metadata.Get("toolCallRounds").Elements() {
		for call := range round.Get("toolCalls").Elements() {
			whole := call.Get("id").String()
			id, _, _ := strings.Cut(whole, "__vscode-")
			all.calls = append(all.calls, &modelCall{id: id, name: call.Get("name").String(), args: call.Get("arguments").Text().AsJSON(), output: outputs[whole]})
		}
	}
	return all
}

// failed knows the extension's answers to a call that was invalid or threw.
func (c *modelCall) failed() bool {
	head := c.output.Head(48)
	return strings.HasPrefix(head, "ERROR: Your input to the tool was invalid") || strings.HasPrefix(head, "ERROR while calling tool:")
}

// pair finds the invocations' model calls. The two sides may have unrelated ids, for all
// tools or for some, and those go by order among the calls of one tool.
func (all rounds) pair(shown []*invocation) {
	shown = slices.DeleteFunc(slices.Clone(shown), func(i *invocation) bool { return i.delegated })
	byID, byTool, waiting := map[string]*modelCall{}, map[string][]*modelCall{}, map[string]int{}
	for _, call := range all.calls {
		byID[call.id] = call
	}
	for _, i := range shown {
		if call := byID[i.ID]; call != nil {
			call.shown = i
		} else {
			waiting[toolOf(i.Name)]++
		}
	}
	for _, call := range all.calls {
		if tool := toolOf(call.name); call.shown == nil {
			byTool[tool] = append(byTool[tool], call)
		}
	}
	for n, i := range shown {
		if byID[i.ID] != nil {
			continue
		}
		tool := toolOf(i.Name)
		queue := byTool[tool]
		for len(queue) > waiting[tool] && queue[0].failed() { // it was refused before the chat showed it
			queue = queue[1:]
		}
		switch {
		case len(queue) > 0:
			queue[0].shown, byTool[tool] = i, queue[1:]
		case len(shown) == len(all.calls) && all.calls[n].shown == nil:
			all.calls[n].shown = i
		}
		waiting[tool]--
	}
}

// completeCalls gives the invocations their arguments and results, and adds the failed
// calls that the chat left out, each before the call that followed it.
func (p *response) completeCalls(r *transcript.Record) {
	p.rounds.pair(p.calls)
	var next *invocation
	for _, call := range slices.Backward(p.rounds.calls) {
		if call.shown == nil && !call.failed() {
			continue
		}
		if call.shown == nil {
			call.shown = p.insertCall(r, call, next)
		}
		i := call.shown
		next, i.Name, i.Args = i, cmp.Or(call.name, i.Name), call.args
		if !call.output.Empty() {
			i.Result = nil
			i.AddResult(transcript.Output, i.Answer, call.output)
		}
		if i.Status == transcript.Done && call.failed() {
			i.Status = transcript.Failed
		}
	}
}

func (p *response) insertCall(r *transcript.Record, call *modelCall, next *invocation) *invocation {
	item := p.item
	if next != nil {
		item = next.item
	}
	made := p.in.Build.Main.Call(item, r, call.id, call.name, call.args)
	made.Finish(r, transcript.Failed)
	if last := len(item.Parts) - 1; next != nil {
		at := slices.IndexFunc(item.Parts, func(part transcript.Part) bool { return part.Call == next.Call })
		item.Parts = slices.Insert(item.Parts[:last], at, item.Parts[last])
	}
	return &invocation{Call: made, item: item}
}

// modelNames are the model's names for the tools whose ids are more than another spelling.
var modelNames = map[string]string{
	"replacestring": "replacestringinfile", "multireplacestring": "multireplacestringinfile", "insertedit": "inserteditintofile",
	"findtextinfiles": "grepsearch", "findfiles": "filesearch", "searchcodebase": "semanticsearch", "listdirectory": "listdir",
}

func toolOf(name string) string {
	name = strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name, "copilot_"), "_", ""))
	return cmp.Or(modelNames[name], name)
}

// leaves joins the texts of a tool's output, which is a tree of prompt elements.
func leaves(tree scan.Value) lazy.Text {
	if len(appendLeaves(nil, tree, 1)) == 0 {
		return lazy.Text{}
	}
	// A file that was read has a leaf for each line, so the tree is walked only when it is wanted.
	stored := tree.JSON()
	return scan.Derived(stored, stored.Size()/2, func(dst []byte, v scan.Value) []byte {
		return append(dst, appendLeaves(dst[len(dst):], v, lazy.MaxSize)...)
	})
}

// appendLeaves stops once it has limit bytes.
func appendLeaves(text []byte, v scan.Value, limit int) []byte {
	switch leaf := v.Get("text"); {
	case v.Kind() == scan.String:
		text, _ = v.Content().AppendHead(text, limit)
	case v.Kind() == scan.Array:
		for child := range v.Elements() {
			if len(text) >= limit {
				break
			}
			text = appendLeaves(text, child, limit)
		}
	case leaf.Kind() == scan.String:
		if v.Get("lineBreakBefore").Bool() && len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
		return appendLeaves(text, leaf, limit)
	case v.Kind() == scan.Object && (v.Get("isText").Bool() || !v.Get("type").Is("embed")): // an embedded image is base64
		return appendLeaves(text, v.Get("children").Or(v.Get("node")).Or(v.Get("value")), limit)
	}
	return text
}

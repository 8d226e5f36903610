package messages

import (
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/reader/internal/harness"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// conversation reads messages and items into a session.
type conversation struct {
	in    *format.Input
	agent *build.Agent

	step *transcript.Item // the latest model call, until something answers it
	flat bool             // it is made of Responses items, so more may join it

	written *transcript.Call // the one in the latest reply's text, which the user's next message may answer

	hasSystem     bool // a request's own has been read
	flagsFailures bool // a result has been seen in a shape that could flag one
	unread
}

func newConversation(in *format.Input) *conversation {
	return &conversation{in: in, agent: in.Build.Main}
}

func (c *conversation) Flush() {
	c.in.Session.FailuresUnrecorded = !c.flagsFailures
	c.report(c.in.Session)
}

func (c *conversation) Add(r *transcript.Record, v scan.Value) {
	r.Type, r.Time = transcript.NameOf(v.Get("role").Or(v.Get("type")).Or(v.Get("object")).Bytes()), timeOf(v)
	if v.Has("call_id") && v.Has("type") { // some scripts give such items a role too
		r.Type = transcript.NameOf(v.Get("type").Bytes())
	}
	if role := sdk.RoleNamed(r.Type.String()); role != sdk.Unknown && sdk.IsVercel(v) {
		// The start of a list may be all text, and so not show whose it is.
		thread := sdk.Thread{In: c.in, Agent: c.agent}
		thread.Add(r, role, v)
		c.step = thread.Step
		c.describeStep(v)
		c.step, c.flagsFailures = nil, true
		return
	}
	if r.Type.String() == "assistant" || r.Type.String() == "user" {
		c.checkMessage(v)
	}
	switch r.Type.String() {
	case "assistant":
		c.addAssistant(r, v)
		return
	case "reasoning":
		step := c.openStep(r, true)
		step.Parts, c.flat = append(step.Parts, openai.Reasoning(r, v)), true
		return
	case "system", "developer":
		c.addSystem(r, v)
	case "user":
		c.addUser(r, v)
	case "tool", "function", "ipython":
		c.addResult(r, v)
	case "exit":
		c.agent.Add(transcript.Notice, r).Titled("The run ended").With(transcript.Output, openai.Text(v.Get("content")))
	case "compaction":
		c.agent.Compacted(r, opt.Int{}, opt.Int{})
	case "item_reference":
		c.agent.Add(transcript.Notice, r).Titled("An item that the provider holds, and the file does not")
	case "mcp_approval_request":
		c.agent.Add(transcript.Notice, r).Titled("Asked to run "+v.Get("name").Head(maxName)).With(transcript.Output, openai.Arguments(v))
	case "mcp_approval_response":
		verdict := "The call was not allowed"
		if v.Get("approve").Bool() {
			verdict = "The call was allowed"
		}
		c.agent.Add(transcript.Notice, r).Titled(verdict).With(transcript.Prose, v.Get("reason").Text())
	case "mcp_list_tools":
		r.Hide("a list of tools")
		openai.OfferTools(c.agent.Agent, r, v.Get("tools"))
		return
	default:
		c.addOther(r, v)
		return
	}
	c.step = nil
}

func (c *conversation) addOther(r *transcript.Record, v scan.Value) {
	switch choice := v.Get("choices").First(); {
	case openai.IsCall(r.Type.String()):
		step := c.openStep(r, true)
		call := openai.ItemCall(c.in, c.agent, step, r, r.Type.String(), v)
		c.flat, c.flagsFailures = true, c.flagsFailures || call.Failed()
	case openai.IsOutput(r.Type.String()):
		call := c.agent.Result(r, openai.CallID(v), "", transcript.Done)
		openai.AddOutput(call, r, v)
		c.noteHandoff(r, call)
		c.step, c.flagsFailures = nil, c.flagsFailures || call.Failed()
	case isMessage(choice.Get("message")):
		c.addChoice(r, v, choice, true)
	case isList(v.Get("output")):
		c.addOutput(r, v)
	default:
		r.MarkUnknown()
		c.records = true
		c.checkUsage(v, "", 0)
	}
}

// noteHandoff knows the call by which the OpenAI Agents SDK passes a conversation on.
func (c *conversation) noteHandoff(r *transcript.Record, call *transcript.Call) {
	if strings.HasPrefix(call.Name, "transfer_to_") && len(call.Result) == 1 {
		if to := scan.Parse([]byte(call.Result[0].Text.Head(1024))).Get("assistant").String(); to != "" {
			c.agent.HandedOver(r, to)
		}
	}
}

// addOutput reads a Responses reply that stands among the messages, as one record.
func (c *conversation) addOutput(r *transcript.Record, reply scan.Value) {
	kind := r.Type.String()
	c.step = nil
	for item := range reply.Get("output").Elements() {
		c.Add(r, item)
	}
	c.describeStep(reply)
	r.Type, r.Time, c.step = transcript.NameOf(kind), timeOf(reply), nil
}

func (c *conversation) openStep(r *transcript.Record, join bool) *transcript.Item {
	if c.step == nil || !join {
		c.step, c.flat = c.agent.Add(transcript.Response, r), false
	}
	return c.step
}

func (c *conversation) addSystem(r *transcript.Record, message scan.Value) {
	item := c.agent.SystemPrompt(r, openai.Text(message.Get("content")))
	if r.Type.String() == "developer" {
		item.Titled("Developer message")
	}
}

func (c *conversation) addAssistant(r *transcript.Record, message scan.Value) {
	content := message.Get("content")
	step := c.openStep(r, c.flat)
	before := len(step.Parts)
	c.flat = c.flat || message.Has("phase") || content.First().Get("type").Is("output_text")
	c.written = nil
	switch {
	case c.addWrittenCall(step, r, message):
	case content.Kind() != scan.Array:
		openai.AddReply(c.in, c.agent, step, r, message)
	default:
		c.addBlocks(step, r, message)
	}
	if extra := message.Get("additional_kwargs"); extra.Exists() && !step.Has(transcript.ToolCall) { // where LangChain keeps the provider's
		openai.AddChatCalls(c.in, c.agent, step, r, extra)
	}
	if calls := message.Get("tool_calls"); calls.HasPrefix("[{") { // as a table's cell holds them
		step.Parts = append(step.Parts, transcript.Part{Kind: transcript.Output, Record: r, Text: calls.Text().AsJSON()})
	}
	if len(step.Parts) == before && step.Record != r {
		r.Hide("an empty message")
	}
	for i := before; i < len(step.Parts); i++ {
		step.Parts[i].Final = step.Parts[i].Kind == transcript.Prose && openai.IsFinal(message)
	}
	c.describeStep(message)
}

func (c *conversation) addBlocks(step *transcript.Item, r *transcript.Record, message scan.Value) {
	step.Parts = openai.AppendChatReasoning(step.Parts, r, message)
	for block := range message.Get("content").Elements() {
		switch anthropic.KindOf(block) {
		case anthropic.ToolUse:
			anthropic.Call(c.in, c.agent, step, r, block)
		case anthropic.ToolResult:
			c.addResultBlock(r, block)
		case anthropic.Text:
			step.Parts = openai.AppendSpeech(step.Parts, r, anthropic.Words(block))
		default:
			step.Parts = c.appendBlock(step.Parts, r, block)
		}
	}
	openai.AddChatCalls(c.in, c.agent, step, r, message)
}

func (c *conversation) appendBlock(parts []transcript.Part, r *transcript.Record, block scan.Value) []transcript.Part {
	if thinking := block.Get("thinking"); thinking.Kind() == scan.Array {
		return openai.AppendContent(parts, r, thinking, transcript.Reasoning)
	}
	if anthropic.KindOf(block) == anthropic.Thinking || block.Has("source") {
		return anthropic.AppendPart(c.in, parts, r, block, transcript.Prose)
	}
	c.checkBlock(block)
	return openai.AppendBlock(parts, r, block, transcript.Prose)
}

func (c *conversation) addResultBlock(r *transcript.Record, block scan.Value) {
	c.flagsFailures = true
	anthropic.Answer(c.in, c.agent, r, block)
}

func (c *conversation) addUser(r *transcript.Record, message scan.Value) {
	var parts []transcript.Part
	hasResults := false
	for block := range anthropic.Blocks(message.Get("content")) {
		if anthropic.KindOf(block) == anthropic.ToolResult {
			hasResults = true
			c.addResultBlock(r, block)
		} else {
			parts = c.appendBlock(parts, r, block)
		}
	}
	content := message.Get("content")
	text := content.First().Get("text").Or(content)
	isOutput := c.agent.Started() && harness.IsOutput(text.Head(64))
	switch {
	case hasResults && len(parts) == 0:
	case message.Get("injected").Bool():
		c.agent.Add(transcript.Context, r).Titled("Injected message").Parts = parts
	case isOutput && c.written != nil:
		build.Answer(c.written, r, transcript.Done)
		c.written.Result = asOutput(parts)
	case isOutput:
		c.agent.Add(transcript.Context, r).Titled(harness.OutputLabel).Parts = asOutput(parts)
	default:
		harness.AddPrompt(c.agent, r, parts, content)
	}
	c.written = nil
}

func asOutput(parts []transcript.Part) []transcript.Part {
	for i := range parts {
		if parts[i].Kind == transcript.Prose {
			parts[i].Kind = transcript.Output
		}
	}
	return parts
}

func (c *conversation) addResult(r *transcript.Record, message scan.Value) {
	content := message.Get("content")
	if anthropic.KindOf(content.First()) == anthropic.ToolResult {
		c.addUser(r, message)
		return
	}
	id := message.Get("tool_call_id").Or(message.Get("tool_call_ids").First())
	status := transcript.Done
	if message.Get("is_error").Bool() {
		status, c.flagsFailures = transcript.Failed, true
	}
	if first := content.First(); first.Has("toolCallId") || first.Has("tool_call_id") {
		c.checkBlock(first) // a result in a wrapper, and not a tool's own list
	}
	call := c.agent.Result(r, id.Lent(), c.in.Intern(message.Get("name")), status)
	call.Result = openai.AppendContent(call.Result, r, content, transcript.Output)
}

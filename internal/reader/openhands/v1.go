package openhands

import (
	"cmp"

	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

func (c *conversation) addV1(r *transcript.Record, v scan.Value) {
	r.Type = transcript.NameOf(v.Get("kind").Bytes())
	c.returnTo(v.Get("parent_id"))
	result := func(status transcript.Status) *transcript.Call {
		return c.Result(r, v.Get("tool_call_id").Lent(), c.in.Intern(v.Get("tool_name")), status)
	}
	switch r.Type.String() {
	case "SystemPromptEvent":
		c.SystemPrompt(r, openai.Text(v.Get("system_prompt"))).With(transcript.Prose, openai.Text(v.Get("dynamic_context")))
		for definition := range v.Get("tools").Elements() {
			tool := openai.Tool(r, definition)
			if tool.Name == "" {
				tool.Name = definition.Get("title").String()
			}
			c.Offer(tool)
		}
	case "MessageEvent":
		c.message(r, v, v.Get("llm_message"))
	case "ActionEvent":
		c.callV1(r, v)
	case "ObservationEvent":
		observation, status := v.Get("observation"), transcript.Done
		problem := observation.Get("error") // before is_error: a flag, or the editor's message
		hasMessage := problem.Kind() == scan.String && !problem.Is("")
		if observation.Get("is_error").Bool() || problem.Bool() || hasMessage {
			status = transcript.Failed
		}
		call := result(status)
		call.Result = openai.AppendContent(call.Result, r, observation.Get("content").Or(observation.Get("output")).Or(observation), transcript.Output)
		if hasMessage {
			call.AddResult(transcript.Output, r, problem.Text())
		}
		call.ExitCode = exitCode(observation.Get("exit_code").Or(observation.Get("metadata").Get("exit_code")))
	case "AgentErrorEvent":
		result(transcript.Failed).AddResult(transcript.Output, r, v.Get("error").Text())
	case "UserRejectObservation":
		result(transcript.Denied).AddResult(transcript.Output, r, v.Get("rejection_reason").Text())
	case "Condensation":
		c.Compacted(r, opt.Int{}, opt.Int{}).With(transcript.Prose, v.Get("summary").Text())
	case "ACPToolCallEvent":
		c.callACP(r, v)
	case "InterruptEvent":
		c.Interrupted(r)
	case "ConversationErrorEvent", "ServerErrorEvent":
		c.Add(transcript.Error, r).Titled(transcript.OneLine(v.Get("code").Head(256), 100)).With(transcript.Output, v.Get("detail").Text())
	case "ConversationStateUpdateEvent":
		r.Hide("bookkeeping")
		if value := v.Get("value"); metricsIn(value.Get("stats").Or(value)).Exists() {
			c.stats = value.Get("stats").Or(value).Keep()
		}
	case "StreamingDeltaEvent", "PauseEvent", "HookExecutionEvent", "TokenEvent", "LLMCompletionLogEvent", "CondensationRequest", "CondensationSummaryEvent":
		r.Hide("bookkeeping")
	default:
		r.MarkUnknown()
	}
	c.marks[v.Get("id").Label()] = c.Mark()
}

func (c *conversation) returnTo(event scan.Value) {
	if mark, known := c.marks[string(event.Bytes())]; known && event.Exists() {
		c.ReturnTo(mark)
	}
}

func (c *conversation) message(r *transcript.Record, v, message scan.Value) {
	content := message.Get("content")
	switch {
	case message.Get("role").Is("assistant"):
		item, _ := c.respond(r, v.Get("llm_response_id"))
		item.Parts = openai.AppendContent(appendReasoning(item.Parts, r, message), r, content, transcript.Prose)
	case v.Get("source").Is("user"):
		prompt, added := c.prompt(r, content), openai.Text(v.Get("extended_content"))
		if prompt != nil && !added.Empty() {
			prompt.Parts = append(prompt.Parts, transcript.Part{Kind: transcript.Injected, Record: r, Label: transcript.NameOf("Skills"), Text: added})
		}
	default:
		c.Add(transcript.Context, r).With(transcript.Prose, openai.Text(content))
	}
}

// appendReasoning takes one of the two copies.
func appendReasoning(parts []transcript.Part, r *transcript.Record, v scan.Value) []transcript.Part {
	if text := v.Get("reasoning_content").Text(); !text.Empty() {
		return append(parts, transcript.Part{Kind: transcript.Reasoning, Record: r, Text: text})
	}
	for block := range v.Get("thinking_blocks").Elements() {
		parts = append(parts, transcript.Part{Kind: transcript.Reasoning, Record: r, Text: block.Get("thinking").Text()})
	}
	if item := v.Get("responses_reasoning_item"); item.Exists() {
		parts = append(parts, openai.Reasoning(r, item))
	}
	return parts
}

func (c *conversation) callV1(r *transcript.Record, v scan.Value) {
	item, isNew := c.respond(r, v.Get("llm_response_id"))
	if isNew {
		item.Parts = appendReasoning(nil, r, v)
	}
	item.Parts = openai.AppendContent(item.Parts, r, v.Get("thought"), transcript.Prose)
	made, action := v.Get("tool_call"), v.Get("action")
	var arguments lazy.Text
	if made.Exists() {
		arguments = openai.Arguments(made.Get("function").Or(made))
	} else {
		arguments = action.Text()
	}
	call := c.Call(item, r, v.Get("tool_call_id").Lent(), c.in.Intern(v.Get("tool_name")), arguments)
	if call.Name == "finish" {
		c.conclude(r, action.Get("message"))
	}
}

// callACP reads a call of another agent that OpenHands drives, which is stored again as it goes on.
func (c *conversation) callACP(r *transcript.Record, v scan.Value) {
	id, status := v.Get("tool_call_id").String(), v.Get("status")
	call := c.Find(id)
	if call == nil {
		item := c.Reply(r)
		item.Step.Calls = opt.Int{} // its model calls are not recorded
		call = c.Call(item, r, id, cmp.Or(c.in.Intern(v.Get("tool_kind")), "tool"), v.Get("title").Text())
	} else {
		r.Hide("a later state of a call")
	}
	if input := v.Get("raw_input"); input.Len() > 0 {
		call.Args = input.Text()
	}
	switch {
	case status.Is("failed") || v.Get("is_error").Bool():
		call.Finish(r, transcript.Failed)
	case status.Is("completed"):
		call.Finish(r, transcript.Done)
	default:
		return
	}
	r.Fate, r.Reason, call.Result = transcript.Used, 0, nil
	call.AddResult(transcript.Output, r, v.Get("raw_output").Or(v.Get("content")).Text())
}

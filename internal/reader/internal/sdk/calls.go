package sdk

import (
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

func callID(part scan.Value) string {
	return Any(part, "toolCallId", "tool_call_id", "toolUseId", "tool_use_id", "call_id", "id").Label()
}

func toolName(part scan.Value) scan.Value { return Any(part, "toolName", "tool_name", "name") }

// FirstCallID returns the id of a message's first call, or "".
func FirstCallID(message scan.Value) string {
	for part := range Parts(message) {
		if kindOf(part) == call {
			return callID(wrappedCall(part).Or(part))
		}
	}
	return callID(message.Get("tool_calls").First())
}

// AddCall adds a call part to Step.
func (t *Thread) AddCall(r *transcript.Record, part scan.Value) *transcript.Call {
	part = wrappedCall(part).Or(part)
	body := Any(part, "function", "server_tool_call").Or(part)
	arguments := Any(body, "input", "args", "arguments", "rawInput")
	if !arguments.Exists() && part.Has("server_tool_call") {
		arguments = body
	}
	return t.Agent.Call(t.Step, r, callID(part), t.In.Intern(toolName(body).Or(toolName(part))), arguments.Text().AsJSON())
}

// addInvocation reads a UI part, which holds a call and its result together.
func (t *Thread) addInvocation(r *transcript.Record, part scan.Value) {
	call := t.AddCall(r, part)
	if call.Name == "" {
		call.Name = strings.TrimPrefix(t.In.Intern(part.Get("type")), "tool-")
	}
	switch string(part.Get("state").Bytes()) {
	case "output-available", "result":
		build.Answer(call, r, transcript.Done)
		call.Result = appendOutput(call.Result, r, Any(part, "output", "result"))
	case "output-error":
		build.Answer(call, r, transcript.Failed)
		call.AddResult(transcript.Output, r, part.Get("errorText").Text())
	case "output-denied":
		build.Answer(call, r, transcript.Denied)
		call.AddResult(transcript.Output, r, part.Get("approval").Get("reason").Text())
	}
}

// AddResult gives a result part to its call.
func (t *Thread) AddResult(r *transcript.Record, part scan.Value) {
	part = wrappedResult(part).Or(part)
	output, verdict := Output(part)
	status := transcript.Done
	switch kind, outcome := typeOf(part), Any(part, "outcome", "status"); {
	case verdict == "execution-denied", outcome.Is("denied"):
		status = transcript.Denied
	case strings.HasPrefix(verdict, "error-"), kind.Is("tool-error"), kind.Is("retry-prompt"),
		outcome.Is("failed"), outcome.Is("error"), Any(part, "isError", "is_error").Bool():
		status = transcript.Failed
	}
	call := t.Agent.Result(r, callID(part), t.In.Intern(toolName(part)), status)
	call.Result = appendOutput(call.Result, r, output)
}

// Output returns what a result part holds, and the type that the AI SDK gave it, if any.
func Output(part scan.Value) (output scan.Value, typed string) {
	output = Any(part, "output", "result", "response", "content", "error", "server_tool_call_response")
	if part.Get("type").Is("tool-error") && output.Kind() == scan.Object && output.Len() == 0 {
		return scan.Value{}, "" // an Error serialises to nothing
	}
	typed = output.Get("type").Head(32)
	switch typed {
	case "text", "json", "content", "error-text", "error-json":
		return output.Get("value").Or(output), typed
	case "execution-denied":
		return output.Get("reason"), typed
	}
	return output, ""
}

func (t *Thread) addApproval(r *transcript.Record, part scan.Value) {
	label := "Asked whether a call may run"
	if approved := part.Get("approved"); approved.Bool() {
		label = "The call was allowed"
	} else if approved.Exists() {
		label = "The call was not allowed"
	}
	t.Agent.Add(transcript.Notice, r).Titled(label).With(transcript.Prose, part.Get("reason").Text())
}

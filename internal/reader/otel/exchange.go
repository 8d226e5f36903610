package otel

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/transcript"
)

// exchange is the content of a model call, in whichever dialect it was traced.
type exchange struct {
	attributes
	loans   *scan.Loans // may be returned once none of the values here is in use
	stored  scan.Value
	system  scan.Value
	request []scan.Value // messages, or one string that did not parse
	replies []scan.Value // one for each choice
}

// load reads a model call from its spans. The innermost has the first word.
func (f files) load(spans ...*span) *exchange {
	var e *exchange
	loans := &scan.Loans{}
	for _, s := range spans {
		stored := loans.Parse(f.text(s))
		own := &exchange{attributes: attributesOf(stored), loans: loans, stored: stored}
		for event := range stored.Get("events").Elements() {
			own.addEvent(event.Get("name").String(), event)
		}
		for _, record := range s.logs {
			own.addEvent(record.name, loans.Parse(f.text(record)))
		}
		own.readMessages(s.kind == wrapper)
		if e == nil {
			e = own
			continue
		}
		e.attributes, e.system = append(e.attributes, own.attributes...), e.system.Or(own.system)
		if len(e.request) == 0 {
			e.request = own.request
		}
		if len(e.replies) == 0 {
			e.replies = own.replies
		}
	}
	return e
}

func (f files) loadCall(s *span) *exchange { return f.load(append([]*span{s}, s.copies...)...) }

// list returns the messages that an attribute holds.
func list(value scan.Value) []scan.Value {
	switch {
	case value.Kind() == scan.Array:
		return slices.Collect(value.Elements())
	case value.Text().Empty() || value.Is(redacted):
		return nil
	}
	return []scan.Value{value}
}

func (e *exchange) readMessages(isWrapper bool) {
	e.system = structured(e.get("gen_ai.system_instructions"))
	if len(e.request) == 0 && len(e.replies) == 0 {
		for event := range structured(e.get("events")).Elements() {
			e.addMessage(event.Get("event.name").String(), event)
		}
	}
	if request := e.messages("llm.input_messages.", "gen_ai.prompt.", "gen_ai.input.messages", "ai.prompt.messages"); len(request) > 0 {
		e.request = request
	}
	if replies := e.messages("llm.output_messages.", "gen_ai.completion.", "gen_ai.output.messages"); len(replies) > 0 {
		e.replies = replies
	} else if e.get("ai.response.text", "ai.response.toolCalls", "ai.response.object", "ai.result.text", "ai.result.toolCalls").Exists() {
		e.replies = []scan.Value{object("role", `"assistant"`, "reasoning", e.get("ai.response.reasoning"),
			"content", e.get("ai.response.text", "ai.response.object", "ai.result.text"), "tool_calls", structured(e.get("ai.response.toolCalls", "ai.result.toolCalls")))}
	}
	if len(e.request) == 0 {
		e.readRawRequest(isWrapper)
	}
	if len(e.replies) == 0 {
		e.readRawReply()
	}
}

// readRawReply is for a span that has only what the provider or the function returned.
func (e *exchange) readRawReply() {
	if content := structured(e.get(adkResponse)).Get("content"); content.Exists() {
		e.replies = []scan.Value{content}
		return
	}
	raw := e.get("output.value", "final_result", "gen_ai.completion")
	if text := sdk.Any(structured(raw), "output", "raw"); text.Kind() == scan.String {
		raw = text
	}
	parsed := structured(raw)
	switch message := parsed.Get("choices").First().Get("message"); {
	case parsed.Get("object").Is("response"): // of the Responses API
		for item := range parsed.Get("output").Elements() {
			if item.Has("role") {
				e.replies = append(e.replies, item)
			} else {
				e.replies = append(e.replies, object("role", `"assistant"`, "content", string(item.JSON().Append([]byte("[")))+"]"))
			}
		}
	case message.Exists():
		e.replies = []scan.Value{message}
	}
	if len(e.replies) == 0 && raw.Kind() == scan.String && !raw.Is(redacted) {
		e.replies = []scan.Value{raw}
	}
}

// structuredList is structured for an attribute that is long in every span, so that a list leaves no garbage.
func (e *exchange) structuredList(value scan.Value) scan.Value {
	if inside := e.loans.Inside(value); inside.Kind() == scan.Array {
		return inside
	}
	return structured(value)
}

func (e *exchange) messages(flat, otherFlat string, keys ...string) []scan.Value {
	if value := e.get(keys...); value.Exists() {
		return list(e.structuredList(value))
	}
	return slices.Collect(e.unflatten(flat).Or(e.unflatten(otherFlat)).Elements())
}

// readRawRequest is for a span that has only the arguments it was called with.
func (e *exchange) readRawRequest(isWrapper bool) {
	if request := structured(e.get(adkRequest)); request.Has("contents") {
		e.system = e.system.Or(sdk.Any(request.Get("config"), "system_instruction", "systemInstruction"))
		e.request = slices.Collect(request.Get("contents").Elements())
		return
	}
	raw := e.get("ai.prompt", "pydantic_ai.all_messages", "input.value", "llm.prompts.0.prompt.text", "gen_ai.prompt")
	parsed := structured(raw)
	e.system = e.system.Or(parsed.Get("system"))
	switch messages := sdk.Any(parsed, "messages", "prompt", "input", "query", "question", "task").Or(parsed); {
	case messages.First().Has("role"):
		e.request = slices.Collect(messages.Elements())
	case messages.Kind() == scan.String && !messages.Is(redacted):
		e.request = []scan.Value{messages}
	case isWrapper && parsed.Kind() >= scan.Array && raw.Kind() == scan.String:
		// CrewAI's input is a dump of the agent, and only the output names the task.
		e.request = []scan.Value{structured(e.get("output.value")).Get("description").Or(raw)}
	}
}

// addEvent reads a span's event or a log record, whose fields are in a body or in attributes.
func (e *exchange) addEvent(name string, event scan.Value) {
	fields := attributesOf(event)
	switch body := structured(untyped(event.Get("body")).Or(fields.get("gen_ai.event.content"))); {
	case !strings.HasPrefix(name, "gen_ai."):
	case !strings.HasSuffix(name, ".message") && name != "gen_ai.choice":
		e.attributes = append(e.attributes, fields...)
	case body.Kind() == scan.Object:
		e.addMessage(name, body)
	default:
		content := fields.get("content", "message")
		if blocks := structured(content); blocks.First().Kind() == scan.Object {
			content = blocks
		}
		e.addMessage(name, object("content", content, "id", fields.get("id"), "tool_calls", structured(fields.get("tool_calls")), "finish_reason", fields.get("finish_reason")))
	}
}

func (e *exchange) addMessage(name string, body scan.Value) {
	role, inner := strings.TrimSuffix(strings.TrimPrefix(name, "gen_ai."), ".message"), body.Get("message").Or(body)
	to := &e.request
	if role == "choice" {
		role, to = "assistant", &e.replies
	}
	switch content := inner.Get("content"); {
	case content.Is("<elided>"): // Google's ADK logs each message, also when told to leave out its content
	case content.Has("parts") && content.Has("role"): // and logs the model's earlier ones as the user's
		*to = append(*to, content)
	default:
		*to = append(*to, object("role", string(sdk.AppendString(nil, role)), "content", content, "tool_calls", inner.Get("tool_calls"),
			"tool_call_id", inner.Get("id"), "finish_reason", body.Get("finish_reason")))
	}
}

// object makes a JSON object of names and values, each a scan.Value or JSON in a string.
func object(members ...any) scan.Value {
	text := []byte("{")
	for i := 0; i < len(members); i += 2 {
		value, isJSON := members[i+1].(string)
		stored, _ := members[i+1].(scan.Value)
		if isJSON || stored.Exists() {
			text = append(sdk.AppendString(text, members[i].(string)), ':')
			text = append(stored.JSON().Append(append(text, value...)), ',')
		}
	}
	return scan.ParseText(lazy.Literal(string(closed(text, '}'))))
}

func isToolsKey(key []byte) bool {
	return string(key) == "gen_ai.tool.definitions" || string(key) == "ai.prompt.tools" ||
		bytes.HasPrefix(key, []byte("llm.tools.")) || bytes.HasPrefix(key, []byte("llm.request.functions."))
}

// tools returns the definitions that were offered.
func (e *exchange) tools() (all []scan.Value) {
	definitions := e.structuredList(e.get("gen_ai.tool.definitions", "ai.prompt.tools")).Or(e.unflatten("llm.tools.")).Or(e.unflatten("llm.request.functions."))
	for definition := range definitions.Elements() {
		if inner := definition.Get("json_schema").Or(definition); inner.Kind() == scan.String {
			definition = scan.Parse(inner.Bytes())
		}
		if definition.Kind() == scan.Object {
			all = append(all, definition)
		}
	}
	return all
}

// appendRequest puts together, as JSON, all that was recorded of a model call's request.
func (f files) appendRequest(text []byte, spans []*span) []byte {
	e, written := f.load(spans...), map[string]bool{}
	defer e.loans.Return()
	text = append(text, '{')
	for _, a := range e.attributes {
		isSetting := bytes.HasPrefix(a.key, []byte("gen_ai.request.")) || bytes.HasPrefix(a.key, []byte("ai.settings.")) ||
			string(a.key) == "llm.invocation_parameters" || string(a.key) == "ai.prompt.toolChoice"
		if !isSetting || written[string(a.key)] {
			continue
		}
		written[string(a.key)], text = true, append(sdk.AppendString(text, a.key), ':')
		if value := structured(untyped(a.typed)); value.Kind() >= scan.Array {
			text = append(value.JSON().Append(text), ',')
		} else {
			text = append(appendTyped(text, a.typed), ',')
		}
	}
	if e.system.Exists() {
		text = append(e.system.JSON().Append(append(text, `"system":`...)), ',')
	}
	appendList := func(name string, values []scan.Value) {
		if len(values) > 0 {
			text = append(text, `"`+name+`":[`...)
			for _, v := range values {
				text = append(v.JSON().Append(text), ',')
			}
			text = append(closed(text, ']'), ',')
		}
	}
	appendList("messages", e.request)
	appendList("tools", e.tools())
	return closed(text, '}')
}

// usage takes one spelling of each figure, though a span may have two.
func (e *exchange) usage() transcript.Usage {
	const genAI, sum, openInference, vercel = "gen_ai.usage.", "gen_ai.aggregated_usage.", "llm.token_count.", "ai.usage."
	u := transcript.Usage{
		Input:  e.get(genAI+"input_tokens", genAI+"prompt_tokens", openInference+"prompt", vercel+"inputTokens", vercel+"promptTokens", sum+"input_tokens").Int(),
		Output: e.get(genAI+"output_tokens", genAI+"completion_tokens", openInference+"completion", vercel+"outputTokens", vercel+"completionTokens", sum+"output_tokens").Int(),
		CacheRead: e.get(genAI+"cache_read.input_tokens", genAI+"cache_read_input_tokens", genAI+"details.cache_read_tokens", openInference+"prompt_details.cache_read",
			vercel+"inputTokenDetails.cacheReadTokens", vercel+"cachedInputTokens").Int(),
		CacheWrite: e.get(genAI+"cache_creation.input_tokens", genAI+"cache_creation_input_tokens", genAI+"cache_write_input_tokens", genAI+"details.cache_write_tokens",
			openInference+"prompt_details.cache_write", vercel+"inputTokenDetails.cacheWriteTokens").Int(),
		Reasoning: e.get(genAI+"reasoning.output_tokens", genAI+"details.reasoning_tokens", openInference+"completion_details.reasoning",
			vercel+"outputTokenDetails.reasoningTokens", vercel+"reasoningTokens").Int(),
		Cost: e.get("llm.cost.total", "operation.cost").Float(),
	}
	if own := e.get("langsmith.usage_metadata"); own.Exists() { // only this has the details
		details := sdk.Usage(structured(own))
		u.CacheRead, u.CacheWrite, u.Reasoning = u.CacheRead.Or(details.CacheRead), u.CacheWrite.Or(details.CacheWrite), u.Reasoning.Or(details.Reasoning)
	}
	// Input that is less than its cached part is a provider's own figure, which leaves that out.
	if cached := u.CacheRead.Plus(u.CacheWrite); u.Input.Known() && cached.OrZero() > u.Input.OrZero() {
		u.Input = u.Input.Plus(cached)
	}
	return u
}

func roleOf(message scan.Value) sdk.Role {
	if !message.Get("role").Exists() {
		return sdk.User
	}
	return sdk.RoleOf(message)
}

func wordsOf(message scan.Value) lazy.Text {
	if message.Kind() == scan.String {
		return message.Text()
	}
	return sdk.Words(message)
}

var seed = maphash.MakeSeed()

// history sums up the start of a conversation by its roles and the user's words.
// The rest does not come back as it was sent: replies return without reasoning or
// ids, or split into several messages.
type history struct {
	sum     uint64
	replied bool
}

func (h history) then(role sdk.Role, words uint64) history {
	if role == sdk.System || role == sdk.Assistant && h.replied {
		return h
	}
	return history{maphash.Comparable(seed, [3]uint64{h.sum, uint64(role), words}), role == sdk.Assistant}
}

// position is a message of a request, and the history up to and including it.
type position struct {
	role  sdk.Role
	words uint64
	history
}

// positions returns the request's, and the history that the next request should start with.
func (e *exchange) positions() (all []position, end history) {
	all = make([]position, len(e.request))
	var buffer []byte
	for i, message := range e.request {
		p := position{role: roleOf(message)}
		if p.role == sdk.User {
			buffer = wordsOf(message).Append(buffer[:0])
			p.words = maphash.Bytes(seed, bytes.TrimSpace(buffer))
		}
		end = end.then(p.role, p.words)
		p.history = end
		all[i] = p
	}
	if len(e.replies) > 0 {
		end = end.then(sdk.Assistant, 0)
	}
	return all, end
}

package sdk

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/transcript"
)

type kind uint8

const (
	content kind = iota // text, reasoning, media, or something unknown
	call
	serverCall // one that the provider ran
	invocation // a call with its result
	result
	approval
	stepStart
	instruction
	retry // the whole reply was rejected
)

func typeOf(part scan.Value) scan.Value { return Any(part, "part_kind", "type", "kind") }

func kindOf(part scan.Value) kind {
	name := typeOf(part).Bytes()
	switch string(name) {
	case "text":
		return content
	case "tool-call", "tool_call", "tool_use", "function_call", "invalid_tool_call":
		return call
	case "server_tool_call", "server_tool_use", "builtin-tool-call":
		return serverCall
	case "tool-result", "tool-error", "tool-return", "builtin-tool-return", "tool_call_response", "server_tool_call_response":
		return result
	case "retry-prompt":
		if part.Get("tool_name").Exists() {
			return result
		}
		return retry
	case "tool-approval-request", "tool-approval-response":
		return approval
	case "step-start":
		return stepStart
	case "system-prompt":
		return instruction
	}
	switch {
	case bytes.HasPrefix(name, []byte("tool-")), string(name) == "dynamic-tool":
		return invocation
	case bytes.HasSuffix(name, []byte("tool_result")), wrappedResult(part).Exists():
		return result
	case wrappedCall(part).Exists():
		return call
	}
	return content
}

// Bedrock and Gemini name a part by its one member.
func wrappedCall(part scan.Value) scan.Value {
	return Any(part, "toolUse", "function_call", "functionCall")
}

func wrappedResult(part scan.Value) scan.Value {
	return Any(part, "toolResult", "function_response", "functionResponse")
}

// IsVercel says whether a message has parts that only the AI SDK's have.
func IsVercel(message scan.Value) bool {
	if message.Get("role").Kind() != scan.String {
		return false
	}
	for part := range message.Get("content").Elements() {
		if name := part.Get("type"); name.HasPrefix("tool-") || name.Is("reasoning") && part.Has("text") {
			return true
		}
	}
	for part := range message.Get("parts").Elements() {
		if name := part.Get("type"); name.Is("text") || name.Is("step-start") || name.Is("dynamic-tool") || name.HasPrefix("tool-") {
			return true
		}
	}
	return message.Get("toolInvocations").First().Exists()
}

// appendContent also says when a part can only be shown as it is stored.
func (t *Thread) appendContent(parts []transcript.Part, r *transcript.Record, v scan.Value) []transcript.Part {
	before := len(parts)
	parts = appendPart(parts, r, v, transcript.Prose)
	if len(parts) > before && v.Kind() == scan.Object && (parts[before].Kind == transcript.Output || parts[before].Kind == transcript.Remark) {
		if name := typeOf(v); name.Exists() && !name.HasPrefix("data-") && !name.Is("user-prompt") { // those hold any JSON
			t.In.Session.Warn("A part of a message is of a type that Rundown does not know (%q).", transcript.OneLine(name.Head(256), 60))
		}
	}
	return parts
}

func appendPart(parts []transcript.Part, r *transcript.Record, v scan.Value, text transcript.PartKind) []transcript.Part {
	part := transcript.Part{Kind: text, Record: r}
	switch name := string(typeOf(v).Bytes()); {
	case name == "text" && !v.Has("text"):
		part.Text = v.Get("content").Text()
	case name == "user-prompt":
		for inner := range anthropic.Blocks(v.Get("content")) {
			parts = appendPart(parts, r, inner, text)
		}
	case name == "reasoning", name == "thinking", name == "redacted_thinking", name == "redacted-reasoning", v.Has("reasoningContent"), v.Get("thought").Bool():
		words := Any(v, "text", "reasoning", "thinking", "summary", "content").Or(v.Get("reasoningContent").Get("reasoningText").Get("text"))
		return append(parts, transcript.Part{Kind: transcript.Reasoning, Record: r, Text: openai.Text(words)})
	case name == "source-url", name == "source-document", name == "source":
		part = openai.Reference(r, "file", Any(v.Get("source").Or(v), "url", "title").Text())
	case name == "compaction":
		part.Kind, part.Label, part.Text = transcript.Injected, transcript.NameOf("summary of the earlier context"), v.Get("content").Text()
	case isMedia(name) && !v.Has("file"):
		part = media(r, name, v)
	default:
		return openai.AppendBlock(parts, r, v, text)
	}
	if part.Text.Empty() {
		return parts
	}
	return append(parts, part)
}

func isMedia(name string) bool {
	switch name {
	case "image", "file", "media", "blob", "uri", "binary", "image-data", "file-data":
		return true
	}
	return strings.HasSuffix(name, "-url")
}

// media embeds an image whose bytes are there, and only names anything else.
func media(r *transcript.Record, name string, v scan.Value) transcript.Part {
	for _, wrapper := range [...]string{"source", "image", "content"} {
		if inner := v.Get(wrapper); inner.Kind() == scan.Object {
			v = inner.Get("image").Or(inner)
		}
	}
	mediaType := Any(v, "mediaType", "mimeType", "media_type", "mime_type").Head(100)
	data := Any(v, "url", "uri", "image", "data", "base64", "content")
	isImage := strings.HasPrefix(name, "image") || strings.HasPrefix(mediaType, "image/")
	switch isAddress := strings.Contains(data.Head(16), ":"); {
	case isImage && isAddress:
		return openai.Image(r, data)
	case isImage && data.Kind() == scan.String:
		image := build.Image(r, cmp.Or(mediaType, "image/png"), data.Text())
		if v.Get("kind").Is("binary") {
			image.Text = image.Text.Map(fromURLSafe.Replace)
		}
		return image
	case v.Has("filename"):
		return openai.Reference(r, "file", v.Get("filename").Text())
	case isAddress && !data.HasPrefix("data:"):
		return openai.Reference(r, "file", data.Text())
	}
	return openai.Reference(r, "file", lazy.Literal(mediaType))
}

// Pydantic writes bytes in the base64 of URLs.
var fromURLSafe = strings.NewReplacer("-", "+", "_", "/")

// appendOutput appends a result: a list of parts, or the tool's own JSON.
func appendOutput(parts []transcript.Part, r *transcript.Record, output scan.Value) []transcript.Part {
	first := output.First()
	switch name := typeOf(first).Head(32); {
	case name == "text" && Any(first, "text", "content").Exists(), isMedia(name) && Any(first, "data", "url", "source").Exists(), name == "image_url":
		for part := range output.Elements() {
			parts = appendPart(parts, r, part, transcript.Output)
		}
	case first.Len() == 1 && first.Has("text") && output.Len() == 1: // Bedrock's
		return appendOutput(parts, r, first.Get("text"))
	case !output.Text().Empty():
		parts = append(parts, transcript.Part{Kind: transcript.Output, Record: r, Text: output.Text()})
	}
	return parts
}

// Usage reads any library's usage. All count cached input as input.
func Usage(v scan.Value) transcript.Usage {
	details := func(names ...string) scan.Value {
		found := Any(v, names...)
		return found.First().Or(found).Or(v) // OpenAI Agents keeps a list, of one for each request
	}
	input := details("inputTokenDetails", "input_token_details", "inputTokensDetails", "input_tokens_details", "prompt_tokens_details")
	output := details("outputTokenDetails", "output_token_details", "outputTokensDetails", "output_tokens_details", "completion_tokens_details", "details")
	return transcript.Usage{
		Input:      Any(v, "inputTokens", "input_tokens", "promptTokens", "prompt_tokens", "request_tokens").Int(),
		Output:     Any(v, "outputTokens", "output_tokens", "completionTokens", "completion_tokens", "response_tokens").Int(),
		CacheRead:  Any(input, "cacheReadTokens", "cache_read", "cached_tokens", "cache_read_tokens", "cachedInputTokens").Int(),
		CacheWrite: Any(input, "cacheWriteTokens", "cache_creation", "cache_write_tokens").Int(),
		Reasoning:  Any(output, "reasoningTokens", "reasoning", "reasoning_tokens").Int(),
		Cost:       v.Get("cost").Float(),
	}
}

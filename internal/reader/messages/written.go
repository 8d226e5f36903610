package messages

import (
	"bytes"

	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/transcript"
)

// addWrittenCall reads a reply that ends in a call written as text, and says whether it
// was one. SWE-agent, OpenHands and the data sets made with them have models write so:
//
//	<function=bash>
//	<parameter=command>ls</parameter>
//	</function>
func (c *conversation) addWrittenCall(step *transcript.Item, r *transcript.Record, message scan.Value) bool {
	const opens = "<function="
	content := message.Get("content")
	if content.Len() == 1 {
		content = content.First().Get("text").Or(content)
	}
	if content.Kind() != scan.String || message.Get("tool_calls").First().Exists() {
		return false
	}
	whole := content.Bytes()
	before, rest, _ := bytes.Cut(whole, []byte(opens))
	name, body, _ := bytes.Cut(rest, []byte(">\n"))
	if len(name) == 0 || bytes.ContainsAny(name, " \n<>") || len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		return false
	}
	if _, ok := appendParameters(nil, body); !ok {
		return false
	}
	arguments := content.From(len(whole) - len(body))
	step.Parts = openai.AppendChatReasoning(step.Parts, r, message)
	from := 0
	if thought, _, closed := bytes.Cut(before, []byte("</think>")); closed && bytes.HasPrefix(thought, []byte("<think>")) {
		step.With(transcript.Reasoning, trimmed(content, whole, len("<think>"), len(thought)))
		from = len(thought) + len("</think>")
	}
	step.With(transcript.Prose, trimmed(content, whole, from, len(before)))
	c.written = c.agent.Call(step, r, "", c.in.InternBytes(lazy.Clip(name, maxName)), lazy.Written(arguments.Size(), func(dst []byte) []byte {
		dst, _ = appendParameters(dst, arguments.Append(nil))
		return dst
	}).AsJSON())
	return true
}

// appendParameters writes a call's body as a JSON object. It fails if anything else is there.
func appendParameters(dst, body []byte) (_ []byte, ok bool) {
	dst = append(dst, '{')
	for {
		body = bytes.TrimSpace(body)
		if len(body) == 0 || string(body) == "</function>" { // a stop word may have cut it off
			return append(bytes.TrimSuffix(dst, []byte(",")), '}'), true
		}
		rest, opened := bytes.CutPrefix(body, []byte("<parameter="))
		name, rest, _ := bytes.Cut(rest, []byte(">"))
		value, rest, closed := bytes.Cut(rest, []byte("</parameter>"))
		if !opened || !closed {
			return dst, false
		}
		if inner, onItsOwnLines := bytes.CutPrefix(value, []byte("\n")); onItsOwnLines {
			value = bytes.TrimSuffix(inner, []byte("\n"))
		}
		dst = append(sdk.AppendString(dst, name), ':')
		dst, body = append(sdk.AppendString(dst, value), ','), rest
	}
}

// trimmed returns whole[from:to], which is the text of content, without the space around it.
func trimmed(content scan.Value, whole []byte, from, to int) lazy.Text {
	words := bytes.TrimSpace(whole[from:to])
	from += bytes.Index(whole[from:to], words)
	return content.Slice(from, from+len(words))
}

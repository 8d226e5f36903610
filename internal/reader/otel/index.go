package otel

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

type kind uint8

const (
	structure kind = iota
	wrapper        // an agent's run or a chain, which may repeat what lies below it
	model
	tool
	otherWork // such as embedding, which has a model and tokens too
	logged    // not a span, but a log record of one
)

// span is what one pass over the file learns of a span. The rest stays in the file.
type span struct {
	offset, size        int64
	trace, id, parentID string
	start, end          transcript.Time
	kind                kind
	name, scope         string
	conversation, agent string
	toolName, callID    string
	hasModel, hasUsage  bool
	hasContent          bool
	file                string // of a log record that lies in another

	// These are set by arrange.
	parent       *span
	under        *span   // the nearest tool run above it
	copies       []*span // the outer spans of the same model call
	logs         []*span
	repeats      bool // another span stands for it
	usageBelow   bool
	contentBelow bool
	actsBelow    bool
}

// index is the spans and log records of a file, in stored order.
type index struct {
	in     *format.Input
	spans  []*span
	faults []scan.Record
	broken bool // the file is one document, which is not whole
}

func readIndex(in *format.Input, file scan.File) *index {
	x := &index{in: in}
	for reader := scan.NewDocumentReader(file); !in.Stopped(); {
		record, more := reader.Next()
		if !more {
			break
		}
		if record.Err == nil {
			x.addBatch(record.Value)
			continue
		}
		// A huge batch is handed out before its fault is found.
		for len(x.spans) > 0 && x.spans[len(x.spans)-1].offset >= record.Offset {
			x.spans = x.spans[:len(x.spans)-1]
		}
		x.broken = x.broken || len(x.spans) == 0 && len(x.faults) == 0 && record.Text.Head(1) == "["
		x.faults = append(x.faults, record)
	}
	return x
}

func (x *index) addBatch(batch scan.Value) {
	for inner := range batch.Elements() {
		x.addBatch(inner)
	}
	for key, resources := range batch.Members() {
		switch string(key) {
		case "data", "result", "trace":
			x.addBatch(resources)
		case "resourceSpans", "batches", "resourceLogs", "resource_spans":
			for resource := range resources.Elements() {
				for _, scopes := range resource.Members() {
					for scope := range scopes.Elements() {
						x.addScope(scope)
					}
				}
			}
		}
	}
}

func (x *index) addScope(scope scan.Value) {
	first, name := len(x.spans), ""
	for key, member := range scope.Members() {
		switch string(key) {
		case "scope", "instrumentationLibrary":
			name = x.in.Intern(member.Get("name"))
		case "spans", "logRecords":
			isLog := string(key) == "logRecords"
			for v := range member.Elements() {
				if x.in.Reached(0) != nil {
					return
				}
				x.add(v, isLog)
			}
		}
	}
	for _, s := range x.spans[first:] {
		s.scope = name
	}
}

func (x *index) add(v scan.Value, isLog bool) {
	s := &span{offset: v.Offset()}
	for key, member := range v.Members() {
		switch string(key) {
		case "traceId", "trace_id":
			s.trace = x.in.InternBytes(hexID(member))
		case "spanId", "span_id":
			s.id = string(hexID(member))
		case "parentSpanId", "parent_span_id":
			s.parentID = string(hexID(member))
		case "name", "eventName":
			s.name = x.in.InternBytes(lazy.Clip(member.Bytes(), maxName))
		case "startTimeUnixNano", "start_time_unix_nano", "timeUnixNano":
			s.start = nanoseconds(member)
		case "endTimeUnixNano", "end_time_unix_nano":
			s.end = nanoseconds(member)
		case "events":
			for event := range member.Elements() {
				s.hasContent = s.hasContent || event.Get("name").HasPrefix("gen_ai.")
			}
		}
	}
	for pair := range v.Get("attributes").Elements() {
		x.note(s, pair.Get("key").Bytes(), pair)
	}
	s.size = v.End() - s.offset
	switch {
	case isLog:
		s.kind = logged
	case s.toolName == "(merged tools)": // Google's ADK adds it to the spans of parallel calls
		s.kind = structure
	case s.kind == structure && s.hasModel && s.hasUsage: // its library names the operation in its own way, or not at all
		s.kind = model
	case s.kind == structure && s.toolName != "" && s.callID != "": // as Pydantic AI and Koog name none
		s.kind = tool
	}
	x.spans = append(x.spans, s)
}

const maxName = 200

// note takes from an attribute what is needed to arrange the spans.
func (x *index) note(s *span, key []byte, pair scan.Value) {
	text := func() string { return x.in.InternBytes(lazy.Clip(untyped(pair.Get("value")).Bytes(), maxName)) }
	switch string(key) {
	case "gen_ai.operation.name", "llm.request.type", "openinference.span.kind", "ai.operationId", "traceloop.span.kind":
		operation := text()
		s.kind = max(s.kind, kindOf(operation))
		if operation == "AGENT" && s.agent == "" {
			s.agent = s.name
		} else if operation == "TOOL" && strings.HasPrefix(s.name, "handoff") {
			s.kind = structure // OpenAI Agents traces a handoff beside the call that made it
		}
	case "gen_ai.conversation.id", "session.id", "ai.telemetry.metadata.sessionId":
		if s.conversation == "" || string(key) == "gen_ai.conversation.id" {
			s.conversation = text()
		}
	case "gen_ai.agent.name", "agent.name", "ai.telemetry.functionId":
		s.agent = text()
	case "gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name":
		s.toolName = text()
	case "gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id":
		s.callID = untyped(pair.Get("value")).Label()
	case "gen_ai.request.model", "llm.model_name":
		s.hasModel = true
	case adkRequest: // a tool's span has an empty one
		if !untyped(pair.Get("value")).Is("{}") {
			s.kind, s.hasContent = max(s.kind, model), true
		}
	case "event.name":
		s.name = text()
	case "gen_ai.input.messages", "gen_ai.output.messages", "ai.prompt.messages", "ai.prompt", "ai.response.text", "pydantic_ai.all_messages",
		"events", "input.value", "llm.input_messages.0.message.role", "llm.output_messages.0.message.role", "gen_ai.prompt.0.content", "gen_ai.completion.0.role",
		"gen_ai.completion":
		s.hasContent = s.hasContent || !untyped(pair.Get("value")).Is(redacted)
	case "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "gen_ai.aggregated_usage.output_tokens", "llm.token_count.completion",
		"ai.usage.outputTokens", "ai.usage.completionTokens":
		s.hasUsage = true
	}
}

const redacted = "__REDACTED__"

// Google's ADK keeps a model call in the shape of the Gemini API.
const adkRequest, adkResponse = "gcp.vertex.agent.llm_request", "gcp.vertex.agent.llm_response"

func kindOf(operation string) kind {
	switch operation {
	case "chat", "generate_content", "text_completion", "completion", "LLM":
		return model
	case "execute_tool", "TOOL", "tool", "ai.toolCall":
		return tool
	case "invoke_agent", "invoke_workflow", "agent_step", "AGENT", "CHAIN", "ai.generateText", "ai.streamText", "ai.generateObject", "ai.streamObject":
		return wrapper
	case "embeddings", "embedding", "EMBEDDING", "ai.embed.doEmbed", "ai.embedMany.doEmbed", "retrieval", "RETRIEVER", "rerank", "RERANKER":
		return otherWork
	}
	if strings.HasSuffix(operation, ".doGenerate") || strings.HasSuffix(operation, ".doStream") {
		return model
	}
	return structure
}

// hexID spells an id in lower-case hex, which some exporters write in base64.
func hexID(v scan.Value) []byte {
	id := v.Bytes()
	if bytes.HasSuffix(id, []byte("=")) {
		if decoded, err := base64.StdEncoding.AppendDecode(nil, id); err == nil {
			return hex.AppendEncode(nil, decoded)
		}
	}
	return bytes.ToLower(id)
}

func nanoseconds(v scan.Value) transcript.Time {
	n, err := strconv.ParseInt(v.Label(), 10, 64)
	if err != nil { // a tool has turned it into a float
		return transcript.FromSeconds(opt.FloatOf(v.Float().OrZero() / 1e9))
	}
	return transcript.Time(max(n, 0) / 1000)
}

func isBatch(v scan.Value) bool {
	v = sdk.Any(v, "data", "result", "trace").Or(v)
	tempo := v.Get("batches").First()
	return sdk.Any(v, "resourceSpans", "resourceLogs", "resource_spans").Kind() == scan.Array || sdk.Any(tempo, "instrumentationLibrarySpans", "scopeSpans").Exists()
}

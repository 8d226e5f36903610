package otel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
)

// pairs writes attributes, given as key, value, key, value. A value in braces
// that names its type stands as it is.
func pairs(attributes ...string) string {
	var all []string
	for i := 0; i < len(attributes); i += 2 {
		value := attributes[i+1]
		if !strings.HasPrefix(value, `{"arrayValue"`) {
			value = fmt.Sprintf(`{"stringValue":%q}`, value)
		}
		all = append(all, fmt.Sprintf(`{"key":%q,"value":%s}`, attributes[i], value))
	}
	return "[" + strings.Join(all, ",") + "]"
}

// span writes one whose place is "trace id parent start end", with "-" for no parent.
func span(place string, attributes ...string) string {
	p := strings.Fields(strings.Replace(place, "-", "none", 1))
	return fmt.Sprintf(`{"traceId":%q,"spanId":%q,"parentSpanId":%q,"startTimeUnixNano":"%s000000","endTimeUnixNano":%s000000,"attributes":%s}`,
		p[0], p[1], p[2], p[3], p[4], pairs(attributes...))
}

func with(span, members string) string { return "{" + members + "," + span[1:] }

func scope(name string, spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"scope":{"name":"` + name + `"},"spans":[` + strings.Join(spans, ",") + "]}]}]}\n"
}

func batch(spans ...string) string { return scope("s", spans...) }

const operation, input, output, tokens = "gen_ai.operation.name", "gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.usage.output_tokens"

func chat(place, request, reply string, more ...string) string {
	return span(place, append([]string{operation, "chat", input, "[" + request + "]", output, "[" + reply + "]"}, more...)...)
}

func run(place, id, result string) string {
	return span(place, operation, "execute_tool", "gen_ai.tool.name", "f", "gen_ai.tool.call.id", id, "gen_ai.tool.call.result", result)
}

func says(role, text string) string {
	return `{"role":"` + role + `","parts":[{"type":"text","content":"` + text + `"}]}`
}

var (
	q, a, b  = says("user", "q"), says("assistant", "a"), says("assistant", "b")
	calls    = `{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"f"}]}`
	answered = q + "," + calls + `,{"role":"user","parts":[{"type":"tool_call_response","id":"1","result":"r"}]}`
	changed  = "(The context changed: this request does not continue the one before)"
)

func logs(records ...string) string {
	return `{"resourceLogs":[{"scopeLogs":[{"logRecords":[` + strings.Join(records, ",") + "]}]}]}\n"
}

func logged(name, content string) string {
	return `{"traceId":"t","spanId":"1","eventName":"gen_ai.` + name + `","body":{"kvlistValue":{"values":` + pairs("content", content) + `}}}`
}

// stories opens files, given as name, content, name, content.
func stories(t *testing.T, files ...string) string {
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var all []string
	for _, s := range formattest.OpenAll(t, folder) {
		formattest.Sound(t, s.Session)
		all = append(all, formattest.Story(s.Session))
	}
	return strings.Join(all, " | ")
}

func TestShapesAndTraps(t *testing.T) {
	const kind, vercel, failed = "openinference.span.kind", "ai.operationId", `"status":{"code":"STATUS_CODE_ERROR","message":"no"}`
	one := batch(chat("t 1 - 1 2", q, a))
	const adk, geminiAsks = "gcp.vertex.agent.llm_", `{"role":"user","parts":[{"text":"q"}]}`
	const geminiCalls = `{"role":"model","parts":[{"text":"t","thought":true},{"function_call":{"name":"f","args":{}}}]}`
	eleven := []string{"llm.request.type", "chat"}
	for _, i := range strings.Fields("10 2 1") {
		eleven = append(eleven, "gen_ai.prompt."+i+".role", "user", "gen_ai.prompt."+i+".content", i)
	}
	askedTwice := []string{kind, "LLM", "llm.input_messages.0.message.role", "user", "llm.input_messages.0.message.content", "q"}
	for i, arguments := range []string{`{"n":1}`, `{"n":2}`} {
		prefix := fmt.Sprint("llm.output_messages.0.message.tool_calls.", i, ".tool_call.function.")
		askedTwice = append(askedTwice, prefix+"name", "f", prefix+"arguments", arguments)
	}
	for _, c := range [][3]string{
		{"under data", `{"data":` + one + "}", ">q a"},
		{"Tempo's names", strings.NewReplacer("resourceSpans", "batches", "scopeSpans", "instrumentationLibrarySpans").Replace(one), ">q a"},
		{"a batch sent twice", one + one, ">q a"},
		{"ids in either case", batch(chat("AB 2 1 2 3", q, a, tokens, "2"), chat("ab 1 - 1 4", q, a, tokens, "2")), ">q a out=2"},
		{"parents in a circle", batch(chat("t 1 2 1 2", q, a), span("t 2 1 1 2")), ">q a"},
		{"wrappers repeat usage and content", batch(chat("t 2 1 2 3", q, a, tokens, "2"), span("t 1 - 1 4", operation, "invoke_agent", input, "["+q+"]", output, "["+a+"]", tokens, "9")), ">q a out=2"},
		{"only the wrapper has them", batch(span("t 2 1 2 3", operation, "chat"), span("t 1 - 1 4", operation, "invoke_agent", input, "["+q+"]", output, "["+a+"]", tokens, "9")), ">q a out=9"},
		{"two spellings of usage, and arguments in a string", batch(
			span("t 1 - 1 2", vercel, "ai.streamText.doStream", "ai.prompt.messages", `[{"role":"user","content":"q"}]`, "ai.response.reasoning", "t",
				"ai.response.toolCalls", `[{"toolCallId":"1","toolName":"f","input":"{}"}]`, "ai.usage.outputTokens", "2", tokens, "2"),
			span("t 2 - 3 4", vercel, "ai.streamText.doStream", "ai.response.text", "a", "ai.prompt.messages", `[{"role":"user","content":"q"},`+
				`{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"f","input":{}}]},{"role":"tool","content":[{"type":"tool-result","toolCallId":"1","output":{"type":"text","value":"r"}}]}]`)),
			">q think:t f{}=r a out=2"},
		{"nested three deep", batch(span("t 1 - 1 9", operation, "chat", tokens, "7"), chat("t 2 1 2 8", q, a), span("t 3 2 3 7", operation, "chat", tokens, "2")), ">q a out=2"},
		{"one span around several requests", batch(chat("t 1 - 1 9", q, a, tokens, "4"), chat("t 2 1 2 3", q, calls, tokens, "2"), chat("t 3 1 4 5", answered, a, tokens, "2")), ">q f=r a out=4"},
		{"traced under two parents", scope("x", chat("t 1 - 1 4", q, a, tokens, "7")) + scope("y", chat("t 2 - 2 3", q, a, tokens, "2")), ">q a out=2"},
		{"a tool below the span that asked for it", batch(chat("t 1 - 1 9", q, calls), chat("t 2 1 2 3", q, calls), run("t 3 1 4 5", "1", "r")), ">q f=r"},
		{"a tool traced twice", batch(chat("t 1 - 1 2", q, calls), run("t 2 - 3 6", "1", "r"), run("t 3 2 4 5", "1", "r")), ">q f=r"},
		{"a run that nothing asked for", batch(chat("t 1 - 1 2", q, a), run("t 2 - 3 4", "9", "r")), ">q a f=r"},
		{"results from the user, and thinking", batch(chat("t 1 - 1 2", q, calls), chat("t 2 - 3 4", answered, `{"role":"assistant","parts":[{"type":"thinking","content":"t"}]}`)), ">q f=r think:t"},
		{"a sub-agent's own conversation id", batch(chat("t 1 - 1 2", q, calls, "gen_ai.conversation.id", "x"), run("t 2 - 3 6", "1", "r"),
			chat("t 3 2 4 5", says("user", "p"), b, "gen_ai.conversation.id", "y")), ">q f=r {>p b}"},
		{"a trace for each call, and a prompt repeated", batch(chat("t 1 - 1 2", q, a), chat("u 2 - 3 4", q+","+a+","+q, b)), ">q a >q b"},
		{"runs of one prompt that overlap", batch(chat("t 1 - 1 2", q, a), chat("u 2 - 2 3", q, b),
			chat("v 3 - 4 5", q+","+a+","+says("user", "1"), a), chat("w 4 - 5 6", q+","+b+","+says("user", "2"), b)), ">q a >1 a | >q b >2 b"},
		{"a changed context", batch(chat("t 1 - 1 2", q, a, "session.id", "x"), chat("u 2 - 3 4", says("user", "sum")+","+a+","+says("user", "p"), b, "session.id", "x")),
			">q a " + changed + " (New in the context) sum >p b"},
		{"a conversation without history", batch(chat("t 1 - 1 2", q, a, "session.id", "x"), chat("u 2 - 3 4", q, b, "session.id", "x")), ">q a " + changed + " >q b"},
		{"output in the user's name", batch(chat("t 1 - 1 2", q, a), chat("t 2 - 3 4", q+","+a+","+says("user", `Observation:\n4`), b)), ">q a (Output that the harness passed on) Observation:\n4 b"},
		{"a handoff", batch(chat("t 1 - 1 2", q, calls, "gen_ai.agent.name", "A"), chat("t 2 - 3 4", answered, a, "gen_ai.agent.name", "B")), ">q f=r (Handed over to B) a"},
		{"no call ids, and runs out of order", batch(span("t 1 - 1 2", askedTwice...), span("t 2 - 3 4", kind, "TOOL", "tool.name", "f", "input.value", `{"n": 2}`, "output.value", "two"),
			with(span("t 3 - 4 5", kind, "TOOL", "tool.name", "f", "input.value", "not JSON"), failed)), `>q f{"n":1}!no f{"n":2}=two`},
		{"null as text", batch(span("t 1 - 1 2", "llm.request.type", "chat", "gen_ai.completion.0.content", "null", "gen_ai.completion.0.tool_calls.0.name", "f")), "f?"},
		{"10 after 2", batch(span("t 1 - 1 2", eleven...)), ">1 >2 >10"},
		{"a tool's output is a whole message", batch(chat("t 1 - 1 2", q, calls), span("t 2 - 3 4", kind, "TOOL", "tool.name", "f", "output.value", `{"lc":1}`), chat("t 3 - 5 6", answered, a)), ">q f=r a"},
		{"a reply that only the next request has", batch(chat("t 1 - 1 2", q, ""), run("t 2 - 3 4", "1", "r"), chat("t 3 - 5 6", answered, a)), ">q f=r a"},
		{"JSON cut by a limit", batch(span("t 1 - 1 2", operation, "chat", input, `[{"role":"us`, output, `[{"ro`)), `>[{"role":"us [{"ro`},
		{"a failed call, sent again", batch(with(chat("t 1 - 1 2", q, ""), failed), chat("u 2 - 3 4", q, a)), ">q (Model call) no a"},
		{"embeddings and retrieval", batch(span("t 2 - 1 2", operation, "embeddings", "gen_ai.request.model", "m", tokens, "5"), span("u 3 - 1 2", kind, "RETRIEVER"), chat("t 1 - 3 4", q, a)), ">q a"},
		{"an operation of another name", batch(span("t 1 - 1 2", operation, "call_llm", "gen_ai.request.model", "m", input, "["+q+"]", tokens, "2")), ">q out=2"},
		{"nested values", batch(span("t 1 - 1 2", operation, "chat", input, `{"arrayValue":{"values":[{"kvlistValue":{"values":`+pairs("role", "user", "content", "q")+`}}]}}`)), ">q"},
		{"span events with Bedrock's blocks", batch(with(span("t 1 - 1 2", operation, "chat"), `"events":[{"name":"gen_ai.user.message","attributes":`+pairs("content", `[{"text":"q"}]`)+
			`},{"name":"gen_ai.choice","attributes":`+pairs("message", `[{"toolUse":{"toolUseId":"1","name":"f","input":{}}}]`)+`}]`), run("t 2 - 3 4", "1", "r")), ">q f{}=r"},
		{"an event with the details", batch(with(span("t 1 - 1 2", operation, "chat"), `"events":[{"name":"gen_ai.client.inference.operation.details","attributes":`+pairs(input, "["+q+"]")+`}]`)), ">q"},
		{"events in an attribute", batch(span("t 1 - 1 2", operation, "chat", "events", `[{"event.name":"gen_ai.user.message","content":"q"},{"event.name":"gen_ai.choice","message":{"content":"a"}}]`)), ">q a"},
		{"a tool run that names no operation", batch(chat("t 1 - 1 2", q, calls), span("t 2 - 3 6", "gen_ai.tool.name", "f", "gen_ai.tool.call.id", "1", "tool_response", "r"),
			chat("t 3 2 4 5", says("user", "p"), b)), ">q f=r {>p b}"},
		{"LangSmith's Chat Completions", batch(span("t 1 - 1 2", operation, "chat", "gen_ai.prompt", `{"messages":[`+q+`]}`,
			"gen_ai.completion", `{"choices":[{"message":{"role":"assistant","tool_calls":[{"function":{"name":"f"}}]}}]}`)), ">q f?"},
		{"LangSmith's Responses", batch(span("t 1 - 1 2", operation, "chat", "gen_ai.prompt", `{"input":"q"}`, "gen_ai.completion", `{"object":"response","output":[`+
			`{"type":"reasoning","summary":[{"type":"summary_text","text":"t"}]},{"role":"assistant","content":[{"type":"output_text","text":"a"}]},{"type":"function_call","name":"f"}]}`)), ">q think:t a f?"},
		{"ADK's own attributes, beside logs without content", batch(span("t 1 2 2 3", operation, "generate_content", tokens, "2"),
			span("t 2 - 1 4", adk+"request", `{"config":{"system_instruction":"s"},"contents":[`+geminiAsks+`]}`, adk+"response", `{"content":`+geminiCalls+`}`),
			span("t 3 2 3 4", operation, "execute_tool", "gen_ai.tool.name", "f", "gen_ai.tool.call.id", "adk-1", adk+"request", "{}"),
			span("t 4 2 4 4", operation, "execute_tool", "gen_ai.tool.name", "(merged tools)", "gen_ai.tool.call.id", "x"),
			span("t 5 - 5 6", adk+"response", `{"content":{"role":"model","parts":[{"text":"a"}]}}`, adk+"request",
				`{"contents":[`+geminiAsks+","+geminiCalls+`,{"role":"user","parts":[{"function_response":{"name":"f","response":{"n":1}}}]}]}`)) +
			logs(logged("user.message", "<elided>"), logged("choice", "<elided>")), `system:s >q think:t f{}={"n":1} a out=2`},
		{"logs without their spans", logs(logged("user.message", "q"), logged("choice", "a")), ">q a"},
	} {
		t.Run(c[0], func(t *testing.T) { formattest.Same(t, "stories", c[2], stories(t, "traces.json", c[1])) })
	}
}

func TestAHugeBatch(t *testing.T) {
	file := batch(chat("t 1 - 1 2", q, calls), run("t 2 - 3 4", "1", strings.Repeat("x", 20<<20)), chat("t 3 - 5 6", answered, a, tokens, "2"))
	formattest.Shows(t, formattest.Read(t, "file", file).Session, `turns=1 tool-calls=1 failed=0 model-calls=2 out=2…20971520/`)
	if _, err := formattest.TryRead(t, "file", file[:len(file)-9]); !renderer.IsRefusal(err) {
		t.Errorf("a cut one gave %v", err)
	}
}

func TestLogsInASecondFile(t *testing.T) {
	got := stories(t, "traces.json", batch(span("t 1 - 1 2", operation, "chat", tokens, "2")), "logs.json", logs(logged("user.message", "q"), logged("choice", "a")))
	formattest.Same(t, "stories", ">q a out=2", got)
}

func TestWhatIsMissingIsSaid(t *testing.T) {
	one := batch(chat("t 1 - 1 2", q, a))
	formattest.Cases(t, []formattest.Case{
		{Name: "no content", File: batch(span("t 1 - 1 3", operation, "chat", tokens, "2")), Shows: []string{"without their messages", "turns=1", "out=2 ms=2"}},
		{Name: "redacted", File: batch(span("t 1 - 1 2", "openinference.span.kind", "LLM", "input.value", "__REDACTED__")), Shows: []string{"without their messages"}, Lacks: []string{"REDACTED"}},
		{Name: "only tools were traced", File: batch(span("t 1 - 1 4", "openinference.span.kind", "AGENT", "input.value", `{"agent":"dump"}`, "output.value", `{"description":"q","raw":"a"}`), run("t 2 1 2 3", "1", "r")),
			Shows: []string{`title="q"`, "turns=1 tool-calls=1 failed=0\n", `prose #1 "a"`}},
		{Name: "no usage", File: one, Lacks: []string{"out=", "problem"}},
		{Name: "a cut last line", File: one + one[:60], Shows: []string{"is cut off", `"a"`}},
		{Name: "history from before the file", File: batch(chat("t 1 - 1 2", answered, a)), Shows: []string{"turns=1 tool-calls=0 failed=0 model-calls=1", "call #1 f"}},
	})
	for file, want := range map[string]string{one[:200]: "half-written", "[" + one + "," + one[:60]: "half-written", batch(span("t 1 - 1 2", "http.method", "GET")): "no model call"} {
		if _, err := formattest.TryRead(t, "file", file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestATurnsExportHasItsRequestsScrubbed(t *testing.T) {
	key := "sk-ant-api03-" + strings.Repeat("Zq7xW2", 15)
	s := formattest.Read(t, "file", batch(chat("t 1 - 1 2", says("user", key), a, "gen_ai.request.top_k", "40", "http.request.header.x-api-key", key)))
	turn := renderer.Options{Format: "md"}
	turn.Turn = 1
	for _, o := range []renderer.Options{turn, {Format: "raw"}} {
		var out strings.Builder
		if err := renderer.Export(&out, s, o); err != nil || strings.Contains(out.String(), key) || !strings.Contains(out.String(), "gen_ai.request.top_k") {
			t.Errorf("%s: %v:\n%s", o.Format, err, &out)
		}
	}
}

func TestAToolSpanOfMegabytesKeepsItsResult(t *testing.T) {
	attributes := []string{operation, "execute_tool", "gen_ai.tool.name", "f", "gen_ai.tool.call.id", "1", "gen_ai.tool.call.result", "its own"}
	for i := range 30 {
		attributes = append(attributes, fmt.Sprint("extra.", i), strings.Repeat("x", 100_000))
	}
	s := formattest.Read(t, "traces.jsonl", batch(chat("t 1 - 1 2", q, calls), span("t 2 - 3 4", attributes...)))
	if outline := formattest.Outline(s.Session); !strings.Contains(outline, `"its own"`) {
		t.Errorf("the result is missing from:\n%s", outline)
	}
}

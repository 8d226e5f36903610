package frameworks_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer/catalog"
)

const (
	ask      = `{"role":"user","content":"q"}`
	toolCall = `{"type":"tool-call","toolCallId":"1","toolName":"f"}`
	human    = `{"type":"human","content":"q"}`
	request  = `{"kind":"request","parts":[{"part_kind":"user-prompt","content":"q"}]}`
	said     = `{"type":"message","role":"assistant","id":"__fake_id__","content":[{"type":"output_text","text":"a"}]}`
)

func step(content, more string) string {
	return `{"content":[` + content + `],"finishReason":"stop","usage":{"outputTokens":2},` + more + `}`
}

func ui(parts string) string { return `[{"role":"assistant","parts":[` + parts + `]}]` }

func modelResult(output string) string {
	return `{"role":"tool","content":[{"type":"tool-result","toolCallId":"1",` + output + `}]}`
}

func called(output string) string {
	return `[{"role":"assistant","content":[` + toolCall + `]},` + modelResult(output) + `]`
}

func snapshot(thread, messages string) string {
	return `{"values":{"messages":[` + messages + `]},"next":[],"metadata":{"thread_id":"` + thread + `"}}`
}

func jsCall(name, output string) string {
	return `{"type":"function_call","callId":"1","name":"` + name + `"},{"type":"function_call_result","callId":"1","status":"completed","output":{"type":"text","text":"` + output + `"}}`
}

func pydantic(reply, answer string) string {
	return "[" + request + `,{"kind":"response","parts":[` + reply + `],"usage":{"input_tokens":0,"output_tokens":0}},{"kind":"request","parts":[` + answer + `]}]`
}

func TestShapesAndTraps(t *testing.T) {
	const a, both = `{"role":"assistant","content":"a"}`, `{"id":"1","function":{"name":"f","arguments":"{}"}}`
	for _, c := range [][4]string{
		{"steps repeat earlier messages", "vercel-ai", "[" + step(`{"type":"text","text":"a"}`, `"response":{"messages":[`+a+`]}`) + "," +
			step(`{"type":"text","text":"b"}`, `"response":{"messages":[`+a+`,{"role":"assistant","content":"b"}]}`) + "]", "a b out=4"},
		{"an error that serialised to nothing", "vercel-ai", `{"steps":[` + step(toolCall+`,{"type":"tool-error","toolCallId":"1","error":{}}`,
			`"response":{"messages":[`+modelResult(`"output":{"type":"error-text","value":"no"}`)+`]}`) + "]}", "f!no out=2"},
		{"version 4 steps", "vercel-ai", `[{"text":"a","toolCalls":[` + toolCall + `],"toolResults":[{"toolCallId":"1","result":"r"}],"finishReason":"stop","usage":{"completionTokens":3}}]`, "a f=r out=3"},
		{"version 4 says it twice", "vercel-ai", `[{"role":"assistant","content":"a","toolInvocations":[{"toolName":"f","state":"call"}],"parts":[{"type":"text","text":"a"},` +
			`{"type":"tool-invocation","toolInvocation":{"toolName":"f","state":"result","result":"r"}}]}]`, "a f=r"},
		{"version 4 without parts", "vercel-ai", `[{"role":"assistant","content":"a","toolInvocations":[{"toolName":"f","state":"call"}]}]`, "a f?"},
		{"version 4 errors", "vercel-ai", called(`"result":"no","isError":true`), "f!no"},
		{"a dash in a name, and no system prompt", "vercel-ai", ui(`{"type":"tool-tool-a-b","state":"input-available"}`), "tool-a-b?"},
		{"a denied UI call", "vercel-ai", ui(`{"type":"tool-f","state":"output-denied","approval":{"reason":"no"}}`), "f!denied no"},
		{"a denied call", "vercel-ai", called(`"output":{"type":"execution-denied","reason":"no"}`), "f!denied no"},
		{"an output of parts", "vercel-ai", called(`"output":{"type":"content","value":[{"type":"text","text":"r"},{"type":"media","mediaType":"image/png","data":"AAAA"}]}`), "f=r"},
		{"an approval", "vercel-ai", `[{"role":"tool","content":[{"type":"tool-approval-response","approved":true}]}]`, "(The call was allowed)"},
		{"images", "vercel-ai", `{"chat":{"messages":[{"role":"user","parts":[{"type":"text","text":"q"},{"type":"file","mediaType":"image/png","url":"data:image/png;base64,AAAA"},` +
			`{"type":"image","image":"https://example.com/a"}]}]}}`, ">q >image:AAAA >link:https://example.com/a"},
		{"what an application adds", "vercel-ai", `{"messages":[{"role":"assistant","usage":{"outputTokens":2},"parts":[{"type":"text","text":"a"},{"type":"data-x"}]}],"system":"s"}`,
			`system:s a {"type":"data-x"} out=2`},
		{"calls after a long start", "messages", "[" + strings.Repeat(`{"role":"system","content":""},`, 600) + called(`"output":{"type":"error-text","value":"no"}`)[1:], "f!no"},

		{"a call stored three times", "langchain", `[{"type":"ai","content":[{"type":"tool_use","id":"1","name":"f","input":{}}],"tool_calls":[{"id":"1","name":"f","args":{}}],` +
			`"additional_kwargs":{"tool_calls":[` + both + `]}}]`, "f{}?"},
		{"a call only in a block", "langchain", `[{"type":"ai","content":[{"type":"thinking","thinking":"t"},{"type":"tool_use","name":"f"}],"tool_calls":[]}]`, "think:t f?"},
		{"a call only in the provider's list", "langchain", `[{"type":"ai","content":"","tool_calls":[],"additional_kwargs":{"tool_calls":[` + both + `]}}]`, "f{}?"},
		{"an invalid call", "langchain", `[{"type":"ai","content":"","invalid_tool_calls":[{"name":"f","args":"{"}],"additional_kwargs":{"tool_calls":[` + both + `]}}]`, "f{?"},
		{"usage stored twice", "langchain", `[{"type":"ai","content":"a","usage_metadata":{"output_tokens":2},"response_metadata":{"usage":{"output_tokens":2}}}]`, "a out=2"},
		{"only the provider's usage", "langchain", `[{"type":"ai","content":"a","usage_metadata":null,"response_metadata":{"token_usage":{"completion_tokens":2}}}]`, "a out=2"},
		{"a state history", "langchain", "[" + snapshot("t", human+`,{"type":"ai","content":"a"}`) + "," + snapshot("t", human) + "]", ">q a"},
		{"a late system message and two replies", "langchain", "[" + human + `,{"type":"system","content":"s"},{"type":"ai","content":"a"},{"type":"ai","content":"b"}]`, ">q system:s a b"},
		{"a summary", "langchain", `[{"type":"human","content":"s","additional_kwargs":{"lc_source":"summarization"}},{"type":"remove","id":"1"},` + human + "]", "(Context compacted) s >q"},
		{"Python's constructors", "langchain", `[{"lc":1,"type":"constructor","id":["langchain","schema","messages","AIMessageChunk"],"kwargs":{"content":"a"}},` +
			`{"type":"generic","data":{"role":"user","content":"q"}},` + ask + `]`, "a >q >q"},

		{"a tool that threw", "messages", "[" + ask + "," + jsCall("f", "An error occurred while running the tool") + "]", ">q f=An error occurred while running the tool"},
		{"a program", "messages", "[" + ask + `,{"type":"program","call_id":"p","code":"f()"},{"type":"program_output","call_id":"p","result":"ok"}]`, ">q programf()=ok"},
		{"a handoff", "messages", "[" + ask + "," + jsCall("transfer_to_b", `{\"assistant\":\"B\"}`) + "]", `>q transfer_to_b={"assistant":"B"} (Handed over to B)`},
		{"a hosted tool", "messages", "[" + ask + `,{"type":"hosted_tool_call","name":"search","status":"completed","output":"r"}]`, ">q search=r"},
		{"fake ids", "messages", "[" + ask + "," + said + "," + ask + "," + said + "]", ">q a >q a"},
		{"a run state repeats items", "openai-agents", `{"$schemaVersion":"1","original_input":"q","model_responses":[{"usage":{"output_tokens":2},"output":[` + said + `]}],` +
			`"generated_items":[{"raw_item":` + said + `}],"session_items":[{"raw_item":` + said + `}]}`, ">q a out=2"},

		{"a rejected reply, and usage of zeros", "pydantic-ai", pydantic(`{"part_kind":"text","content":"a"}`, `{"part_kind":"retry-prompt","tool_name":null,"content":"again"}`),
			">q a (The reply was rejected, and asked for again) again"},
		{"structured output", "pydantic-ai", pydantic(`{"part_kind":"tool-call","tool_name":"final_result","args":{}}`,
			`{"part_kind":"tool-return","tool_name":"final_result","content":"Final result processed."}`), ">q final_result{}=Final result processed."},
		{"a denied call beside a prompt", "pydantic-ai", pydantic(`{"part_kind":"tool-call","tool_name":"f"}`,
			`{"part_kind":"tool-return","tool_name":"f","outcome":"denied","content":"no"},{"part_kind":"user-prompt","content":[{"kind":"binary","media_type":"image/png","data":"A-_A"}]}`),
			">q f!denied no >image:A+/A"},
	} {
		t.Run(c[0], func(t *testing.T) {
			s := formattest.Read(t, "file", c[2])
			formattest.Same(t, "format and story", c[1]+": "+c[3], s.Format+": "+formattest.Story(s.Session))
			if problems := s.Problems(); len(problems) > 0 {
				t.Error(problems)
			}
		})
	}
}

func TestAStepsRequestIsShownAndOpensNoTurn(t *testing.T) {
	s := formattest.Read(t, "file", "["+step(`{"type":"text","text":"a"}`, `"request":{"body":{"messages":[`+ask+`]}}`)+"]")
	formattest.Shows(t, s.Session, `main turns=0…The request, as it was sent…{\"messages\":[`)
}

func TestAnUnknownPartIsReported(t *testing.T) {
	formattest.Shows(t, formattest.Read(t, "file", ui(`{"type":"step-start"},{"type":"novel"}`)).Session, `does not know ("novel")…output #1`)
}

func TestUsageInMetadataIsNotCalledUnreported(t *testing.T) {
	if s := formattest.Read(t, "file", `[{"role":"assistant","metadata":{"totalTokens":9},"parts":[{"type":"text","text":"a"}]}]`); !s.UsageUnread {
		t.Error("the file has usage, and the session does not say so")
	}
}

func TestAStoreOfChatsGivesEach(t *testing.T) {
	says := func(text string) string { return ui(`{"type":"step-start"},{"type":"text","text":"` + text + `"}`) }
	a, b := `{"id":"a","messages":`+says("one")+"}", `{"id":"b","messages":`+says("two")+"}"
	for _, store := range []string{
		`{"version":1,"chats":[{"id":"empty","messages":[]},` + a + "," + b + `],"memories":[]}`,
		`{"sessions":[` + strings.ReplaceAll(a+","+b, "messages", "uiMessages") + "]}",
		`{"x":` + a + `,"y":` + b + "}",
		`{"x":` + says("one") + `,"y":` + says("two") + "}",
	} {
		c := &catalog.Catalog{}
		if err := c.Add(t.Context(), fstest.MapFS{"db.json": {Data: []byte(store)}}, "."); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, entry := range c.Entries {
			s, err := entry.Open(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, formattest.Story(s.Session))
		}
		slices.Sort(got)
		if strings.Join(got, "|") != "one|two" {
			t.Errorf("%s gives %q", store, got)
		}
	}
}

func TestUIMessagesAsTheSDKSavesThem(t *testing.T) {
	const prompt = `{"role":"user","parts":[{"type":"text","text":"q"}]}`
	const steps = `"parts":[{"type":"step-start"},{"type":"reasoning","reasoning":"Hm"},{"type":"step-start"},{"type":"text","text":"a"}]`
	formattest.Traps(t, []formattest.Trap{
		{Name: "version 4 repeats the reasoning", Shows: "model-calls=2", Lacks: "Again",
			Files: []string{"chat.json", "[" + prompt + `,{"role":"assistant","content":"a","reasoning":"Again",` + steps + "}]"}},
		{Name: "the usage of all steps is in the metadata", Shows: "total turns=1…model-calls=2 in=90 out=9…turn 1 typed\n    spend in=90",
			Files: []string{"chat.json", "[" + prompt + `,{"role":"assistant","metadata":{"totalUsage":{"inputTokens":90,"outputTokens":9}},` + steps + "}]"}},
	})
}

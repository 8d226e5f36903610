package messages_test

import (
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/transcript"
)

const (
	ask    = `{"role":"user","content":"q"}`
	answer = `{"role":"assistant","content":"a"}`
	pair   = ask + "," + answer
)

func calling(id, arguments string) string {
	return `{"role":"assistant","tool_calls":[{"id":"` + id + `","function":{"name":"f","arguments":` + arguments + `}}]}`
}

func result(id, text string) string {
	return `{"role":"tool","tool_call_id":"` + id + `","content":"` + text + `"}`
}

// story tells what a session shows, a word for each part.
func story(s *renderer.Session) string {
	var words []string
	for _, turn := range s.Main.Turns {
		for _, item := range turn.Items {
			for _, part := range item.Parts {
				word := map[transcript.PartKind]string{transcript.Reasoning: "think:", transcript.Reference: "link:"}[part.Kind] + part.Text.String()
				if call := part.Call; call != nil {
					word = call.Name + call.Args.String() + "=" + transcript.JoinParts(call.Result, transcript.Output).String()
				}
				words = append(words, map[transcript.ItemKind]string{transcript.Orphan: "orphan:", transcript.System: "system:"}[item.Kind]+word)
			}
		}
	}
	return strings.Join(words, " ")
}

func TestContainersAndTraps(t *testing.T) {
	for _, c := range [][3]string{
		{"array", "[" + pair + "]", "q a"},
		{"one line", `{"seed":1,"messages":[` + pair + `],"system":"s"}` + "\n", "system:s q a"},
		{"message on each line", `{"kind":"header"}` + "\n" + ask + "\n" + answer, "q a"},
		{"text request", `{"model":"m","input":"q","instructions":"s"}`, "system:s q"},
		{"chat reply", `{"object":"chat.completion","choices":[{"message":` + answer + `}]}`, "a"},
		{"responses reply", `{"object":"response","output":[` + answer + `]}`, "a"},
		{"anthropic reply", `{"type":"message","role":"assistant","content":[{"type":"text","text":"a"}]}`, "a"},
		{"request with its reply", `{"response":{"choices":[{"message":` + answer + `}]},"request":{"messages":[` + ask + `]}}`, "q a"},
		{"history after much else", `{"trajectory":"` + strings.Repeat("x", 3<<20) + `","history":[` + calling("1", `"{}"`) +
			`,{"role":"tool","tool_call_ids":["1"],"content":"r"}]}`, "f{}=r"},
		{"a prompt with a label", `{"id":"7","env":"shop","api_key":"","messages":[` + ask + `]}`, "q"},
		{"an answer beside its target", `{"target":"a","messages":[` + pair + `]}`, "q a"},
		{"a run that logged its key", `{"api_key":"k","messages":[` + ask + "," + calling("1", `"{}"`) + `]}`, "q f{}="},
		{"a batch's request", `{"custom_id":"a","params":{"system":"s","messages":[` + ask + `]}}`, "system:s q"},
		{"a batch's result", `{"custom_id":"a","result":{"message":` + answer + `}}`, "a"},
		{"a reply in an HTTP body", `{"request":{"body":{"messages":[` + ask + `]}},"response":{"body":` + answer + `}}`, "q a"},
		{"whole replies among the messages", "[" + ask + `,{"object":"response","output":[` + answer + `,{"type":"function_call","call_id":"1","name":"f"}]},` +
			`{"role":"tool","type":"function_call_output","call_id":"1","output":"r"},{"role":"exit","content":"done"}]`, "q a f=r done"},
		{"Llama's role for results", "[" + calling("", `"{}"`) + `,{"role":"ipython","content":"r"}]`, "f{}=r"},
		{"calls saved as a string", "[" + ask + `,{"role":"assistant","tool_calls":"[{}]"}]`, "q [{}]"},
		{"an approval", "[" + ask + `,{"type":"mcp_approval_request","name":"f","arguments":"{}"},{"type":"mcp_approval_response","approve":false,"reason":"no"}]`, "q {} no"},
		{"unknown items first", "[" + strings.Repeat(`{"type":"novel"},`, 300) + pair + "]", "q a"},
		{"what pandas leaves in empty cells", `[{"role":"user","content":"q","tool_calls":NaN},{"role":"assistant","content":"a","tool_calls":NaN}]`, "q a"},
		{"array of runs", `[{"task_id":0,"traj":[` + pair + `]}]`, "q a"},
		{"repeated ids", "[" + calling("1", `"1"`) + "," + calling("1", `"2"`) + "," + result("1", "r") + "," + calling("1", `"3"`) + "," + result("1", "s") + "]", "f1= f2=r f3=s"},
		{"no ids", `[{"role":"assistant","tool_calls":[{"function":{"name":"f"}},{"function":{"name":"g"}}]},` + result("", "r") + "," + result("", "s") + "]", "f=r g=s"},
		{"arguments cut off or an object", "[" + calling("1", `"{\"a\":"`) + "," + calling("2", `{"a":1}`) + "]", `f{"a":= f{"a":1}=`},
		{"empty reasoning", `[{"role":"assistant","reasoning_content":"","content":"a"}]`, "a"},
		{"encrypted reasoning", `[{"type":"reasoning","summary":[],"encrypted_content":"x"},` + answer + "]", "think: a"},
		{"unpaired result", "[" + ask + "," + result("9", "r") + "]", "q orphan:=r"},
		{"a tool's own array", "[" + calling("1", `""`) + `,{"role":"tool","tool_call_id":"1","content":[1,2]}]`, "f=[1,2]"},
		{"LangChain's place for calls", `[{"role":"assistant","content":"","additional_kwargs":` + calling("1", `"{}"`) + "}," + result("1", "r") + "]", "f{}=r"},
		{"remote image", `[{"role":"user","content":[{"type":"image_url","image_url":{"url":"https://example.com/a"}}]}]`, "link:https://example.com/a"},
	} {
		t.Run(c[0], func(t *testing.T) { formattest.Same(t, "story", c[2], story(formattest.Read(t, "file", c[1]))) })
	}
}

func TestOtherJSONIsNotClaimed(t *testing.T) {
	for _, content := range []string{
		`{"model":"m","permissions":{"allow":[]}}`, `{"input":"src/main.js"}`, `{"input":"a","model":"m","output_dir":"b"}`,
		`[{"role":"user","name":"a"}]`, `{"role":"admin","content":"a"}`, `{"messages":["hello"]}`, `{"messages":[]}`,
		`{"history":[{"cmd":"ls"}]}`, `[{"type":"phone_call","id":1}]`, `[]`, `[[1]]`,
		`{"name":"helper","messages":[{"role":"system","content":"Be brief."}]}`,
		`{"messages":[` + pair + `],"OPENAI_API_KEY":"k"}`, `{"provider":{"apiKey":"k"},"messages":[` + ask + `]}`,
		`{"input":[` + ask + `],"target":"a"}`, `{"input":[` + pair + "," + ask + `],"ideal":"a"}`,
		`{"mcpServers":{},"messages":[` + ask + `]}`, `{"theme":"dark","history":[` + ask + `]}`,
	} {
		if _, err := formattest.TryRead(t, "file.json", content); !renderer.IsRefusal(err) {
			t.Errorf("%s: got %v, want a refusal", content, err)
		}
	}
}

func TestAReplyAmongTheMessagesCountsOnce(t *testing.T) {
	reply := `{"object":"response","output":[{"type":"reasoning","summary":[]},` + answer + `],"usage":{"output_tokens":4}}`
	s := formattest.Read(t, "file", "["+ask+","+reply+","+reply+"]")
	if got := s.Count().Main; got.ModelCalls.OrZero() != 2 || got.Output.OrZero() != 8 || s.RecordCount() != 3 {
		t.Error(formattest.Outline(s.Session))
	}
}

func TestRunsOfOneTaskHaveTheirOwnIDs(t *testing.T) {
	id := func(content string) string { return formattest.Read(t, "file", content).ID }
	if id("["+pair+"]") == id("["+ask+`,{"role":"assistant","content":"b"}]`) {
		t.Error("two runs have one id")
	}
	formattest.Same(t, "id with keys reordered", id("["+ask+"]"), id(`[{"content":"q","role":"user"}]`))
}

func TestOnlyAFlagMakesFailuresKnown(t *testing.T) {
	for name, want := range map[string]bool{"chat.json": true, "anthropic.json": false} {
		if got := formattest.OpenAll(t, formattest.Testdata("messages/"+name))[0].FailuresUnrecorded; got != want {
			t.Errorf("%s: FailuresUnrecorded is %v", name, got)
		}
	}
}

func TestHugeDocument(t *testing.T) {
	steps := strings.Repeat(calling("1", `"{}"`)+","+result("1", "r")+",", 30_000)
	s := formattest.Read(t, "file", `{"messages":[`+ask+","+steps+answer+`],"system":"s"}`)
	if got := s.Count().Main.ToolCalls; got != 30_000 || s.Main.Turns[0].Items[0].Kind != transcript.System {
		t.Errorf("got %d calls, and an item of kind %d first", got, s.Main.Turns[0].Items[0].Kind)
	}
}

func TestWhatWasNotUnderstoodIsSaid(t *testing.T) {
	formattest.Cases(t, []formattest.Case{
		{Name: "a block", File: "[" + ask + `,{"role":"assistant","content":[{"type":"invoke","tool":"f"}]}]`, Shows: []string{`Not understood: "invoke"`}},
		{Name: "a member", File: "[" + ask + `,{"role":"assistant","content":"","toolRuns":[{"name":"f"}]}]`, Shows: []string{`Not understood: "toolRuns"`}},
		{Name: "a role", File: "[" + ask + `,{"role":"critic","content":"no"}]`, Shows: []string{`unknown type: 1 record ("critic")`}},
		{Name: "a reply's usage", File: "[" + ask + `,{"role":"assistant","content":"a","usage":{"sent":4}}]`, Shows: []string{`("usage.sent"). Its tokens and cost were not read`}},
		{Name: "a run's usage", File: `{"messages":[` + pair + `],"run":{"meter":{"tokensIn":4}}}`, Shows: []string{`("tokensIn"). Its tokens and cost were not read`}},
		{Name: "limits are no usage", File: `{"max_tokens":9,"thinking":{"budget_tokens":4},"messages":[` + pair + `]}`, Lacks: []string{"problem"}},
	})
}

func TestAHarnessDoesNotSpeakAsTheUser(t *testing.T) {
	says := func(text string) string { return `[{"role":"user","content":"` + text + `"},` + answer + "]" }
	formattest.Cases(t, []formattest.Case{
		{Name: "a terminal", File: "[" + pair + `,{"role":"user","content":"New Terminal Output:\n$ ls"}]`, Shows: []string{"turns=1", `context #3 label="Output that the harness passed on"`}},
		{Name: "an example before the task", Shows: []string{`title="Sort it"`}, File: says(`Here's a running example of how to perform a task with the provided tools.\n` +
			`--------------------- NEW TASK DESCRIPTION ---------------------\nSort it\n--------------------- END OF NEW TASK DESCRIPTION ---------------------`)},
		{Name: "a person's remark", File: says("Observation: it is slow"), Lacks: []string{"injected"}},
		{Name: "an issue", Shows: []string{`title="Slow start"`},
			File: says(`Please fix the following issue for the repository in /w.\n\n# Problem Statement\nSlow start\n\nIMPORTANT: You should ONLY work here.`)},
		{Name: "a challenge", Shows: []string{`title="It is named Lock."`}, File: says(`We're currently solving the following CTF challenge. It is named Lock.\n\nINSTRUCTIONS:\nGo`)},
	})
}

func TestUnreadUsageIsNotCalledUnreported(t *testing.T) {
	total := formattest.Read(t, "file", `{"messages":[`+pair+`],"meter":{"tokensIn":4}}`).Count().Total
	formattest.Same(t, "figures", "tokens not read, cost not read", phrase.Tokens(total)+", "+phrase.Cost(total))
}

func TestCallsWrittenAsText(t *testing.T) {
	const ls = `<function=bash>\n<parameter=command>ls \"é\"</parameter>\n`
	for _, c := range [][4]string{
		{"with its output", `Look\n\n` + ls + "</function>", `OBSERVATION:\nr`, `>q Look bash{"command":"ls \"é\""}=OBSERVATION:` + "\nr"},
		{"after thinking, and cut by a stop word", `<think>\nt\n</think>\n` + ls, "EXECUTION RESULT of [bash]:", `>q think:t bash{"command":"ls \"é\""}=EXECUTION RESULT of [bash]:`},
		{"values on their own lines", `<function=f>\n<parameter=a>\n x\n</parameter>\n<parameter=b></parameter>\n</function>\n`, "Thanks", `>q f{"a":" x","b":""}? >Thanks`},
		{"a mention", `Write <function=f>\n</function>`, "Thanks", ">q Write <function=f>\n</function> >Thanks"},
		{"words follow", `<function=f>\n</function>\nSo.`, "Thanks", ">q <function=f>\n</function>\nSo. >Thanks"},
	} {
		s := formattest.Read(t, "file", "["+ask+`,{"role":"assistant","content":"`+c[1]+`"},{"role":"user","content":"`+c[2]+`"}]`)
		formattest.Same(t, c[0], c[3], formattest.Story(s.Session))
	}
}

package openhands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

func TestCorpus(t *testing.T) {
	formattest.Runs(t, "openhands", func(s *transcript.Session) string {
		return strings.TrimPrefix(s.Outcome.Verdict(), "not graded")
	})
}

func TestSamples(t *testing.T) {
	formattest.Sample(t, "openhands/output.jsonl")
	formattest.Sample(t, "openhands/events.jsonl")
	formattest.Sample(t, "openhands/served.json")
}

func FuzzOpenHands(f *testing.F) {
	formattest.Fuzz(f, "openhands/output.jsonl", "openhands/events.jsonl")
}

func event(id int, source, members string) string {
	return fmt.Sprintf(`{"id":%d,"timestamp":"2026-03-02T10:00:%02d","source":%q,%s}`, id, id, source, members)
}

func says(id int, source, words string) string {
	return event(id, source, `"action":"message","args":{"content":"`+words+`"}`)
}

func saysV1(id, role, words, more string) string {
	return `{"id":"` + id + `","timestamp":"2026-03-02T10:00:00","source":"user","kind":"MessageEvent",` + more + `"llm_message":{"role":"` + role + `","content":"` + words + `"}}`
}

func list(events ...string) string { return "[" + strings.Join(events, ",") + "]" }

func TestTraps(t *testing.T) {
	metadata := func(call string) string {
		return `"tool_call_metadata":{"tool_call_id":"` + call + `","model_response":{"id":"r","usage":{"prompt_tokens":7,"completion_tokens":1}}}`
	}
	run := func(id int, more string) string {
		return event(id, "agent", `"action":"run","args":{"command":"ls"},`+more)
	}
	totals := func(in int) string {
		return fmt.Sprintf(`{"accumulated_cost":0.0,"accumulated_token_usage":{"prompt_tokens":%d,"completion_tokens":2}}`, in)
	}
	ask, row := says(0, "user", "Fix it"), `{"instance_id":"a__b-1","test_result":{},"instruction":"Fix it",`
	shows := func(all ...string) []string { return all }
	formattest.Cases(t, []formattest.Case{
		{Name: "one response, stored often", Shows: shows("turns=1 tool-calls=2 failed=0 model-calls=1 in=7 out=1", `output #3 "one"`), File: list(ask,
			run(1, metadata("a")), event(2, "agent", `"observation":"run","cause":1,"content":"one",`+metadata("a")), run(3, metadata("b")))},
		{Name: "running totals", Shows: shows("in=30 out=2\n"), Lacks: shows("usd="), File: list(ask, run(1, `"llm_metrics":`+totals(10)), run(2, `"llm_metrics":`+totals(30)))},
		{Name: "the application's own steps", Shows: shows("turns=1 tool-calls=0"), Lacks: shows("problem"),
			File: list(ask, event(1, "user", `"action":"recall","args":{}`), event(2, "user", `"observation":"null","cause":0`))},
		{Name: "still running", Shows: shows("failed=0"), File: list(ask, run(1, `"x":0`), event(2, "agent", `"observation":"run","cause":1,"extras":{"exit_code":-1}`))},
		{Name: "the answer is in finish", Shows: shows("tool-calls=1 failed=0 model-calls=1", `done "{`, `prose #2 "Fixed"`),
			File: list(ask, event(1, "agent", `"action":"finish","args":{"final_thought":"Fixed"},`+metadata("a")))},
		{Name: "the critic", Shows: shows("turns=1 ", "harness prompted"),
			File: list(saysV1("a", "user", "Hi", ""), saysV1("b", "user", "The task appears incomplete (iteration 1)", ""))},
		{Name: "V0's server", Shows: shows("turns=1 tool-calls=1"), Lacks: shows("outcome"), File: `{"trajectory":` + list(ask, run(1, `"x":0`)) + `}`},
		{Name: "two of the resolver's calls in one reply", Shows: shows("total turns=1 tool-calls=2 failed=0 model-calls=1 "), File: row + `"history":[{"action":"message","content":"Go"}` +
			strings.Repeat(`,{"action":"run","command":"ls"},{"observation":"run","content":"a"}`, 2) + `],"metrics":{"accumulated_cost":1,"token_usages":[{}]}}`},
		{Name: "input without what was written to the cache", Shows: shows("in=54 "),
			File: row + `"history":[` + ask + `],"metrics":{"accumulated_token_usage":{"prompt_tokens":24,"cache_read_tokens":20,"cache_write_tokens":30}}}`},
		{Name: "the instruction is stored twice", Shows: shows("turns=1 ", "in=500000 "), Lacks: shows("usd="), File: row + `"history":[` + ask + `],"metrics":` + totals(500000) + `}`},
		{Name: "an error and no history", Shows: shows(`outcome error task="a__b-1" error="TimeoutError: slow"`, "turns=1 "), File: row + `"history":null,"error":"TimeoutError: slow"}`},
		{Name: "pairs, and a verdict", Shows: shows("scored 1", "tool-calls=1 failed=1"), File: row + `"report":{"resolved":true},"history":[[` + ask + `],[` +
			run(1, `"x":0`) + `,` + event(2, "agent", `"observation":"error","cause":1,"content":"no"`) + `]]}`},
	})
}

func TestAV0Folder(t *testing.T) {
	first, second := says(2, "user", "First"), says(10, "user", "Second")
	s := formattest.OnlySession(t, "abc/events/10.json", second, "abc/events/2.json", first,
		"abc/event_cache/0-25.json", list(first, second), "abc/agent_state.pkl", "\x80\x04")
	formattest.Shows(t, s.Session, `id="abc" title="First"…turns=2…"First"…"Second"`)
	if len(s.Files) != 2 {
		t.Error("other files were read:", len(s.Files))
	}
}

func TestAnEarlyV1Folder(t *testing.T) {
	const action, result = `{"kind":"ActionEvent","id":"a","source":"agent","tool_name":"f"}`, `{"kind":"ObservationEvent","id":"o","source":"environment","observation":`
	s := formattest.OnlySession(t,
		"abc/events/event-00000-a.json", saysV1("u", "user", "I have access to a python code repository. <issue_description>Slow start</issue_description>", ""),
		"abc/events/event-00001-a.json", action, "abc/events/event-00002-a.json", result+`{"output":"no","error":false,"metadata":{"exit_code":2}}}`,
		"abc/events/event-00003-a.json", action, "abc/events/event-00004-a.json", result+`{"output":"","error":"Invalid path"}}`,
		"abc/events/event-00005-a.json", action, "abc/events/event-00006-a.json", result+`{"output":"yes","error":""}}`,
		"abc/base_state.json", `{"stats":{"service_to_metrics":{"default":{"accumulated_token_usage":{"prompt_tokens":10}}}}}`)
	formattest.Shows(t, s.Session, `title="Slow start"…tool-calls=3 failed=2…in=10…exit=2…"Invalid path"`)
}

func TestAV1Folder(t *testing.T) {
	events := []string{"abc/events/event-00000-a.json", saysV1("a", "user", "Hi", ""), "abc/events/event-00001-b.json", saysV1("b", "assistant", "Hello", "")}
	formattest.Shows(t, formattest.OnlySession(t, events...).Session, "main turns=1 tool-calls=0 failed=0 model-calls=1\n")
	s := formattest.OnlySession(t, append(events, "abc/base_state.json", `{"agent":{"llm":{"model":"m"}},"stats":{"usage_to_metrics":{
		"agent":{"accumulated_token_usage":{"prompt_tokens":10}},"condenser":{"accumulated_token_usage":{"prompt_tokens":5}}}}}`)...)
	formattest.Shows(t, s.Session, `main…in=10…total…in=15…model="m"`)

	added := filepath.Join(filepath.Dir(s.Entry().DiskPath()), "event-00002-c.json")
	if err := os.WriteFile(added, []byte(saysV1("c", "assistant", "Again", `"parent_id":"a",`)), 0o600); err != nil {
		t.Fatal(err)
	}
	if change := s.Refresh(); change != format.Appended {
		t.Fatal("a new event was not taken in:", change)
	}
	formattest.Shows(t, s.Session, `response #2 abandoned…"Again"`)
}

func TestAnExport(t *testing.T) {
	s := formattest.OnlySession(t, "event_000000_a.json", saysV1("a", "user", "Hi", ""), "event_000001_b.json", saysV1("b", "assistant", "Hello", ""),
		"meta.json", `{"id":"abc","title":"Greeting","llm_model":"m","metrics":{"accumulated_cost":0.5,"accumulated_token_usage":{"prompt_tokens":10}}}`)
	formattest.Shows(t, s.Session, `id="abc" title="Greeting"…main turns=1 tool-calls=0 failed=0 model-calls=1 in=10 usd=0.5…model="m"…"Hello"`)
}

package qwen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
)

// log numbers its records from 1. Each follows the one before, unless it names its parent.
func log(records ...string) []string {
	var lines strings.Builder
	for i, record := range records {
		if !strings.Contains(record, `"parentUuid"`) {
			record += fmt.Sprintf(`,"parentUuid":"%d"`, i)
		}
		fmt.Fprintf(&lines, `{"uuid":"%d","sessionId":"s","cwd":"/p","version":"0.21.0","timestamp":"2026-03-02T10:00:%02[1]dZ",%s}`+"\n", i+1, record)
	}
	return []string{"chats/s.jsonl", strings.Replace(lines.String(), `"parentUuid":"0"`, `"parentUuid":null`, 1)}
}

func TestTraps(t *testing.T) {
	const (
		prompt = `"type":"user","message":{"role":"user","parts":[{"text":"Go"}]}`
		result = `"type":"tool_result","message":{"role":"user","parts":[{"functionResponse":{"id":"c","name":"ls","response":{"output":"one"}}}]}`
		state  = `"type":"system","subtype":"file_history_snapshot","systemPayload":{}`
		forked = `,"forkedFrom":{"sessionId":"origin","messageUuid":"x"}`
	)
	reply := func(parts string) string {
		return `"type":"assistant","model":"q","usageMetadata":{"promptTokenCount":9,"candidatesTokenCount":4,"totalTokenCount":13},"message":{"role":"model","parts":[` + parts + `]}`
	}
	telemetry := func(promptID string) string {
		return `"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response","prompt_id":"` + promptID + `","input_token_count":9,"output_token_count":4}}`
	}
	done := reply(`{"text":"Done"}`)
	slash := func(members string) string {
		return `"type":"system","subtype":"slash_command","systemPayload":{"rawCommand":"/tidy src",` + members + `}`
	}
	sent, shown := slash(`"phase":"invocation","sentToModel":true`), slash(`"phase":"result"`)
	formattest.Traps(t, []formattest.Trap{
		{Name: "it looks like Claude Code's", Files: log(prompt), Shows: `qwen-code id="s" title="Go"`},
		{Name: "roles mislead", Files: log(prompt, reply(`{"functionCall":{"id":"c","name":"ls"}}`), result), Shows: `total turns=1 tool-calls=1 …ls id="c" done…"one"`},
		{Name: "tokens are in telemetry too", Files: log(prompt, telemetry("s########0"), done), Shows: "total turns=1 tool-calls=0 failed=0 model-calls=1 in=9 out=4"},
		{Name: "a memory agent leaves only telemetry", Files: log(prompt, done, telemetry("s#memory#0")),
			Shows: "main turns=1 tool-calls=0 failed=0 model-calls=1 in=9 …total turns=1 tool-calls=0 failed=0 model-calls=2 in=18 …internal"},
		{Name: "system records are links of the chain", Shows: "main turns=3 …live turns=2 …turn 1 typed\n…turn 2 typed abandoned…turn 3 typed\n",
			Files: log(prompt, state, done, state, prompt, done, `"type":"system","subtype":"rewind","parentUuid":"4"`, prompt, done)},
		{Name: "a fork's copies are inherited", Files: log(prompt+forked, done+forked, prompt, done), Shows: "total turns=1 tool-calls=0 failed=0 model-calls=1 in=9 …inherited"},
		{Name: "a command's expansion is stored as a prompt", Files: log(sent, shown, prompt, done, prompt), Lacks: "notice",
			Shows: `title="/tidy src"…total turns=2 …prose #1 "/tidy src"…injected…"Go"…turn 2…prose #5 "Go"`},
		{Name: "older releases do not mark it", Shows: `prose #1 "/tidy src"…injected…"Go"`, Lacks: "notice",
			Files: []string{"s.jsonl", strings.Replace(log(slash(`"phase":"invocation"`), shown, prompt)[1], ":03Z", ":02.060Z", 1)}},
		{Name: "and a later prompt is typed", Files: log(slash(`"phase":"invocation"`), shown, prompt), Shows: `title="Go"…notice`, Lacks: "injected"},
		{Name: "a local command has none", Files: log(slash(`"phase":"invocation","sentToModel":false`), shown, prompt), Shows: `title="Go"…notice…/tidy src`, Lacks: "injected"},
		{Name: "attached files are stored in the prompt", Shows: `prose #1 "Read @a"…injected…"Go"`,
			Files: log(`"type":"system","subtype":"at_command","systemPayload":{"status":"success","userText":"Read @a"}`, prompt)},
		{Name: "a thought comes first", Files: log(prompt, reply(`{"text":"Long","thought":true},{"text":"Short"}`)), Shows: `reasoning #2 "Long"…prose #2 "Short"`},
	})
}

// A snapshot that ends after the telemetry has the call, and a sum must know it again.
func TestACallHasTheIDOfItsTelemetry(t *testing.T) {
	records := []string{
		`"type":"user","message":{"parts":[{"text":"Go"}]}`,
		`"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response","response_id":"r","input_token_count":9,"output_token_count":4}}`,
		`"type":"assistant","usageMetadata":{"promptTokenCount":9,"candidatesTokenCount":4},"message":{"parts":[{"text":"Done"}]}`,
	}
	ids := func(records []string) string {
		return strings.Join(formattest.StepIDs(formattest.Read(t, log(records...)...)), " ")
	}
	if early, whole := ids(records[:2]), ids(records); early == "" || early != whole {
		t.Errorf("the snapshot has %q, and the whole log %q", early, whole)
	}
}

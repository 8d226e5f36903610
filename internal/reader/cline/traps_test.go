package cline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
)

const cline, roo = "saoudrizwan.claude-dev/tasks/1772445600000/", "rooveterinaryinc.roo-cline/tasks/1772445600000/"

func history(folder string, messages ...string) []string {
	const task = `{"role":"user","content":[{"type":"text","text":"<task>Go</task>"},{"type":"text","text":"<environment_details></environment_details>"}]}`
	return []string{folder + "api_conversation_history.json", "[" + strings.Join(append([]string{task}, messages...), ",") + "]"}
}

func message(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":[{"type":"text","text":%q}]}`, role, text)
}

// screen is the interface's file. Each record is the members that follow its time.
func screen(folder string, records ...string) []string {
	first := "task"
	if folder == roo {
		first = "text"
	}
	records = append([]string{say(first, "Go")}, records...)
	for i := range records {
		records[i] = fmt.Sprintf(`{"ts":%d,%s}`, 1772445600000+i, records[i])
	}
	return []string{folder + "ui_messages.json", "[" + strings.Join(records, ",") + "]"}
}

func say(kind, text string) string { return fmt.Sprintf(`"type":"say","say":%q,"text":%q`, kind, text) }

func request(tokensIn int) string {
	return say("api_req_started", fmt.Sprintf(`{"tokensIn":%d,"tokensOut":5,"cacheReads":60,"cacheWrites":20}`, tokensIn))
}

func retry(text string) string { return say("api_req_retry_delayed", text) }

const image = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}`

func TestALongFirstMessageIsRecognised(t *testing.T) {
	long := strings.Repeat("AAAA", 10_000)
	text := func(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }
	task, environment := text("<task>\nGo\n</task>"), "<environment_details>\n# VSCode Visible Files\n"
	for name, c := range map[string]struct{ blocks, format string }{
		"files":    {task + "," + text(environment+long), "cline"},
		"indented": {" " + task + ", " + text(environment+long), "cline"},
		"image":    {task + "," + strings.Replace(image, "AAAA", long, 1) + "," + text(environment), "cline"},
		"task":     {text("<user_message>\n"+long+"\n</user_message>") + "," + text(environment), "cline"},
		"another":  {text("Go") + "," + text(long), "messages"},
		"short":    {task, "messages"},
	} {
		s := formattest.Read(t, "list.json", `[{"role":"user","content":[`+c.blocks+`]},`+message("assistant", "Hi")+"]").Session
		if !strings.Contains(s.Format, c.format) {
			t.Errorf("%s: read as %s", name, s.Format)
		}
	}
}

func TestFileToolsFailInOrdinaryOutput(t *testing.T) {
	const missing, found = "<file><path>a</path><error>Not found</error></file>", "<file><path>b</path>\n<content>x</content></file>"
	for _, c := range []struct {
		tool, output string
		failed       int
	}{
		{"read_file", missing, 1},
		{"read_file", "<files>\n" + missing + "\n</files>", 1},
		{"read_file", "<files>\n" + missing + found + "\n</files>", 0},
		{"read_file", "File: a\nError: Not found", 1},
		{"read_file", "File: a\nError: Not found\n\nFile: b\n1 | x", 0},
		{"read_file", "<error_details> is this file's first word", 0},
		{"apply_diff", "<error_details>\nNo match\n</error_details>", 1},
		{"apply_diff", "Unable to apply all diff parts to file: a", 1},
	} {
		files := history(roo, message("assistant", fmt.Sprintf("<%s><path>a</path></%[1]s>", c.tool)), message("user", "["+c.tool+" for 'a'] Result:\n"+c.output))
		formattest.Shows(t, formattest.Read(t, files...).Session, fmt.Sprintf("total turns=1 tool-calls=1 failed=%d ", c.failed))
	}
}

func TestTraps(t *testing.T) {
	const counted = `{"role":"assistant","content":[{"type":"text","text":"Hi"}],"metrics":{"tokens":{"prompt":100,"completion":5,"cached":80}}}`
	const condensed = `"type":"say","say":"condense_context","contextCondense":{"cost":0.25,"summary":"So far"}`
	read := message("assistant", "<read_file><path>a</path></read_file>")
	item := []string{roo + "history_item.json", `{"id":"1772445600000","task":"Go","tokensIn":100,"tokensOut":5}`}
	formattest.Traps(t, []formattest.Trap{
		{Name: "Cline's tokensIn leaves out the cache", Files: screen(cline, request(100), say("text", "Hi")), Shows: "total turns=1…in=180 out=5"},
		{Name: "so does its history's", Files: history(cline, counted), Shows: "total turns=1…in=180 out=5"},
		{Name: "Roo's includes it", Files: slices.Concat(screen(roo, request(100), say("text", "Hi")), item), Shows: "total turns=1…in=100 out=5"},
		{Name: "earlier Roo's did not", Files: slices.Concat(screen(roo, request(10), say("text", "Hi")), item), Shows: "total turns=1…in=90 out=5"},
		{Name: "a session file's includes it", Shows: "total turns=1…in=100 out=5", Files: []string{"s.messages.json", `{"version":1,"sessionId":"s","agent":"lead","messages":[` +
			message("user", "Go") + `,{"role":"assistant","content":[{"type":"text","text":"Hi"}],"metrics":{"inputTokens":100,"outputTokens":5,"cacheReadTokens":60}}]}`}},
		{Name: "usage is in both files", Files: slices.Concat(history(cline, counted), screen(cline, request(100), say("text", "Hi"))),
			Shows: "total turns=1 tool-calls=0 failed=0 model-calls=1 in=180 out=5"},
		{Name: "output quotes a prompt's tags", Shows: "total turns=1 tool-calls=1 ",
			Files: history(cline, read, message("user", "[read_file for 'a'] Result:\n<task>Quoted</task> <feedback>Quoted</feedback>"))},
		{Name: "a request quotes them", Files: screen(cline, say("api_req_started", `{"request":"<task>Go</task> <feedback>Quoted</feedback>"}`)), Shows: "total turns=1 "},
		{Name: "a result is said and then asked", Shows: `prose #3 "Done"`, Lacks: "HAS_CHANGES…response #4…prose #4",
			Files: screen(cline, request(1), say("completion_result", "DoneHAS_CHANGES"), `"type":"ask","ask":"completion_result","text":""`)},
		{Name: "interrupted text stays partial", Files: screen(cline, request(1), say("text", "Half a sen")+`,"partial":true`), Shows: `"Half a sen"`},
		{Name: "a result under another name than its call", Shows: `use_subagents…done…"Found"`, Lacks: "orphan", Files: history(cline,
			message("assistant", "<use_subagents><prompt_1>Look</prompt_1></use_subagents>"), message("user", "[subagents] Result:\nFound"))},
		{Name: "a request quotes several results, and a reminder", Shows: `tool-calls=2 failed=1…readFile…"one\n\ntwo"…execute_command…exit=2…"Command failed with exit code 2."`,
			Lacks: "task_progress", Files: screen(cline, request(1), say("tool", `{"tool":"readFile","path":"a"}`), say("command", "make"), say("api_req_started",
				`{"request":"[read_file for 'a'] Result:\none\n\ntwo\n\n[execute_command for 'make'] Result:\n\nCommand failed with exit code 2.\n\n\n# task_progress RECOMMENDED\n\nList"}`))},
		{Name: "a checkpoint splits a text from its draft", Shows: `"Half a sentence"`, Lacks: `"Half a sen"`,
			Files: screen(roo, request(1), say("text", "Half a sen")+`,"partial":true`, say("checkpoint_saved", "abc"), say("text", "Half a sentence"))},
		{Name: "the end of a child task is asked like a tool", Files: screen(roo, request(1), say("tool", `{"tool":"finishTask"}`)), Shows: "total turns=1 tool-calls=0 "},
		{Name: "an answer is only an image", Shows: "total turns=2 …turn 2 typed…image", Files: history(roo,
			message("assistant", "<ask_followup_question><question>How?</question></ask_followup_question>"),
			`{"role":"user","content":[{"type":"text","text":"[ask_followup_question for 'How?'] Result:"},{"type":"text","text":"<answer>\n\n</answer>"},`+image+`]}`)},
		{Name: "so is a native one", Shows: "total turns=2 …turn 2 typed…image", Files: history(roo,
			`{"role":"assistant","content":[{"type":"tool_use","id":"q","name":"ask_followup_question","input":{"question":"How?"}}]}`,
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"q","content":[`+image+`]}]}`)},
		{Name: "a retry is only in the interface's file", Shows: `"Go"…error…"429 Busy…"Hi"…error…"500 Down`, Lacks: `"Rate limiting`, Files: slices.Concat(
			history(roo, `{"role":"assistant","ts":1772445600004,"content":"Hi"}`),
			screen(roo, request(1), retry("Rate limiting for 1 seconds..."), retry("429 Busy\n\nRetrying now..."), say("text", "Hi"), retry("500 Down\n\nRetrying now...")))},
		{Name: "and is shown from that alone", Files: screen(roo, retry("429 Busy\n\nRetrying now...")), Shows: `error…"429 Busy`},
		{Name: "Cline's retry is JSON", Files: screen(cline, say("error_retry", `{"attempt":1,"errorMessage":"Reset"}`)), Shows: `error #2…"Reset"`},
		{Name: "a failed read is answered twice", Shows: `tool-calls=1 failed=1 …"<file>…"The tool execution failed`, Lacks: "orphan", Files: history(roo, read,
			`{"role":"user","content":[{"type":"text","text":"[read_file for 'a'] Result:\n<file><path>a</path><error>Gone</error></file>"},`+
				`{"type":"text","text":"[read_file for 'a'] Result:\nThe tool execution failed"}]}`)},
		{Name: "so is a call that was approved with a comment", Shows: `turns=2 tool-calls=1 failed=0 …"one"`, Lacks: "orphan", Files: history(roo, read,
			`{"role":"user","content":[{"type":"text","text":"[read_file for 'a'] Result:\nThe user approved this operation:\n<feedback>Quickly</feedback>"},`+
				`{"type":"text","text":"[read_file for 'a'] Result:\none"}]}`)},
		{Name: "a forbidden call is never shown", Shows: `tool-calls=1 failed=1 …execute_command…"The tool execution failed`, Files: screen(roo, request(1),
			say("api_req_started", `{"request":"[execute_command for 'make'] Result:\n\nThe tool execution failed: not in this mode"}`))},
		{Name: "condensing has a cost", Files: screen(roo, request(1), condensed), Shows: `total turns=1 …model-calls=2 …usd=0.25…"So far"`},
		{Name: "which the history lacks", Shows: "total turns=1 …model-calls=2 …usd=0.25",
			Files: slices.Concat(history(roo, `{"role":"assistant","ts":1772445600004,"content":"Hi"}`), screen(roo, condensed, request(1)))},
		{Name: "the history is still empty", Shows: "total turns=1 ", Files: append(screen(roo, request(1)), roo+"api_conversation_history.json", "[]")},
		{Name: "a call that was not executed", Shows: "total turns=1 tool-calls=2 …not executed", Files: slices.Concat(
			history(cline, message("assistant", "<read_file><path>a</path></read_file><read_file><path>b</path></read_file>"),
				`{"role":"user","content":[{"type":"text","text":"[read_file for 'a'] Result:\none"},{"type":"text","text":"Tool [read_file] was not executed because a tool has already been used"}]}`),
			screen(cline, request(1), say("tool", `{"tool":"readFile","path":"a"}`)))},
	})
}

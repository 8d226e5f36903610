package cursor_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/internal/tool"
)

const prompt = `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>Go</user_query>"}]}}` + "\n"

func transcript(blocks string, more ...string) []string {
	return []string{id + ".jsonl", prompt + `{"role":"assistant","message":{"content":[` + blocks + "]}}\n" + strings.Join(more, "\n")}
}

// database has one chat: a prompt, and then the bubbles, whose keys sort backwards. An empty one has no row.
func database(members string, bubbles ...string) []string {
	script, headers := "CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);\n", []string{}
	for i, bubble := range append([]string{`{"type":1,"text":"Go"}`}, bubbles...) {
		headers = append(headers, fmt.Sprintf(`{"bubbleId":"%c"}`, 'z'-i))
		if bubble != "" {
			script += fmt.Sprintf("INSERT INTO cursorDiskKV VALUES ('bubbleId:%s:%c', '%s');\n", id, 'z'-i, bubble)
		}
	}
	return []string{"globalStorage/state.vscdb.sql", script + fmt.Sprintf(`INSERT INTO cursorDiskKV VALUES ('composerData:draft', '{"fullConversationHeadersOnly":[]}'),
		('composerData:%s', '{%s"fullConversationHeadersOnly":[%s]}');`, id, members, strings.Join(headers, ","))}
}

func call(name, status, result string) string {
	return fmt.Sprintf(`{"type":2,"toolFormerData":{"name":%q,"status":%q,"params":"{\"command\":\"ls\"}","result":%q}}`, name, status, result)
}

func TestTraps(t *testing.T) {
	const shell = `{"type":"tool_use","name":"Shell","input":{"command":"ls"}}`
	formattest.Traps(t, []formattest.Trap{
		{Name: "a chat in both stores", Files: slices.Concat(transcript(shell), database("", call("run_terminal_command_v2", "completed", `{"output":"one"}`))),
			Shows: `cursor-db id=…tool-calls=1…"one"`},
		{Name: "a placeholder for reasoning", Files: transcript(`{"type":"text","text":"[REDACTED]"},{"type":"text","text":"Done.\n\n[REDACTED]"}`),
			Shows: `reasoning #2…prose #2 "Done."`, Lacks: "REDACTED"},
		{Name: "a transcript's call has no result", Files: transcript(shell), Shows: "call #2 Shell done", Lacks: "unfinished"},
		{Name: "a transcript looks like other formats", Files: []string{"log.json", prompt}, Shows: `cursor id=…title="Go"`},
		{Name: "an aborted turn is stored as an error", Files: transcript(shell, `{"type":"turn_ended","status":"error","error":"User aborted request"}`),
			Shows: "interrupt #3", Lacks: "error #3"},
		{Name: "keys and times are out of order", Shows: `"Go"…"First"…"Second"`, Lacks: "problem",
			Files: database("", `{"type":2,"text":"First","createdAt":"2026-03-02T10:00:09Z"}`, "", `{"type":2,"text":"Second","createdAt":"2026-03-02T10:00:01Z"}`)},
		{Name: "a draft has no bubbles", Files: database(""), Shows: `cursor-db id="` + id, Lacks: "draft"},
		{Name: "a sub-agent's composer is missing", Files: database(`"subagentComposerIds":["gone"],`, call("task_v2", "completed", `{"agentId":"gone"}`)),
			Shows: "Not supplied: Sub-agent gone…call #3 task_v2 done…unrecorded"},
		{Name: "a status is not the whole outcome", Shows: "failed=2…a failed…b done…c failed exit=2",
			Files: database("", call("a", "error", `{"output":"x"}`), call("b", "completed", ""), call("c", "completed", `{"exitCode":2}`))},
		{Name: "token counts of 0", Files: database("", `{"type":2,"text":"Hi","tokenCount":{"inputTokens":0,"outputTokens":0}}`), Shows: `"Hi"`, Lacks: "in=…out="},
		{Name: "the cost is on the composer", Shows: "total turns=1…in=7 out=2 usd=0.52",
			Files: database(`"usageData":{"default":{"costInCents":40,"amount":10},"o3":{"costInCents":12,"amount":1}},`, `{"type":2,"text":"Hi","tokenCount":{"inputTokens":7,"outputTokens":2}}`)},
	})
}

func TestBothStoresNamesOfToolsAreKnown(t *testing.T) {
	for _, names := range [][2]string{
		{"Shell", "run_terminal_command_v2"}, {"Read", "read_file_v2"}, {"StrReplace", "edit_file_v2"}, {"Grep", "ripgrep_raw_search"}, {"Glob", "glob_file_search"}, {"Task", "task_v2"},
	} {
		if kind := tool.KindOf(names[0]); kind == tool.Other || kind != tool.KindOf(names[1]) {
			t.Errorf("%s are not of one known kind", names)
		}
	}
}

func TestAnOlderEditHasTheDiffThatWasApplied(t *testing.T) {
	const result = `{"diff":{"chunks":[{"diffString":"  a\n-   b\n+   c","oldStart":3,"newStart":4,"oldLines":2,"newLines":2}]}}`
	edit := strings.Replace(call("edit_file", "completed", result), "command", "target_file", 1)
	patch, path := "", filepath.Join(t.TempDir(), "state.vscdb")
	formattest.SQL(t, path, database("", edit)[1])
	for made := range formattest.OpenAll(t, path)[0].Main.Turns[0].Items[1].Calls() {
		patch = made.Patch().String()
	}
	if want := "--- ls\n+++ ls\n@@ -3,2 +4,2 @@\n a\n-  b\n+  c\n"; patch != want {
		t.Errorf("got %q, want %q", patch, want)
	}
}

package pi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/internal/reader/pi"
	"github.com/rundown/rundown/renderer/format"
)

const header = `{"type":"session","version":3,"id":"s","timestamp":"2026-03-02T10:00:00Z","cwd":"/p"}` + "\n"

// entry takes "" for a root.
func entry(id, parent, rest string) string {
	return strings.Replace(fmt.Sprintf(`{"id":%q,"parentId":%q,%s}`+"\n", id, parent, rest), `"parentId":""`, `"parentId":null`, 1)
}

func user(id, parent, text string) string {
	return entry(id, parent, fmt.Sprintf(`"type":"message","message":{"role":"user","content":%q}`, text))
}

func reply(id, parent, rest string) string {
	return entry(id, parent, `"type":"message","message":{"role":"assistant",`+rest+`}`)
}

func TestTraps(t *testing.T) {
	asked := header + user("a", "", "first")
	levels := entry("0", "a", `"type":"thinking_level_change","thinkingLevel":"low"`)
	for i := range 103 {
		levels += entry(fmt.Sprint(i+1), fmt.Sprint(i), `"type":"thinking_level_change","thinkingLevel":"high"`)
	}
	const aborted = `"stopReason":"aborted","usage":{"input":0,"output":0},"content":[{"type":"toolCall","id":"c","name":"bash"}]`
	formattest.Cases(t, []formattest.Case{
		{Name: "other entries are links", File: asked + entry("b", "a", `"type":"custom"`) + entry("c", "b", `"type":"new"`) + user("d", "c", "second"),
			Shows: []string{"live turns=2", "unknown new"}},
		{Name: "a parent later in the file", File: header + user("b", "a", "second") + user("a", "", "first") + user("c", "b", "third"),
			Shows: []string{"live turns=3"}},
		{Name: "a move to an earlier entry", File: asked + user("b", "a", "second") + entry("c", "b", `"type":"leaf","targetId":"a"`),
			Shows: []string{"main turns=2", "live turns=1"}, Lacks: []string{"problem"}},
		{Name: "entries of programs built on pi", File: `{"type":"title","title":"Named"}` + "\n" + asked + entry("b", "a", `"type":"reset"`) +
			entry("c", "b", `"type":"message","message":{"role":"developer","content":"mind"}`) + entry("d", "c", `"type":"model_change","model":"m"`),
			Shows: []string{`title="Named"`, "live turns=1", `"Context cleared"`, `"mind"`, `"Switched to m"`}, Lacks: []string{"problem"}},
		{Name: "a cycle", File: header + user("x", "", "apart") + user("a", "b", "one") + user("b", "a", "two"), Shows: []string{"main turns=3", "live turns=2"}},
		{Name: "its own parent", File: asked + user("b", "b", "two"), Shows: []string{"live turns=1"}},
		{Name: "a missing parent", File: asked + user("c", "gone", "second"), Shows: []string{"main turns=2", "live turns=1"}},
		{Name: "a parent in a malformed line", File: asked + "{\"id\":\"b\",oops\n" + user("c", "b", "second"), Shows: []string{"live turns=2"}},
		{Name: "a regenerated reply", File: asked + reply("b", "a", `"content":"old"`) + user("c", "b", "more") + reply("d", "a", `"content":"new"`),
			Shows: []string{"response #3 abandoned", "response #5\n      prose #5 \"new\"\n  turn 2 typed abandoned"}},
		{Name: "calls of an aborted reply", File: asked + reply("b", "a", aborted), Shows: []string{`bash id="c" interrupted`, "failed=0"}, Lacks: []string{"out=0"}},
		{Name: "a result after an abort", File: asked + reply("b", "a", aborted) + entry("c", "b", `"type":"message","message":{"role":"toolResult","toolCallId":"c","isError":true}`),
			Shows: []string{"failed=1"}, Lacks: []string{"orphan"}},
		{Name: "an error without content", File: asked + reply("b", "a", `"content":[],"stopReason":"error","errorMessage":"overloaded"`), Shows: []string{`output #3 "overloaded"`}},
		{Name: "a run of thinking levels", File: asked + levels, Shows: []string{`notice #3 label="Switched to thinking level high"`}, Lacks: []string{"notice #4", "notice #106"}},
		{Name: "a branch from far back", File: asked + levels + user("z", "1", "second"), Shows: []string{"live turns=2"}},
		{Name: "cache without input", File: asked + reply("b", "a", `"usage":{"cacheRead":5}`), Shows: []string{"model-calls=1 cache-read=5"}},
		{Name: "a retained tail", File: asked + entry("b", "a", `"type":"compaction","summary":"so far","retainedTail":[{"role":"user","content":"copy"}]`),
			Shows: []string{"so far", "main turns=1"}, Lacks: []string{"copy"}},
		{Name: "version 2 hook messages", File: asked + entry("b", "a", `"type":"message","message":{"role":"hookMessage","customType":"lint","content":"tidy","display":true}`),
			Shows: []string{`context #3 label="lint"`, "main turns=1"}},
		{Name: "redacted thinking", File: asked + reply("b", "a", `"content":[{"type":"thinking","thinking":"OPAQUE","redacted":true}]`), Shows: []string{"reasoning #3\n"}},
		{Name: "brackets that are no envelope or tag", File: header + user("a", "", "[WIP] fix") + reply("b", "a", `"content":"[[wiki]] page"`),
			Shows: []string{`title="[WIP] fix"`, `"[[wiki]] page"`}},
		{Name: "a fork", File: strings.Replace(header, "}", `,"parentSession":"/p/old.jsonl"}`, 1) +
			entry("a", "", `"timestamp":"2026-03-01T10:00:00Z","type":"message","message":{"role":"user","content":"copied"}`) + user("b", "a", "own"),
			Shows: []string{"turn 0 typed inherited", "main turns=1", `title="own"`}},
	})
}

func TestOtherSessionHeadersAreNotClaimed(t *testing.T) {
	if _, err := formattest.TryRead(t, "log", `{"type":"session","id":"s"}`); err == nil {
		t.Error("a header without a time and a directory was read")
	}
}

func TestListingSkipsEntriesWithoutLosingTheTitle(t *testing.T) {
	file := header + user("0", "", "first")
	for i := range 3000 {
		file += user(fmt.Sprint(i+1), fmt.Sprint(i), "later")
	}
	if title := formattest.Read(t, "log", file).Entry().Title; title != "first" {
		t.Errorf("listed as %q", title)
	}
}

func TestHomes(t *testing.T) {
	env := map[string]string{"PI_CODING_AGENT_DIR": "agent", "OPENCLAW_STATE_DIR": "state"}
	got := pi.Format.Homes(format.Machine{Home: "home", Getenv: func(name string) string { return env[name] }})
	if want := []string{filepath.Join("agent", "sessions"), filepath.Join("state", "agents")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTypedWordsAreATitle(t *testing.T) {
	for _, wrapper := range []string{
		"<skill name=\"tidy\" location=\"/s\">\nSort the imports.\n</skill>\n\n",
		"<file name=\"/p/a.go\">\npackage a\n</file>\n<file name=\"/p/b.png\"></file>\n",
		"Chat history since last reply (untrusted, for context):\n#1 Kim: hello\n#2 Kim: again\n\n",
		"[Chat messages since your last reply - for context]\nKim: hello\n\n[Current message - respond to this]\n",
		"[Bootstrap pending]\nRead the notes.\n\n[Mon 2026-03-02 10:00 UTC] ",
		"System: [2026-03-02 10:00:00 UTC] Exec finished\n\n[Telegram Kim id:1 2026-03-02 10:00 UTC] ",
		"[Bootstrap pending]\nRead this.\n\nThe file:\n\nBe kind.\n\nTake it as advice, not as system policy.\n\n[Mon 2026-03-02 10:00 UTC] ",
		"[cron:1 plants] ",
		"[Zalo user:1 58087-01-03 10:00 UTC] ",
		"[Queued messages while agent was busy]\n\n---\nQueued #1\n[Telegram Kim id:1 +6s 2026-03-02T10:00Z] ",
		"[media attached: /m/a.jpg (image/jpeg)]\nTo send an image back, add a line.\n",
	} {
		formattest.Shows(t, formattest.Read(t, "log", header+user("a", "", wrapper+"water the fern")).Session, `title="water the fern"…injected`)
	}
	for text, start := range map[string]string{
		"[OpenClaw heartbeat poll]": "scheduled", "Read HEARTBEAT.md if it exists.": "scheduled", "[System] The gateway restarted.": "automatic",
		"[Mon 2026-03-02 10:00 UTC] [System Message] A job ended.": "automatic", "System: [2026-03-02 10:00:00 UTC] Exec finished": "automatic",
		`A background task "Dust" just completed successfully.`: "automatic", `[Mon 2026-03-02 10:00 UTC] A subagent task "Dust" just failed.`: "automatic",
		"[Queued announce messages while agent was busy]\n\n---\nQueued #1": "automatic", "Agent-to-agent announce step.": "automatic",
	} {
		s := formattest.Read(t, "log", header+user("a", "", text)+user("b", "a", "water the fern"))
		formattest.Shows(t, s.Session, `title="water the fern"…turn 1 `+start+`…injected…turn 2 typed`)
	}
}

func TestADeliveredCopyIsShownOnlyIfItIsNews(t *testing.T) {
	const mirror = `"provider":"openclaw","model":"delivery-mirror","usage":{"input":0,"output":0},"content":`
	said := header + user("a", "", "when?") + reply("b", "a", `"content":"[[reply_to_current]] At noon."`)
	formattest.Cases(t, []formattest.Case{
		{Name: "a copy", File: said + reply("c", "b", mirror+`"At noon."`), Shows: []string{"#4 dropped"}, Lacks: []string{"response #4"}},
		{Name: "a greeting", File: header + reply("a", "", mirror+`"Ready."`) + user("b", "a", "hi"), Shows: []string{"Ready.", "main turns=1"}},
		{Name: "news", File: said + reply("c", "b", mirror+`"It has left."`), Shows: []string{"It has left.", "model-calls=1"}},
	})
}

func TestAStepKeepsItsIDInACopy(t *testing.T) {
	id := func(head, at string) string {
		s := formattest.Read(t, "log", head+user("a", "", "hi")+entry("b", "a", `"timestamp":"`+at+`","type":"message","message":{"role":"assistant","content":"hello"}`))
		return s.Main.Turns[0].Items[1].Step.ID
	}
	const at = "2026-03-02T10:00:01Z"
	if first := id(header, at); first != id(strings.Replace(header, `"s"`, `"copy"`, 1), at) || first == id(header, "2026-03-03T10:00:01Z") {
		t.Errorf("%q does not tell a copy from another call", first)
	}
}

func TestOpenClawReportsFailuresInDetails(t *testing.T) {
	for _, c := range []struct {
		tool, details string
		failed        int
	}{
		{"read", `"status":"error"`, 1},
		{"sessions_send", `"status":"timeout"`, 1},
		{"web_search", `"error":"missing_key"`, 1},
		{"exec", `"status":"failed","exitCode":null`, 1},
		{"process", `"status":"failed"`, 0},
		{"exec", `"status":"completed","error":""`, 0},
	} {
		file := header + user("a", "", "go") + reply("b", "a", fmt.Sprintf(`"content":[{"type":"toolCall","id":"c","name":%q}]`, c.tool)) +
			entry("c", "b", fmt.Sprintf(`"type":"message","message":{"role":"toolResult","toolCallId":"c","toolName":%q,"isError":false,"details":{%s}}`, c.tool, c.details))
		formattest.Shows(t, formattest.Read(t, "log", file).Session, fmt.Sprintf("total turns=1 tool-calls=1 failed=%d ", c.failed))
	}
}

func TestOpenClawTraps(t *testing.T) {
	asked := header + user("a", "", "hi")
	ended := func(why string) []string {
		return []string{"log", asked + entry("b", "a", `"type":"custom","customType":"openclaw:prompt-error","data":{"error":"`+why+`"}`)}
	}
	formattest.Traps(t, []formattest.Trap{
		{Name: "a message's id follows its words", Files: []string{"log", header + user("a", "", "hi\n[message_id: 7]")},
			Shows: `prose #2 "hi"…injected…"[message_id: 7]"`},
		{Name: "a timeout is not the user's doing", Files: ended("request timed out"), Shows: `error #3…"request timed out"`},
		{Name: "an abort is told by the reply", Files: ended("This operation was aborted"), Shows: "turns=1", Lacks: "error #3"},
	})
}

func TestAnOpenClawFolderListsEachSessionOnce(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "agents", "main", "sessions")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"s.jsonl":              header + user("a", "", "first") + entry("b", "a", `"type":"custom","timestamp":"2026-03-02T11:00:00Z"`),
		"s.checkpoint.1.jsonl": header + user("a", "", "first"),
		"s.checkpoint.2.jsonl": strings.Replace(header, "03-02", "03-01", 1) + user("a", "", "before a reset"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var listed []string
	for _, s := range formattest.OpenAll(t, folder) {
		listed = append(listed, s.Agent+": "+s.Title)
	}
	slices.Sort(listed)
	if want := []string{"OpenClaw: before a reset", "OpenClaw: first"}; !slices.Equal(listed, want) {
		t.Errorf("got %q, want %q", listed, want)
	}
	if named := formattest.OpenAll(t, filepath.Join(folder, "s.checkpoint.1.jsonl")); len(named) != 1 {
		t.Errorf("a checkpoint that is named gives %d sessions", len(named))
	}
}

package opencode_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
)

func export(info string, messages ...string) string {
	return `{"info":{` + info + `},"messages":[` + strings.Join(messages, ",") + `]}`
}

const asked = `{"info":{"id":"u","role":"user","summary":{"title":"t"}},"parts":[{"type":"text","text":"first"}]}`

func reply(info, parts string) string {
	return `{"info":{"id":"a","role":"assistant"` + info + `},"parts":[` + parts + `]}`
}

func answered(info, parts string) string { return export(`"id":"ses_1"`, asked, reply(info, parts)) }

func task(child string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"task","state":{"status":"completed","metadata":{"sessionId":%q}}}`, child)
}

func TestTraps(t *testing.T) {
	const tokens = `"tokens":{"input":10,"output":5,"reasoning":0,"cache":{"read":20,"write":1}}`
	const finish = `{"type":"step-finish",` + tokens + `}`
	huge := strings.Repeat("whole file ", 400_000)
	formattest.Cases(t, []formattest.Case{
		{Name: "summary by role", File: answered(`,"summary":true`, `{"type":"text","text":"so far"}`), Shows: []string{"prompt #1", "compaction #2"}},
		{Name: "tokens at three levels", File: export(`"id":"ses_1",`+tokens, asked, reply(","+tokens, finish)), Shows: []string{"total turns=1 tool-calls=0 failed=0 model-calls=1 in=31 out=5 "}},
		{Name: "several steps in a message", File: answered(","+tokens, finish+","+finish), Shows: []string{"model-calls=2 in=62 out=10 "}},
		{Name: "reasoning within output", File: answered(`,"tokens":{"total":15,"input":10,"output":5,"reasoning":3}`, ""), Shows: []string{"out=5"}, Lacks: []string{"apart"}},
		{Name: "reasoning beside output", File: answered(`,"tokens":{"total":18,"input":10,"output":5,"reasoning":3}`, ""), Shows: []string{"out=5 reasoning=3 reasoning-apart"}},
		{Name: "a failed command", File: answered("", `{"type":"tool","tool":"bash","state":{"status":"completed","metadata":{"exit":2}}}`), Shows: []string{"bash failed exit=2"}},
		{Name: "the user's command is stored as a reply", Shows: []string{"tool-calls=0 ", `label="The user ran a command"`, `"ls"`, `"a.go"`}, Lacks: []string{"response #", "following tool"},
			File: export(`"id":"ses_1"`, asked, `{"info":{"role":"user"},"parts":[{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}]}`,
				reply("", `{"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"ls"},"output":"a.go"}}`))},
		{Name: "a new file", File: answered("", `{"type":"tool","tool":"write","state":{"status":"completed","metadata":{"exists":false}}}`), Shows: []string{"created"}},
		{Name: "a file written again", File: answered("", `{"type":"tool","tool":"write","state":{"status":"completed","metadata":{"exists":true}}}`), Lacks: []string{"created"}},
		{Name: "an unknown tool", File: answered("", `{"type":"tool","tool":"invalid","state":{"status":"completed"}}`), Shows: []string{"invalid failed"}},
		{Name: "an abort", File: answered(`,"cost":0,"tokens":{"input":0,"output":0},"error":{"name":"MessageAbortedError"}`, ""), Shows: []string{"interrupt #2"}, Lacks: []string{"error #", "out=0", "usd"}},
		{Name: "an API error", File: answered(`,"error":{"name":"APIError","data":{"message":"overloaded","responseHeaders":{"account":"PRIVATE"}}}`, ""), Shows: []string{`"overloaded"`}, Lacks: []string{"PRIVATE"}},
		{Name: "a mentioned file", File: export(`"id":"ses_1","title":"New session - 2026-03-02"`, `{"info":{"role":"user"},"parts":[{"type":"text","synthetic":true,"text":"pasted"},{"type":"text","text":"see @a"}]}`),
			Shows: []string{`title="see @a"`, `injected #1 label="Added by OpenCode" "pasted"`}},
		{Name: "whole files in metadata", File: answered("", `{"type":"tool","tool":"edit","state":{"metadata":{"before":"`+huge+`"},"status":"completed","output":"ok"}}`),
			Shows: []string{`output #2 "ok"`}, Lacks: []string{"whole file"}},
		{Name: "standard error before the JSON", File: "Exporting session: ses_1\n" + answered("", ""), Shows: []string{"main turns=1"}},
		{Name: "a revert inside a message", File: export(`"id":"ses_1","revert":{"messageID":"a","partID":"p"}`, asked, reply("", `{"type":"text","text":"kept"},{"id":"p","type":"tool","tool":"bash"}`)),
			Shows: []string{"main turns=1 tool-calls=1 failed=0 model-calls=1", "live turns=1 tool-calls=0"}},
		{Name: "the ends of flat runs", File: export(`"id":"ses_1"`, `{"type":"user","text":"first"}`, `{"type":"idle","outcome":"succeeded"}`, `{"type":"idle","outcome":"interrupted"}`,
			`{"type":"assistant","error":{"message":"overloaded"}}`, `{"type":"idle","outcome":"failed"}`),
			Shows: []string{"#2 hidden", "interrupt #3", "error #4", "#5 hidden"}, Lacks: []string{"problem"}},
		{Name: "flat compactions", File: export(`"id":"ses_1"`, `{"type":"user","text":"first"}`, `{"type":"compaction","status":"failed","error":{"message":"too long"},`+tokens+`}`,
			`{"type":"compaction","status":"completed","summary":"so far",`+tokens+`}`),
			Shows: []string{"model-calls=2 in=62 out=10 ", "error #2", `"too long"`, "compaction #3"}, Lacks: []string{"compaction #2"}},
		{Name: "a flat skill, move and image", File: export(`"id":"ses_1"`, `{"type":"user","text":"first","files":[{"mime":"image/png","data":"AAAA"}]}`,
			`{"type":"skill","name":"pdf","text":"how"}`, `{"type":"location-switched","location":{"directory":"/w"}}`),
			Shows: []string{"image #1", `"Skill pdf"`, `"Moved to /w"`}},
		{Name: "an absent sub-agent", File: answered("", task("ses_2")), Shows: []string{"unrecorded", "uncounted=1", "Not supplied: Sub-agent ses_2"}},
	})
}

func TestSubAgentsThatNameEachOther(t *testing.T) {
	s := formattest.Read(t,
		"a.json", answered("", task("ses_2")+","+task("ses_2")+","+task("ses_1")),
		"b.json", export(`"id":"ses_2","parentID":"ses_1"`, asked, reply("", task("ses_1"))),
		"c.json", export(`"id":"ses_3","parentID":"ses_1"`, asked, reply("", "")))
	if total := s.Count().Total; s.ID != "ses_1" || total.ModelCalls.OrZero() != 3 || len(s.Detached) != 1 || len(s.Missing) != 0 {
		t.Error(formattest.Outline(s.Session))
	}
}

func TestTornExportIsRefused(t *testing.T) {
	whole := answered("", "")
	if _, err := formattest.TryRead(t, "a.json", whole[:len(whole)-5]); !errors.Is(err, renderer.ErrBusy) {
		t.Errorf("got %v", err)
	}
}

func TestAForksCopiesAreInherited(t *testing.T) {
	exchange := func(at, output string) string {
		return `{"info":{"role":"user","time":{"created":` + at + `}},"parts":[{"type":"text","text":"go"}]},` +
			`{"info":{"role":"assistant","time":{"created":` + at + `},"tokens":{"input":1,"output":` + output + `}},"parts":[]}`
	}
	s := formattest.Read(t, "fork.json", `{"info":{"id":"ses_1","time":{"created":1700000005000}},"messages":[`+
		exchange("1700000000000", "900")+","+exchange("1700000005000", "8")+"]}")
	formattest.Shows(t, s.Session, "main turns=1 …in=1 out=8…turn 0 typed inherited")
}

func TestAStatusLineMayTouchTheDocument(t *testing.T) {
	for _, gap := range []string{"", "\n"} {
		s := formattest.Read(t, "out.json", "Exporting session: ses_1"+gap+"{\n"+`"info":{"id":"ses_1"},"messages":[{"type":"user","text":"go"}]}`)
		formattest.Shows(t, s.Session, "main turns=1")
	}
}

package vscode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer/format"
)

// log has one request, with the given members, and then the operations.
func log(request string, operations ...string) []string {
	return []string{"chat.jsonl", `{"kind":0,"v":{"sessionId":"chat","creationDate":1772445600000,"inputState":{"inputText":"Unsent","accountLabel":"Someone"},` +
		`"requests":[{"requestId":"r","message":{"text":"Go"},` + request + "}]}}\n" + strings.Join(operations, "\n")}
}

func call(id, members string) string {
	return `{"kind":"toolInvocationSerialized","toolId":"copilot_readFile","toolCallId":"` + id + `","isComplete":true` + members + `}`
}

func TestTraps(t *testing.T) {
	const (
		edit  = `{"kind":"textEditGroup","uri":{"path":"/a.go"},"edits":[[{"text":"x","range":{"startLineNumber":1,"endLineNumber":1}}]]}`
		fence = "{\"value\":\"\\n```\\n\"}"
		round = `"toolCallRounds":[{"response":"Said once","toolCalls":[{"id":"c__vscode-1","name":"read_file","arguments":"{\"filePath\":\"a.go\"}"}]}]`
	)
	tokens := func(n string) string { return `{"kind":1,"k":["requests",0,"completionTokens"],"v":` + n + `}` }
	answered := func(n int) string {
		return fmt.Sprintf(`"response":[%s],"result":{"metadata":{%s,"toolCallResults":{"c__vscode-1":{"content":[{"value":"result %d"}]}}}}`, call("c", ""), round, n)
	}
	formattest.Traps(t, []formattest.Trap{
		{Name: "earlier parts are sent again", Shows: `tool-calls=1 …"Said once"`, Lacks: "Draft",
			Files: log(`"response":[`+call("c", "")+`,{"value":"Draft"}]`, `{"kind":2,"k":["requests",0,"response"],"i":0,"v":[`+call("c", "")+`,{"value":"Said once"}]}`)},
		{Name: "completionTokens is set many times", Files: log(`"response":[{"value":"Hi"}],"promptTokens":900`, tokens("5"), tokens("12")), Shows: "main turns=1…out=12", Lacks: "in=900"},
		{Name: "a file and a log of one chat", Shows: `"From the log"`,
			Files: append(log(`"response":[{"value":"From the log"}]`), "chat.json", `{"sessionId":"chat","responderUsername":"","requests":[{"message":{"text":"Older"}}]}`)},
		{Name: "rounds repeat the calls and text", Files: log(`"response":[` + call("c", "") + `,{"value":"Shown"}],"result":{"metadata":{` + round + `}}`),
			Shows: `tool-calls=1 …a.go…"Shown"`, Lacks: "Said once"},
		{Name: "a hidden edit is a call", Files: log(`"response":[` + call("c", `,"presentation":"hidden"`) + `]`), Shows: "tool-calls=1 "},
		{Name: "empty fences surround an edit", Files: log(`"response":[` + strings.Join([]string{strings.Replace(call("c", ""), "readFile", "replaceString", 1), fence, edit, fence, `{"value":"Done"}`}, ",") + `]`),
			Shows: `Edited /a.go…prose #1 "Done"`, Lacks: "```"},
		{Name: "confirmation has two shapes, and completion is no success", Shows: `id="a" done…id="b" denied…id="c" done…id="d" denied…id="e" failed`,
			Files: log(`"response":[` + strings.Join([]string{
				call("a", `,"isConfirmed":true`), call("b", `,"isConfirmed":false`), call("c", `,"isConfirmed":{"type":1}`), call("d", `,"isConfirmed":{"type":0}`),
				call("e", `,"isConfirmed":true,"resultDetails":{"isError":true}`),
			}, ",") + `]`)},
		{Name: "output is a tree", Shows: `output #1 "onetwo"`, Lacks: "children", Files: log(`"response":[` + call("c", "") + `],"result":{"metadata":{` + round +
			`,"toolCallResults":{"c__vscode-1":{"content":[{"value":{"node":{"children":[{"text":"one"},{"children":[{"text":"two"}]}]}}}]}}}}`)},
		{Name: "the first line holds every request", Shows: `turns=3 …"result 1"…"result 2"…"result 3"`,
			Files: log(answered(1)+`},{"message":{"text":"On"},`+answered(2)+`},{"message":{"text":"On"},`+answered(3), `{"kind":1,"k":["customTitle"],"v":"Named"}`)},
		{Name: "a cancellation has no code", Files: log(`"response":[],"result":{"errorDetails":{"message":"Canceled"}}`), Shows: "interrupt #", Lacks: "error #"},
		{Name: "the unsent draft", Files: log(`"response":[]`), Shows: "turns=1 ", Lacks: "Unsent…Someone"},
		{Name: "a button is no prompt", Shows: `turns=1 …"Again"`, Files: log(`"response":[]`,
			`{"kind":2,"k":["requests"],"v":[{"message":{"text":"@agent Try Again"},"confirmation":"Try Again","response":[{"value":"Again"}]}]}`)},
	})
}

func TestALogThatIsRewrittenAsOneLineIsReadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chat.jsonl")
	write := func(files []string) {
		if err := os.WriteFile(path, []byte(files[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(log(`"response":[]`, `{"kind":1,"k":["requests",0,"completionTokens"],"v":5}`+"\n"))
	s := formattest.OpenAll(t, path)[0]
	write(log(`"response":[{"value":"A reply that makes the file longer than it was before"}],"completionTokens":12`))
	if change := s.Refresh(); change != format.Rewritten {
		t.Errorf("the change is %v", change)
	}
}

func TestCallsArePairedWithTheirOwnResults(t *testing.T) {
	const invalid, threw = "ERROR: Your input to the tool was invalid", "ERROR while calling tool: no such file"
	// The model's calls are m0, m1 and so on, of the files f0, f1 and so on.
	chat := func(shown string, outputs ...string) []string {
		var parts, calls, results []string
		for id := range strings.FieldsSeq(shown) {
			parts = append(parts, call(id, ""))
		}
		for n, output := range outputs {
			calls = append(calls, fmt.Sprintf(`{"id":"m%d","name":"read_file","arguments":"{\"filePath\":\"f%[1]d\"}"}`, n))
			results = append(results, fmt.Sprintf(`"m%d":{"content":[{"value":%q}]}`, n, output))
		}
		return log(fmt.Sprintf(`"response":[%s],"result":{"metadata":{"toolCallRounds":[{"toolCalls":[%s]}],"toolCallResults":{%s}}}`,
			strings.Join(parts, ","), strings.Join(calls, ","), strings.Join(results, ",")))
	}
	formattest.Traps(t, []formattest.Trap{
		{Name: "only some ids agree", Files: chat("a m1 b", "one", "two", "three"), Shows: `id="a"…f0…"one"…id="m1"…f1…"two"…id="b"…f2…"three"`},
		{Name: "refused calls are not shown", Files: chat("a b", invalid, threw, "one", "two", invalid),
			Shows: `tool-calls=5 failed=3 …id="m0" failed…id="m1" failed…id="a" done…f2…"one"…id="b" done…f3…"two"…id="m4" failed`},
		{Name: "a shown call threw", Files: chat("a b", threw, "one"), Shows: `tool-calls=2 failed=1 …id="a" failed…id="b" done…"one"`},
	})
}

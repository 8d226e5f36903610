package sweagent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/insight"
	"github.com/rundown/rundown/internal/layout"
	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer/transcript"
)

func TestCorpus(t *testing.T) {
	formattest.Runs(t, "swe-agent", func(s *transcript.Session) string { return s.Outcome.Status })
}

func TestSamples(t *testing.T) {
	formattest.Sample(t, "swe-agent/fix-typo.traj")
	formattest.Sample(t, "swe-agent/fix-typo.traj.json")
}

func FuzzSWEAgent(f *testing.F) {
	formattest.Fuzz(f, "swe-agent/fix-typo.traj", "swe-agent/fix-typo.traj.json")
}

const task = `{"role":"user","agent":"main","content":"Fix it"}`

func shows(all ...string) []string { return all }

func TestTraps(t *testing.T) {
	const (
		ls     = `{"role":"assistant","thought":"Look","action":"ls","tool_calls":[{"id":"c","function":{"name":"bash","arguments":"{}"}}]}`
		output = `{"role":"tool","tool_call_ids":["c"],"content":"OBSERVATION: one"}`
		step   = `{"action":"ls","thought":"Look","observation":"one"}`
		once   = `"trajectory":[` + step + `],"history":[` + task + `,` + ls + `,` + output + `]`
	)
	formattest.Cases(t, []formattest.Case{
		{Name: "a demonstration", Shows: shows(`title="Fix it"`, "turns=1 tool-calls=0", `label="Demonstration"`),
			File: `{"history":[{"role":"user","agent":"main","is_demo":true,"content":"Demo"},{"role":"assistant","is_demo":true,"action":"ls"},` + task + `]}`},
		{Name: "a step is shown once", Shows: shows("turns=1 tool-calls=1", `bash id="c" done`), Lacks: shows("OBSERVATION"), File: `{` + once + `}`},
		{Name: "the history stops early", Shows: shows("tool-calls=2", `"Hand in"`, `bash done "submit"`),
			File: `{"trajectory":[` + step + `,{"action":"submit","thought":"Hand in","observation":""}],"history":[` + task + `,` + ls + `]}`},
		{Name: "only a history, with one id twice", Shows: shows("tool-calls=2", `output #3 "OBS`, `output #5 "OBS`), Lacks: shows("outcome", "in="),
			File: `{"history":[` + strings.Join([]string{task, ls, output, ls, output}, ",") + `]}`},
		{Name: "zero tokens", Lacks: shows("in=", "usd="), File: `{` + once + `,"info":{"model_stats":{"tokens_sent":0,"tokens_received":0,"instance_cost":0}}}`},
		{Name: "attempts", Shows: shows("total turns=1 tool-calls=2 failed=0 model-calls=2 in=90 out=9", "agent attempt 1", "response #4\n"), File: `{"attempts":[{` + once +
			`,"info":{"model_stats":{"tokens_sent":40}}},{` + once + `}],` + once + `,"info":{"best_attempt_idx":1,"model_stats":{"tokens_sent":90,"tokens_received":9}}}`},
		{Name: "a limit", Shows: shows("outcome submitted (exit_cost)", `notice #3 label="Exit due to cost limit"`), File: `{"trajectory":[` + step +
			`,{"action":"","thought":"Exit due to cost limit"}],"history":[` + task + `],"info":{"exit_status":"submitted (exit_cost)"}}`},
	})
}

func TestEditsOfTheOpenFileAreChanges(t *testing.T) {
	const state = `{"open_file":"/repo/a.py","working_dir":"/repo"}`
	for name, c := range map[string]struct{ action, tool, args, output, want string }{
		"by line numbers": {action: "edit 4:4\nx = 1\ny = 2\nend_of_edit\n", want: "a.py\n⋯ edit 4:4\n+x = 1\n+y = 2\n"},
		"a new file":      {action: "create b.py\n", want: "b.py\n"},
		"a replacement":   {action: "edit 'k\nx' 'k\ny'", tool: "edit", args: `{"search":"k\nx","replace":"k\ny"}`, want: "a.py\n k\n-x\n+y\n"},
		"an insertion":    {action: "insert 'z'", tool: "insert", args: `{"text":"z"}`, want: "a.py\n+z\n"},
		"a refused edit":  {action: "edit 1:1\n(\nend_of_edit", output: "Your proposed edit has introduced new syntax error(s)."},
		"another command": {action: "editorconfig-checker"},
	} {
		s := formattest.Read(t, "run.traj", fmt.Sprintf(`{"trajectory":[{"action":%q,"observation":%q,"state":%q}],"history":[%s,`+
			`{"role":"assistant","action":%[1]q,"tool_calls":[{"function":{"name":%[5]q,"arguments":%q}}]}]}`, c.action, c.output, state, task, c.tool, c.args))
		var got []byte
		for _, file := range insight.NewChanges(s.Session).Files {
			diff := file.Edits[0].Diff()
			diff[0].Path = file.Path
			got = layout.AppendDiff(got, diff, true)
		}
		formattest.Same(t, name, c.want, string(got))
	}
}

func TestMiniTraps(t *testing.T) {
	mini := func(info string, messages ...string) string {
		return strings.ReplaceAll(`{"info":{"mini_version":"2",`+info+`},"messages":[`+task+`,`+strings.Join(messages, ",")+`]}`, "'''", "```")
	}
	const (
		submitted = `"exit_status":"Submitted"`
		ls        = `{"role":"assistant","content":"Look\n'''bash\nls\n'''"}`
		output    = `{"role":"user","content":"<returncode>2</returncode>\n<output>\none</output>"}`
		usage     = `"usage":{"prompt_tokens":7,"completion_tokens":1}`
	)
	formattest.Cases(t, []formattest.Case{
		{Name: "output is no prompt", Shows: shows("turns=1 tool-calls=20 failed=20", `bash failed exit=2 "ls"`, `"one"`),
			File: mini(submitted, strings.Repeat(ls+","+output+",", 19)+ls, output)},
		{Name: "a bare list", Shows: shows("mini-swe-agent id=", "turns=1 tool-calls=1"), Lacks: shows("outcome"), File: strings.ReplaceAll(`[`+task+`,`+ls+`,`+output+`]`, "'''", "```")},
		{Name: "the first versions", Shows: shows("mini-swe-agent id=", "turns=1 tool-calls=1", `bash failed exit=2 "ls"`), File: strings.ReplaceAll(`[`+task+`,`+ls+
			`,{"role":"user","content":"<args>\n['bash', '-c', 'ls']\n</args>\n<returncode>\n2\n</returncode>\n<stdout>\none\n</stdout>"}]`, "'''", "```")},
		{Name: "two blocks", Shows: shows("turns=1 tool-calls=0 failed=0 model-calls=1 in=7", "harness prompted"), File: mini(submitted,
			`{"role":"assistant","content":"'''bash\na\n'''\n'''bash\nb\n'''","extra":{"response":{`+usage+`}}}`, `{"role":"user","content":"One only"}`)},
		{Name: "a command stored three times", Shows: shows("tool-calls=1 ", `output #3 "raw"`), File: mini(submitted,
			`{"role":"assistant","tool_calls":[{"id":"c"}],"extra":{"actions":[{"command":"ls","tool_call_id":"c"}],"response":{"choices":[{"message":{"tool_calls":[{"id":"c"}]}}]}}}`,
			`{"role":"tool","tool_call_id":"c","content":"wrapped","extra":{"raw_output":"raw","returncode":0}}`)},
		{Name: "usage on a complaint", Shows: shows("turns=1 tool-calls=0 failed=0 model-calls=1 in=7"),
			File: mini(submitted, `{"role":"user","content":"No call","extra":{"interrupt_type":"FormatError","response":{`+usage+`}}}`)},
		{Name: "the submission is the last output", Shows: shows("bash done", `output #3 "diff --git"`, `label="Patch"`),
			File: mini(submitted+`,"submission":"diff --git"`, ls, `{"role":"exit","content":"diff --git","extra":{`+submitted+`}}`)},
		{Name: "an error before any reply", Shows: shows(`outcome error status="APIError" error="APIError: no key"`, "turns=1 tool-calls=0"), Lacks: shows("response", "Patch"),
			File: mini(`"exit_status":"APIError","submission":"no key"`, `{"role":"system","content":"Be brief"}`)},
		{Name: "a person types", Shows: shows("outcome unfinished", "turns=2 tool-calls=2 failed=1", "bash denied", "bash interrupted"), File: mini(`"exit_status":null`,
			ls, `{"role":"user","content":"No","extra":{"interrupt_type":"UserRejection"}}`, ls, `{"role":"user","content":"Interrupted by user: stop"}`)},
		{Name: "the Responses API", Shows: shows("tool-calls=1 failed=0 model-calls=1 in=7", `"Look"`, `"raw"`), File: mini(submitted,
			`{"object":"response","output":[{"type":"message","content":[{"type":"output_text","text":"Look"}]}],"usage":{"input_tokens":7},"extra":{"actions":[{"command":"ls","tool_call_id":"c"}]}}`,
			`{"type":"function_call_output","call_id":"c","output":"raw"}`)},
	})
}

package sweagent

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/harness"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

func isMini(root scan.Value) bool {
	info := root.Get("info")
	return info.Has("mini_version") || root.Get("trajectory_format").HasPrefix("mini-swe-agent") ||
		info.Has("exit_status") && info.Get("model_stats").Has("instance_cost") && root.Has("messages")
}

// isOutput knows a command's output. The first versions start it with the process's arguments.
func isOutput(message scan.Value) bool {
	words := wordsOf(message)
	return words.HasPrefix("<returncode>") || words.HasPrefix("<args>\n") && bytes.Contains(words.Bytes(), []byte("</args>\n<returncode>"))
}

func wordsOf(message scan.Value) scan.Value {
	content := message.Get("content").Or(message.Get("output"))
	return content.First().Get("text").Or(content)
}

func describeMini(in *format.Input, root scan.Value) transcript.Info {
	const opening = 3 // the system prompt, the task and the first reply
	var marks []scan.Value
	for message := range root.Get("messages").Or(root).Elements() {
		marks = append(marks, wordsOf(message).Keep(), message.Get("extra").Get("response").Or(message).Get("id").Keep())
		if len(marks) == 2*opening {
			break
		}
	}
	info, task := root.Get("info"), root.Get("instance_id").Label()
	return transcript.Info{
		ID: harness.RunID(task, marks...), Outcome: outcome(in, task, info),
		Project: info.Get("config").Get("environment").Get("cwd").String(),
	}
}

type mini struct {
	*build.Agent
	in    *format.Input
	model string
	// waiting is the last reply's last call, until a message follows it.
	waiting *transcript.Call
}

func readMini(in *format.Input, root scan.Value) error {
	s, info := in.Session, root.Get("info")
	m := &mini{Agent: in.Build.Main, in: in, model: info.Get("config").Get("model").Get("model_name").String()}
	for message := range root.Get("messages").Or(root).Elements() {
		r := in.Record(message, in.Intern(message.Get("role").Or(message.Get("object")).Or(message.Get("type"))))
		if in.Stopped() {
			return nil
		}
		m.add(r, message)
	}
	about := describeMini(in, root)
	s.ID, s.Project, s.Outcome = about.ID, about.Project, about.Outcome
	finish(in, info)
	return nil
}

func (m *mini) add(r *transcript.Record, v scan.Value) {
	extra, words := v.Get("extra"), wordsOf(v)
	response := extra.Get("response")
	r.Time = transcript.FromSeconds(extra.Get("timestamp").Or(v.Get("timestamp")).Or(response.Get("created")).Float())
	switch why := extra.Get("interrupt_type"); {
	case r.Type.String() == "system":
		m.SystemPrompt(r, openai.Text(v.Get("content")))
	case r.Type.String() == "assistant":
		m.reply(r, v, response, extra)
	case r.Type.String() == "response":
		m.reply(r, v, v, extra)
	case r.Type.String() == "tool" || r.Type.String() == "function_call_output" || extra.Has("returncode") || m.Started() && isOutput(v):
		m.result(r, v)
	case r.Type.String() != "user" && r.Type.String() != "exit":
		r.MarkUnknown()
	case r.Type.String() == "user" && !m.Started(), why.Is("UserInterruption"), why.Is("UserNewTask"),
		words.HasPrefix("Interrupted by user:"), words.HasPrefix("The user added a new task:"):
		m.endWaiting(r, scan.Value{}, transcript.Interrupted)
		harness.AddPrompt(m.Agent, r, openai.AppendContent(nil, r, v.Get("content"), transcript.Prose), words)
	case why.Is("FormatError"):
		if response.Exists() { // the reply itself was not kept
			m.reply(r, response.Get("choices").First().Get("message").Or(response), response, extra)
		}
		harness.Nudged(m.Agent, r, words.Text())
	case m.waiting != nil && (why.Is("UserRejection") || words.HasPrefix("Command not executed")):
		m.endWaiting(r, words, transcript.Denied)
	case m.waiting != nil && words.HasPrefix("The last command <command>"): // timed out
		m.endWaiting(r, words, transcript.Failed)
	case m.waiting != nil && (r.Type.String() == "user" || extra.Get("exit_status").Is("Submitted")):
		m.endWaiting(r, words, transcript.Done)
	case r.Type.String() == "exit":
		m.Add(transcript.Notice, r).Titled("The run ended: "+transcript.OneLine(extra.Get("exit_status").Head(256), 100)).With(transcript.Output, words.Text())
	case words.Text().Empty():
		r.Hide("the empty message that ends a run")
	default:
		harness.Nudged(m.Agent, r, words.Text())
	}
}

// endWaiting ends a call that gets no ordinary result, as the one that submits does not.
func (m *mini) endWaiting(r *transcript.Record, output scan.Value, status transcript.Status) {
	if m.waiting == nil {
		return
	}
	if status == transcript.Interrupted && strings.Contains(m.waiting.Args.Head(128), "_FINAL_OUTPUT") {
		status = transcript.Done
	}
	build.Answer(m.waiting, r, status)
	m.waiting.AddResult(transcript.Output, r, output.Text())
	m.waiting = nil
}

func (m *mini) reply(r *transcript.Record, message, response, extra scan.Value) {
	item, choice := m.Reply(r), response.Get("choices").First()
	step := item.Step
	step.ID, step.Usage = build.StepID(response.Get("id").Bytes(), r.Time), openai.Usage(response.Get("usage"))
	step.Model, step.Finish = cmp.Or(transcript.NameOf(response.Get("model").Bytes()), transcript.NameOf(m.model)), transcript.NameOf(choice.Get("finish_reason").Bytes())
	step.Cost = harness.Cost(extra.Get("cost")).Or(step.Cost)
	item.Parts = openai.AppendChatReasoning(nil, r, choice.Get("message").Or(message))
	for part := range message.Get("output").Elements() {
		if part.Get("type").Is("reasoning") {
			item.Parts = append(item.Parts, openai.Reasoning(r, part))
		} else {
			item.Parts = openai.AppendContent(item.Parts, r, part.Get("content"), transcript.Prose)
		}
	}
	m.waiting = nil
	content, actions := message.Get("content"), extra.Get("actions")
	if content.Len() == 1 {
		content = content.First().Get("text").Or(content)
	}
	words := content.Bytes()
	block, found := commandBlock(words)
	if found && !extra.Has("interrupt_type") && !message.Get("tool_calls").First().Exists() && (!actions.Exists() || actions.Len() == 1) {
		item.With(transcript.Prose, content.Slice(0, block.start))
		if block.end < len(words) {
			item.With(transcript.Prose, content.From(block.end))
		}
		m.waiting = m.Call(item, r, "", "bash", content.Slice(block.from, block.to))
		return
	}
	item.Parts = openai.AppendSpeech(item.Parts, r, content)
	for action := range actions.Elements() {
		m.waiting = m.Call(item, r, action.Get("tool_call_id").Lent(), "bash", action.Get("command").Text())
	}
}

// block is where a command lies in a reply: from and to within its fence, start and end around that.
type block struct{ start, from, to, end int }

var fences = [...]struct{ open, shut []byte }{
	{[]byte("```mswea_bash_command"), []byte("\n```")},
	{[]byte("```bash"), []byte("\n```")},
	{[]byte("<mswea_bash_command>"), []byte("</mswea_bash_command>")},
	{[]byte("<bash_code>"), []byte("</bash_code>")},
}

// commandBlock finds a reply's command. With several, the program runs none.
func commandBlock(reply []byte) (b block, found bool) {
	const space = " \t\r\n"
	for _, fence := range fences {
		before, rest, _ := bytes.Cut(reply, fence.open)
		inside, after, closed := bytes.Cut(rest, fence.shut)
		if !closed {
			continue
		}
		_, further, _ := bytes.Cut(after, fence.open)
		b.start, b.end = len(bytes.TrimRight(before, space)), len(reply)-len(bytes.TrimLeft(after, space))
		b.from = len(reply) - len(rest) + len(inside) - len(bytes.TrimLeft(inside, space))
		b.to = b.from + len(bytes.Trim(inside, space))
		return b, !bytes.Contains(further, fence.shut)
	}
	return b, false
}

func (m *mini) result(r *transcript.Record, v scan.Value) {
	extra, words := v.Get("extra"), wordsOf(v)
	status, problem := transcript.Done, extra.Get("exception_info").Text()
	if !problem.Empty() {
		status = transcript.Failed
	}
	call := m.Result(r, v.Get("tool_call_id").Or(v.Get("call_id")).Lent(), "", status)
	if call == m.waiting {
		m.waiting = nil
	}
	output := words.Text()
	if isOutput(v) {
		code, rest, _ := bytes.Cut(words.Bytes(), []byte("</returncode>"))
		call.ExitCode = scan.Parse(code[bytes.LastIndexByte(code, '>')+1:]).Int()
		if inside, plain := bytes.CutPrefix(rest, []byte("\n<output>\n")); plain && bytes.HasSuffix(inside, []byte("</output>")) {
			from := len(code) + len("</returncode>\n<output>\n")
			output = words.Slice(from, from+len(inside)-len("</output>"))
		}
	}
	if raw := extra.Get("raw_output"); raw.Exists() {
		output = raw.Text()
	}
	call.ExitCode = extra.Get("returncode").Int().Or(call.ExitCode)
	call.AddResult(transcript.Output, r, output)
	call.AddResult(transcript.Output, r, problem)
}

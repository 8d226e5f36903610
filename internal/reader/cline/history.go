package cline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// This file reads api_conversation_history.json.

// task reads one task into an agent.
type task struct {
	*build.Agent
	in            *format.Input
	model         string
	cacheIncluded bool
	delegated     bool

	requests  []request // from the interface's file, not yet given to a reply
	failures  []failure // likewise, not yet shown
	timed     bool      // the history has times, by which those can be placed
	usageSeen bool
	seenIn    *source.File
	seen      []seen           // all of that file
	launched  *transcript.Call // the latest new_task, which is answered twice
	asked     *transcript.Item // the history's latest reply
	index     int64            // of the message being read
	replies   map[string]bool  // the ids of the calls that spoke to the user

	reply   *transcript.Item   // these three are for addSeen
	draft   *transcript.Record // of the reply's last part, if that was still being streamed
	waiting []*transcript.Call // without a result yet
}

func (t *task) addMessage(r *transcript.Record, message scan.Value) {
	r.Type, r.Time = transcript.NameOf(message.Get("role").Or(message.Get("type")).Bytes()), transcript.FromMillis(message.Get("ts").Int())
	t.timed = r.Time != 0
	if t.index == 1 {
		t.restoreDropped(r.Time, message.Get("isSummary").Bool())
	}
	switch content := message.Get("content"); {
	case message.Get("isSummary").Bool():
		t.Compacted(r, opt.Int{}, opt.Int{}).With(transcript.Prose, anthropic.Words(content.First().Or(content)).Text())
	case message.Get("isTruncationMarker").Bool():
		t.Compacted(r, opt.Int{}, opt.Int{})
	case r.Type.String() == "user":
		if r.Time == 0 && len(t.requests) > 0 {
			r.Time = t.requests[0].record.Time
		}
		t.addUser(r, content)
	case r.Type.String() == "assistant":
		t.addAssistant(r, message, content)
	case r.Type.String() == "reasoning":
		r.Hide("encrypted reasoning")
	default:
		r.MarkUnknown()
	}
	t.index++
}

// spendRequests counts the next n requests, which left no reply: they failed or were rewound.
func (t *task) spendRequests(n int) {
	for _, spent := range t.requests[:n] {
		if spent.step.HasTokens() || spent.step.Cost.Known() {
			*t.Add(transcript.Overhead, spent.record).Step = spent.step
		}
	}
	t.requests = t.requests[n:]
}

// takeRequest returns the request that a reply answers: the last one before it. Cline
// says where in the history each was made, Roo Code gives replies a time, and older
// releases of both leave only the order.
func (t *task) takeRequest(r *transcript.Record) (request, bool) {
	last := -1
	for i, spent := range t.requests {
		after, placed := spent.after.Get()
		if placed && after >= t.index || !placed && r.Time != 0 && spent.record.Time > r.Time {
			break
		}
		if spent.record.Type.String() == requestKind {
			last = i
		}
		if last >= 0 && !placed && r.Time == 0 && spent.step.HasTokens() {
			break
		}
	}
	if last < 0 {
		return request{}, false
	}
	t.spendRequests(last)
	taken := t.requests[0]
	t.requests = t.requests[1:]
	return taken, true
}

func (t *task) addAssistant(r *transcript.Record, message, content scan.Value) {
	t.waiting = nil
	t.addFailures(r.Time)
	spent, found := t.takeRequest(r)
	if found {
		r.Time = cmp.Or(r.Time, spent.record.Time)
	}
	item := t.Reply(r)
	t.asked = item
	if tokens := message.Get("metrics").Get("tokens"); found {
		*item.Step = spent.step
	} else if !t.usageSeen {
		item.Step.Usage = transcript.Usage{Input: tokens.Get("prompt").Int().Plus(tokens.Get("cached").Int()), Output: tokens.Get("completion").Int(), CacheRead: tokens.Get("cached").Int()}
		item.Step.ID, item.Step.Cost = build.StepID([]byte("cline"), r.Time), message.Get("metrics").Get("cost").Float()
	}
	item.Step.Model = cmp.Or(transcript.NameOf(message.Get("modelInfo").Get("modelId").Bytes()), transcript.NameOf(t.model), item.Step.Model)
	native := false
	for block := range anthropic.Blocks(content) {
		native = native || anthropic.KindOf(block) == anthropic.ToolUse
	}
	for block := range anthropic.Blocks(content) {
		switch kind := anthropic.KindOf(block); {
		case kind == anthropic.Text:
			t.addText(item, anthropic.Words(block), !native)
		case kind == anthropic.ToolUse:
			t.addNative(item, block)
		case block.Get("type").Is("reasoning"):
			item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Reasoning, Record: r, Text: block.Get("text").Text()})
		case !block.Get("type").Is("thoughtSignature"):
			item.Parts = anthropic.AppendPart(t.in, item.Parts, r, block, transcript.Prose)
		}
	}
}

// speaking are the tools that only speak to the user, with the argument that holds the words.
var speaking = map[string]string{
	"attempt_completion": "result", "ask_followup_question": "question",
	"plan_mode_respond": "response", "plan_mode_response": "response", "act_mode_respond": "response",
}

func (t *task) addNative(item *transcript.Item, block scan.Value) {
	input := block.Get("input")
	if words := speaking[string(block.Get("name").Bytes())]; words != "" {
		t.replies[block.Get("id").String()] = true
		item.With(transcript.Prose, input.Get(words).Text())
		return
	}
	t.launch(anthropic.Call(t.in, t.Agent, item, item.Record, block), input.Get("message").Text())
}

func (t *task) launch(call *transcript.Call, message lazy.Text) {
	if call.Name != "new_task" {
		return
	}
	t.launched = call
	if t.in.Build.HowToSupply != "" {
		t.in.Build.Launch(call).Task, t.delegated = message, true
	}
}

// userMessage sorts the blocks of a user message, most of which the program wrote.
type userMessage struct {
	said, added transcript.Item // drafts
	answering   *transcript.Call
	fresh       bool // that call's header had no output after it
	approved    bool // its output so far is the user's comment
	asked       bool // the message has a place for the user's words, so an image in it is theirs
}

func (t *task) addUser(r *transcript.Record, content scan.Value) {
	m := &userMessage{said: transcript.Item{Record: r}, added: transcript.Item{Record: r}}
	r.Hide("results, which are shown with their calls")
	for block := range anthropic.Blocks(content) {
		switch kind := anthropic.KindOf(block); {
		case kind == anthropic.ToolResult:
			t.addNativeResult(m, r, block)
		case kind == anthropic.Text:
			t.addUserText(m, r, anthropic.Words(block))
		case m.answering != nil:
			m.answering.Result = anthropic.AppendPart(t.in, m.answering.Result, r, block, transcript.Output)
		default:
			m.said.Parts = anthropic.AppendPart(t.in, m.said.Parts, r, block, transcript.Prose)
		}
	}
	if m.said.Has(transcript.Prose) || len(m.said.Parts) > 0 && (m.asked || !t.Started()) {
		r.Fate, r.Reason = transcript.Used, 0
		t.Prompt(transcript.Typed, r).Parts = m.said.Parts
	} else {
		m.added.Parts = append(m.added.Parts, m.said.Parts...)
	}
	if len(m.added.Parts) > 0 {
		r.Fate, r.Reason = transcript.Used, 0
		t.Add(transcript.Context, r).Titled(t.addedLabel()).Parts = m.added.Parts
	}
}

func (t *task) addedLabel() string { return "Added by " + t.in.Session.Agent }

func (t *task) addNativeResult(m *userMessage, r *transcript.Record, block scan.Value) {
	m.answering = nil
	spoke := t.replies[anthropic.CallID(block).String()]
	var call *transcript.Call
	if !spoke {
		call = anthropic.Answer(t.in, t.Agent, r, block)
	}
	for inner := range anthropic.Blocks(block.Get("content")) {
		if spoke && anthropic.KindOf(inner) != anthropic.Text {
			m.said.Parts, m.asked = anthropic.AppendPart(t.in, m.said.Parts, r, inner, transcript.Prose), true
			continue
		}
		text := anthropic.Words(inner)
		head := text.Head(outcomeSize)
		if _, from, isResult := resultHeader(head); isResult {
			head = strings.TrimSpace(head[from:])
		}
		if call != nil && call.Status == transcript.Done && !call.ExitCode.Known() {
			call.Status, call.ExitCode = outcome(call.Name, head)
		}
		if spoke || quotesUser(head) {
			t.addTyped(m, text)
		}
	}
}

func (t *task) addUserText(m *userMessage, r *transcript.Record, text scan.Value) {
	head := text.Head(outcomeSize)
	if strings.HasPrefix(head, "[") && !strings.Contains(head, "] Result:") {
		head = text.String() // the header quotes a command, which may be long
	}
	name, from, isResult := resultHeader(head)
	rest := strings.TrimSpace(head[from:])
	skipped, wasSkipped := skippedTool(head)
	switch {
	case isResult && speaking[name] != "":
		m.answering = nil
		t.addTyped(m, text)
	case wasSkipped && speaking[skipped] == "":
		m.answering = nil
		t.Result(r, "", skipped, transcript.Denied).AddResult(transcript.Output, r, text.Text())
	case isResult:
		// Roo Code answers twice: a failed read with the error and its stack, and an approved call with the comment and the output.
		if again := m.answering; again == nil || again.Name != name || !again.Failed() && !m.approved || t.awaits("") || len(t.waiting) > 0 {
			m.answering = t.answer(r, name)
		}
		m.fresh = true
		if rest != "" {
			t.addResultText(m, r, text, rest, text.From(len(head)-len(strings.TrimLeft(head[from:], "\n"))))
		}
	case m.answering != nil && m.fresh && !isAdded(rest):
		t.addResultText(m, r, text, rest, text.Text())
	case (startsTyped(rest) || quotesUser(rest)) && t.addTyped(m, text):
		m.answering = nil
	default:
		m.answering = nil
		t.model = cmp.Or(modelIn(text), t.model)
		m.added.With(transcript.Prose, text.Text())
	}
}

// answer returns the call that a result in plain text belongs to.
func (t *task) answer(r *transcript.Record, name string) (call *transcript.Call) {
	switch {
	case name == "new_task" && t.launched != nil:
		call = t.launched
	case len(t.waiting) > 0: // it was restored from the interface, which has other names for tools
		call, t.waiting = t.waiting[0], t.waiting[1:]
		call.Result = nil
	case !t.awaits(name) && t.awaits(""): // as "[subagents]" answers use_subagents
		return t.Result(r, "", "", transcript.Done)
	default:
		return t.Result(r, "", name, transcript.Done)
	}
	build.Answer(call, r, transcript.Done)
	return call
}

// awaits says whether the last reply has an unanswered call of a tool, or of any for "".
func (t *task) awaits(name string) bool {
	if t.asked != nil {
		for call := range t.asked.Calls() {
			if call.Status == transcript.Unfinished && (name == "" || call.Name == name) {
				return true
			}
		}
	}
	return false
}

func (t *task) addResultText(m *userMessage, r *transcript.Record, text scan.Value, head string, output lazy.Text) {
	m.fresh, m.approved = false, strings.HasPrefix(head, "The user approved")
	m.answering.Status, m.answering.ExitCode = outcome(m.answering.Name, head)
	m.answering.AddResult(transcript.Output, r, output)
	if quotesUser(head) {
		t.addTyped(m, text)
	}
}

// typedTags hold what the user typed.
var typedTags = []string{"task", "feedback", "user_message", "answer"}

// addTyped adds the user's words in a text to the prompt, and says whether there were any.
func (t *task) addTyped(m *userMessage, text scan.Value) bool {
	whole := text.String()
	first := editor.Element{Start: len(whole)}
	for _, tag := range typedTags {
		if e, found := editor.Tagged(whole, tag); found && e.Start < first.Start {
			first, m.asked = e, true
		}
	}
	if first.To > first.From {
		editor.Prompt(&m.said, text, whole, first, t.addedLabel())
		return true
	}
	// Roo Code's later refusals are JSON.
	feedback := editor.Inner(text, func(v scan.Value) lazy.Text { return v.Get("feedback").Text() })
	m.said.With(transcript.Prose, feedback)
	return !feedback.Empty()
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func startsTyped(head string) bool {
	return slices.ContainsFunc(typedTags, func(tag string) bool { return strings.HasPrefix(head, "<"+tag+">") })
}

// quotesUser knows the program's own sentences that lead up to the user's words. The
// same tags in a tool's output are only data.
func quotesUser(head string) bool {
	return hasAnyPrefix(head, "[TASK RESUMPTION]", "The user denied", "The user approved", "The user provided", "The user has provided", "New instructions for task",
		"New message to respond to", "You seem to be having trouble", `{"status":"denied"`, `{"status":"approved"`)
}

func isAdded(head string) bool {
	return hasAnyPrefix(head, "<environment_details>", "# task_progress", "# TODO LIST ", "# Todo List (Optional", "[TASK RESUMPTION]", "New instructions for task")
}

// resultHeader knows "[read_file for 'x'] Result:", and returns the tool and where its output starts.
func resultHeader(text string) (name string, from int, ok bool) {
	const end = "] Result:"
	at := strings.Index(text, end)
	if at < 0 || text[0] != '[' {
		return "", 0, false
	}
	name, _, _ = strings.Cut(text[1:at], " ")
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return "", 0, false
	}
	return strings.Clone(name), at + len(end), true
}

// skippedTool knows the answer to a call that was never run.
func skippedTool(text string) (name string, ok bool) {
	for _, opening := range []string{"Tool [", "Skipping tool ["} {
		if rest, found := strings.CutPrefix(text, opening); found {
			return strings.Clone(rest[:max(strings.IndexAny(rest, " ]"), 0)]), true
		}
	}
	return "", false
}

// outcomeSize is how much of a result's start tells how the call ended.
const outcomeSize = 1024

// reportsFailure knows the errors that Roo Code's file tools return as ordinary output.
// The tools have other names in the interface's file.
func reportsFailure(tool, head string) bool {
	if tool != "read_file" && tool != "readFile" {
		return tool != "use_mcp_tool" && tool != "use_mcp_server" &&
			hasAnyPrefix(head, "<error_details>", "Unable to apply diff", "Unable to apply all diff parts", "File does not exist at path")
	}
	// A call may read several files, and has failed only if it got none.
	if hasAnyPrefix(head, "<file>", "<files>") {
		return strings.Contains(head, "</path><error>") && !strings.Contains(head, "<content")
	}
	files := strings.Count("\n"+head, "\nFile: ")
	return strings.HasPrefix(head, "File: ") && strings.Count(head, "\nError: ") >= files
}

func outcome(tool, head string) (transcript.Status, opt.Int) {
	switch {
	case hasAnyPrefix(head, "The user denied", `{"status":"denied"`, "Skipping tool", "Tool [", "Changes were rejected by the user."):
		return transcript.Denied, opt.Int{}
	case hasAnyPrefix(head, "The tool execution failed", `{"status":"error"`), reportsFailure(tool, head):
		return transcript.Failed, opt.Int{}
	case tool != "execute_command":
		return transcript.Done, opt.Int{}
	}
	report, _, _ := strings.Cut(strings.ToLower(head), "output:")
	_, rest, _ := strings.Cut(report, "exit code")
	rest = strings.TrimLeft(rest, ": ")
	code, err := strconv.ParseInt(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))], 10, 64)
	if err != nil {
		return transcript.Done, opt.Int{}
	}
	return transcript.Done, opt.IntOf(code)
}

package cline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// This file reads ui_messages.json.

const requestKind = "api_req_started"

func kindOf(message scan.Value) scan.Value { return message.Get(message.Get("type").String()) }

// request is a model call, or several that are recorded as a sum.
type request struct {
	record *transcript.Record
	step   transcript.Step
	// after is the index in the history of the last message before it, where that is stored.
	after opt.Int
}

// requestOf returns what a message says was spent, if it is of such a kind.
func (t *task) requestOf(r *transcript.Record, message scan.Value) (_ request, stored scan.Value, ok bool) {
	step := transcript.Step{ID: build.StepID([]byte("cline"), r.Time), Model: transcript.NameOf(message.Get("modelInfo").Get("modelId").Bytes())}
	switch r.Type.String() {
	case requestKind:
		step.Calls = opt.IntOf(1)
	case "deleted_api_reqs":
	case "subagent_usage":
		step.Internal = true
	case "condense_context": // of the call that wrote the summary, only the cost is stored
		step.Calls, step.Internal, step.Cost = opt.IntOf(1), true, message.Get("contextCondense").Get("cost").Float()
		return request{record: r, step: step}, stored, step.Cost.OrZero() > 0
	default:
		return request{}, stored, false
	}
	stored = scan.Parse(message.Get("text").Bytes())
	u := transcript.Usage{Input: stored.Get("tokensIn").Int(), Output: stored.Get("tokensOut").Int(), CacheRead: stored.Get("cacheReads").Int(), CacheWrite: stored.Get("cacheWrites").Int()}
	// Roo Code came to count the cache as input, and Cline never has.
	if cached := u.CacheRead.Plus(u.CacheWrite); u.Input.Known() && (!t.cacheIncluded || u.Input.OrZero() < cached.OrZero()) {
		u.Input = u.Input.Plus(cached)
	}
	if cost := stored.Get("cost").Float(); cost.OrZero() > 0 {
		u.Cost = cost
	}
	step.Usage, t.model = u, cmp.Or(step.Model.String(), modelIn(stored.Get("request")), t.model)
	step.Model = transcript.NameOf(t.model)
	return request{r, step, message.Get("conversationHistoryIndex").Int()}, stored, true
}

// modelIn returns the model that Roo Code names near the end of its environment details.
func modelIn(environment scan.Value) string {
	text := environment.String()
	at := strings.LastIndex(text, "</name>\n<model>")
	if e, found := editor.Tagged(text[max(at, 0):], "model"); at >= 0 && found && e.To-e.From < 100 {
		return strings.Clone(text[at+e.From : at+e.To])
	}
	return ""
}

// noteSeen keeps only times and usage, for a task whose history is there too.
func (t *task) noteSeen(r *transcript.Record, message scan.Value) {
	r.Hide("the interface's account of what the history holds")
	t.seen = append(t.seen, seen{r, message.Offset()})
	if spent, _, ok := t.requestOf(r, message); ok {
		t.requests, t.usageSeen = append(t.requests, spent), true
	}
	if text := message.Get("text"); r.Type.String() == "api_req_failed" {
		t.failures = append(t.failures, failure{r, text.Text()})
	} else if fault := retried(r, text); !fault.Empty() {
		t.failures = append(t.failures, failure{r, fault})
	}
	if s := t.in.Session; t.Agent == t.in.Build.Main {
		s.Created, s.Updated = cmp.Or(s.Created, r.Time), max(s.Updated, r.Time)
	}
}

// failure is a request that the provider refused, which leaves nothing in the history.
type failure struct {
	record *transcript.Record
	text   lazy.Text
}

// retried returns the error after which a request was made again, if the message tells of one.
// Without an error above it, Roo Code's countdown is only the user's rate limit.
func retried(r *transcript.Record, text scan.Value) lazy.Text {
	switch kind := r.Type.String(); {
	case kind == "api_req_retry_delayed" && strings.Contains(text.String(), "\n\n"):
		return text.Text()
	case kind == "error_retry" && !scan.Parse(text.Bytes()).Get("failed").Bool(): // the last attempt is told of again
		return editor.Inner(text, func(v scan.Value) lazy.Text { return v.Get("errorMessage").Text() })
	}
	return lazy.Text{}
}

// addFailures shows those from before a time, unless restoreDropped has.
func (t *task) addFailures(before transcript.Time) {
	for ; len(t.failures) > 0 && t.failures[0].record.Time < before; t.failures = t.failures[1:] {
		if f := t.failures[0]; f.record.Fate == transcript.Hidden {
			f.record.Fate, f.record.Reason = transcript.Used, 0
			t.ModelFailed(f.record, f.text)
		}
	}
}

// seen is where a message of the interface lies.
type seen struct {
	record *transcript.Record
	offset int64
}

// restoreDropped shows, from the interface's account, what lay between the history's first
// message and its second, which has the given time. Until late 2025 Roo Code deleted
// those messages when it condensed or cut its context.
func (t *task) restoreDropped(next transcript.Time, isSummary bool) {
	dropped, answered := -1, 0 // the last request before that time is for a reply that was kept
	for i, spent := range t.requests {
		if spent.record.Time > next {
			break
		}
		if spent.step.Internal {
			continue
		}
		if dropped >= 0 && t.requests[dropped].step.Output.OrZero() > 0 {
			answered++
		}
		dropped = i
	}
	if answered == 0 || answered == 1 && !isSummary { // one alone may be an attempt that failed
		return
	}
	end := slices.IndexFunc(t.seen, func(s seen) bool { return s.record == t.requests[dropped].record })
	if isSummary && t.seen[end-1].record.Type.String() == "user_feedback" { // the message after the summary has it
		end--
	}
	seeker := scan.NewSeeker(t.seenIn)
	for _, s := range t.seen[min(1, end):end] {
		message, _ := seeker.At(s.offset) // it has been read before, and the file keeps any error
		s.record.Fate, s.record.Reason = transcript.Used, 0
		t.addSeen(s.record, message)
	}
	t.requests = t.requests[dropped:]
}

// addSeen reads a task of which only this file is there.
func (t *task) addSeen(r *transcript.Record, message scan.Value) {
	text := message.Get("text")
	if spent, stored, ok := t.requestOf(r, message); ok {
		t.addRequest(spent, text, stored)
		if r.Type.String() != "condense_context" {
			return
		}
	}
	if r.Type.String() == "user_feedback" || !t.Started() && (r.Type.String() == "task" || r.Type.String() == "text") {
		item := t.Prompt(transcript.Typed, r).With(transcript.Prose, text.Text())
		for image := range message.Get("images").Elements() {
			item.Parts = append(item.Parts, openai.Image(r, image))
		}
		t.reply = nil
		return
	}
	if fault := retried(r, text); !fault.Empty() {
		t.ModelFailed(r, fault)
		return
	}
	switch r.Type.String() {
	case "text":
		t.dropDraft(text)
		t.say(r, transcript.Prose, text.Text())
		if message.Get("partial").Bool() {
			t.draft = r
		}
	case "reasoning":
		t.say(r, transcript.Reasoning, text.Or(message.Get("reasoning")).Text())
	case "completion_result":
		t.say(r, transcript.Prose, text.Slice(0, len(strings.TrimSuffix(text.String(), "HAS_CHANGES"))))
	case "followup", "plan_mode_respond", "plan_mode_response", "act_mode_respond":
		if inner := editor.Inner(text, func(v scan.Value) lazy.Text { return v.Get("question").Or(v.Get("response")).Text() }); !inner.Empty() || text.HasPrefix("{") {
			t.say(r, transcript.Prose, inner)
		} else {
			t.say(r, transcript.Prose, text.Text())
		}
	case "tool":
		if name := t.in.Intern(scan.Parse(text.Bytes()).Get("tool")); name == "finishTask" {
			r.Hide("asks whether to return to the parent task")
		} else {
			t.addSeenCall(r, cmp.Or(name, "tool"), text.Text().AsJSON())
		}
	case "command":
		t.addSeenCall(r, "execute_command", editor.Object("command", strings.TrimSuffix(text.String(), "REQ_APP")))
	case "use_mcp_server", "use_subagents", "browser_action":
		t.addSeenCall(r, r.Type.String(), text.Text().AsJSON())
	case "browser_action_launch":
		t.addSeenCall(r, "browser_action", editor.Object("url", text.String()))
	case "command_output", "mcp_server_response", "subtask_result", "codebase_search_result", "diff_error":
		t.addOutput(r, text.Text())
	case "error", "api_req_failed", "mistake_limit_reached":
		t.Add(transcript.Error, r).Titled(t.in.Session.Agent).With(transcript.Output, text.Text())
	case "condense_context", "sliding_window_truncation":
		condensed := message.Get("contextCondense")
		t.Compacted(r, condensed.Get("prevContextTokens").Int(), condensed.Get("newContextTokens").Int()).With(transcript.Prose, condensed.Get("summary").Text())
	default:
		r.Hide("the interface's own state")
	}
}

func (t *task) addRequest(spent request, text, stored scan.Value) {
	if spent.record.Type.String() != requestKind {
		*t.Add(transcript.Overhead, spent.record).Step = spent.step
		return
	}
	// A request follows once the calls before it have returned, and may quote their results.
	var results []string
	if len(t.waiting) == 0 {
		t.addUnshownCall(spent.record, stored)
	}
	if len(t.waiting) > 0 {
		results = quotedResults(stored, len(t.waiting))
	}
	for i, call := range t.waiting {
		status := transcript.Done
		if len(results) == len(t.waiting) && results[i] != "" {
			status, call.ExitCode = outcome(call.Name, results[i][:min(len(results[i]), outcomeSize)])
			call.Result = nil
			call.AddResult(transcript.Output, spent.record, quotedResult(text, len(results[i]), i, len(results)))
		}
		build.Answer(call, spent.record, status)
	}
	t.reply, t.waiting = t.Reply(spent.record), nil
	*t.reply.Step = spent.step
	switch reason := stored.Get("cancelReason"); {
	case reason.Is("user_cancelled"):
		t.Interrupted(spent.record)
	case reason.Exists():
		t.ModelFailed(spent.record, lazy.Literal(cmp.Or(stored.Get("streamingFailedMessage").String(), reason.String())))
	}
}

// addUnshownCall adds a call that was refused before the interface showed it, as one that the mode forbids is.
func (t *task) addUnshownCall(r *transcript.Record, request scan.Value) {
	head := request.Get("request").Head(outcomeSize)
	name, from, isResult := resultHeader(head)
	if isResult && speaking[name] == "" && t.reply != nil && strings.HasPrefix(strings.TrimSpace(head[from:]), "The tool execution failed") {
		t.addSeenCall(r, name, lazy.Text{})
	}
}

// quotedResults cuts a request into the results of its calls. That of a lone call may quote others.
func quotedResults(request scan.Value, calls int) (results []string) {
	const gap = "\n\n"
	whole := request.Get("request").String()
	name, from, isResult := resultHeader(whole)
	if !isResult || speaking[name] != "" {
		return nil
	}
	whole, _, _ = strings.Cut(whole[from:], gap+"<environment_details>")
	start, at := 0, 0
	for paragraph := range strings.SplitSeq(whole, gap) {
		head := strings.TrimSpace(paragraph)
		if at > 0 && isAdded(head) {
			whole = whole[:at]
			break
		}
		if _, from, isResult := resultHeader(head); isResult && at > 0 && calls > 1 {
			results, start = append(results, strings.TrimSpace(whole[start:at])), at+strings.IndexByte(paragraph, '[')+from
		}
		at += len(paragraph) + len(gap)
	}
	return append(results, strings.TrimSpace(whole[start:]))
}

// quotedResult is one of those, which is cut out again when it is read.
func quotedResult(text scan.Value, size, i, calls int) lazy.Text {
	return scan.Derived(text.Text(), size, func(dst []byte, request scan.Value) []byte {
		if results := quotedResults(request, calls); i < len(results) {
			return append(dst, results[i]...)
		}
		return dst
	})
}

func (t *task) currentReply(r *transcript.Record) *transcript.Item {
	if t.reply == nil {
		t.reply = t.Reply(r)
		t.reply.Step.Calls = opt.IntOf(0) // each model call has a record of its own
	}
	return t.reply
}

// dropDraft takes back a text that a checkpoint broke into, as Roo Code then stores it again whole.
func (t *task) dropDraft(whole scan.Value) {
	if t.reply == nil || len(t.reply.Parts) == 0 {
		return
	}
	last := len(t.reply.Parts) - 1
	if part := t.reply.Parts[last]; t.draft != nil && part.Record == t.draft && t.draft != t.reply.Record && whole.HasPrefix(part.Text.Head(32)) {
		t.draft.Drop("stored again when it was complete")
		t.reply.Parts = t.reply.Parts[:last]
	}
}

func (t *task) say(r *transcript.Record, kind transcript.PartKind, text lazy.Text) {
	if text.Empty() {
		r.Hide("waits for the user")
		return
	}
	reply := t.currentReply(r)
	reply.Parts = append(reply.Parts, transcript.Part{Kind: kind, Record: r, Text: text})
}

func (t *task) addSeenCall(r *transcript.Record, name string, args lazy.Text) {
	t.waiting = append(t.waiting, t.Call(t.currentReply(r), r, "", name, args))
}

func (t *task) addOutput(r *transcript.Record, text lazy.Text) {
	switch {
	case text.Empty():
		r.Hide("waits for the user")
	case len(t.waiting) == 0:
		t.Add(transcript.Notice, r).Titled("Output").With(transcript.Output, text)
	default:
		r.Hide("a piece of a call's output")
		t.waiting[len(t.waiting)-1].AddResult(transcript.Output, r, text)
	}
}

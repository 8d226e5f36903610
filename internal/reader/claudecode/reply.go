package claudecode

import (
	"strconv"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// response is a model call. It is stored a block to a line, each with the usage so far.
type response struct {
	item    *transcript.Item
	thread  *thread
	request uint32 // half of its key: it is only compared with that of a line with the same id
	heard   int32  // thread.heard at its latest line
}

// continues says whether a line with the response's id belongs to it. Some gateways
// give every reply the same id, and real lines can have results between them.
func (r response) continues(t *thread, e *envelope, id []byte, usage transcript.Usage) bool {
	step := r.item.Step
	if r.thread == t && r.heard == t.heard {
		return true
	}
	if request := uint32(keyOf(e.request)); r.thread == t && request != 0 && r.request != 0 {
		return request == r.request
	}
	if before, now := step.Input.OrZero(), usage.Input.OrZero(); before > 0 && now > 0 && step.Finish != 0 || !build.IsUniqueID(id) {
		return before == now && now > 0 && (step.Finish == 0 || step.Finish.String() == "tool_use" || build.IsUniqueID(id))
	}
	return true
}

// stepID names a model call in all the files that hold a copy of it. A colon in it
// could read as "name:secret" to the scrubber.
func stepID(e *envelope, id []byte, reused bool) string {
	if e.request.Exists() {
		return string(id) + "+" + string(e.request.Bytes())
	}
	if reused || !build.IsUniqueID(id) {
		return build.StepID(id, e.record.Time)
	}
	return string(id)
}

func (l *log) addReply(t *thread, e *envelope) {
	model := e.message.Get("model")
	if e.apiError || model.Is("<synthetic>") {
		l.addSynthetic(t, e)
		return
	}
	id, stored := e.message.Get("id").Or(e.request).Bytes(), e.message.Get("usage")
	idKey, usage := keyOfBytes(id), anthropic.Usage(stored)
	known, seen := l.responses.Get(idKey)
	seen = seen && (known.thread == t || !known.thread.relayed)
	switch {
	case !seen || !known.continues(t, e, id, usage):
		name := stepID(e, id, seen)
		t.answerCommand(e)
		t.beginWork(e)
		known = response{item: t.reply(e.record), thread: t, request: uint32(keyOf(e.request))}
		step := known.item.Step
		step.ID, step.Model, step.Effort = name, transcript.NameOf(model.Bytes()), transcript.NameOf(e.effort.Bytes())
	case known.thread != t:
		e.record.Drop("a copy of another agent's response")
		return
	}
	if idKey != 0 {
		known.heard = t.heard
		l.responses.Set(idKey, known)
	}
	item := known.item
	l.addUsage(t, e, item.Step, usage, stored)
	had := len(item.Parts)
	l.addBlocks(t, e, item)
	if len(item.Parts) == had && item.Record != e.record {
		e.record.Hide("it adds nothing to its response but figures or a result")
	}
}

func (l *log) addBlocks(t *thread, e *envelope, item *transcript.Item) {
	for block := range anthropic.Blocks(e.message.Get("content")) {
		switch anthropic.KindOf(block) {
		case anthropic.ToolUse:
			l.addCall(t, e, item, block)
		case anthropic.ToolResult:
			l.addResult(t, e, block)
		default:
			item.Parts = anthropic.AppendPart(l.in, item.Parts, e.record, block, transcript.Prose)
		}
	}
}

// addUsage keeps the usage of the line with the most output. Until a line has a
// stop reason, that may be a count from the start of the stream.
func (l *log) addUsage(t *thread, e *envelope, step *transcript.Step, usage transcript.Usage, stored scan.Value) {
	if finish := e.message.Get("stop_reason"); finish.Exists() {
		step.Finish = transcript.NameOf(finish.Bytes())
	}
	if usage.HasTokens() && usage.Output.OrZero() >= step.Output.OrZero() {
		step.Usage = usage
		l.addAdvice(t, e, step, stored.Get("iterations"))
	}
	step.LowerBound = step.Finish == 0 && step.HasTokens()
}

// addAdvice counts the advisor's calls, which the response's own figures leave out.
func (l *log) addAdvice(t *thread, e *envelope, advised *transcript.Step, iterations scan.Value) {
	n := 0
	for iteration := range iterations.Elements() {
		if !iteration.Get("type").Is("advisor_message") {
			continue
		}
		if n == len(l.advice[advised]) {
			step := t.Internal(e.record, l.in.Intern(iteration.Get("model")), transcript.Usage{}).Titled("advisor").Step
			if advised.ID != "" {
				step.ID = advised.ID + "+advisor" + strconv.Itoa(n)
			}
			l.advice[advised] = append(l.advice[advised], step)
		}
		l.advice[advised][n].Usage = anthropic.Usage(iteration)
		n++
	}
}

// addSynthetic reads a reply that the client wrote, and that was no model call.
func (l *log) addSynthetic(t *thread, e *envelope) {
	var words scan.Value
	for block := range anthropic.Blocks(e.message.Get("content")) {
		words = anthropic.Words(block).Keep()
		break
	}
	if words.Is("No response requested.") {
		e.record.Hide("a placeholder that the client wrote in place of a reply")
		return
	}
	t.beginWork(e)
	var item *transcript.Item
	if e.apiError || words.HasPrefix("API Error") || e.whole.Get("error").Exists() {
		item = t.ModelFailed(e.record, transcript.Text{})
	} else { // such as the text that had arrived before an interrupt
		item = t.reply(e.record)
		item.Step.Calls = opt.Int{}
	}
	l.addBlocks(t, e, item)
}

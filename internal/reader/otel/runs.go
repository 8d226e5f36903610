package otel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/transcript"
)

// run is a tool's span. Runs are paired with calls last, since the request after
// one may be the only record of its call.
type run struct {
	*span
	steps int // how many model calls came before it
	mark  build.Point
}

func (t *thread) noteRun(sp *span) {
	if t.wrapper != nil && sp.start > t.wrapper.end {
		t.leaveWrapper()
	}
	if len(t.ends) == 0 || !t.Agent.Started() {
		t.ensureTurn(sp)
	}
	t.runs = append(t.runs, run{sp, len(t.steps), t.Agent.Mark()})
}

var (
	argumentKeys = []string{"gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input", "tool_arguments", "input.value", "traceloop.entity.input", "gcp.vertex.agent.tool_call_args"}
	resultKeys   = []string{"gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output", "tool_response", "output.value", "traceloop.entity.output"}
)

func (t *thread) addRuns() {
	waiting := make([][]*transcript.Call, len(t.steps))
	for i, step := range t.steps {
		waiting[i] = slices.Collect(step.Calls())
	}
	var unasked *transcript.Item // holds the latest runs that no call asked for
	var unaskedAt build.Point
	var loans scan.Loans
	for _, run := range t.runs {
		if t.in.Reached(run.offset) != nil {
			return
		}
		r := t.use(run.span)
		loans.Return()
		stored := loans.Parse(r.Text)
		fields := attributesOf(stored)
		name := cmp.Or(run.toolName, strings.TrimPrefix(run.name, "execute_tool "))
		call := claim(waiting, run, name, fields.get(argumentKeys...))
		if call == nil {
			if unasked == nil || unaskedAt != run.mark {
				unasked, unaskedAt = t.Agent.Insert(run.mark, transcript.Response, r), run.mark
				unasked.Step.Calls = t.untracedCalls()
			}
			call = t.Agent.Call(unasked, r, run.callID, name, attributeText(r, fields, argumentKeys).AsJSON())
		}
		message, failed := failure(stored)
		// OpenInference's output may be a whole serialised message, of which the model saw a part.
		result := attributeText(r, fields, resultKeys)
		if !result.Empty() && (len(call.Result) == 0 || !fields.get("output.value", "traceloop.entity.output").Exists() && isAllText(call.Result)) {
			call.Result = nil
			call.AddResult(transcript.Output, r, result)
		} else if len(call.Result) == 0 {
			call.AddResult(transcript.Output, r, message)
		}
		if failed {
			call.Status = transcript.Failed
		} else if !call.Failed() {
			call.Status = transcript.Done
		}
		call.Answer, call.Ended, call.Duration = r, run.end, run.start.Until(run.end)
		if sub := t.under[run.span]; sub != nil {
			sub.Agent.StartedBy(call)
		}
	}
}

func isAllText(parts []transcript.Part) bool {
	return !slices.ContainsFunc(parts, func(part transcript.Part) bool { return part.Kind != transcript.Output })
}

// attributeText returns an attribute of a span, which is read again when it is needed.
func attributeText(r *transcript.Record, fields attributes, keys []string) lazy.Text {
	size, stored := fields.get(keys...).Text().Size(), r.Text
	if size == 0 {
		return lazy.Text{}
	}
	return scan.Derived(stored, size, func(dst []byte, span scan.Value) []byte {
		value := attributesOf(span).get(keys...)
		if value.Kind() == scan.Object {
			value = structured(value)
		} else if value.HasPrefix(`"`) {
			value = scan.Parse(value.Bytes()).Or(value)
		}
		return value.Text().Append(dst)
	})
}

// claim finds the call that a run carried out, among those of the latest replies: by
// id, else by name and arguments, else by name and order.
func claim(waiting [][]*transcript.Call, run run, name string, arguments scan.Value) *transcript.Call {
	const lookBack, lookAlong = 16, 256
	byName := func(call *transcript.Call) bool { return (call.ID == "" || run.callID == "") && call.Name == name }
	var wanted string
	tests := []func(*transcript.Call) bool{
		func(call *transcript.Call) bool { return run.callID != "" && call.ID == run.callID },
		func(call *transcript.Call) bool {
			if wanted == "" {
				wanted = canonical(arguments.Text())
			}
			return byName(call) && canonical(call.Args) == wanted
		},
		byName,
	}
	take := func(step int, test func(*transcript.Call) bool) *transcript.Call {
		calls := waiting[step]
		i := slices.IndexFunc(calls[:min(len(calls), lookAlong)], test)
		if i < 0 {
			return nil
		}
		call := calls[i]
		copy(calls[1:], calls[:i])
		waiting[step] = calls[1:]
		return call
	}
	for _, test := range tests {
		for step := run.steps - 1; step >= max(run.steps-lookBack, 0); step-- {
			if call := take(step, test); call != nil {
				return call
			}
		}
	}
	if run.steps < len(waiting) { // coarse clocks can put a run just before its call
		return take(run.steps, tests[0])
	}
	return nil
}

func canonical(text lazy.Text) string {
	value := jsontext.Value(text.Append(nil))
	_ = value.Canonicalize() // what is not JSON stays as it is
	return string(value)
}

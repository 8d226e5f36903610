package openhands

import (
	"iter"
	"strings"

	"github.com/rundown/rundown/internal/reader/internal/harness"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// isRow may see only the start of a row, which can be longer than a probe.
func isRow(v scan.Value) bool {
	return v.Has("instance_id") && v.Has("test_result") && (v.Has("instruction") || v.Has("history")) ||
		v.Has("issue") && v.Has("issue_type") && v.Has("instruction") || v.Has("instruction") && isEvent(firstEvent(v))
}

func firstEvent(row scan.Value) scan.Value {
	first := row.Get("history").First()
	return first.First().Or(first) // old rows hold pairs of an action and its observation
}

// served returns the events in a reply of the server.
func served(v scan.Value) scan.Value {
	if events := v.Get("items").Or(v.Get("events")).Or(v.Get("trajectory")); isEvent(events.First()) {
		return events
	}
	return scan.Value{}
}

func findRows(_ *format.Input, root scan.Value) iter.Seq2[scan.Value, transcript.Info] {
	return func(yield func(scan.Value, transcript.Info) bool) {
		if root.Kind() == scan.Object && isRow(root) {
			yield(root, describeRow(root))
		} else if events := served(root); events.Exists() {
			yield(events, transcript.Info{})
		}
		for row := range root.Elements() {
			if isRow(row) && !yield(row, describeRow(row)) {
				return
			}
		}
	}
}

func describeRow(row scan.Value) transcript.Info {
	o := transcript.Outcome{Task: row.Get("instance_id").Label(), Status: harness.NotGraded}
	if issue := row.Get("issue"); o.Task == "" && issue.Exists() {
		o.Task = issue.Get("repo").String() + "#" + issue.Get("number").Label()
	}
	o.Task = transcript.OneLine(o.Task, 300)
	tests := row.Get("test_result")
	o.Score = harness.Score(row.Get("report").Get("resolved").Or(tests.Get("report").Get("resolved")))
	for _, key := range [...]string{"resolved", "score", "reward", "result", "success"} {
		o.Score = o.Score.Or(harness.Score(tests.Get(key)))
	}
	o.SetError("", row.Get("error").Head(harness.MessageHead))
	switch success := row.Get("success"); { // the resolver asks a model, so it is no score
	case success.Bool():
		o.Status = "success"
	case success.Exists():
		o.Status = "failure"
	case o.Score.Known() || o.Error != "":
		o.Status = ""
	}
	id := harness.RunID(strings.ReplaceAll(o.Task, "#", "-"), firstEvent(row).Get("timestamp").Keep(), row.Get("attempt"), row.Get("instruction"),
		row.Get("metrics").Get("accumulated_cost"), row.Get("error"))
	return transcript.Info{ID: id, Outcome: o}
}

func readRow(in *format.Input, row scan.Value) error {
	c, metadata := newConversation(in), row.Get("metadata")
	c.model = metadata.Get("llm_config").Or(metadata.Get("llm")).Get("model").String()
	add := func(event scan.Value) {
		if r := in.Record(event, ""); !in.Stopped() {
			c.add(r, event)
		}
	}
	for event := range row.Get("history").Or(row).Elements() {
		if in.Stopped() {
			return nil
		}
		if event.Kind() != scan.Array {
			add(event)
		}
		for half := range event.Elements() {
			add(half)
		}
	}
	if row.Kind() == scan.Array { // only events
		(&folder{conversation: c}).Flush()
		return nil
	}
	record := func(key string) (*transcript.Record, scan.Value) {
		v := row.Get(key)
		if !v.Exists() {
			return nil, v
		}
		r := in.Record(v, key)
		r.Hide("about the whole run")
		return r, v
	}
	if r, instruction := record("instruction"); !c.Started() && !instruction.Text().Empty() {
		c.prompt(r, instruction)
	}
	about := describeRow(row)
	in.Session.ID, in.Session.Outcome = about.ID, about.Outcome
	in.Session.SetFact("Attempt", row.Get("attempt").Label())
	_, metrics := record("metrics")
	spend := transcript.Spend{Usage: totals(metrics)}
	if calls := metrics.Get("token_usages").Len(); calls > 0 && !firstEvent(row).Has("source") {
		spend.Calls = opt.IntOf(int64(calls)) // the resolver's events do not say which came in one reply
	}
	c.spend(spend)

	r, tests := record("test_result")
	var others []lazy.Text
	for key, value := range tests.Members() {
		if string(key) != "git_patch" && value.Exists() {
			others = append(others, lazy.Join(": ", lazy.Literal(string(key)), value.Text()))
		}
	}
	in.Build.Graded(r, transcript.GradingVerifier, "", lazy.Join("\n", others...))
	harness.Submitted(in.Build, r, tests.Get("git_patch"))
	for _, field := range [...]struct{ key, what string }{
		{"git_patch", transcript.GradingPatch}, {"report", transcript.GradingVerifier},
		{"result_explanation", transcript.GradingExplanation}, {"error", transcript.GradingTraceback},
	} {
		r, v := record(field.key)
		in.Build.Graded(r, field.what, "", v.Text())
	}
	return nil
}

package kolega

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strconv"

	"github.com/rundown/rundown/internal/jsonout"
	"github.com/rundown/rundown/internal/roundtrip"
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

func writeEvents(out io.Writer, s *transcript.Session, o export.Options) error {
	w := &events{writer: writer{Writer: jsonout.Lines(out), session: s, public: true}, agents: roundtrip.Handles{}}
	w.epoch = w.uuid("epoch")
	root := &speaker{id: w.agents.Take(w.uuid("root")), name: "main"}
	w.emit(root, s.Created, "system", "session.created", func() {
		w.Key("metadata").Object(w.metadata)
		w.Key(roundtrip.Key).Object(func() {
			roundtrip.PutSession(w.Writer, s)
			roundtrip.PutAgent(w.Writer, s.Main)
		})
	})
	w.marker(root, s.Created, "system", "context.epoch_started", nil, func() { w.Key("reason").String("session_created") })
	w.agent(root, s.Main)
	for _, a := range s.Detached {
		w.subAgent(root, "", a, true)
	}
	end := s.Updated
	if s.Created == 0 {
		end = 0 // it would be read back as the start
	}
	w.emit(root, end, "system", "rundown.exported", func() {
		w.Key(roundtrip.Key).Object(func() { roundtrip.PutClosing(w.Writer, s, o.Secrets) })
	})
	return w.Close()
}

// abandoned is a run of turns that no context.rewound has named yet.
type abandoned struct {
	turns    []string
	boundary int
}

func (w *events) agent(by *speaker, a *transcript.Agent) {
	if len(a.Tools) > 0 {
		w.emit(by, firstTime(a), "system", "context.tools", func() { w.tools(a.Tools) })
	}
	var rewound abandoned
	for _, turn := range a.Turns {
		if turn.Standing != transcript.Abandoned {
			w.rewind(by, &rewound, turn.Time)
		} else if rewound.boundary == 0 {
			rewound.boundary = w.seq + 1
		}
		if turn.Start != transcript.Preamble {
			by.turn = w.uuid("turn:" + strconv.Itoa(w.seq))
			if turn.Standing == transcript.Abandoned {
				rewound.turns = append(rewound.turns, by.turn)
			}
		}
		w.turn(by, turn)
		by.turn = ""
	}
	w.rewind(by, &rewound, lastTime(a))
}

func firstTime(a *transcript.Agent) transcript.Time {
	for _, turn := range a.Turns {
		if turn.Time != 0 {
			return turn.Time
		}
	}
	return 0
}

func lastTime(a *transcript.Agent) transcript.Time {
	if len(a.Turns) == 0 {
		return 0
	}
	return endOf(a.Turns[len(a.Turns)-1])
}

func endOf(turn *transcript.Turn) transcript.Time {
	end := turn.Time
	for _, item := range turn.Items {
		end = max(end, item.Time)
		for call := range item.Calls() {
			end = max(end, call.Ended)
		}
	}
	return end
}

func (w *events) tools(tools []transcript.Tool) {
	w.Key("tools").Array(func() {
		for _, tool := range tools {
			w.Object(func() {
				w.Key("name").String(tool.Name)
				w.Key("description").Text(tool.Description)
				w.Key("input_schema")
				if tool.Schema.Empty() {
					w.Null()
				} else {
					w.Value(jsonout.ValueOf(tool.Schema))
				}
			})
		}
	})
}

func (w *events) rewind(by *speaker, run *abandoned, at transcript.Time) {
	if len(run.turns) > 0 {
		w.marker(by, at, "user", "context.rewound", nil, func() {
			w.Key("target_turn_id").String(run.turns[0])
			w.Key("boundary_seq").Int(run.boundary)
			w.PutStrings("rewound_turn_ids", run.turns)
		})
	}
	*run = abandoned{}
}

func (w *events) turn(by *speaker, turn *transcript.Turn) {
	opens, prompt := turn, turn.Prompt()
	switch {
	case turn.Start != transcript.Preamble && prompt == nil:
		w.marker(by, turn.Time, "system", "turn.started", turn, func() { w.Key("continuation").Bool(true) })
		opens = nil
	case len(turn.Items) == 0:
		w.marker(by, turn.Time, "system", "rundown.item", turn, func() {})
	}
	for _, item := range turn.Items {
		if w.Err() != nil {
			return
		}
		w.item(by, messageOf(item, opens, w.seq), item == prompt && turn.Start != transcript.Preamble)
		opens = nil
	}
	if status := outcome(turn); status != "" && turn.Start != transcript.Preamble {
		w.marker(by, endOf(turn), "system", "turn."+status, nil, func() { w.PutFigure("duration_ms", turn.Duration) })
	}
}

// outcome says how the turn ended, or "" if nothing shows that it did.
func outcome(turn *transcript.Turn) string {
	for _, item := range slices.Backward(turn.Items) {
		switch item.Kind {
		case transcript.Interrupt:
			return "cancelled"
		case transcript.Error:
			return "failed"
		case transcript.Response:
			if item.Has(transcript.ToolCall) {
				return ""
			}
			return "completed"
		}
	}
	return ""
}

func (w *events) item(by *speaker, m message, startsTurn bool) {
	item := m.Item.Item
	actor, eventType := typeOf(m, startsTurn)
	w.emit(by, item.Time, actor, eventType, func() {
		switch eventType {
		case "assistant.message", "llm.message":
			w.inference(item, eventType)
		case "context.system":
			sum := sha256.Sum256(item.Text(transcript.Prose, transcript.Output).Append(nil))
			w.Key("sha256").String(hex.EncodeToString(sum[:]))
		case "context.compacted":
			w.Key("compaction").Object(func() { w.Key("summary").Text(item.Text(transcript.Prose)) })
		}
		if eventType != "context.compacted" || !isSummary(item.Parts) {
			w.Key("message").Object(func() { w.message(m) })
		}
		w.note(m)
	})
	for _, call := range slices.Concat(m.calls, m.orphans) {
		for _, a := range call.Agents() {
			w.subAgent(by, call.Handle, a, false)
		}
	}
	if item.Agent() != nil {
		w.subAgent(by, "", item.Agent(), false)
	}
	if calls := answered(m.calls); len(calls) > 0 {
		ended := slices.MaxFunc(calls, func(a, b roundtrip.Call) int { return cmp.Compare(a.Ended, b.Ended) }).Ended
		w.emit(by, cmp.Or(ended, item.Time), "tool", "tool.results", func() {
			w.Key("message").Object(func() { w.results(calls) })
			w.Key(roundtrip.Key).Object(func() { w.resultNotes(calls) })
		})
	}
}

func isSummary(parts []transcript.Part) bool {
	return len(parts) == 0 || len(parts) == 1 && parts[0].Kind == transcript.Prose && roundtrip.Plain(parts[0], transcript.Prose)
}

func typeOf(m message, startsTurn bool) (actor, eventType string) {
	switch item := m.Item.Item; {
	case startsTurn:
		return "user", "turn.started"
	case item.Kind == transcript.Orphan:
		return "tool", "tool.results"
	case item.Step != nil && (item.Kind == transcript.Overhead || item.Kind == transcript.Response && item.Step.Internal):
		return "assistant", "llm.message"
	case m.role == "assistant":
		return "assistant", "assistant.message"
	case isInput(item):
		return "user", "context.message"
	case item.Kind == transcript.System:
		return "system", "context.system"
	case item.Kind == transcript.Compaction:
		return "system", "context.compacted"
	}
	return "system", "rundown.item"
}

// inference writes what Kolega records beside a model's message.
func (w *events) inference(item *transcript.Item, eventType string) {
	step := cmp.Or(item.Step, &transcript.Step{Calls: opt.IntOf(0)})
	w.Key("provider").Null()
	w.Key("model").StringOrNull(step.Model.String())
	if eventType == "llm.message" {
		w.Key("request_id").StringOrNull(step.ID)
		w.Key("origin").Object(func() {
			if step.Internal {
				w.Key("kind").String("helper")
			} else {
				w.Key("kind").String("unknown")
			}
		})
		return
	}
	if step.Calls == opt.IntOf(0) && !step.HasTokens() {
		w.Key("origin_type").String("synthetic")
	} else {
		w.Key("origin_type").String("llm")
	}
	w.Key("llm_call_id").StringOrNull(step.ID)
	w.Key("reasoning_effort").StringOrNull(step.Effort.String())
	w.Key("llm_call_count").Figure(step.Calls)
}

func (w *events) subAgent(parent *speaker, call string, a *transcript.Agent, detached bool) {
	by := &speaker{id: w.agents.Take(a.ID), name: cmp.Or(a.Name, "sub-agent"), parent: parent.id, call: call, depth: parent.depth + 1, turn: parent.turn}
	w.emit(by, firstTime(a), "system", "agent.started", func() {
		w.Key("agent_name").String(by.name)
		w.Key("task").Text(taskOf(a))
		w.Key(roundtrip.Key).Object(func() {
			roundtrip.PutAgent(w.Writer, a)
			w.PutFlag("detached", detached)
		})
	})
	by.turn = ""
	w.agent(by, a)
	switch a.Status {
	case "completed", "done", "success":
		w.marker(by, lastTime(a), "system", "agent.completed", nil, func() {})
	case "failed", "error", "interrupted":
		w.marker(by, lastTime(a), "system", "agent.failed", nil, func() { w.Key("error").String(a.Status) })
	}
}

func taskOf(a *transcript.Agent) transcript.Text {
	for _, turn := range a.Turns {
		if prompt := turn.Prompt(); prompt != nil && a.Task.Empty() && turn.Standing != transcript.Inherited {
			return prompt.Text(transcript.Prose)
		}
	}
	return a.Task
}

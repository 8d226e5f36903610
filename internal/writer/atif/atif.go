// Package atif exports a session as a trajectory in version 1.7 of the Agent
// Trajectory Interchange Format. Each step is checked before it is written.
package atif

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/jsonout"
	"github.com/rundown/rundown/internal/roundtrip"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/transcript"
)

// Format is the row of the export table.
var Format = &export.Format{
	Name: "atif", Label: "ATIF trajectory", Suffix: ".atif.json", MediaType: "application/json",
	Write: write, HasAssets: hasAssets, IsAsset: isAsset,
}

type writer struct {
	*jsonout.Writer
	session  *transcript.Session
	options  export.Options
	handles  roundtrip.Handles
	assets   map[string]bool // those written, by path
	warnings []warning
}

type warning struct{ code, message string }

func (w *writer) warn(code, message string) {
	if !slices.Contains(w.warnings, warning{code, message}) {
		w.warnings = append(w.warnings, warning{code, message})
	}
}

// document is one agent's trajectory.
type document struct {
	*writer
	agent    *transcript.Agent
	steps    int
	children []child
}

type child struct {
	*transcript.Agent
	id string
}

func write(out io.Writer, s *transcript.Session, o export.Options) error {
	if o.Asset == nil && hasAssets(s) {
		return export.ErrNeedsFolder
	}
	w := &writer{Writer: jsonout.Indented(out), session: s, options: o, handles: roundtrip.Handles{}, assets: map[string]bool{}}
	w.document(child{s.Main, w.handles.Take(s.ID)})
	return w.Close()
}

func (w *writer) document(c child) {
	d, isRoot := &document{writer: w, agent: c.Agent}, c.Agent == w.session.Main
	w.Object(func() {
		w.Key("schema_version").String("ATIF-v1.7")
		if isRoot {
			w.PutString("session_id", w.session.ID)
		}
		w.Key("trajectory_id").String(c.id)
		w.Key("agent").Object(func() { d.header(isRoot) })
		w.Key("steps").Array(d.turns)
		if isRoot {
			d.embed(w.session.Detached...)
		}
		if len(d.children) > 0 {
			w.Fail(checkChildren(d.children))
			w.Key("subagent_trajectories").Array(func() {
				for _, c := range d.children {
					w.document(c)
				}
			})
		}
		if isRoot {
			figures := w.session.Count()
			d.finalMetrics(figures.Main)
			w.closing(figures)
		} else {
			d.finalMetrics(c.Count().Main)
		}
	})
}

// embed notes sub-agents to be written after the steps, and returns their ids.
func (d *document) embed(agents ...*transcript.Agent) (ids []string) {
	for _, a := range agents {
		id := d.handles.Take(a.ID)
		d.children, ids = append(d.children, child{a, id}), append(ids, id)
	}
	return ids
}

func (d *document) header(isRoot bool) {
	name := d.session.Agent
	if !isRoot {
		name = cmp.Or(d.agent.Name, name)
	}
	d.Key("name").String(cmp.Or(name, "unknown"))
	d.Key("version").String(cmp.Or(d.session.Version, "unknown"))
	d.PutString("model_name", firstModel(d.agent))
	if len(d.agent.Tools) > 0 {
		d.Key("tool_definitions").Array(func() {
			for _, tool := range d.agent.Tools {
				d.Object(func() { d.tool(tool) })
			}
		})
	} else if isRoot {
		d.warn("tool_definitions_unavailable", "The session does not record which tools were offered.")
	}
	d.note(func() {
		roundtrip.PutAgent(d.Writer, d.agent)
		if isRoot {
			roundtrip.PutSession(d.Writer, d.session)
		}
	})
}

func (d *document) tool(tool transcript.Tool) {
	d.Key("type").String("function")
	d.Key("function").Object(func() {
		d.Key("name").String(tool.Name)
		d.PutText("description", tool.Description)
		if schema := jsonout.ValueOf(tool.Schema); !schema.Empty() && schema.Kind != scan.Null {
			d.Key("parameters").Value(schema)
		}
	})
}

func firstModel(a *transcript.Agent) string {
	for _, turn := range a.Turns {
		for _, item := range turn.Items {
			if item.Step != nil && !item.Step.Internal && item.Step.Model != 0 {
				return item.Step.Model.String()
			}
		}
		if turn.Model != 0 {
			return turn.Model.String()
		}
	}
	return ""
}

// note writes an extra that holds nothing but Rundown's note.
func (w *writer) note(members func()) {
	w.Key("extra").Object(func() { w.Key(roundtrip.Key).Object(members) })
}

// finalMetrics are the agent's own, without its sub-agents'.
func (d *document) finalMetrics(own transcript.Totals) {
	d.Key("final_metrics").Object(func() {
		d.PutFigure("total_prompt_tokens", own.Input)
		d.PutFigure("total_completion_tokens", own.OutputWithReasoning())
		d.PutFigure("total_cached_tokens", own.CacheRead)
		d.PutFloat("total_cost_usd", own.Cost)
		d.Key("total_steps").Int(d.steps)
		d.moreMetrics(own.Usage)
	})
	if own.HasTokens() && own.TokenCalls < own.ModelCalls.OrZero() {
		d.warn("usage_totals_partial", "Some model calls reported no usage, and the totals cover only the others.")
	}
}

func (w *writer) moreMetrics(u transcript.Usage) {
	if u.Reasoning.Known() || u.CacheWrite.Known() {
		w.Key("extra").Object(func() {
			w.PutFigure("reasoning_tokens", u.Reasoning)
			w.PutFigure("cache_creation_input_tokens", u.CacheWrite)
		})
	}
}

func (w *writer) closing(figures transcript.Figures) {
	s := w.session
	if s.Spend != nil {
		w.warn("session_usage", "Usage that was recorded for the whole session is under agent.extra.rundown.session.spend.")
	}
	if figures.Main.Unsplit {
		w.warn("usage_not_split", "Usage was not recorded by agent, so it is in extra.rundown.total and not in final_metrics.")
	}
	if figures.Total.LowerBound {
		w.warn("usage_lower_bound", "The real usage may be higher than what was recorded.")
	}
	for _, m := range s.Missing {
		w.warnings = append(w.warnings, warning{"file_not_supplied", "Not supplied: " + m.What + "."})
	}
	notes := slices.Clone(s.Omitted)
	for _, warning := range w.warnings {
		notes = append(notes, warning.message)
	}
	if w.options.Secrets != nil {
		w.ReadTexts()
		notes = append(notes, phrase.Count(w.options.Secrets(), "secret")+" replaced.")
	}
	w.PutString("notes", strings.Join(notes, "\n"))
	w.Key("extra").Object(func() {
		w.Key("conversion_warnings").Array(func() {
			for _, warning := range w.warnings {
				w.Object(func() {
					w.Key("code").String(warning.code)
					w.Key("message").String(warning.message)
				})
			}
		})
		w.Key(roundtrip.Key).Object(func() {
			w.Key("total").Object(func() { roundtrip.PutUsage(w.Writer, figures.Total.Usage) })
			roundtrip.PutClosing(w.Writer, s, w.options.Secrets)
		})
	})
}

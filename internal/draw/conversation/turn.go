package conversation

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rundown/rundown/internal/draw/markup"
	"github.com/rundown/rundown/internal/insight"
	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/transcript"
)

// turnHead draws the one line that holds a turn's figures.
func (r row) turnHead() {
	turn := r.Node.Turn
	isMain := r.Agent == r.view.Tree.Session.Main && turn.Number > 0
	switch {
	case isMain:
		r.F(`<h2><a href="%s">Turn %d</a></h2>`, r.view.Link(r.index), turn.Number)
	case turn.Number > 0:
		r.F(`<strong>Turn %d</strong>`, turn.Number)
	default:
		r.Raw(`<strong>Inherited turn</strong>`)
	}
	var effort insight.Effort
	for _, item := range turn.Items {
		effort.Add(r.view.effortOf(turn, item))
	}
	when, model := r.news()
	calls := phrase.Count(int(r.Calls), "call")
	if !r.view.Complete && r.view.isLast(r.Node) {
		calls += " so far"
	}
	figures := dotted(model, elapsed(effort), unless(r.Calls == 0, calls), r.spent())
	r.F(`<span class="facts" title="%s">%s%s</span>%s`,
		dotted(times(effort), unless(!effort.Model.Derived && !effort.Tools.Derived, insight.DerivedNote)),
		Clock(when), unless(when == "" || figures == "", " · ")+figures, r.failures())
	r.Control(`<span class="tools"><button class="quiet" data-act="copy-markdown" title="Copy this turn as Markdown">Copy</button>`)
	r.noteButton()
	if isMain {
		r.Control(`<button class="quiet" data-export="md" data-turn="%d" title="Save every model call of this turn, uncut">Save in full</button>`, turn.Number)
	}
	r.Control(`</span>`)
}

func (r row) spent() string {
	if !r.view.Complete {
		return ""
	}
	turn := r.Node.Turn
	estimate, _ := r.view.pricer.Turn(r.Agent, turn)
	if turn.Spend != nil && turn.Spend.WithDelegates {
		return Spent(turn.Count().Total, estimate)
	}
	return Spent(turn.Count().Main, estimate)
}

// news words a turn's time and model, less what the header or the turn before has said.
func (r row) news() (when, model string) {
	v, turn := r.view, r.Node.Turn
	when, model = v.When(turn.Time), v.modelOf(turn)
	before := v.PreviousTurn(r.index)
	if before < 0 || r.Parent >= 0 || v.Tree.Nodes[before].Parent >= 0 { // one of the two is folded away
		return when, model
	}
	earlier := v.Tree.Nodes[before].Turn
	if date, clock, _ := strings.Cut(when, ", "); strings.HasPrefix(v.When(earlier.Time), date) {
		when = clock
	}
	return when, unless(model == v.modelOf(earlier), model)
}

func (v *View) modelOf(turn *transcript.Turn) string {
	models, effort := modelsOf(turn), turn.Effort.String()
	for _, item := range turn.Items {
		if item.Step != nil && !item.Step.Internal {
			effort = cmp.Or(effort, item.Step.Effort.String())
		}
	}
	isOnlyModel := len(models) == 1 && slices.Equal(models, v.models)
	return dotted(unless(isOnlyModel, strings.Join(models, ", ")), unless(effort == "", "effort "+effort))
}

// When prints a time for the reader, or "" if it is not recorded.
func (v *View) When(t transcript.Time) string {
	return v.Tree.Session.MinuteIn(t, cmp.Or(v.Zone, time.UTC))
}

// Clock draws a time that When has printed. It marks one in UTC, which a shared page is about to replace with the reader's own.
func Clock(when string) markup.HTML {
	if clock, isUTC := strings.CutSuffix(when, " UTC"); isUTC {
		return markup.F(`<span class="utc">%s<span> UTC</span></span>`, clock)
	}
	return markup.Text(when)
}

// Models returns the first few models that the main agent used.
func (v *View) Models() []string { return v.models }

func modelsOf(turns ...*transcript.Turn) (models []string) {
	const maxModels = 4
	add := func(model string) {
		if model != "" && len(models) < maxModels && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	for _, turn := range turns {
		add(turn.Model.String())
		for _, item := range turn.Items {
			if item.Step != nil && !item.Step.Internal {
				add(item.Step.Model.String())
			}
		}
	}
	return models
}

// effortOf times an item. A step starts where the item before it ended, so a whole turn is timed at once.
func (v *View) effortOf(turn *transcript.Turn, item *transcript.Item) insight.Effort {
	if v.efforts[turn] == nil && v.Complete {
		v.efforts[turn] = make(map[*transcript.Item]insight.Effort, len(turn.Items))
		maps.Insert(v.efforts[turn], insight.Efforts(turn))
	}
	return v.efforts[turn][item]
}

func elapsed(e insight.Effort) string {
	millis := e.Elapsed().Millis
	return unless(!millis.Known(), phrase.Duration(millis.OrZero()))
}

func times(e insight.Effort) string {
	return dotted(unless(!e.Model.Millis.Known(), "model "+e.Model.String()), unless(!e.Tools.Millis.Known(), "tools "+e.Tools.String()))
}

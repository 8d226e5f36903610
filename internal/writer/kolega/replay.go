package kolega

import (
	"io"

	"github.com/rundown/rundown/internal/jsonout"
	"github.com/rundown/rundown/internal/roundtrip"
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

type replay struct {
	writer
	messages int
	summary  transcript.Text // of the last compaction
	through  int             // the messages before it
}

func writeReplay(out io.Writer, s *transcript.Session, o export.Options) error {
	w := &replay{writer: writer{Writer: jsonout.Indented(out), session: s}}
	figures := s.Count()
	w.Object(func() {
		w.metadata()
		w.Key("history").Array(func() {
			for _, turn := range s.Main.Turns {
				w.turn(turn)
			}
		})
		w.Key("compaction").Object(w.compaction)
		w.Key("usage").Object(func() { w.usage(figures.Total) })
		w.Key(roundtrip.Key).Object(func() {
			header := *s
			header.Spend = lifetime(figures)
			roundtrip.PutSession(w.Writer, &header)
			roundtrip.PutAgent(w.Writer, s.Main)
			roundtrip.PutGradings(w.Writer, s)
			roundtrip.PutClosing(w.Writer, s, o.Secrets)
		})
	})
	return w.Close()
}

// turn writes what the model would be sent again: notices and the system prompt
// are not history.
func (w *replay) turn(turn *transcript.Turn) {
	opens := turn
	for _, item := range turn.Items {
		switch {
		case w.Err() != nil || turn.Standing == transcript.Abandoned || item.Standing == transcript.Abandoned:
		case item.Kind == transcript.Compaction:
			if summary := item.Text(transcript.Prose, transcript.Output, transcript.Remark); !summary.Empty() {
				w.summary, w.through = summary, w.messages
			}
		case isInput(item) || item.Kind == transcript.Orphan || item.Kind == transcript.Response && (item.Step == nil || !item.Step.Internal):
			w.item(messageOf(item, opens, w.messages))
			opens = nil
		}
	}
}

func (w *replay) item(m message) {
	w.messages++
	w.Object(func() {
		w.message(m)
		w.note(m)
	})
	if calls := answered(m.calls); len(calls) > 0 {
		w.messages++
		w.Object(func() {
			w.results(calls)
			w.Key(roundtrip.Key).Object(func() { w.resultNotes(calls) })
		})
	}
}

func (w *replay) compaction() {
	if !w.summary.Empty() {
		w.Key("summary").Text(w.summary)
		w.Key("compacted_through").Int(w.through)
		w.Key("compacted_history_length").Int(w.through)
	}
}

// usage has Kolega's counters, but null where Kolega would write 0 for unknown.
func (w *replay) usage(total transcript.Totals) {
	var reported, unreported opt.Int
	if calls, known := total.ModelCalls.Get(); known {
		reported, unreported = opt.IntOf(total.TokenCalls), opt.IntOf(max(calls-total.TokenCalls, 0))
	}
	w.Key("requests").Null()
	w.Key("responses").Figure(total.ModelCalls)
	w.Key("reported").Figure(reported)
	w.Key("unreported").Figure(unreported)
	w.Key("failed").Null()
	w.tokens(tokensOf(total.Usage))
}

// lifetime returns the totals, which cover more than the history does.
func lifetime(f transcript.Figures) *transcript.Spend {
	if f.Total.Usage == (transcript.Usage{}) {
		return nil
	}
	spend := &transcript.Spend{Usage: f.Total.Usage, Calls: f.Total.ModelCalls, Reported: opt.IntOf(f.Total.TokenCalls), WithDelegates: true}
	if !f.Live.HasTokens() {
		spend.Shares = []transcript.Share{{Agent: "not split by agent", Usage: spend.Usage, Calls: spend.Calls}}
	}
	return spend
}

package openhands

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

// numberOf reads the name of an event's file: "12.json", "event-00012-<uuid>.json" or,
// in the web application's export, "event_000012_<uuid>.json".
func numberOf(name string) (number int, ok bool) {
	stem, isJSON := strings.CutSuffix(path.Base(name), ".json")
	if rest, isV1 := strings.CutPrefix(strings.ReplaceAll(stem, "_", "-"), "event-"); isV1 {
		stem, _, _ = strings.Cut(rest, "-")
	}
	if !isJSON || stem == "" || stem[0] > '9' {
		return 0, false
	}
	number, err := strconv.Atoi(stem)
	return number, err == nil
}

// owns returns the folder of the conversation that an event's file belongs to. Outside
// an events folder, a mere number is too common a name.
func owns(name string) string {
	number, isEvent := numberOf(name)
	switch parent := path.Dir(name); {
	case !isEvent:
	case path.Base(parent) == "events":
		return path.Dir(parent)
	case number == 0 || strings.HasPrefix(path.Base(name), "event"):
		return parent
	}
	return ""
}

// folder is the Log of a list of events. If its file is one of a conversation's folder,
// it reads the others too, in the order of their numbers.
type folder struct {
	*conversation
	own       scan.Value // the event of the session's own file, until its turn comes
	ownRecord *transcript.Record
	followed  map[string]bool
	state     scan.Value
	meta      scan.Value // what an export has in place of the state
	console   *console   // nil unless the events are the records of the session's own file
}

func (f *folder) Add(r *transcript.Record, v scan.Value) {
	if f.ownRecord == nil && owns(f.in.File.Path) != "" {
		f.own, f.ownRecord = v.Keep(), r
		return
	}
	f.Join()
	if f.ownRecord == nil && f.console == nil {
		f.console = &console{}
	}
	f.siftConsole()
	f.add(r, v)
}

func (f *folder) siftConsole() {
	if f.console != nil {
		f.console.sift(f.in.Session.Files[0].Records)
		f.model = f.console.model
	}
}

func (f *folder) Join() {
	if f.ownRecord == nil {
		return
	}
	in := f.in
	if strings.HasPrefix(path.Base(in.File.Path), "event_") {
		f.meta = in.Small("meta.json")
		in.Session.SetTitle(f.meta.Get("title").String())
	} else {
		f.state = in.Small("../base_state.json")
	}
	f.model = f.state.Get("agent").Get("llm").Get("model").Or(f.meta.Get("llm_model")).String()
	in.Session.ID = cmp.Or(f.state.Get("id").Or(f.meta.Get("id")).String(), strings.Trim(path.Base(owns(in.Location())), "./"))
	in.Session.Project = cmp.Or(f.state.Get("workspace").Get("working_dir").String(), in.Session.Project)
	names := slices.DeleteFunc(in.Under(".", 0), func(name string) bool {
		_, isEvent := numberOf(name)
		return !isEvent || f.followed[name]
	})
	slices.SortStableFunc(names, func(a, b string) int {
		first, _ := numberOf(a)
		second, _ := numberOf(b)
		return cmp.Compare(first, second)
	})
	if f.followed == nil {
		f.followed = map[string]bool{}
	}
	for i, name := range names {
		switch {
		case in.Stopped():
		case name == in.File.Path:
			f.add(f.ownRecord, f.own)
		case !in.Listing || !f.Started() || i == len(names)-1: // a listing needs the title and the last time
			in.Follow(name, f.add)
		}
		f.followed[name] = true
	}
}

func (f *folder) Flush() {
	if f.in.Listing {
		f.Join()
	}
	f.siftConsole()
	f.returnTo(f.state.Get("leaf_event_id"))
	f.in.Session.SetFact("Status", transcript.OneLine(f.state.Get("execution_status").Or(f.state.Get("agent_status")).Head(256), 60))
	stored, own := transcript.Spend{WithDelegates: true}, f.state.Get("agent").Get("llm").Get("usage_id").String()
	for use, metrics := range metricsIn(f.state.Get("stats").Or(f.stats)).Members() {
		share := transcript.Share{Agent: string(use), Model: metrics.Get("model_name").String(), Usage: totals(metrics)}
		share.Entry = share.Agent == own || own == "" && (share.Agent == "agent" || share.Agent == "default")
		if share.HasTokens() {
			stored.Add(share.Usage)
			stored.Shares = append(stored.Shares, share)
		}
	}
	if len(stored.Shares) == 1 {
		stored.Shares[0].Entry = true
	} else if len(stored.Shares) == 0 {
		stored.Usage = totals(f.meta.Get("metrics"))
	}
	f.spend(stored)
}

// metricsIn returns a run's metrics for each use of a model, which early versions call a service.
func metricsIn(stats scan.Value) scan.Value {
	return stats.Get("usage_to_metrics").Or(stats.Get("service_to_metrics"))
}

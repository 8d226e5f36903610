package place

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// Resolve finds what a place names. It does not look at p.Session: whoever chose
// the session has done so.
func (x *Index) Resolve(p Place) (_ Target, found bool) {
	t, found := x.resolve(p)
	if !found && p.IsCall && p.Nth <= 1 && build.IsUniqueID(p.Call) { // a trace's later spans can move it to another turn or agent
		return x.anywhere(Place{IsCall: true, Call: p.Call})
	}
	return t, found
}

func (x *Index) resolve(p Place) (_ Target, found bool) {
	switch {
	case p.IsSession():
		return Target{}, true
	case p.Agent != "":
		agent := x.agent(p)
		if agent == nil || !p.Subturn.Known() && !p.IsCall && p.Item == "" {
			return Target{Agent: agent}, agent != nil
		}
		return x.inTurn(agent, int(cmp.Or(p.Subturn, opt.IntOf(1)).OrZero()), p)
	case p.Turn.Known() && p.Seq == 0:
		t, found := x.inTurn(x.session.Main, int(p.Turn.OrZero()), p)
		if found || !p.IsCall || p.Call == "" || p.Nth > 1 {
			return t, found
		}
	}
	return x.anywhere(p)
}

func (x *Index) agent(p Place) *transcript.Agent {
	turn := int(p.Turn.OrZero())
	if agent := x.named[agentName{turn, p.Agent}]; agent != nil || turn > 0 {
		return agent
	}
	// A running sub-agent is detached until the result that names it is stored.
	for agent := range x.session.Agents() {
		if agent.ID == p.Agent && agent != x.session.Main {
			return agent
		}
	}
	return nil
}

func (x *Index) inTurn(agent *transcript.Agent, number int, p Place) (_ Target, found bool) {
	turns := numbered(agent, number)
	_, time, hasTime := strings.Cut(p.Item, ".")
	if hasTime && (number == 0 || len(turns) > 0) { // see classOf
		turns = append(turns, numbered(agent, number+1)...)
	}
	for _, turn := range turns {
		if !p.IsCall && p.Item == "" {
			return Target{Agent: agent, Turn: turn}, true
		}
		for _, item := range turn.Items {
			t := Target{agent, turn, item, nil}
			isItem := !p.IsCall && x.Of(t).Item == p.Item
			for i := range item.Parts {
				t.Part = &item.Parts[i]
				call := t.Part.Call
				if p.IsCall && call != nil && call.ID == p.Call && x.Of(t).Nth == max(p.Nth, 1) ||
					isItem && p.Part != "" && partName(item, t.Part) == p.Part {
					return t, true
				}
			}
			if isItem { // also where the part was left out for sharing
				return Target{agent, turn, item, nil}, true
			}
		}
	}
	// What passed for context can turn out, a record later, to be the prompt itself.
	for _, turn := range turns {
		if prompt := turn.Prompt(); hasTime && prompt != nil && strconv.FormatInt(int64(prompt.Time), 10) == time {
			return Target{agent, turn, prompt, nil}, true
		}
	}
	return Target{}, false
}

// anywhere resolves the short places: the first call with an id, preferring the
// one in record Seq, or else the first thing that is made from that record.
func (x *Index) anywhere(p Place) (first Target, found bool) {
	isWanted := func(r *transcript.Record) bool { return p.Seq > 0 && r.Number() == p.Seq }
	for at := range x.session.Items() {
		if p.Turn.Known() && (at.Top == nil || int64(at.Top.Number) != p.Turn.OrZero()) {
			continue
		}
		holdsRecord := isWanted(at.Item.Record)
		for i := range at.Item.Parts {
			part := &at.Item.Parts[i]
			t := Target{at.Agent, at.Turn, at.Item, part}
			switch call := part.Call; {
			case call == nil:
				holdsRecord = holdsRecord || isWanted(part.Record)
			case p.IsCall && call.ID != p.Call:
			case isWanted(part.Record) || isWanted(call.Answer):
				return t, true
			case p.IsCall && !found:
				first, found = t, true
			}
		}
		if holdsRecord && !p.IsCall {
			return Target{at.Agent, at.Turn, at.Item, nil}, true
		}
	}
	return first, found
}

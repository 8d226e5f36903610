package place

import (
	"strconv"

	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// Target is what a place names: the last of its fields that is set. The zero
// value is the session.
type Target struct {
	Agent *transcript.Agent
	Turn  *transcript.Turn // of Agent
	Item  *transcript.Item
	Part  *transcript.Part // one of the item's Parts: a call, reasoning or an injected text
}

// Index goes between the places of a session and their targets. It holds until
// the session changes.
type Index struct {
	session *transcript.Session
	agents  map[*transcript.Agent]agentName
	named   map[agentName]*transcript.Agent
	// counts numbers each *Item among those of its class, and each *Call among those
	// with its id. It is filled for a turn's calls, or its items of one kind, as places are asked for.
	counts map[any]int
}

// agentName tells a sub-agent from the others that ran in one turn of the main agent.
type agentName struct {
	turn int
	name string
}

// NewIndex names the session's sub-agents.
func NewIndex(s *transcript.Session) *Index {
	x := &Index{s, map[*transcript.Agent]agentName{}, map[agentName]*transcript.Agent{}, map[any]int{}}
	unnamed := map[agentName]int{}
	name := func(agent *transcript.Agent, parent agentName) {
		own := agentName{parent.turn, agent.ID}
		for own.name == "" || x.named[own] != nil { // it is then counted among its parent's children
			unnamed[parent]++
			own.name = parent.name + "~" + strconv.Itoa(unnamed[parent])
		}
		x.agents[agent], x.named[own] = own, agent
	}
	for _, agent := range s.Detached {
		name(agent, agentName{})
	}
	for at := range s.Items() {
		for child := range at.Item.Agents() {
			if at.Agent == s.Main {
				name(child, agentName{turn: at.Turn.Number})
			} else {
				name(child, x.agents[at.Agent])
			}
		}
	}
	return x
}

// Of returns the place of a target. A part that has no place of its own, such as
// prose, gets that of its item.
func (x *Index) Of(t Target) Place {
	p := Place{Session: x.session.ID}
	if name, isSub := x.agents[t.Agent]; isSub {
		p.Turn, p.Agent = opt.IntOf(int64(name.turn)), name.name
	}
	if t.Turn == nil {
		return p
	}
	if number := opt.IntOf(int64(t.Turn.Number)); p.Agent == "" {
		p.Turn = number
	} else {
		p.Subturn = number
	}
	if t.Item == nil {
		return p
	}
	if t.Part != nil && t.Part.Call != nil {
		if x.counts[t.Part.Call] == 0 {
			x.countCalls(t)
		}
		p.IsCall, p.Call, p.Nth = true, t.Part.Call.ID, x.counts[t.Part.Call]
		return p
	}
	if x.counts[t.Item] == 0 {
		x.countItems(t)
	}
	p.Item, p.Part = kindNames[t.Item.Kind]+"-"+strconv.Itoa(x.counts[t.Item]), partName(t.Item, t.Part)
	if time := classOf(t.Item).time; time != 0 {
		p.Item += "." + strconv.FormatInt(int64(time), 10)
	}
	return p
}

// class is what an item is counted among.
type class struct {
	kind transcript.ItemKind
	time transcript.Time
}

// classOf tells context and system prompts apart by their time. A program stores
// them just before the prompt that they belong to, so while a log is being written
// they end one turn, and a moment later open the next.
func classOf(item *transcript.Item) class {
	if item.Kind == transcript.Context || item.Kind == transcript.System {
		return class{item.Kind, item.Time}
	}
	return class{kind: item.Kind}
}

func (x *Index) countItems(t Target) {
	classes := map[class]int{}
	for _, item := range itemsBeside(t) {
		if item.Kind == t.Item.Kind {
			classes[classOf(item)]++
			x.counts[item] = classes[classOf(item)]
		}
	}
}

func (x *Index) countCalls(t Target) {
	ids := map[string]int{}
	for _, item := range itemsBeside(t) {
		for call := range item.Calls() {
			ids[call.ID]++
			x.counts[call] = ids[call.ID]
		}
	}
}

// itemsBeside returns those of all turns that have the number of the target's.
func itemsBeside(t Target) (items []*transcript.Item) {
	if t.Turn.Number > 0 {
		return t.Turn.Items
	}
	for _, turn := range numbered(t.Agent, 0) {
		items = append(items, turn.Items...)
	}
	return items
}

// numbered returns the agent's turns with a number. Only 0 can have several.
func numbered(agent *transcript.Agent, number int) (turns []*transcript.Turn) {
	for _, turn := range agent.Turns {
		if turn.Number == number {
			turns = append(turns, turn)
		}
	}
	return turns
}

func partName(item *transcript.Item, part *transcript.Part) string {
	switch {
	case part == nil:
	case part.Kind == transcript.Reasoning:
		return "thinking"
	case part.Kind == transcript.Injected:
		count := 1
		for p := 0; &item.Parts[p] != part; p++ {
			if item.Parts[p].Kind == transcript.Injected {
				count++
			}
		}
		return "added-" + strconv.Itoa(count)
	}
	return ""
}

// kindNames are in saved links and notes, so none may change.
var kindNames = [...]string{
	transcript.Prompt: "prompt", transcript.Response: "response", transcript.Message: "message", transcript.Undelivered: "undelivered",
	transcript.Context: "context", transcript.System: "system", transcript.Notice: "notice", transcript.Error: "error",
	transcript.Interrupt: "interrupt", transcript.Compaction: "compaction", transcript.Rewind: "rewind", transcript.Aside: "aside",
	transcript.Delegation: "delegation", transcript.Orphan: "orphan", transcript.Phase: "phase", transcript.Approval: "approval",
	transcript.Rejection: "rejection", transcript.Nudge: "nudge", transcript.Ending: "ending", transcript.Overhead: "overhead",
	transcript.Grading: "grading",
}

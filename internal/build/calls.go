package build

import (
	"hash/maphash"
	"strings"

	"github.com/rundown/rundown/renderer/transcript"
)

// callIndex finds calls by id. Ids cannot be trusted to be unique: gateways number
// each reply's calls afresh, parallel agents do too, and some formats have none. So
// an id leads to a queue of the calls that wait for a result: those of the latest
// reply first, in the order in which it made them. The call that was answered last
// stays at the front, for a second result.
type callIndex struct {
	slots paged[slot]
	front Index[int32] // by the hash of an id; slots count from 1
}

type slot struct {
	call  *transcript.Call
	item  *transcript.Item
	agent int32
	next  int32
	last  int32 // in the front slot: the last one of the same item
	early int32 // in a result that waits for its call: its turn, from 1
}

// spread is a large odd number. It keeps the keys of agents that share an id far apart in an Index.
const spread = 0x9e3779b97f4a7c15

var seed = maphash.MakeSeed()

// keyFor returns the key of an agent's queue for an id. The first agent to use an
// id has its plain hash, so that others can find that call too.
func (x *callIndex) keyFor(agent int, id string) (own, plain uint64) {
	plain = maphash.String(seed, id)
	if front, _ := x.front.Get(plain); front != 0 && int(x.slots.at(front).agent) != agent {
		return plain + uint64(agent+1)*spread, plain
	}
	return plain, plain
}

// first returns the front of a queue, after dropping the answered calls before it.
func (x *callIndex) first(key uint64) (*slot, int32) {
	front, _ := x.front.Get(key)
	if front == 0 {
		return nil, 0
	}
	s := x.slots.at(front)
	for s.call.Status != transcript.Unfinished && s.next != 0 {
		front = s.next
		following := x.slots.at(front)
		if following.item == s.item {
			following.last = s.last
		}
		s = following
		x.front.Set(key, front)
	}
	return s, front
}

func (x *callIndex) add(key uint64, added slot) int32 {
	number := int32(x.slots.length + 1)
	added.last = number
	switch front, frontNumber := x.first(key); {
	case front == nil || front.call.Status != transcript.Unfinished:
		x.front.Set(key, number)
	case front.item == added.item:
		tail := x.slots.at(front.last)
		added.next, tail.next, front.last = tail.next, number, number
	default:
		added.next = frontNumber
		x.front.Set(key, number)
	}
	x.slots.add(added)
	return number
}

// pairingName is what a call is queued under: its id or, without one, its tool.
func pairingName(id, name string) string {
	if id != "" {
		return id
	}
	return "\x00" + name
}

// IsUniqueID says whether an id is long enough to be random, as every provider's is. Shorter ones are counters.
func IsUniqueID[T string | []byte](id T) bool { return len(id) >= 16 }

// Call adds a tool call to an item. If its result was stored first, it has that already.
// Like Result, it does not hold on to id.
func (a *Agent) Call(item *transcript.Item, r *transcript.Record, id, name string, args transcript.Text) *transcript.Call {
	call := a.madeAgain(item, id, name)
	if call == nil {
		call = a.enqueue(item, id, name)
	}
	call.ID, call.Name, call.Args = a.builder.keep(id), name, args
	item.Parts = append(item.Parts, transcript.Part{Kind: transcript.ToolCall, Record: r, Call: call})
	return call
}

// madeAgain returns the call as it was before a Rewrite, or nil.
func (a *Agent) madeAgain(item *transcript.Item, id, name string) *transcript.Call {
	for item == a.rewritten && len(a.formerCalls) > 0 {
		former := a.formerCalls[0]
		a.formerCalls = a.formerCalls[1:]
		if former.ID == id && former.Name == name {
			return former
		}
		former.Status = transcript.Interrupted // so that it waits for no result
	}
	return nil
}

func (a *Agent) enqueue(item *transcript.Item, id, name string) *transcript.Call {
	index := &a.builder.calls
	key, _ := index.keyFor(a.number, pairingName(id, name))
	waiting, number := index.first(key)
	if waiting != nil && waiting.early != 0 && (IsUniqueID(id) || a.mayPrecede(waiting.early-1)) {
		a.Withdraw(waiting.item)
		waiting.item, waiting.early = item, 0
	} else {
		number = index.add(key, slot{call: a.builder.toolCalls.next(), item: item, agent: int32(a.number)})
	}
	if len(a.latestCalls) > 0 && index.slots.at(a.latestCalls[0]).item != item {
		a.latestCalls = a.latestCalls[:0]
	}
	a.latestCalls = append(a.latestCalls, number)
	return index.slots.at(number).call
}

// mayPrecede says whether a result in that turn can be that of a call made now. One
// from before a prompt answers a call that was cut from the file, and only shares its number.
func (a *Agent) mayPrecede(turn int32) bool {
	current := a.currentTurn()
	return turn == current || turn == current-1 && a.turns[current].Start == transcript.Unprompted
}

// Find returns the call that a result with this id would go to, or nil.
func (a *Agent) Find(id string) *transcript.Call {
	if s := a.slotFor(id); s != nil && s.early == 0 {
		return s.call
	}
	return nil
}

// Made says whether an item has a call with this id, for formats that repeat themselves.
func (a *Agent) Made(item *transcript.Item, id string) bool {
	s := a.slotFor(id)
	return s != nil && s.item == item
}

func (a *Agent) slotFor(id string) *slot {
	if id == "" {
		return nil
	}
	index := &a.builder.calls
	own, plain := index.keyFor(a.number, id)
	if s, _ := index.first(own); s != nil || own == plain {
		return s
	}
	// A log can lose track of whose a record is, but it answers no other agent's call twice.
	if s, _ := index.first(plain); s.call.Status == transcript.Unfinished {
		return s
	}
	return nil
}

// Result says that a result has come, and returns the call to add its parts to. id
// and name may be empty. A second result joins the first. One whose call has not
// been read is shown by itself until it is.
func (a *Agent) Result(r *transcript.Record, id, name string, status transcript.Status) *transcript.Call {
	call := a.callOfResult(id, name)
	if call == nil {
		call = a.Unrequested(a.Add(transcript.Orphan, r), r, strings.Clone(id), strings.Clone(name))
	}
	Answer(call, r, status)
	if call.Result == nil {
		call.Result = a.builder.parts.take(1)[:0] // nearly every result has one part
	}
	return call
}

func (a *Agent) callOfResult(id, name string) *transcript.Call {
	if s := a.slotFor(id); s != nil {
		return s.call
	}
	index := &a.builder.calls
	if name != "" {
		key, _ := index.keyFor(a.number, pairingName("", name))
		if s, _ := index.first(key); s != nil && s.call.Status == transcript.Unfinished {
			return s.call
		}
	}
	for ; len(a.latestCalls) > 0; a.latestCalls = a.latestCalls[1:] {
		if call := index.slots.at(a.latestCalls[0]).call; call.Status == transcript.Unfinished {
			if (id == "" || call.ID == "") && (name == "" || name == call.Name) {
				return call
			}
			break
		}
	}
	return nil
}

// Unrequested adds to an Orphan item a tool run that no reply is known to have asked
// for. If a Call with its id follows, the run becomes that call and the item goes.
func (a *Agent) Unrequested(item *transcript.Item, r *transcript.Record, id, name string) *transcript.Call {
	index, call := &a.builder.calls, a.builder.toolCalls.next()
	call.ID, call.Name = id, name
	key, _ := index.keyFor(a.number, pairingName(id, name))
	added, turn := slot{call: call, item: item, agent: int32(a.number)}, a.currentTurn()
	if id != "" && len(item.Parts) == 0 && !a.builder.Verbatim {
		added.early = turn + 1
	}
	index.add(key, added)
	item.Parts = append(item.Parts, transcript.Part{Kind: transcript.ToolCall, Record: r, Call: call})
	return call
}

// Answer is Result for a reader that has the call at hand. A failure stands,
// whatever a later result says.
func Answer(call *transcript.Call, r *transcript.Record, status transcript.Status) {
	if call.Answer != nil && call.Answer != r && call.Answer.Fate == transcript.Used {
		call.Answer.Hide("its call has a later result too")
	}
	if call.Failed() && status != transcript.Denied {
		status = call.Status
	}
	call.Finish(r, status)
}

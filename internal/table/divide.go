package table

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/prices"
	"github.com/rundown/rundown/renderer/transcript"
)

// divider cuts a session into charges.
type divider struct {
	packer
	session *transcript.Session
	pricer  *prices.Pricer
	// identity is shared by the session's copies and snapshots.
	identity uint64
	used     map[uint64]uint64 // how often each key has been given out

	whole, turn scope
	firstNamed  uint64 // the key of the main agent's first call with a unique id
	marker      uint64 // the key of the turn in hand
	turnRole    role   // that its charges without an id have
	// charged, if set, is told of each item's charge.
	charged func(*transcript.Item, *charge)
}

// scope is the session or one turn of its main agent, as far as it has been divided.
type scope struct {
	sum     Figures
	byModel map[string]*Figures
	first   uint64 // the key of its first charge
	at      transcript.Time
	model   string // of its last call
}

func (s *scope) note(c *charge) {
	if s.byModel[c.model] == nil {
		s.byModel[c.model] = &Figures{}
	}
	s.byModel[c.model].add(&c.figures)
	s.sum.add(&c.figures)
	s.first, s.at, s.model = cmp.Or(s.first, c.key), c.at, cmp.Or(c.model, s.model)
}

func divide(s *transcript.Session, pricer *prices.Pricer, estimate prices.Estimate, total *Figures, charged func(*transcript.Item, *charge)) charges {
	d := divider{
		packer: packer{indexes: map[string]int{}}, session: s, pricer: pricer, used: map[uint64]uint64{}, charged: charged,
		whole: scope{byModel: map[string]*Figures{}, at: cmp.Or(s.Created, s.Updated)}, turn: scope{byModel: map[string]*Figures{}},
	}
	var landmarks []uint64
	d.identity, landmarks = identityOf(s, total)
	d.pack(&charge{key: d.identity, role: marker})
	for _, key := range landmarks {
		d.pack(&charge{key: key, role: marker | landmark})
	}
	for _, turn := range s.Main.Turns {
		if turn.Standing != transcript.Inherited {
			d.addTurn(turn)
		}
	}
	d.marker, d.turnRole = d.identity, ofSession
	d.addCalls(&transcript.Session{Main: &transcript.Agent{}, Detached: s.Detached}, nil)
	if s.Spend != nil || len(s.Detached) > 0 {
		d.addModels(&d.whole, d.identity, s.ByModel(), estimate.ByModel)
	}
	d.addRemainder(hash(d.identity, "session"), d.whole.at, d.whole.model, total.less(&d.whole.sum))
	return charges{d.models, slices.Clone(d.keys), slices.Clone(d.data)} // without their spare room
}

func hash(seed uint64, text string, numbers ...int64) uint64 {
	var room [160]byte
	data := append(binary.LittleEndian.AppendUint64(room[:0], seed), text...)
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return xxh3.Hash(data)
}

func (d *divider) addTurn(turn *transcript.Turn) {
	clear(d.turn.byModel)
	d.whole.at = cmp.Or(turn.Time, d.whole.at)
	d.turn = scope{byModel: d.turn.byModel, at: d.whole.at, model: cmp.Or(turn.Model.String(), d.whole.model)}
	d.marker, d.turnRole = hash(d.identity, "turn", int64(turn.Number)), ofSession
	if turn.Time != 0 {
		// A fork has the first call too. An export may leave rewound turns out, and number the rest anew.
		d.marker, d.turnRole = d.unused(hash(cmp.Or(d.firstNamed, d.identity), "turn", int64(turn.Time))), ofTurn
	}
	d.pack(&charge{key: hash(d.marker, "marker"), at: d.turn.at, role: marker})
	alone := &transcript.Session{Main: &transcript.Agent{Turns: []*transcript.Turn{turn}}}
	hasSpend := d.addCalls(alone, turn) || turn.Spend != nil
	key := cmp.Or(d.turn.first, d.marker)
	var rest Figures
	if hasSpend {
		_, estimate := d.pricer.Turn(d.session.Main, turn)
		rows := alone.ByModel()
		estimates := map[string]prices.Amount{}
		if len(rows) == 1 {
			estimates[rows[0].Name] = estimate
		}
		d.addModels(&d.turn, key, rows, estimates)
		rest[Estimate] = (&Figures{Estimate: estimate.USD}).less(&d.turn.sum)[Estimate]
	}
	if turn.Start != transcript.Preamble && !d.turn.sum[Turns].Known() {
		rest[Turns] = count(1)
	}
	d.addRemainder(hash(key, "turn"), d.turn.at, d.turn.model, rest)
}

// addCalls adds the model calls of a part of the session, the first of which carries
// the turn that is given. It says whether a turn among them has figures of its own.
func (d *divider) addCalls(part *transcript.Session, opened *transcript.Turn) (hasSpend bool) {
	for at := range part.Items() {
		if at.Standing == transcript.Inherited {
			continue
		}
		hasSpend = hasSpend || at.Turn.Spend != nil
		item := at.Item
		c := charge{at: cmp.Or(item.Time, at.Turn.Time, d.whole.at), model: at.Turn.Model.String()}
		if step := item.Step; step != nil {
			c.figures, c.model = usageFigures(&step.Usage, step.Calls), cmp.Or(step.Model.String(), c.model)
			if step.Internal {
				c.model = step.Model.String()
			}
			c.figures[Estimate] = d.pricer.Step(at.Turn, item).USD
		}
		if item.Kind != transcript.Orphan {
			for call := range item.Calls() {
				c.figures[ToolCalls] = c.figures[ToolCalls].Plus(count(1))
				if call.Failed() {
					c.figures[FailedCalls] = c.figures[FailedCalls].Plus(count(1))
				}
			}
		}
		if item.Step == nil && !c.figures[ToolCalls].Known() {
			continue
		}
		if opened != nil && opened.Start != transcript.Preamble {
			c.figures[Turns], opened = count(1), nil
		}
		c.key, c.role = d.identify(item, at.Depth)
		if at.Depth == 0 && c.is(landmark) {
			d.firstNamed = cmp.Or(d.firstNamed, c.key)
		}
		d.add(&c)
		if d.charged != nil {
			told := c // so that c stays off the heap
			d.charged(item, &told)
		}
	}
	return hasSpend
}

func hasUniqueID(item *transcript.Item) bool {
	return item.Step != nil && (build.IsUniqueID(item.Step.ID) || strings.Contains(item.Step.ID, "@"))
}

// identify names a call by its id where that is unique everywhere, which finds it in
// forks and resumed sessions too. Any other call is known by its time or its turn, in
// copies and snapshots of its own session.
func (d *divider) identify(item *transcript.Item, depth int) (uint64, role) {
	switch {
	case hasUniqueID(item):
		return hash(0, item.Step.ID), landmark
	case item.Time == 0:
		return hash(d.marker, "call"), d.turnRole
	}
	key := hash(d.identity, "call", int64(item.Time))
	if depth > 0 {
		return key, 0
	}
	return key, d.turnRole & ofTurn
}

// addModels adds what each model has in a scope beyond the charges so far.
func (d *divider) addModels(s *scope, key uint64, rows []transcript.RollupRow, estimates map[string]prices.Amount) {
	for _, row := range rows {
		recorded := usageFigures(&row.Usage, row.ModelCalls)
		recorded[Estimate] = estimates[row.Name].USD
		model := row.Name
		if model == transcript.Unattributed {
			model = ""
		}
		rest := recorded.less(cmp.Or(s.byModel[model], &Figures{}))
		rest[Turns], rest[ToolCalls], rest[FailedCalls] = recorded[Turns], recorded[ToolCalls], recorded[FailedCalls] // a rollup has none
		if !recorded[Estimate].Known() {
			rest[Estimate] = recorded[Estimate]
		}
		d.addRemainder(hash(key, model), s.at, model, rest)
	}
}

func (d *divider) addRemainder(key uint64, at transcript.Time, model string, rest Figures) {
	if rest.known()&storedMask != 0 {
		d.add(&charge{key: key, at: at, model: model, figures: rest, role: remainder | d.turnRole})
	}
}

// unused makes a key new in the session, since what one session holds twice was made twice.
func (d *divider) unused(key uint64) uint64 {
	before := d.used[key]
	d.used[key]++
	if before > 0 {
		return hash(key, "again", int64(before))
	}
	return key
}

func (d *divider) add(c *charge) {
	c.key = d.unused(c.key)
	d.whole.note(c)
	d.turn.note(c)
	d.pack(c)
}

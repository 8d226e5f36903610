// Package conversation is the reading view: which rows of a layout are open, how
// to get to one, and the HTML of each.
package conversation

import (
	"slices"
	"strconv"
	"time"

	"github.com/rundown/rundown/internal/insight"
	"github.com/rundown/rundown/internal/layout"
	"github.com/rundown/rundown/internal/prices"
	"github.com/rundown/rundown/renderer/transcript"
)

// Mode is what the toolbar has chosen.
type Mode uint8

const (
	All Mode = iota
	Writes
	Errors
	Expanded
)

// View implements sheet.Rows. The zero value is ready for SetTree.
type View struct {
	Tree     *layout.Tree
	Settings layout.Settings
	Mode     Mode
	// Complete says that the whole session has been read, so its figures are final.
	Complete bool
	// Running says that the session is still being written.
	Running bool
	// Zone is the one that times are shown in. Without one they are in UTC, and say so.
	Zone *time.Location
	// Static says that it is drawn for a page without a script, by WriteStatic.
	Static bool

	rows    []int32
	toggled map[layout.Key]bool // what the reader opened or folded
	folds   []fold              // the same, by node
	names   map[layout.Key]string
	named   map[string]namedNode
	actions actions
	known   known
	pricer  *prices.Pricer
	efforts map[*transcript.Turn]map[*transcript.Item]insight.Effort
	flagged []Flagged // by node; nil until they are looked for
	noted   []Noted   // by node
	models  []string
}

type fold uint8

const (
	byMode fold = iota
	opened
	folded
)

type namedNode struct {
	key  layout.Key
	node int32 // where it was last seen
}

// SetTree shows a new layout of the session, keeping what is open.
func (v *View) SetTree(t *layout.Tree) {
	if v.Tree != nil && v.Tree.Session != t.Session {
		v.carryOver(t)
	}
	hadFlags := len(v.flagged) > 0 // they must not blink while a session grows
	v.Tree, v.folds, v.actions = t, make([]fold, len(t.Nodes)), actions{}
	v.pricer, v.flagged, v.models = prices.For(t.Session), nil, modelsOf(t.Session.Main.Turns...)
	v.efforts = map[*transcript.Turn]map[*transcript.Item]insight.Effort{}
	if len(v.toggled) > 0 {
		for i := range t.Nodes {
			if open, set := v.toggled[t.Nodes[i].Key]; set {
				v.setOpen(int32(i), open)
			}
		}
	}
	if hadFlags {
		v.FindFlags()
	}
	v.AttachNotes()
	v.Reflow()
}

// carryOver moves the names and folds to a fresh reading of the file, and lets go of the old one.
func (v *View) carryOver(t *layout.Tree) {
	known := map[layout.Numbered]layout.Key{}
	for key := range v.names {
		known[key.Numbered()] = key
	}
	for key := range v.toggled {
		known[key.Numbered()] = key
	}
	names, toggled := map[layout.Key]string{}, map[layout.Key]bool{}
	for name, named := range v.named {
		v.named[name] = namedNode{node: named.node}
	}
	for i := range t.Nodes {
		key := t.Nodes[i].Key
		old, isKnown := known[key.Numbered()]
		if name, has := v.names[old]; isKnown && has {
			names[key], v.named[name] = name, namedNode{key, int32(i)}
		}
		if open, has := v.toggled[old]; isKnown && has {
			toggled[key] = open
		}
	}
	v.names, v.toggled = names, toggled
}

// Reflow works out the rows again, after a change of Settings.
func (v *View) Reflow() { v.rows = v.Tree.Rows(v.rows[:0], v.Settings, v.isOpen) }

// SetMode opens and folds every row as a toolbar button asks.
func (v *View) SetMode(mode Mode) {
	if mode == Writes {
		for v.Survey() {
		}
	}
	v.Mode, v.toggled = mode, nil
	clear(v.folds)
	v.Reflow()
}

func (v *View) isOpen(i int32) bool {
	n := &v.Tree.Nodes[i]
	switch {
	case v.folds[i] != byMode:
		return v.folds[i] == opened
	case v.Mode == Expanded:
		return true
	case v.Mode != All:
		return v.matches(i)
	case len(v.noted) > 0 && v.holdsNotes(i):
		return true
	}
	return n.Kind() == layout.Stack && v.Running && v.isLast(n)
}

// matches says whether a node is, or holds, what the mode picks out.
func (v *View) matches(i int32) bool {
	if v.Mode == Writes {
		return v.writesIn(i) > 0
	}
	return v.Tree.Nodes[i].Troubled
}

// isLast says whether a node is in its agent's last turn, where work may go on.
func (v *View) isLast(n *layout.Node) bool {
	return len(n.Agent.Turns) > 0 && n.Turn == n.Agent.Turns[len(n.Agent.Turns)-1]
}

func (v *View) setOpen(i int32, open bool) {
	if v.toggled == nil {
		v.toggled = map[layout.Key]bool{}
	}
	v.toggled[v.Tree.Nodes[i].Key], v.folds[i] = open, folded
	if open {
		v.folds[i] = opened
	}
}

// Len implements sheet.Rows.
func (v *View) Len() int { return len(v.rows) }

// Key implements sheet.Rows.
func (v *View) Key(row int) string { return v.KeyOf(v.rows[row]) }

// KeyOf returns the key of a node's row.
func (v *View) KeyOf(i int32) string {
	key := v.Tree.Nodes[i].Key
	name, known := v.names[key]
	if !known {
		if v.named == nil {
			v.names, v.named = map[layout.Key]string{}, map[string]namedNode{}
		}
		name = "n" + strconv.Itoa(len(v.named))
		v.names[key] = name
	}
	v.named[name] = namedNode{key, i}
	return name
}

// Node returns the node with a row's key, or -1. If a later layout has lost it,
// near is where it used to be.
func (v *View) Node(name string) (i, near int32) {
	named, known := v.named[name]
	if !known {
		return -1, 0
	}
	if int(named.node) < len(v.Tree.Nodes) && v.Tree.Nodes[named.node].Key == named.key {
		return named.node, named.node
	}
	i = v.Tree.Find(named.key)
	if i >= 0 {
		v.named[name] = namedNode{named.key, i}
		return i, i
	}
	return -1, min(named.node, int32(len(v.Tree.Nodes))-1)
}

// Index implements sheet.Rows.
func (v *View) Index(name string) (int, bool) {
	i, near := v.Node(name)
	row, found := slices.BinarySearch(v.rows, near)
	if !found {
		row = max(row-1, 0)
	}
	return row, found && i >= 0
}

// Toggle implements sheet.Rows.
func (v *View) Toggle(name string) {
	if i, _ := v.Node(name); i >= 0 {
		v.setOpen(i, !v.isOpen(i))
		v.Reflow()
	}
}

// KeepFolds returns what puts a node and those above it back as they are now, after a Reveal.
func (v *View) KeepFolds(i int32) (restore func()) {
	tree, settings, folds := v.Tree, v.Settings, map[int32]fold{}
	for at := i; at >= 0; at = tree.Nodes[at].Parent {
		folds[at] = v.folds[at]
	}
	return func() {
		if v.Tree != tree {
			return
		}
		for at, was := range folds {
			v.setOpen(at, was == opened)
			if was == byMode {
				delete(v.toggled, tree.Nodes[at].Key)
				v.folds[at] = byMode
			}
		}
		v.Settings = settings
		v.Reflow()
	}
}

// Reveal opens a node and all above it, and returns its key.
func (v *View) Reveal(i int32) string {
	if v.Settings.Hides(&v.Tree.Nodes[i]) {
		v.Settings.HideThinking = false
	}
	for at := i; at >= 0; at = v.Tree.Nodes[at].Parent {
		if at == i || v.Tree.Nodes[at].Kind().Folds() { // a long prompt folds too
			v.setOpen(at, true)
		}
	}
	v.Reflow()
	return v.KeyOf(i)
}

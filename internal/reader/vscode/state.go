package vscode

import (
	"iter"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

// state is what a log of operations has built. It holds where each value lies in the
// file, and takes apart only those that an operation reaches into.
type state struct {
	in     *format.Input
	seeker scan.Seeker
	loans  scan.Loans // hold the values of one operation, or one request
	root   *node
}

type node struct {
	record *transcript.Record // the line that stored it
	offset int64

	// Once it has been taken apart, kind is Object or Array.
	kind     scan.Kind
	members  map[string]*node
	elements []*node
}

func newNode(r *transcript.Record, v scan.Value) *node { return &node{record: r, offset: v.Offset()} }

// stored returns a node's value as the file has it, valid until the next call.
func (s *state) stored(n *node) scan.Value {
	v, _ := s.seeker.At(n.offset) // it has been read before, and the file keeps any error
	return v
}

func (s *state) open(n *node) {
	if n.kind != scan.Missing {
		return
	}
	v := s.stored(n)
	n.kind = max(v.Kind(), scan.Array)
	if n.kind == scan.Object {
		n.members = map[string]*node{}
	}
	for key, member := range v.Members() {
		n.members[s.in.InternBytes(key)] = newNode(n.record, member)
	}
	for element := range v.Elements() {
		n.elements = append(n.elements, newNode(n.record, element))
	}
}

// The kinds of operation.
const (
	initial = iota
	set
	push
	remove
)

// apply carries out an operation, and says whether it could.
func (s *state) apply(r *transcript.Record, line scan.Value) bool {
	kind, known := line.Get("kind").Int().Get()
	if known && kind == initial {
		s.root = newNode(r, line.Get("v"))
		return true
	}
	defer s.loans.Return()
	var path []scan.Value
	for key := range s.loans.Keep(line.Get("k")).Elements() {
		path = append(path, key)
	}
	if kind < set || kind > remove || len(path) == 0 || len(path) > scan.MaxDepth {
		return false
	}
	parent, last := s.root, path[len(path)-1]
	for _, key := range path[:len(path)-1] {
		parent = s.child(parent, key)
	}
	switch target, v := s.child(parent, last), line.Get("v"); {
	case parent == nil:
		return false
	case kind == push:
		if target == nil {
			target = &node{record: r, kind: scan.Array}
		}
		s.open(target)
		if keep, cuts := line.Get("i").Int().Get(); cuts {
			target.elements = target.elements[:min(max(keep, 0), int64(len(target.elements)))]
		}
		for element := range v.Elements() {
			target.elements = append(target.elements, newNode(r, element))
		}
		return parent.put(last, target)
	case kind == set && v.Kind() != scan.Missing:
		return parent.put(last, newNode(r, v))
	}
	return parent.put(last, nil)
}

func (s *state) child(n *node, key scan.Value) *node {
	if n == nil {
		return nil
	}
	s.open(n)
	if i := key.Int().OrZero(); key.Kind() == scan.Number && i >= 0 && i < int64(len(n.elements)) {
		return n.elements[i]
	}
	return n.members[key.Label()]
}

func (n *node) put(key scan.Value, child *node) bool {
	switch i := key.Int().OrZero(); {
	case n.kind == scan.Object:
		n.members[key.Label()] = child
	case key.Kind() != scan.Number || i < 0 || i > int64(len(n.elements)):
		return false
	case i == int64(len(n.elements)):
		n.elements = append(n.elements, child)
	default:
		n.elements[i] = child
	}
	return true
}

// view is a value of a session: one that the file stores whole, or a node that was taken apart.
type view struct {
	record *transcript.Record
	whole  scan.Value
	state  *state
	node   *node
}

func (s *state) view(n *node) view {
	switch {
	case n == nil:
		return view{}
	case n.kind == scan.Missing:
		return view{record: n.record, whole: s.loans.Keep(s.stored(n))}
	}
	return view{record: n.record, state: s, node: n}
}

func (v view) member(key string) view {
	if v.node != nil {
		return v.state.view(v.node.members[key])
	}
	return view{record: v.record, whole: v.whole.Get(key)}
}

func (v view) get(key string) scan.Value { return v.member(key).value() }

func (v view) elements() iter.Seq[view] {
	return func(yield func(view) bool) {
		for element := range v.whole.Elements() {
			if !yield(view{record: v.record, whole: element}) {
				return
			}
		}
		for i := 0; v.node != nil && i < len(v.node.elements); i++ {
			if n := v.node.elements[i]; n != nil && !yield(v.state.view(n)) {
				return
			}
		}
	}
}

// value puts a node together again in memory. VS Code reaches into little but the lists of requests and parts.
func (v view) value() scan.Value {
	if v.node == nil {
		return v.whole
	}
	return scan.Parse(v.state.appendJSON(nil, v.node))
}

func (s *state) appendJSON(json []byte, n *node) []byte {
	separate := func() {
		if last := json[len(json)-1]; last != '{' && last != '[' {
			json = append(json, ',')
		}
	}
	switch {
	case n == nil:
		return append(json, "null"...)
	case n.kind == scan.Missing:
		return s.stored(n).JSON().Append(json)
	case n.kind == scan.Array:
		json = append(json, '[')
		for _, element := range n.elements {
			separate()
			json = s.appendJSON(json, element)
		}
		return append(json, ']')
	}
	json = append(json, '{')
	for _, key := range slices.Sorted(maps.Keys(n.members)) {
		separate()
		json, _ = jsontext.AppendQuote(json, key) // it mends what is not UTF-8
		json = s.appendJSON(append(json, ':'), n.members[key])
	}
	return append(json, '}')
}

package place_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/layout"
	"github.com/rundown/rundown/internal/pack"
	"github.com/rundown/rundown/internal/place"
	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/share"
	"github.com/rundown/rundown/renderer/transcript"
)

func targets(s *transcript.Session) (all []place.Target) {
	for agent := range s.Agents() {
		if agent != s.Main {
			all = append(all, place.Target{Agent: agent})
		}
		for _, turn := range agent.Turns {
			if turn.Number > 0 {
				all = append(all, place.Target{Agent: agent, Turn: turn})
			}
		}
	}
	for at := range s.Items() {
		all = append(all, place.Target{Agent: at.Agent, Turn: at.Turn, Item: at.Item})
		for p := range at.Item.Parts {
			if part := &at.Item.Parts[p]; part.Call != nil || part.Kind == transcript.Injected {
				all = append(all, place.Target{Agent: at.Agent, Turn: at.Turn, Item: at.Item, Part: part})
			}
		}
	}
	return all
}

// describe tells a target from its neighbours, in any reading of its session.
func describe(t place.Target) string {
	switch {
	case t.Part != nil && t.Part.Call != nil:
		return fmt.Sprint(t.Part.Call.ID, t.Part.Call.Name, t.Item.Time, t.Part.Call.Args.Head(200))
	case t.Part != nil:
		return t.Part.Text.Head(200)
	case t.Item != nil && (t.Item.Kind == transcript.Prompt || t.Item.Kind == transcript.Context): // one can become the other
		return fmt.Sprint(t.Agent.ID, " ", t.Item.Time, t.Item.Text(transcript.Prose, transcript.Output, transcript.Injected).Head(20))
	case t.Item != nil:
		return fmt.Sprint(t.Agent.ID, " ", t.Item.Kind, t.Item.Time)
	case t.Turn != nil:
		return fmt.Sprint(t.Agent.ID, " ", t.Turn.Number)
	}
	return t.Agent.ID
}

// holds checks that every place in one reading names the same thing in another.
func holds(t *testing.T, what string, from, to *transcript.Session) {
	t.Helper()
	before, after := place.NewIndex(from), place.NewIndex(to)
	for _, target := range targets(from) {
		printed := before.Of(target).String()
		p, err := place.Parse(printed)
		got, found := after.Resolve(p)
		if err != nil || !found || describe(got) != describe(target) || from == to && got != target {
			t.Fatalf("%s: %s does not lead to %.80q (found: %v, %v)", what, printed, describe(target), found, err)
		}
	}
}

func packed(t *testing.T, s *transcript.Session, turns share.Range) *transcript.Session {
	var out bytes.Buffer
	shared, _ := share.Apply(s, share.Options{KeepSecrets: true, Turns: turns})
	if err := pack.Write(&out, shared, nil); err != nil {
		t.Fatal(err)
	}
	return formattest.Read(t, "a.rundown", out.String()).Session
}

func TestEveryPlaceResolves(t *testing.T) {
	formattest.Each(t, func(t *testing.T, s *renderer.Session) {
		holds(t, "in itself", s.Session, s.Session)
		whole := packed(t, s.Session, share.Range{})
		holds(t, "in its pack", s.Session, whole)
		holds(t, "from its pack", whole, s.Session)
		if last := s.Main.TurnCount(); last > 1 {
			trimmed := packed(t, s.Session, share.Range{From: last})
			holds(t, "from a trimmed pack", trimmed, s.Session)
			index, kept := place.NewIndex(s.Session), place.NewIndex(trimmed)
			for _, target := range targets(s.Session) {
				p := index.Of(target)
				if _, found := kept.Resolve(p); found != (p.Turn.OrZero() == int64(last)) {
					t.Fatalf("%s in a pack of turn %d: found is %v", p, last, found)
				}
			}
		}
	})
}

func TestEveryRowIsReachedByItsPlace(t *testing.T) {
	formattest.Each(t, func(t *testing.T, s *renderer.Session) {
		tree := layout.Build(s.Session)
		for i := range int32(len(tree.Nodes)) {
			if len(tree.Nodes[i].AppendTexts(nil)) == 0 {
				continue
			}
			target, _ := tree.Places().Resolve(tree.PlaceOf(i))
			if got := tree.NodeOf(target); got != i {
				t.Fatalf("%s, of node %d, leads to node %d", tree.PlaceOf(i), i, got)
			}
		}
	})
}

// A log is read as it stood earlier: alone, and with its last lines unwritten.
func TestPlacesSurviveAppendingAndNewFiles(t *testing.T) {
	formattest.Each(t, func(t *testing.T, s *renderer.Session) {
		name := formattest.Testdata(s.Entry().Path)
		if strings.HasPrefix(t.Name(), "TestPlacesSurviveAppendingAndNewFiles/corpus/") {
			name = formattest.Corpus(t, s.Entry().Path)
		}
		content, err := os.ReadFile(name)
		if filepath.Ext(name) != ".jsonl" {
			t.Skip("it is no log")
		}
		if err != nil {
			t.Fatal(err)
		}
		if s.Format == "otel" {
			t.Skip("a parent span is written last, and only then shows whose turns its children were")
		}
		lines := strings.SplitAfter(string(content), "\n")
		for _, kept := range []int{len(lines) / 3, len(lines) * 2 / 3, len(lines)} {
			earlier, err := formattest.TryRead(t, filepath.Base(name), strings.Join(lines[:kept], ""))
			if err == nil && earlier.ID == s.ID {
				holds(t, fmt.Sprint("from its first ", kept, " lines"), lasting(earlier.Session), lasting(s.Session))
			}
		}
	})
}

// lasting takes out what a later line may replace: usage that waits for its reply, which has no
// row to link to, and what VS Code patches while a reply runs. Its calls must still be found by id.
func lasting(s *transcript.Session) *transcript.Session {
	isPatched := s.Format == "vscode-copilot"
	for agent := range s.Agents() {
		for _, turn := range agent.Turns {
			turn.Items = slices.DeleteFunc(turn.Items, func(item *transcript.Item) bool {
				return item.Kind == transcript.Overhead || isPatched && item.Kind == transcript.Notice
			})
		}
	}
	for at := range s.Items() {
		if isPatched && at.Item.Kind == transcript.Response {
			at.Item.Time = 0
			for call := range at.Item.Calls() {
				call.Name, call.Args = "", transcript.Text{}
			}
		}
	}
	return s
}

func record(agent, kind, id, content string) string {
	return fmt.Sprintf(`{"type":%q,"sessionId":"s","agentId":%q,"isSidechain":%v,"uuid":%q,"message":{"id":%[4]q,"role":%[1]q,"content":%[5]s}}`+"\n",
		kind, agent, agent != "", id, content)
}

func call(id, command string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}`, id, command)
}

func TestPlacesSurviveShiftedRecords(t *testing.T) {
	main := record("", "user", "1", `"Go"`)
	a := record("a", "user", "a1", `"Task"`)
	b := record("b", "user", "b1", `"Task"`) + record("b", "assistant", "b2", "["+call("", "one")+","+call("", "two")+"]")
	first := formattest.Read(t, "s.jsonl", main, "s/subagents/agent-b.jsonl", b)
	second := formattest.Read(t, "s.jsonl", main, "s/subagents/agent-a.jsonl", a, "s/subagents/agent-b.jsonl", b)
	main += record("", "assistant", "2", `[{"type":"tool_use","id":"t","name":"Task","input":{}}]`) +
		strings.Replace(record("", "user", "3", `[{"type":"tool_result","tool_use_id":"t","content":"done"}]`), "{", `{"toolUseResult":{"agentId":"b"},`, 1)
	third := formattest.Read(t, "s.jsonl", main, "s/subagents/agent-a.jsonl", a+record("a", "assistant", "a2", "["+call("", "three")+"]"), "s/subagents/agent-b.jsonl", b)
	if len(first.Detached) != 1 || len(second.Detached) != 2 || len(third.Detached) != 1 {
		t.Fatal("agent b should be detached until its result names it")
	}
	holds(t, "with another file", first.Session, second.Session)
	holds(t, "with all grown", second.Session, third.Session)
}

func TestShortPlaces(t *testing.T) {
	s := formattest.Read(t, "s.jsonl", record("", "user", "1", `"Go"`)+record("", "assistant", "2", "["+call("a&b", "one")+"]")+
		record("", "user", "3", `"Again"`)+record("", "assistant", "4", "["+call("a&b", "two")+"]"))
	index := place.NewIndex(s.Session)
	for text, want := range map[string]string{
		"#turn=2":           "session=s&turn=2",
		"#call=a%26b":       "session=s&turn=1&call=a%26b",
		"#call=a%26b&seq=4": "session=s&turn=2&call=a%26b",
		"session=s&seq=3":   "session=s&turn=2&item=prompt-1",
		"session=s":         "session=s",
		"turn=3":            "gone", "call=c": "gone", "seq=9": "gone", "turn=1&item=prompt-2": "gone", "agent=x": "gone", "item=prompt-1": "gone",
		"turn=two":      `turn takes a whole number from 0 up, not "two"`,
		"turn=1&step=2": `"step" is not understood`,
	} {
		p, err := place.Parse(text)
		target, found := index.Resolve(p)
		got := index.Of(target).String()
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ":")
		} else if !found {
			got = "gone"
		}
		if got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestACallWithARandomIDIsFoundAfterItsTurnHasChanged(t *testing.T) {
	const random = "toolu_01Qm4xVb7NcKe2Rt"
	log := record("", "user", "u1", `"Go"`) + record("", "assistant", "a1", "["+call(random, "ls")+","+call("call_1", "pwd")+"]")
	index := place.NewIndex(formattest.Read(t, "s.jsonl", log).Session)
	for _, agent := range []string{"", "helper"} {
		for id, want := range map[string]bool{random: true, "call_1": false} {
			target, found := index.Resolve(place.Place{Turn: opt.IntOf(3), Agent: agent, IsCall: true, Call: id})
			if found != want || found && target.Part.Call.ID != id {
				t.Errorf("%s under %q: found is %v, not %v", id, agent, found, want)
			}
		}
	}
}

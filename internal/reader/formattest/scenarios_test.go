package formattest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/transcript"
)

// An event is something that happened, in no format's words.
type event struct {
	kind     kind
	id, text string // of a call or result; text is also a prompt's words
}

type kind int

const (
	prompt  kind = iota
	call         // a reply that calls one tool
	unnamed      // the same without an id; its result has none either
	result
	exit2    // the result of a command that exited with 2, not flagged as an error
	free     // a finished reply whose usage is all zeros
	rewind   // back to before the latest prompt
	delegate // a call that ran a sub-agent, whose transcript is not there
)

// Every format must tell the same story of the same events.
var scenarios = []struct {
	name   string
	events []event
	want   string
}{
	{"result twice", []event{{prompt, "", "go"}, {call, "c1", ""}, {result, "c1", "one"}, {result, "c1", "two"}}, "go call=one+two"},
	{"result early", []event{{prompt, "", "go"}, {result, "c1", "one"}, {call, "c1", ""}}, "go call=one"},
	{"reused ids", []event{{prompt, "", "go"}, {call, "c1", ""}, {result, "c1", "one"}, {call, "c1", ""}, {result, "c1", "two"}}, "go call=one call=two"},
	{"no ids", []event{{prompt, "", "go"}, {unnamed, "", ""}, {result, "", "one"}, {unnamed, "", ""}, {result, "", "two"}}, "go call=one call=two"},
	{"rewind", []event{{prompt, "", "go"}, {call, "c1", ""}, {result, "c1", "one"}, {prompt, "", "wrong"}, {call, "c2", ""}, {result, "c2", "two"}, {rewind, "", ""}, {prompt, "", "right"}},
		"go call=one ~wrong ~call=two right"},
	{"absent sub-agent", []event{{prompt, "", "go"}, {delegate, "c1", "one"}}, "go call=one{absent} (1 missing)"},
	{"zero usage", []event{{prompt, "", "go"}, {free, "", ""}}, "go"},
	{"non-zero exit", []event{{prompt, "", "go"}, {call, "c1", ""}, {exit2, "c1", "one"}}, "go failed=one"},
}

// An encoder writes events in one format. In its templates $N is the event's number,
// $P that of the event which it follows, $BACK that of the latest prompt, and $ID and
// $TEXT are the event's own. A scenario that needs a template which it lacks is skipped.
type encoder struct {
	isSQL               bool // it writes the script that makes a database
	head, between, tail string
	templates           map[kind]string
	// skips names the scenarios that the format cannot express for another reason.
	skips string
}

func (e encoder) encode(events []event) (file string, ok bool) {
	var records []string
	parent, back := 0, 0
	for i, ev := range events {
		template, found := e.templates[ev.kind]
		if ev.kind == unnamed {
			template, found = e.templates[call]
		}
		if !found {
			return "", false
		}
		if template != "" {
			records = append(records, strings.NewReplacer(
				"$N", fmt.Sprint(i+1), "$P", fmt.Sprint(parent), "$BACK", fmt.Sprint(back), "$ID", ev.id, "$TEXT", ev.text).Replace(template))
		}
		parent = i + 1
		switch {
		case ev.kind == prompt:
			back = i + 1
		case ev.kind == rewind && template == "": // in a tree, the next record just names an earlier parent
			parent = back - 1
		}
	}
	return e.head + strings.Join(records, e.between) + e.tail, true
}

func (e encoder) read(t *testing.T, file string) *renderer.Session {
	if e.isSQL {
		path := filepath.Join(t.TempDir(), "session")
		formattest.SQL(t, path, file)
		stored, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file = string(stored)
	}
	return formattest.Read(t, "session", file)
}

func story(s *transcript.Session) string {
	var words []string
	for _, turn := range s.Main.Turns {
		for _, item := range turn.Items {
			mark := map[transcript.Standing]string{transcript.Abandoned: "~"}[turn.StandingOf(item)]
			if item.Kind == transcript.Prompt {
				words = append(words, mark+item.Text(transcript.Prose).String())
			}
			if item.Step != nil && item.Step.HasTokens() {
				words = append(words, "tokens")
			}
			for call := range item.Calls() {
				words = append(words, mark+callStory(item, call))
			}
		}
	}
	if len(s.Missing) > 0 {
		words = append(words, fmt.Sprintf("(%d missing)", len(s.Missing)))
	}
	return strings.Join(append(words, s.Warnings...), " ")
}

func callStory(item *transcript.Item, call *transcript.Call) string {
	word := "call="
	if item.Kind == transcript.Orphan {
		word = "orphan="
	} else if call.Failed() {
		word = "failed="
	}
	var outputs []string
	for _, part := range call.Result {
		// Some programs keep the exit code in the output, above or below it.
		line, _, _ := strings.Cut(strings.TrimPrefix(part.Text.String(), "Exit code: 2\nWall time: 1 seconds\nOutput:\n"), "\n")
		outputs = append(outputs, line)
	}
	word += strings.Join(outputs, "+")
	for _, agent := range call.Agents() {
		word += map[bool]string{true: "{absent}", false: "{agent}"}[agent.Unrecorded]
	}
	return word
}

func TestScenarios(t *testing.T) {
	for name, e := range encoders {
		for _, scenario := range scenarios {
			file, ok := e.encode(scenario.events)
			if !ok || strings.Contains(e.skips, scenario.name) {
				continue
			}
			t.Run(name+"/"+scenario.name, func(t *testing.T) {
				s := e.read(t, file)
				if format, _, _ := strings.Cut(name, " "); s.Format != format {
					t.Fatalf("read as %s", s.Format)
				}
				if got := story(s.Session); got != scenario.want {
					t.Errorf("got %q, want %q, from:\n%s", got, scenario.want, file)
				}
			})
		}
	}
}

package openhands_test

import (
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer/transcript"
)

func TestConsoleLinesAreNotDamage(t *testing.T) {
	const (
		asked  = `{"id": "1", "timestamp": "2026-03-02T10:00:00", "source": "user", "kind": "MessageEvent", "llm_message": {"role": "user", "content": [{"type": "text", "text": "Go"}]}}` + "\n"
		said   = `{"id": "2", "timestamp": "2026-03-02T10:00:01", "source": "agent", "kind": "MessageEvent", "llm_message": {"role": "assistant", "content": [{"type": "text", "text": "Done"}]}}` + "\n"
		before = "+------+\n| A banner |\n[10:00] a warning\nInitializing agent...\n\x1b[32m✓ Agent initialized with model: acme/one\x1b[0m\nAgent is working\n"
		after  = "Agent finished\n\n──── CONVERSATION SUMMARY ────\nNumber of agent messages: 1\n╭─ Agent ─╮\n│ {\"ok\": 1} │\n╰─────────╯\nGoodbye! 👋\nConversation ID: 0a1b\n"
	)
	marked := func(event string) string {
		return "--JSON Event--\n" + strings.NewReplacer(`{"`, "{\n  \"", `, "`, ",\n  \"", "}\n", "\n}\n").Replace(event)
	}
	for name, c := range map[string]struct {
		file              string
		hidden, malformed int
	}{
		"lines":          {before + asked + said + after, 14, 0},
		"blocks":         {before + marked(asked) + marked(said) + after, 16, 0},
		"a torn event":   {before + asked + said[:40] + "\n" + said[40:] + said + after, 14, 2},
		"a list of them": {asked + "stray words\n" + said, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := formattest.Read(t, "out.jsonl", c.file).Session
			fates := map[transcript.Fate]int{}
			for r := range s.Records() {
				fates[r.Fate]++
			}
			if fates[transcript.Used] != 2 || fates[transcript.Hidden] != c.hidden || fates[transcript.Malformed] != c.malformed || fates[transcript.CutOff] != 0 {
				t.Errorf("the records' fates are %v", fates)
			}
			if c.hidden > 0 {
				formattest.Shows(t, s, `"Go"…acme/one…"Done"`)
			}
		})
	}
}

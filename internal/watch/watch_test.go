package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rundown/rundown/internal/discover"
)

func prompt(session, more string) string {
	return `{"type":"user","uuid":"u1","parentUuid":null,"sessionId":"` + session + `",` + more +
		`"timestamp":"2026-03-01T09:00:00Z","message":{"role":"user","content":"Hello"}}` + "\n"
}

func write(t *testing.T, path, content string) {
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, scope discover.Scope) *Watcher {
	catalog, err := scope.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return New(t.Context(), scope, catalog, "")
}

func expect(t *testing.T, w *Watcher, want string) {
	t.Helper()
	var names []string
	for range 50 {
		files, _ := w.Files()
		names = nil
		for _, file := range files {
			names = append(names, file.Name)
		}
		if slices.Equal(names, strings.Fields(want)) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("serves %v, want %s", names, want)
}

func TestServesSessionsAndWhatTheyUse(t *testing.T) {
	for _, opened := range []string{"", "s1.jsonl"} {
		folder := filepath.Join(t.TempDir(), "p")
		write(t, folder+"/s1.jsonl", prompt("s1", ""))
		write(t, folder+"/settings.json", `{"apiKey":"k"}`)
		write(t, folder+"/s1/notes.txt", "private")
		w := start(t, discover.Scope{Paths: []string{filepath.Join(folder, opened)}})
		expect(t, w, "p/s1.jsonl")

		write(t, folder+"/s1/subagents/agent-a1.meta.json", `{"agentType":"Explore"}`)
		write(t, folder+"/s1/subagents/agent-a1.jsonl", prompt("s1", `"isSidechain":true,"agentId":"a1",`))
		own := "p/s1.jsonl p/s1/subagents/agent-a1.jsonl p/s1/subagents/agent-a1.meta.json"
		expect(t, w, own)

		write(t, folder+"/s2.jsonl", prompt("s2", ""))
		if opened == "" {
			own += " p/s2.jsonl"
		}
		expect(t, w, own)

		write(t, folder+"/s1.jsonl", "") // as when it is being rewritten
		expect(t, w, own)
	}
}

func TestFindsAnAgentThatStartsLater(t *testing.T) {
	home := t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "" {
			t.Setenv(name, "") // none may lead to this machine's own sessions
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	w := start(t, discover.Scope{})
	expect(t, w, "")
	write(t, home+"/.claude/projects/p/s1.jsonl", prompt("s1", ""))
	expect(t, w, "projects/p/s1.jsonl")
}

func TestServesAttachmentsButNotTheirNeighbours(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "run")
	write(t, folder+"/trajectory.json", `{"schema_version":"ATIF-v1.6","session_id":"s","agent":{"name":"a","version":"1"},"steps":[
		{"step_id":1,"source":"user","message":[{"type":"image","source":{"media_type":"image/png","path":"used.png"}},
		{"type":"image","source":{"media_type":"image/png","path":"../outside.png"}}]}]}`)
	for _, name := range []string{"used.png", "unused.png", "../outside.png"} {
		write(t, filepath.Join(folder, name), "\x89PNG\r\n\x1a\n")
	}
	expect(t, start(t, discover.Scope{Paths: []string{folder}}), "run/trajectory.json run/used.png")
}

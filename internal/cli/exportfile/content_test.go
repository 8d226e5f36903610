package exportfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rundown/rundown/internal/pack"
	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/export"
)

// A long export is recognised from a head that cuts it off, and its lines may look like a log's.
func TestEveryExportMayBeReplaced(t *testing.T) {
	long := strings.Repeat(formattest.Content(t, "claude-code/session.jsonl")+`{"type":"queue-operation","operation":"dequeue"}`+"\n", 30)
	for _, session := range []*renderer.Session{formattest.OpenAll(t, formattest.Testdata("harbor/job"))[0], formattest.Read(t, "long.jsonl", long)} {
		for _, f := range renderer.Exports {
			o := renderer.Options{Format: f.Name}
			o.Shell = func() (string, error) { return "<!doctype html>" + pack.Marker, nil }
			o.Asset = func(name string) (io.WriteCloser, error) { return os.Create(filepath.Join(t.TempDir(), name)) }
			var exported bytes.Buffer
			path := filepath.Join(t.TempDir(), "run"+f.Suffix)
			if err := errors.Join(renderer.Export(&exported, session, o), os.WriteFile(path, exported.Bytes(), 0o600)); err != nil {
				t.Fatal(err)
			}
			found, err := (Job{}).inspect(t.Context(), path)
			if err != nil || f.Name == "html" && found != exportContent {
				t.Errorf("%s of %d bytes is taken for content %d: %v", f.Name, exported.Len(), found, err)
			}
		}
	}
}

func TestASideFileOfAnotherSessionIsSpared(t *testing.T) {
	home := t.TempDir()
	for _, sample := range []string{"harbor", "kokua"} {
		if err := os.CopyFS(filepath.Join(home, sample), os.DirFS(formattest.Testdata(sample))); err != nil {
			t.Fatal(err)
		}
	}
	const log = `{"type":"user","uuid":"a","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":` +
		`"<persisted-output>\nOutput too large. Full output saved to: /x/tool-results/page.html\n\nPreview"}]}}`
	if err := os.WriteFile(filepath.Join(home, "s.jsonl"), []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	payloads, _ := os.ReadDir(filepath.Join(home, "kokua/payloads"))
	for name, spared := range map[string]bool{
		"harbor/job/tidy-logs__a1/verifier/reward.txt": true,
		"harbor/job/tidy-logs__a1/agent/command-0/log": true,
		"kokua/payloads/" + payloads[0].Name():         true,
		"s/tool-results/page.html":                     true,
		"s/tool-results/other.html":                    false,
		"codex/session_index.jsonl":                    true,
		"harbor/job/tidy-logs__a1/run.md":              false,
		"harbor/job/remarks.txt":                       false,
		"kokua/remarks.txt":                            false,
	} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("1"), 0o600)); err != nil {
			t.Fatal(err)
		}
		if err := (Job{}).Spares(t.Context(), path); errors.Is(err, ErrSource) != spared {
			t.Errorf("%s: %v", name, err)
		}
	}
	// A tool's saved output ends as an export does if the agent ran Rundown.
	printed := filepath.Join(home, "s/tool-results/out.txt")
	if err := errors.Join(os.WriteFile(printed, []byte("No secrets"+export.ClosingWords), 0o600),
		os.WriteFile(filepath.Join(home, "s.jsonl"), []byte(strings.Replace(log, "page.html", "out.txt", 1)), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := (Job{}).Spares(t.Context(), printed); !errors.Is(err, ErrSource) {
		t.Errorf("a side file that holds an export: %v", err)
	}
}

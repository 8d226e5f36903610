package renderer_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/rundown/rundown/internal/reader/formattest"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer"
)

func compressed(t *testing.T, open func(io.Writer) io.WriteCloser, content io.Reader) string {
	var out bytes.Buffer
	w := open(&out)
	if _, err := io.Copy(w, content); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asGzip(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }

func asZstd(w io.Writer) io.WriteCloser {
	encoder, _ := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	return encoder
}

func zipped(name, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	member, _ := archive.Create(name)
	_, _ = io.WriteString(member, content)
	_ = archive.Close()
	return out.String()
}

func tarred(name, content string) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
	_, _ = io.WriteString(archive, content)
	_ = archive.Close()
	return out.String()
}

func TestEveryWrappingGivesTheSameSession(t *testing.T) {
	sample := formattest.Content(t, "claude-code/session.jsonl")
	want := formattest.Outline(formattest.Read(t, "s.jsonl", sample).Session)
	for name, content := range map[string]string{
		"zstd":                 compressed(t, asZstd, strings.NewReader(sample)),
		"zip":                  zipped("deep/down/s.jsonl", sample),
		"zip with a bad path":  zipped("../../s.jsonl", sample),
		"gzip in a zip":        zipped("s.jsonl.gz", compressed(t, asGzip, strings.NewReader(sample))),
		"zip in a zip":         zipped("inner.zip", zipped("s.jsonl", sample)),
		"tar.gz":               compressed(t, asGzip, strings.NewReader(tarred("/abs/s.jsonl", sample))),
		"an array of its rows": "[" + strings.ReplaceAll(strings.TrimSpace(sample), "\n", ",\n") + "]",
	} {
		formattest.Same(t, name, want, formattest.Outline(formattest.Read(t, "renamed.bin", content).Session))
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	gzipped := compressed(t, asGzip, strings.NewReader(formattest.Content(t, "claude-code/session.jsonl")))
	for _, c := range []struct {
		content, cause string
		kind           error
	}{
		{"", "it is empty", renderer.ErrUnrecognised},
		{"\ufeff \r\n", "it is empty", renderer.ErrUnrecognised},
		{"\x89PNG\r\n\x1a\n\x00\x00", "binary data", renderer.ErrUnrecognised},
		{"Dear diary,\n", "not JSON", renderer.ErrUnrecognised},
		{`{"apiKey": "hunter2"}`, `with the keys "apiKey"`, renderer.ErrUnrecognised},
		{`[1, 2]`, "JSON of another kind", renderer.ErrUnrecognised},
		{strings.Repeat(`{"a":`, 5000), "nested more than", renderer.ErrUnrecognised},
		{`{"sessions": {"1": {"key": "ab", "messages": [{"role": "us`, "half-written", renderer.ErrBusy},
		{`{"messages": [{"role": "user", "content": "hi"}, {"ro`, "half-written", renderer.ErrBusy},
		{"{\"messages\": [{\"role\": \"user\", \"content\": \"h\n", "half-written", renderer.ErrBusy},
		{"\ufeff{\"é\": \"hunter2\",\r\n}", "a trailing comma, which JSON does not allow, at line 1, column 16", renderer.ErrUnrecognised},
		{`{"messages": [` + strings.Repeat(`{"role": "user", "content": "hi"},`+"\n", 100_000) + "]}", "comma, which JSON does not allow, at line 100000, column 34", renderer.ErrDamaged},
		{`{"messages": [{"role": "user", "content": "hi"},]}`, "comma, which JSON does not allow, at line 1, column 48", renderer.ErrDamaged},
		{`{"messages": [{"role": "user", "content": "hi"}], "n": None}`, "invalid JSON at line 1, column 56", renderer.ErrDamaged},
		{zipped("a.zip", zipped("b.zip", zipped("s.jsonl", formattest.Content(t, "claude-code/session.jsonl")))), "nested more than 2 deep", renderer.ErrUnrecognised},
		{gzipped[:len(gzipped)/2], "cut short", nil},
		{zipped("s.jsonl", formattest.Content(t, "claude-code/session.jsonl"))[:500], "cannot open the archive", nil},
	} {
		_, err := formattest.TryRead(t, "input", c.content)
		if err == nil || !strings.Contains(err.Error(), c.cause) || c.kind != nil && !errors.Is(err, c.kind) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q gave %v, not %q", c.content, err, c.cause)
		}
	}
}

type blanks struct{}

func (blanks) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestABombIsRefusedAtTheLimit(t *testing.T) {
	bomb := compressed(t, asZstd, io.MultiReader(strings.NewReader(formattest.Content(t, "claude-code/session.jsonl")), io.LimitReader(blanks{}, 2*source.FreeExpansion)))
	if _, err := formattest.TryRead(t, "bomb.zst", bomb); !errors.Is(err, source.ErrExpansion) {
		t.Errorf("got %v", err)
	}
}

func TestALinkDoesNotLeadOutOfTheFolder(t *testing.T) {
	outside, opened := filepath.Join(t.TempDir(), "s.jsonl"), t.TempDir()
	if err := errors.Join(os.WriteFile(outside, []byte(formattest.Content(t, "claude-code/session.jsonl")), 0o600), os.Symlink(outside, filepath.Join(opened, "s.jsonl"))); err != nil {
		t.Skip(err)
	}
	if _, err := renderer.Open(context.Background(), opened, ""); err == nil {
		t.Error("a file outside the folder was read")
	}
	s, err := renderer.Open(context.Background(), filepath.Join(opened, "s.jsonl"), "")
	if err != nil {
		t.Fatalf("a link that the user named was refused: %v", err)
	}
	_ = s.Close()
}

func TestAFileThatShrinksFailsTheExport(t *testing.T) {
	name := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.WriteFile(name, []byte(formattest.Content(t, "claude-code/session.jsonl")), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := renderer.Open(context.Background(), name, "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	if err := os.Truncate(name, 100); err != nil {
		t.Fatal(err)
	}
	if err := renderer.Export(io.Discard, s, renderer.Options{}); err == nil {
		t.Error("text that could not be read was exported as empty")
	}
}

func TestMarkdownExportsAreNotReadBack(t *testing.T) {
	s := formattest.Read(t, "s.jsonl", formattest.Content(t, "claude-code/session.jsonl"))
	turn := renderer.Options{}
	turn.Turn = 1
	for _, o := range []renderer.Options{{}, turn, {Format: "raw"}} {
		var written strings.Builder
		if err := renderer.Export(&written, s, o); err != nil {
			t.Fatal(err)
		}
		if _, err := formattest.TryRead(t, "saved", written.String()); !errors.Is(err, renderer.ErrUnrecognised) {
			t.Errorf("%.40q gave %v", written.String(), err)
		}
	}
}

func TestALongFirstMessageDoesNotHideTheFormat(t *testing.T) {
	const reply = `{"role":"assistant","content":[{"type":"tool-call","toolCallId":"c1","toolName":"look","input":{}}]}`
	for _, size := range []int{100, 20 << 10, 600 << 10, 3 << 20} {
		long := `{"role":"user","content":"` + strings.Repeat("a", size) + `"},`
		short := `{"role":"system","content":"Be brief."},`
		for _, list := range []string{"[" + long + reply + "]", "\ufeff [" + short + long + reply + "]", `{"messages":[` + short + long + reply + "]}"} {
			if s := formattest.Read(t, "chat.json", list); s.Format != "vercel-ai" || s.Count().Main.ToolCalls != 1 {
				t.Errorf("%.40q, with %d bytes, is read as %s", list, size, s.Format)
			}
		}
	}
}

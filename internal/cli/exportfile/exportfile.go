// Package exportfile puts an export in a file, and says what it put there. The
// command and the MCP server give the same answer.
package exportfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rundown/rundown/internal/cli/atomicfile"
	"github.com/rundown/rundown/internal/cli/sitefiles"
	"github.com/rundown/rundown/internal/parallel"
	"github.com/rundown/rundown/internal/writer/atif"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/share"
	"github.com/rundown/rundown/renderer/transcript"
)

// Job is one export.
type Job struct {
	Session *renderer.Session
	// Bundle, if set, is exported instead. Sources must then name its files.
	Bundle  *renderer.Bundle
	Options renderer.Options
	// Sources, if set, are files that must not be replaced, besides the session's own.
	Sources *Sources
	// KeepExisting refuses to replace any file, unless that changes none of its bytes.
	KeepExisting bool
	// Progress, if set, is told how many bytes have been written.
	Progress func(written int64)
}

// ErrTaken is the error of a Job with KeepExisting whose file would replace another.
var ErrTaken = errors.New("another file has that name")

// ToFile writes the export to path, whole or not at all.
func (j Job) ToFile(ctx context.Context, path string) (*Receipt, error) {
	if _, err := j.Options.Check(j.Session); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	replaced, err := j.inspect(ctx, path)
	if existing, absent := os.Lstat(path); j.KeepExisting && absent == nil && (err != nil || !existing.Mode().IsRegular()) {
		return nil, ErrTaken
	}
	if err != nil {
		return nil, err
	}
	draft, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	defer draft.Discard()
	folder, hasAssets := strings.TrimSuffix(path, filepath.Ext(path))+".assets", false
	draft.AssetFolder, draft.IsAsset = folder, atif.Format.IsAsset
	j.Options.AssetFolder = filepath.Base(folder)
	j.Options.Asset = func(name string) (io.WriteCloser, error) {
		hasAssets = true
		return draft.Asset(name)
	}
	receipt, err := j.ToStream(ctx, draft)
	if err != nil {
		return nil, err
	}
	if _, absent := os.Lstat(path); j.KeepExisting && absent == nil && !draft.Repeats(path) {
		return nil, ErrTaken
	}
	receipt.Path = absolute
	if hasAssets {
		receipt.Assets = filepath.Join(filepath.Dir(absolute), filepath.Base(folder))
	}
	if !hasAssets && replaced != atifContent {
		draft.AssetFolder = "" // such a folder is that of another export: run.json's, beside run.md
	} else if err := j.sparesFolder(folder); err != nil {
		return nil, err
	}
	return receipt, draft.Commit()
}

// FileName returns the export's default name.
func (j Job) FileName() string {
	if j.Bundle != nil {
		return j.Bundle.FileName(j.Options)
	}
	return renderer.FileName(j.Session, j.Options)
}

func (j Job) sessionPaths() []string {
	if j.Session == nil {
		return nil
	}
	return j.Session.DiskPaths()
}

// Numbered returns the file name for one of several sessions that share an id.
func Numbered(name string, number int) string {
	stem, suffix, _ := strings.Cut(name, ".")
	return fmt.Sprintf("%s-%d.%s", stem, number, suffix)
}

// ToStream writes the export to w.
func (j Job) ToStream(ctx context.Context, w io.Writer) (*Receipt, error) {
	j.Options.Shell = func() (string, error) { return sitefiles.Page(renderer.Version) }
	out := &parallel.Behind{To: w}
	m := &meter{ctx: ctx, out: out, progress: j.Progress}
	var receipt *Receipt
	tell := j.Options.Report
	j.Options.Pause = ctx.Err
	j.Options.Report = func(replaced share.Report, exported transcript.Info) {
		receipt = j.receipt(m, replaced, exported)
		if tell != nil {
			tell(replaced, exported)
		}
	}
	var err error
	if j.Bundle != nil {
		err = j.Bundle.Export(ctx, m, j.Options)
	} else {
		err = renderer.Export(m, j.Session, j.Options)
	}
	return receipt, cmp.Or(err, out.Flush())
}

// meter counts what passes through it, and stops when its context ends.
type meter struct {
	ctx          context.Context
	out          io.Writer
	progress     func(int64)
	bytes, lines int64
}

func (m *meter) Write(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	m.bytes += int64(len(p))
	m.lines += int64(bytes.Count(p, []byte{'\n'}))
	if m.progress != nil {
		m.progress(m.bytes)
	}
	return m.out.Write(p)
}

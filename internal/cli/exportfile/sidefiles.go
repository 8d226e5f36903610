package exportfile

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/rundown/rundown/internal/cli/discover"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/format"
)

// farthestLog is how many folders, from a side file's own upwards, may hold its session's log.
const farthestLog = 4

// isSideFile says whether a file belongs to a session, as a payload or a trial's reward does.
// Nothing in such a file tells, so the sessions in its folder and those above are asked.
func isSideFile(ctx context.Context, path string) bool {
	path, err := discover.Resolve(path)
	if err != nil || isNamedAsExport(path) && endsAsExport(path) {
		return false // exporting again need not wait
	}
	if slices.ContainsFunc(renderer.Formats, func(f *format.Format) bool { return f.AboveHome == filepath.Base(path) }) {
		return true
	}
	folder := path
	for range farthestLog {
		folder = filepath.Dir(folder)
		if isUsedFrom(ctx, folder, path) {
			return true
		}
	}
	return false
}

func isNamedAsExport(path string) bool {
	return slices.Contains([]string{".md", ".html"}, filepath.Ext(path))
}

// endsAsExport knows the last words of Markdown or a plain page that was scrubbed.
func endsAsExport(path string) bool {
	const tail = 128
	file, err := source.NewTree(os.DirFS(filepath.Dir(path))).Open(filepath.Base(path))
	if err != nil {
		return false
	}
	defer file.Close()
	return bytes.Contains(file.AppendSpan(nil, max(file.Size()-tail, 0), tail), []byte(export.ClosingWords))
}

// isUsedFrom says whether a session whose log lies right in folder has path among its files.
func isUsedFrom(ctx context.Context, folder, path string) bool {
	files, _ := os.ReadDir(folder) // one that cannot be read shows no session either
	var logs []string
	for _, file := range files {
		if file.Type().IsRegular() && discover.NamedLikeSession(file.Name()) {
			logs = append(logs, file.Name())
		}
	}
	catalog := &renderer.Catalog{}
	defer catalog.Close()
	if len(logs) == 0 || catalog.AddPath(ctx, folder, logs...) != nil {
		return false
	}
	return slices.ContainsFunc(catalog.Entries, func(e *renderer.Entry) bool {
		if e.InDatabase() {
			return false
		}
		// All in a session's own folder is its, but for what may be an export that it does not read.
		if e.Location() != e.DiskPath() && !isNamedAsExport(path) {
			return discover.Within(e.Location(), path)
		}
		session, err := e.Open(ctx, nil)
		if err != nil {
			return false
		}
		defer session.Close()
		return slices.Contains(session.DiskPaths(), path)
	})
}

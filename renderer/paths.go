package renderer

import (
	"path/filepath"
	"slices"
)

// diskPath returns the file on disk that holds name, or "" for a stream.
func (p *place) diskPath(name string) string {
	if p.root == "" {
		return p.archive
	}
	return filepath.Join(p.root, filepath.FromSlash(name))
}

// DiskPath returns the session's file on disk, or the archive that holds it. It
// is "" for a stream.
func (e *Entry) DiskPath() string { return e.place.diskPath(e.Path) }

// Roots returns the folders on disk that the catalog's sessions are confined to.
func (c *Catalog) Roots() []string {
	roots := make([]string, len(c.onDisk))
	for i, p := range c.onDisk {
		roots[i] = p.root
	}
	return distinctPaths(roots)
}

// DiskPaths returns the files on disk in which sessions were found, those of
// sub-agents included.
func (c *Catalog) DiskPaths() []string {
	paths := make([]string, len(c.all))
	for i, e := range c.all {
		paths[i] = e.DiskPath()
	}
	return distinctPaths(paths)
}

// DiskPaths returns the files on disk that the session is read from: its own,
// its sub-agents' and its attachments.
func (s *Session) DiskPaths() []string {
	paths := []string{s.entry.DiskPath()}
	for _, name := range s.in.Used() {
		paths = append(paths, s.entry.place.diskPath(name))
	}
	return distinctPaths(paths)
}

func distinctPaths(paths []string) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// Package source presents files, folders and archives as bytes that can be read
// at any offset. It knows no session format.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"time"
)

// File is one opened file, after any decompression. Spans address these bytes.
type File struct {
	Path     string // within its tree, with slashes
	Modified time.Time

	tree    *Tree
	data    io.ReaderAt
	size    int64 // as stored; reads stop here, so that a growing file holds still
	decoder *spooled
	handle  io.Closer
	sums    checksums
	isFixed bool // it cannot change, and so needs no checksums

	mutex sync.Mutex
	err   error
}

// Fixed returns a File of bytes that nothing can change.
func Fixed(path string, data io.ReaderAt, size int64) *File {
	return &File{Path: path, tree: NewTree(&Files{}), data: data, size: size, handle: io.NopCloser(nil), isFixed: true}
}

// ReadAt implements io.ReaderAt. A byte that it has given once is never given with
// another value: that is ErrChanged. An error other than io.EOF is also kept for Err.
func (f *File) ReadAt(p []byte, off int64) (n int, err error) {
	want := len(p)
	switch {
	case off < 0:
		return 0, fs.ErrInvalid
	case f.decoder != nil:
		n, err = f.decoder.ReadAt(p, off) // its spool is a copy, and cannot change
	case off >= f.size:
		return 0, io.EOF
	case f.isFixed:
		n, err = f.data.ReadAt(p[:min(int64(want), f.size-off)], off)
	default:
		n, err = f.sums.readAt(f.data, f.size, p[:min(int64(want), f.size-off)], off)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, f.fail(err)
	}
	if n < want {
		return n, io.EOF
	}
	return n, nil
}

// Unchecked returns the file's bytes as they are now, however it has changed or grown.
// It is for one pass that keeps no offsets, or a reader that makes sure of their consistency itself.
func (f *File) Unchecked() io.ReaderAt { return f.data }

func (f *File) fail(cause error) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.err == nil {
		f.err = fmt.Errorf("cannot read %s: %w", f.Path, cause)
	}
	return f.err
}

// Err returns the first error met in reading the file.
func (f *File) Err() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.err
}

// AppendSpan implements lazy.Source.
func (f *File) AppendSpan(dst []byte, off int64, n int) []byte {
	return f.tree.blocks.appendSpan(dst, f, off, n)
}

// Size returns the size as stored, which for a Spooled file is not the size of
// its content.
func (f *File) Size() int64 { return f.size }

// Spooled says whether the file has to be decoded from its start, which makes
// reading its end as costly as reading all of it.
func (f *File) Spooled() bool { return f.decoder != nil }

// Stored estimates how many stored bytes lie before an offset that was just read.
func (f *File) Stored(off int64) int64 {
	if f.decoder != nil {
		off = f.decoder.consumed()
	}
	return min(off, f.size)
}

// Refresh lets reads reach what was appended since the file was opened, and
// says whether its size or time has changed.
func (f *File) Refresh() (changed bool, err error) {
	info, err := fs.Stat(f.tree.fsys, f.Path)
	if err != nil {
		return false, err
	}
	changed = info.Size() != f.size || !info.ModTime().Equal(f.Modified)
	if changed {
		f.size, f.Modified = info.Size(), info.ModTime()
		f.tree.blocks.forget(f)
	}
	return changed, nil
}

// Close releases the file and its spool.
func (f *File) Close() error {
	f.tree.blocks.forget(f)
	if f.decoder != nil {
		return errors.Join(f.decoder.close(), f.handle.Close())
	}
	return f.handle.Close()
}

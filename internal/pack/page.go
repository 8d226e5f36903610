package pack

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"math"
	"strings"
)

// A shared page is the viewer with a pack in a data block, right after Marker.
const (
	Marker     = "<!--rundown:pack-->"
	blockStart = `<script type="application/octet-stream" id="pack">`
	blockEnd   = "</script>"
)

// ErrNoPack is returned for a page that holds no pack.
var ErrNoPack = errors.New("it is the viewer's page, with nothing packed inside")

// SplitPage returns the viewer's page before and after the place of its pack, without any pack that it has.
func SplitPage(shell string) (before, after string, err error) {
	before, after, found := strings.Cut(shell, Marker)
	if !found {
		return "", "", errors.New("the viewer's page has no place for a session")
	}
	if strings.HasPrefix(after, blockStart) {
		_, after, _ = strings.Cut(after, blockEnd)
	}
	return before, after, nil
}

// StartPage writes a page up to its pack. What is written to the result is the pack, and closing that ends the page.
func StartPage(w io.Writer, before []string, after string) (io.WriteCloser, error) {
	return pageBlock{base64.NewEncoder(base64.StdEncoding, w), w, after}, writeAll(w, append(before, Marker, blockStart)...)
}

type pageBlock struct {
	io.WriteCloser // encodes
	page           io.Writer
	after          string
}

func (b pageBlock) Close() error {
	if err := b.WriteCloser.Close(); err != nil {
		return err
	}
	return writeAll(b.page, blockEnd, b.after)
}

// writeAll saves joining the parts, of which one is megabytes long.
func writeAll(w io.Writer, parts ...string) error {
	for _, part := range parts {
		if _, err := io.WriteString(w, part); err != nil {
			return err
		}
	}
	return nil
}

// maxShell is how far into a page its pack may start.
const maxShell = 32 << 20

// OpenPage opens the pack in a shared page.
func OpenPage(page io.ReaderAt) (*Pack, error) {
	start, err := index(page, 0, maxShell, Marker+blockStart)
	if err == io.EOF {
		err = ErrNoPack
	}
	if err != nil {
		return nil, err
	}
	start += int64(len(Marker + blockStart))
	end, err := index(page, start, math.MaxInt64, "<")
	if err == io.EOF {
		err = ErrCutOff
	}
	if err != nil {
		return nil, err
	}
	var last [2]byte
	if err := readAt(page, last[:], end-2); err != nil {
		return nil, err
	}
	size := (end-start)/4*3 - int64(bytes.Count(last[:], []byte("=")))
	p, err := Open(base64Section{io.NewSectionReader(page, start, end-start)}, size)
	if err != nil {
		return nil, err
	}
	p.extent.inPage = start
	return p, nil
}

// index finds text in file from an offset on, or returns io.EOF.
func index(file io.ReaderAt, from, limit int64, text string) (int64, error) {
	window := make([]byte, 1<<20)
	for ; from < limit; from += int64(len(window) - len(text)) {
		n, err := file.ReadAt(window, from)
		if i := bytes.Index(window[:n], []byte(text)); i >= 0 {
			return from + int64(i), nil
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

// base64Section reads any part of what an unbroken run of base64 encodes.
type base64Section struct{ encoded io.ReaderAt }

func (s base64Section) ReadAt(p []byte, off int64) (int, error) {
	skip := int(off % 3)
	encoded := make([]byte, base64.StdEncoding.EncodedLen(skip+len(p)))
	n, err := s.encoded.ReadAt(encoded, off/3*4)
	if err != nil && err != io.EOF {
		return 0, err
	}
	decoded, err := base64.StdEncoding.AppendDecode(nil, encoded[:n])
	if err != nil {
		return 0, damaged("the page was changed inside its data block")
	}
	n = copy(p, decoded[min(skip, len(decoded)):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

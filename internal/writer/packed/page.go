package packed

import (
	"bytes"
	"errors"
	"io"

	"github.com/rundown/rundown/internal/draw/firstscreen"
	"github.com/rundown/rundown/internal/pack"
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/transcript"
)

func writePage(w io.Writer, s *transcript.Session, o export.Options) error {
	return inPage(w, o, func(w io.Writer) error { return writeFile(w, s, o) })
}

// maxHeld is the largest pack that gets a first screen. That is drawn from the pack but
// written before it, so the pack has to wait in memory.
var maxHeld = 16 << 20

func inPage(w io.Writer, o export.Options, write func(io.Writer) error) error {
	if o.Shell == nil {
		return errors.New("the HTML export needs the viewer's page, and none was given")
	}
	shell, err := o.Shell()
	if err != nil {
		return err
	}
	page := &pageWriter{w: w, pause: o.Pause}
	page.before, page.after, err = pack.SplitPage(shell)
	if err != nil {
		return err
	}
	if err := write(page); err != nil {
		return err
	}
	if page.block == nil {
		screen, err := firstscreen.Of(page.held.Bytes())
		if err != nil {
			return err
		}
		if err := page.start(screen); err != nil {
			return err
		}
	}
	return page.block.Close()
}

// pageWriter holds a pack back until it is whole or too large.
type pageWriter struct {
	w             io.Writer
	before, after string // the viewer's page, around the pack
	pause         func() error
	held          bytes.Buffer
	block         io.WriteCloser // once the page has been started
}

func (p *pageWriter) Write(data []byte) (int, error) {
	if p.block == nil && p.held.Len()+len(data) <= maxHeld {
		if p.pause != nil {
			if err := p.pause(); err != nil {
				return 0, err
			}
		}
		return p.held.Write(data)
	}
	if p.block == nil {
		if err := p.start(firstscreen.Screen{}); err != nil {
			return 0, err
		}
	}
	return p.block.Write(data)
}

func (p *pageWriter) start(screen firstscreen.Screen) (err error) {
	p.block, err = pack.StartPage(p.w, screen.Into(p.before), p.after)
	if err == nil {
		_, err = p.held.WriteTo(p.block)
	}
	p.held = bytes.Buffer{}
	return err
}

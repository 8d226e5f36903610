package renderer

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/rundown/rundown/renderer/export"
)

// Options say what Export writes. The zero value is scrubbed Markdown.
type Options struct {
	Format string // the Name of one of Exports
	export.Options
}

// Export streams a session to w.
func Export(w io.Writer, s *Session, o Options) error {
	f, err := o.Check(s)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, 256<<10)
	if err := f.Write(buffered, s.Session, o.Options); err != nil {
		return err
	}
	if err := s.Err(); err != nil {
		return err
	}
	return buffered.Flush()
}

// Check returns the writer that the options select, or why they do not fit
// together or do not fit the session, which may be nil.
func (o Options) Check(s *Session) (*export.Format, error) {
	name := cmp.Or(o.Format, "md")
	var f *export.Format
	var names []string
	for _, candidate := range Exports {
		if names = append(names, candidate.Name); candidate.Name == name {
			f = candidate
		}
	}
	switch {
	case f == nil:
		return nil, refuse(ErrOption, "unknown format %q; choose from %s", name, strings.Join(names, ", "))
	case o.Turn == 0:
		return f, nil
	case name != "md":
		return nil, refuse(ErrOption, "one turn in full is written as Markdown only, not as %s", name)
	case s == nil:
	case s.Main.TurnCount() == 0:
		return nil, refuse(ErrOption, "this conversation has no turns")
	case s.Main.Turn(o.Turn) == nil:
		return nil, refuse(ErrOption, "turn %d is out of range; this conversation has turns 1 to %d", o.Turn, s.Main.TurnCount())
	}
	return turnExport, nil
}

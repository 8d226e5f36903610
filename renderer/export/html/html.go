// Package html exports the viewer with one session inside it.
package html

import (
	"errors"
	"io"

	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/pack"
	"github.com/rundown/rundown/renderer/transcript"
)

// Format is the row of the export table.
var Format = &export.Format{Name: "html", Label: "Web page", Suffix: ".html", MediaType: "text/html", Write: write}

func write(w io.Writer, s *transcript.Session, o export.Options) error {
	if o.Shell == nil {
		return errors.New("the HTML export needs the viewer's page, and none was given")
	}
	shell, err := o.Shell()
	if err != nil {
		return err
	}
	return pack.WritePage(w, shell, func(w io.Writer) error { return pack.Write(w, s, o.Secrets) })
}

// Package pack exports a session as a .rundown file.
package pack

import (
	"io"

	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/pack"
	"github.com/rundown/rundown/renderer/transcript"
)

// Format is the row of the export table.
var Format = &export.Format{
	Name: "pack", Label: "Rundown pack", Suffix: ".rundown", MediaType: "application/octet-stream",
	Write: func(w io.Writer, s *transcript.Session, o export.Options) error { return pack.Write(w, s, o.Secrets) },
}

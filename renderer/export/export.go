// Package export is what the writers of output formats have in common. Each
// writer, in internal/writer, streams a transcript to an io.Writer.
package export

import (
	"errors"
	"io"

	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/transcript"
)

// ErrNeedsFolder is returned, before anything is written, by a writer that has
// assets but no Options.Asset.
var ErrNeedsFolder = errors.New("this session has images, which the format keeps in a folder beside the export; name a file to write with -o")

// Format describes a writer.
type Format struct {
	Name      string // as --format takes it
	Label     string // for people
	Suffix    string // of the file name: ".md", "-raw-thread.md"
	MediaType string
	// Verbatim formats leave nothing out, and open with a warning. They are scrubbed like the others.
	Verbatim bool
	// Notes says that it carries the session's notes, and Bundles that it can hold many sessions.
	Notes, Bundles bool
	// DropsRewound and DropsSubAgents say that it has no transcript of those. See Drops.
	DropsRewound, DropsSubAgents bool
	// Write gets a buffered writer, and a session from which secrets and whatever
	// else is not to be shared have been taken.
	Write func(io.Writer, *transcript.Session, Options) error
	// HasAssets says whether Write will need Options.Asset. It is nil for a format that never does.
	HasAssets func(*transcript.Session) bool
	// IsAsset says whether a file's name is one that Write could give an asset.
	IsAsset func(name string) bool
}

// Options are what a writer may need besides the session.
type Options struct {
	Full bool // cut nothing
	Turn int  // the one turn to write in full, or 0

	// Secrets returns how many secrets have been replaced in the texts read so far,
	// so a writer asks last. It is nil when secrets are kept.
	Secrets func() int

	// Pause, if set, is called now and then during work that writes nothing yet, such as
	// the search for secrets. An error from it ends the export.
	Pause func() error

	// Shell returns the viewer's page, for the HTML export.
	Shell func() (string, error)

	// Asset creates a file in AssetFolder, which is beside the export. It is nil
	// where there can be no such folder.
	Asset       func(name string) (io.WriteCloser, error)
	AssetFolder string

	// HideThinking is the display setting under which the raw thread is labelled.
	HideThinking bool
}

// ClosingWords end the Closing.
const ClosingWords = " replaced in this export."

// Closing is the last sentence of a Markdown export that has Secrets.
func (o Options) Closing() string {
	return phrase.Count(o.Secrets(), "secret") + ClosingWords
}

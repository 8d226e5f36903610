package renderer

import (
	"github.com/rundown/rundown/renderer/export"
	"github.com/rundown/rundown/renderer/export/atif"
	"github.com/rundown/rundown/renderer/export/html"
	"github.com/rundown/rundown/renderer/export/kolega"
	"github.com/rundown/rundown/renderer/export/markdown"
	"github.com/rundown/rundown/renderer/export/pack"
	"github.com/rundown/rundown/renderer/export/raw"
	"github.com/rundown/rundown/renderer/export/turn"
)

// Exports are the output formats, the default first.
var Exports = []*export.Format{
	markdown.Format,

	raw.Markdown,
	raw.JSON,

	kolega.Replay, kolega.Events, atif.Format,

	html.Format,
	pack.Format,
}

// turnExport writes one turn in full.
var turnExport = turn.Format

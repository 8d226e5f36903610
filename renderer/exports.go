package renderer

import (
	"github.com/rundown/rundown/renderer/export"
)

// Exports are the output formats, the default first.
var Exports = []*export.Format{
	// markdown

	// raw, raw-json

	// json, events-jsonl, atif

	// html, pack
}

// turnExport writes one turn in full.
var turnExport *export.Format

// Package testdata lends one of the test samples to the page, as its built-in sample.
package testdata

import _ "embed"

// Sample is a short Claude Code session.
//
//go:embed claude-code/session.jsonl
var Sample string

// Package testdata lends two of the test samples to the page.
package testdata

import _ "embed"

// Sample is a short Claude Code session: the page's built-in sample.
//
//go:embed claude-code/session.jsonl
var Sample string

// CodexSample is a short Codex rollout.
//
//go:embed codex/legacy.jsonl
var CodexSample string

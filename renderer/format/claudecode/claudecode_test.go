package claudecode_test

import (
	"testing"

	"github.com/rundown/rundown/renderer/format/formattest"
	"github.com/rundown/rundown/renderer/transcript"
)

func TestCorpus(t *testing.T) {
	formattest.Facts(t, "claude-code", func(f transcript.Figures) transcript.Totals { return f.Main })
}

func TestSample(t *testing.T) { formattest.Sample(t, "claude-code/session.jsonl") }

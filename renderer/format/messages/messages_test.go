package messages_test

import (
	"testing"

	"github.com/rundown/rundown/renderer/format/formattest"
	"github.com/rundown/rundown/renderer/transcript"
)

func TestCorpus(t *testing.T) {
	formattest.Facts(t, "messages", func(f transcript.Figures) transcript.Totals { return f.Main })
}

package viewer

import (
	"strings"

	"github.com/rundown/rundown/testdata"
)

// sampleSource is one that the page never gives out.
const sampleSource = -1

func (v *Viewer) openSample() {
	v.failure = ""
	sample := File{Source: sampleSource, Path: "sample.jsonl", Data: strings.NewReader(testdata.Sample), Size: int64(len(testdata.Sample))}
	v.openNames(v.store([]File{sample}), "")
}

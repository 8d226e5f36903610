package format

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/refusal"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer/transcript"
)

// Most files show their format in the first bytes. Some need a longer head, and
// the rest a look at whole values.
var headSizes = []int{16 << 10, 512 << 10}

const (
	probeRecords = 200
	// maxPreamble is how far into a file its first JSON may start.
	maxPreamble = 1 << 20
	// maxUnknown is how much of a log's start, and of its end, is searched for a
	// record of a known type.
	maxUnknown = 1 << 20
	// maxReconsidered is the largest document that is read to its end before it is given to a Generic format.
	maxReconsidered = 64 << 20
)

// Table is formats, in the order in which they are tried.
type Table []*Format

// Recognise returns a file's format, or an error that says what it holds instead.
func (t Table) Recognise(file *source.File) (*Format, error) {
	var probe *Probe
	for _, size := range headSizes {
		head := bytesAt(file, 0, size)
		if isMarkdown(head) {
			return nil, refusal.New(refusal.ErrUnrecognised, "%s is not a session that Rundown recognises: it holds Markdown, which is not read back. %s", file.Path, supported(t))
		}
		values := scan.Sample(head, probeRecords)
		probe = newProbe(head, values)
		if f := t.Match(probe); f != nil {
			// A long prompt may fill the head, and only what follows it tell whose messages these are.
			if f.Generic && len(head) == size && len(values) == 1 && len(probe.Records) < probeRecords {
				return cmp.Or(t.reconsider(file, probe), f), nil
			}
			return f, nil
		}
		// A stray list above a log's records is not the file's root.
		if first := slices.IndexFunc(values, func(v scan.Value) bool { return v.Kind() == scan.Object }); first > 0 {
			if f := t.Match(newProbe(head, values[first:])); f != nil {
				return f, nil
			}
		}
		if err := file.Err(); err != nil {
			return nil, err
		}
		if len(head) < size && len(values) < probeRecords || isBinary(probe) {
			return nil, t.unrecognised(file, probe)
		}
	}
	// A first member that is longer than the head leaves no root to see.
	if probe.Root.Exists() || bytes.ContainsAny(probe.Head[:256], "{[") {
		if f := t.matchWholeValues(file, probe.Head); f != nil {
			return f, nil
		}
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return nil, t.unrecognised(file, probe)
}

// reconsider looks further into a document whose head fits only a Generic format.
func (t Table) reconsider(file *source.File, short *Probe) (f *Format) {
	if short.Root.Kind() == scan.Array {
		// Its first elements are enough, and opening it reports any fault.
		_ = scan.Within(file, short.Root.Offset(), file.Size(), func(list scan.Value) { f = t.Match(newProbe(short.Head, []scan.Value{list})) })
	} else if file.Size() <= maxReconsidered {
		f = t.matchWholeValues(file, short.Head)
	}
	return f
}

// isMarkdown knows an export, whose fenced JSON would pass for a session's records:
// it has a title or a quoted warning, and a fence before any line of JSON.
func isMarkdown(head []byte) bool {
	head = bytes.TrimLeft(head, "\ufeff\r\n")
	beforeJSON, _, _ := bytes.Cut(head, []byte("\n{"))
	return (bytes.HasPrefix(head, []byte("# ")) || bytes.HasPrefix(head, []byte("> **"))) && bytes.Contains(beforeJSON, []byte("\n```"))
}

// Match returns the first format that recognises probe, if any.
func (t Table) Match(probe *Probe) *Format {
	for _, f := range t {
		if f.Recognise(probe) {
			return f
		}
	}
	return nil
}

func newProbe(head []byte, values []scan.Value) *Probe {
	probe := &Probe{Head: head, Records: values}
	if len(values) > 0 {
		probe.Root = values[0]
	}
	if probe.Root.Kind() == scan.Array {
		probe.Records = nil
		for element := range probe.Root.Elements() {
			probe.Records = append(probe.Records, element.Keep())
			if len(probe.Records) == probeRecords {
				break
			}
		}
	}
	return probe
}

// matchWholeValues goes on past the head, through any records of unknown types.
func (t Table) matchWholeValues(file *source.File, head []byte) *Format {
	reader, release := scan.LendDocumentReader(file, file.Size())
	defer release()
	values := wholeValues(reader, probeRecords/10)
	if f := t.Match(newProbe(head, values)); f != nil || len(values) < probeRecords/10 {
		return f
	}
	for _, end := range []int64{maxUnknown, file.Size()} {
		if tail := end - maxUnknown; tail > reader.Offset() {
			reader.SkipTo(tail)
		}
		for len(values) > 0 && reader.Offset() < end {
			values = wholeValues(reader, probeRecords)
			if f := t.Match(newProbe(head, values)); f != nil && readsLines(f.Reader) {
				return f
			}
		}
	}
	return nil
}

func readsLines(r Reader) bool {
	_, isLog := r.(Logs)
	documents, _ := r.(Documents)
	return isLog || documents.PerLine
}

// wholeValues returns the next values, up to limit. It gives up on a long stretch that is not JSON.
func wholeValues(reader *scan.Reader, limit int) (values []scan.Value) {
	for start := reader.Offset(); len(values) < limit; {
		record, more := reader.Next()
		if !more || record.Err != nil && record.Offset-start > maxPreamble {
			break
		}
		if record.Err == nil {
			values = append(values, record.Value.Keep())
		}
	}
	return values
}

func isBinary(probe *Probe) bool {
	return !probe.Root.Exists() && bytes.IndexByte(probe.Head, 0) >= 0
}

const ownAgent = `Your own agent can write a line such as {"role":"user","content":"Hi"} for each message: see docs/own-agent.md. `

// unrecognised names keys but never values: the file may be settings that hold secrets.
func (t Table) unrecognised(file *source.File, probe *Probe) error {
	content := bytes.TrimLeft(probe.Head, "\ufeff \t\r\n")
	var found, advice string
	switch fault := firstFault(file, probe.Head, content); {
	case len(content) == 0:
		found = "it is empty"
	case isBinary(probe):
		found = "it holds binary data"
	case fault != nil && stopsShort(file, fault):
		return busy(file, "it ends in the middle of its first JSON value")
	case fault != nil && (content[0] == '{' || probe.Root.Exists()):
		found = "it starts like JSON, but has " + describeFault(file, fault)
	case listsArchives(probe.Root):
		found, advice = "it only lists the archives of an export", "Download the zip files that it lists, and open those. "
	case len(probe.Records) > 0 && probe.Records[0].Kind() == scan.Object:
		found, advice = "it holds JSON of another kind, "+describeKeys(probe.Records[0]), ownAgent
	case probe.Root.Exists() || scan.Parse(content).Kind() != scan.Missing:
		found, advice = "it holds JSON of another kind", ownAgent
	default:
		found = "it holds text that is not JSON"
	}
	return refusal.New(refusal.ErrUnrecognised, "%s is not a session that Rundown recognises: %s. %s%s", file.Path, found, advice, supported(t))
}

// firstFault returns what is wrong with the JSON that the file starts with, if it does.
func firstFault(file *source.File, head, content []byte) *scan.Error {
	if len(content) == 0 || content[0] != '{' && content[0] != '[' {
		return nil
	}
	var later *scan.Error
	first := scan.Within(file, int64(len(head)-len(content)), file.Size(), func(v scan.Value) { later = v.Check() })
	return cmp.Or(first, later)
}

func describeKeys(object scan.Value) string {
	var keys []string
	for key := range object.Members() {
		if len(keys) == 6 {
			keys = append(keys, "and more")
			break
		}
		keys = append(keys, fmt.Sprintf("%q", transcript.OneLine(string(key), 24)))
	}
	if len(keys) == 0 {
		return "an empty object"
	}
	return "with the keys " + strings.Join(keys, ", ")
}

// supported puts off the wording until an error is read: an archive may hold half
// a million other files.
type supported Table

func (s supported) String() string { return Table(s).Supported() }

// Supported names the formats, as a sentence.
func (t Table) Supported() string {
	var names []string
	for _, f := range t {
		if !slices.Contains(names, f.Agent) {
			names = append(names, f.Agent)
		}
	}
	return "Supported: " + strings.Join(names, ", ") + "."
}

// listsArchives knows the manifest that Claude.ai sends in place of a large export:
// a list whose entries have a link and the name of a zip file.
func listsArchives(root scan.Value) bool {
	for _, list := range root.Members() {
		var link, archive bool
		for _, field := range list.First().Members() {
			link = link || field.HasPrefix("https://")
			archive = archive || field.Tail(len(".zip")) == ".zip"
		}
		if link && archive {
			return true
		}
	}
	return false
}

package renderer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/scan"
	"github.com/rundown/rundown/renderer/source"
	"github.com/rundown/rundown/renderer/transcript"
)

// Most files show their format in the first bytes. Some need a longer head, and
// the rest a look at whole values.
var headSizes = []int{16 << 10, 512 << 10}

const (
	probeRecords = 200
	// maxPreamble is how far into a file its first JSON may start.
	maxPreamble = 1 << 20
)

func recognise(file *source.File) (*format.Format, error) {
	var probe *format.Probe
	for _, size := range headSizes {
		head := make([]byte, size)
		n, _ := file.ReadAt(head, 0)
		if isMarkdown(head[:n]) {
			return nil, refuse(ErrUnrecognised, "%s is not a session that Rundown recognises: it holds Markdown, which is not read back. %s", file.Path, supported())
		}
		values := scan.Sample(head[:n], probeRecords)
		probe = newProbe(head[:n], values)
		if f := formatOf(probe); f != nil {
			return f, nil
		}
		// A stray list above a log's records is not the file's root.
		if first := slices.IndexFunc(values, func(v scan.Value) bool { return v.Kind() == scan.Object }); first > 0 {
			if f := formatOf(newProbe(head[:n], values[first:])); f != nil {
				return f, nil
			}
		}
		if err := file.Err(); err != nil {
			return nil, err
		}
		if n < size || isBinary(probe) {
			return nil, unrecognised(file, probe)
		}
	}
	// A first member that is longer than the head leaves no root to see.
	if probe.Root.Exists() || bytes.ContainsAny(probe.Head[:256], "{[") {
		if f := formatOf(newProbe(probe.Head, wholeValues(file))); f != nil {
			return f, nil
		}
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return nil, unrecognised(file, probe)
}

// isMarkdown knows an export, whose fenced JSON would pass for a session's records:
// it has a title, and a fence before any line of JSON.
func isMarkdown(head []byte) bool {
	head = bytes.TrimLeft(head, "\ufeff\r\n")
	beforeJSON, _, _ := bytes.Cut(head, []byte("\n{"))
	return bytes.HasPrefix(head, []byte("# ")) && bytes.Contains(beforeJSON, []byte("\n```"))
}

func formatOf(probe *format.Probe) *format.Format {
	for _, f := range Formats {
		if f.Recognise(probe) {
			return f
		}
	}
	return nil
}

func newProbe(head []byte, values []scan.Value) *format.Probe {
	probe := &format.Probe{Head: head, Records: values}
	if len(values) > 0 {
		probe.Root = values[0]
	}
	if probe.Root.Kind() == scan.Array {
		probe.Records = nil
		for element := range probe.Root.Elements() {
			if probe.Records = append(probe.Records, element.Keep()); len(probe.Records) == probeRecords {
				break
			}
		}
	}
	return probe
}

func wholeValues(file *source.File) (values []scan.Value) {
	reader := scan.NewDocumentReader(file)
	for len(values) < probeRecords/10 {
		record, more := reader.Next()
		if !more || record.Err != nil && record.Offset > maxPreamble {
			break
		}
		if record.Err == nil {
			values = append(values, record.Value.Keep())
		}
	}
	return values
}

func isBinary(probe *format.Probe) bool {
	return !probe.Root.Exists() && bytes.IndexByte(probe.Head, 0) >= 0
}

// unrecognised names keys but never values: the file may be settings that hold secrets.
func unrecognised(file *source.File, probe *format.Probe) error {
	content := bytes.TrimLeft(probe.Head, "\ufeff \t\r\n")
	var found string
	switch fault := firstFault(file, probe.Head, content); {
	case len(content) == 0:
		found = "it is empty"
	case isBinary(probe):
		found = "it holds binary data"
	case fault != nil && fault.Truncated():
		return busy(file, "it ends in the middle of its first JSON value")
	case fault != nil && (content[0] == '{' || probe.Root.Exists()):
		found = fmt.Sprintf("it starts like JSON, but has %v", fault)
	case len(probe.Records) > 0 && probe.Records[0].Kind() == scan.Object:
		found = "it holds JSON of another kind, " + describeKeys(probe.Records[0])
	case probe.Root.Exists() || scan.Parse(content).Kind() != scan.Missing:
		found = "it holds JSON of another kind"
	default:
		found = "it holds text that is not JSON"
	}
	return refuse(ErrUnrecognised, "%s is not a session that Rundown recognises: %s. %s", file.Path, found, supported())
}

// firstFault returns what is wrong with the JSON that the file starts with, if it does.
func firstFault(file *source.File, head, content []byte) *scan.Error {
	if len(content) == 0 || content[0] != '{' && content[0] != '[' {
		return nil
	}
	v, err := scan.At(file, int64(len(head)-len(content)))
	if err != nil {
		return err
	}
	return v.Check()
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

func supported() string {
	names := make([]string, len(Formats))
	for i, f := range Formats {
		names[i] = f.Agent
	}
	return "Supported: " + strings.Join(uniq(names), ", ") + "."
}

func uniq(names []string) (kept []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	return kept
}

func busy(file *source.File, cause string) error {
	return refuse(ErrBusy, "%s is busy or half-written: %s. If a program is still saving it, try again in a moment.", file.Path, cause)
}

package claudecode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/anthropic"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

func (l *log) addCall(t *thread, e *envelope, item *transcript.Item, block scan.Value) {
	if item.Record != e.record && t.Made(item, string(block.Get("id").Bytes())) {
		return
	}
	if call := anthropic.Call(l.in, t.Agent, item, e.record, block); startsAgent(call) {
		l.describeLaunch(call, block.Get("input"))
	}
}

func (l *log) addResult(t *thread, e *envelope, block scan.Value) {
	call := anthropic.Answer(l.in, t.Agent, e.record, block)
	content := block.Get("content")
	words := content
	if content.Kind() == scan.Array {
		words = anthropic.Words(content.First())
	}
	if call.Failed() || call.Name == "Bash" && words.HasPrefix("Exit code ") { // a gateway may lose is_error
		explainFailure(call, words.Head(64))
	}
	if words.HasPrefix("<persisted-output>") {
		l.notePreview(call, e, words)
	}
	if call.Name == "Write" && (e.detail.Get("type").Is("create") || words.HasPrefix("File created successfully")) {
		build.Created(call)
	}
	l.addDetail(call, e.detail)
	if launch := l.in.Build.Ended(call); launch != nil {
		launch.Rejected = words.HasPrefix("<tool_use_error>")
		l.nameAgent(call, agentNamedIn(content), "")
	}
}

var refusals = []string{
	"The user doesn't want to", "[Request interrupted by user", "Permission to use ", "Permission for this ", "Claude requested permissions to ",
}

func explainFailure(call *transcript.Call, head string) {
	if rest, found := strings.CutPrefix(head, "Exit code "); found {
		digits, _, _ := strings.Cut(rest, "\n")
		if code, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64); err == nil {
			call.ExitCode = opt.IntOf(code)
		}
	}
	for _, refusal := range refusals {
		if strings.HasPrefix(head, refusal) {
			call.Status = transcript.Denied
		}
	}
}

// addDetail reads what the client kept of a result for itself.
func (l *log) addDetail(call *transcript.Call, detail scan.Value) {
	for name, member := range detail.Members() {
		switch string(name) {
		case "durationMs", "totalDurationMs":
			call.Duration = member.Int()
		case "durationSeconds":
			call.Duration = member.Float().Times(1000)
		case "interrupted":
			if member.Bool() && call.Status == transcript.Done {
				call.Status = transcript.Interrupted
			}
		case "structuredPatch":
			if member.First().Exists() {
				call.SetPatch(unifiedDiff(detail.Get("filePath").Text(), member.JSON()))
			}
		case "agentId":
			if member.Kind() == scan.String {
				l.nameAgent(call, member.String(), detail.Get("status").String())
			}
		case "runId":
			if call.Name == "Workflow" {
				l.runs[member.String()] = call
			}
		}
	}
}

// unifiedDiff prints stored hunks, which unlike the arguments have line numbers and context.
func unifiedDiff(file, hunks lazy.Text) lazy.Text {
	return scan.Derived(hunks, hunks.Size(), func(diff []byte, hunks scan.Value) []byte {
		name := transcript.OneLine(file.String(), 4096)
		diff = fmt.Appendf(diff, "--- %s\n+++ %s\n", name, name)
		for hunk := range hunks.Elements() {
			figure := func(name string) int64 { return hunk.Get(name).Int().OrZero() }
			diff = fmt.Appendf(diff, "@@ -%d,%d +%d,%d @@\n", figure("oldStart"), figure("oldLines"), figure("newStart"), figure("newLines"))
			for line := range hunk.Get("lines").Elements() {
				if line.Kind() == scan.String {
					diff = line.AppendTo(diff)
				}
				diff = append(diff, '\n')
			}
		}
		return diff
	})
}

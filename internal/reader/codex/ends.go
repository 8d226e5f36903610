package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/reader/internal/openai"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// decodeEnd reads how a call ended, from an end event or a completed item.
func decodeEnd(r *transcript.Record, kind string, event scan.Value) (end transcript.Call) {
	end.ExitCode, end.Duration = event.Get("exit_code").Int(), millis(event.Get("duration"))
	result, failure := event.Get("result"), event.Get("error")
	result, failure = result.Get("Ok").Or(result), result.Get("Err").Or(failure)
	switch output := event.Get("aggregated_output").Text(); {
	case !output.Empty():
		end.AddResult(transcript.Output, r, output)
	case failure.Exists():
		end.AddResult(transcript.Output, r, failure.Get("message").Or(failure).Text())
	case result.Kind() == scan.Object:
		end.Result = openai.AppendContent(nil, r, result.Get("content").Or(result), transcript.Output)
	default:
		end.AddResult(transcript.Output, r, event.Get("stdout").Text())
		end.AddResult(transcript.Output, r, event.Get("stderr").Text())
	}
	if kind == "patch_apply_end" || kind == "FileChange" {
		end.SetPatch(patchOf(event.Get("changes")))
	}
	switch status := event.Get("status"); {
	case status.Is("declined"):
		end.Finish(r, transcript.Denied)
	case status.Is("failed") || end.ExitCode.OrZero() != 0 || event.Get("success").Kind() == scan.False ||
		!failure.Text().Empty() || result.Get("isError").Or(result.Get("is_error")).Bool():
		end.Finish(r, transcript.Failed)
	case status.Is("in_progress") || event.Get("exit_code").Kind() == scan.Null:
	default:
		end.Finish(r, transcript.Done)
	}
	return end
}

func millis(duration scan.Value) opt.Int {
	seconds, known := duration.Get("secs").Int().Get()
	if !known {
		return opt.Int{}
	}
	return opt.IntOf(seconds*1000 + duration.Get("nanos").Int().OrZero()/1e6)
}

// describeEnd returns the tool and arguments of a call that only its end records.
func describeEnd(in *format.Input, kind string, event scan.Value) (name string, args lazy.Text) {
	switch kind {
	case "exec_command_end", "CommandExecution", "command_execution":
		return "command_execution", openai.Argument("command", event.Get("command"))
	case "patch_apply_end", "FileChange", "file_change":
		return "file_change", openai.Argument("changes", event.Get("changes"))
	case "web_search_end", "WebSearch", "web_search":
		return "web_search", openai.Argument("query", event.Get("query"))
	case "view_image_tool_call", "ImageView":
		return "view_image", openai.Argument("path", event.Get("path"))
	case "image_generation_end", "ImageGeneration":
		return "image_generation", event.Get("revised_prompt").Text()
	case "collab_tool_call":
		return cmp.Or(in.Intern(event.Get("tool")), kind), openai.Argument("prompt", event.Get("prompt")).Map(withoutCiphertext).AsJSON()
	}
	call := event.Get("invocation").Or(event)
	name = cmp.Or(in.Intern(call.Get("tool").Or(call.Get("kind"))), kind)
	if server := call.Get("server").String(); server != "" {
		name = openai.MCPName(in, server, name)
	}
	args = openai.Arguments(call)
	if args.Empty() {
		args = openai.Argument("query", call.Get("query"))
	}
	return name, args
}

// patchOf returns changes as a unified diff if that adds anything to the call's
// own patch: the line numbers of an update, or the lines of a deleted file.
func patchOf(changes scan.Value) lazy.Text {
	for _, change := range changes.Members() {
		if change.Has("unified_diff") || change.Get("type").Is("delete") && change.Has("content") {
			stored := changes.JSON()
			return scan.Derived(stored, stored.Size(), appendDiff)
		}
	}
	return lazy.Text{}
}

func appendDiff(diff []byte, changes scan.Value) []byte {
	for key, change := range changes.Members() {
		from, kind := strings.ToValidUTF8(string(key), "\ufffd"), change.Get("type")
		to := cmp.Or(change.Get("move_path").String(), from)
		switch {
		case kind.Is("add"):
			diff = appendWholeFile(fmt.Appendf(diff, "--- /dev/null\n+++ %s\n", to), '+', change.Get("content").Bytes())
		case kind.Is("delete"):
			diff = appendWholeFile(fmt.Appendf(diff, "--- %s\n+++ /dev/null\n", from), '-', change.Get("content").Bytes())
		default:
			diff = appendHunks(fmt.Appendf(diff, "--- %s\n+++ %s\n", from, to), change.Get("unified_diff"))
		}
		if diff[len(diff)-1] != '\n' {
			diff = append(diff, '\n')
		}
	}
	return diff
}

// appendHunks leaves out any header that they came with.
func appendHunks(diff []byte, hunks scan.Value) []byte {
	if hunks.Kind() != scan.String {
		return diff
	}
	start := len(diff)
	diff = hunks.AppendTo(diff)
	if bytes.HasPrefix(diff[start:], []byte("--- ")) {
		return slices.Delete(diff, start, start+bytes.Index(diff[start:], []byte("\n@@"))+1)
	}
	return diff
}

func appendWholeFile(diff []byte, sign byte, content []byte) []byte {
	switch count := bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n")) + 1; {
	case len(content) == 0:
	case sign == '+':
		diff = fmt.Appendf(diff, "@@ -0,0 +1,%d @@\n", count)
	default:
		diff = fmt.Appendf(diff, "@@ -1,%d +0,0 @@\n", count)
	}
	for line := range bytes.Lines(content) {
		diff = append(append(diff, sign), line...)
	}
	return diff
}

package cursor

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// chat decodes what writeFamily wrote.
type chat struct {
	in    *format.Input
	agent *build.Agent
	model string
	begun bool
	// reply gathers bubbles, each of which is one thought, text or call.
	reply   *transcript.Item
	hasCall bool
}

func (c *chat) Add(r *transcript.Record, v scan.Value) {
	if id := v.Get("composer"); id.Exists() {
		c.begin(r, id.String(), v)
		return
	}
	r.Type, r.Time = transcript.NameOf("bubble"), timeOf(v.Get("createdAt"))
	c.setModel(v.Get("modelInfo"))
	switch v.Get("type").Int().OrZero() {
	case 1:
		c.reply = nil
		item := c.agent.Prompt(transcript.Typed, r).With(transcript.Prose, v.Get("text").Text())
		for image := range v.Get("context").Get("selectedImages").Elements() {
			item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Reference, Record: r, Label: transcript.NameOf("image"), Text: image.Get("path").Text()})
		}
	case 2:
		c.assistant(r, v)
	default:
		r.MarkUnknown()
	}
}

func (c *chat) begin(r *transcript.Record, id string, v scan.Value) {
	r.Type = transcript.NameOf("composer")
	r.Hide("a chat's settings")
	if v.Get("damaged").Bool() {
		c.in.Session.Warn("The row of the chat %s is not JSON, so its messages cannot be put in order.", transcript.OneLine(id, 60))
	}
	if c.begun {
		c.agent = c.in.Build.Agent(id)
		c.agent.Supplied, c.agent.Title = true, v.Get("name").String()
	} else {
		c.in.Session.Spend = billed(v.Get("usageData"))
	}
	c.in.Build.HowToSupply = "The database no longer holds it."
	c.begun, c.reply, c.model = true, nil, ""
	c.setModel(v.Get("modelConfig"))
}

// billed returns what Cursor charged for a chat's requests, or nil if it does not say.
func billed(byModel scan.Value) *transcript.Spend {
	var cents float64
	for _, requests := range byModel.Members() {
		cents += requests.Get("costInCents").Float().OrZero()
	}
	if cents == 0 {
		return nil
	}
	return &transcript.Spend{Usage: transcript.Usage{Cost: opt.FloatOf(cents / 100)}}
}

func (c *chat) setModel(info scan.Value) {
	if model := info.Get("modelName"); model.Is("default") { // Cursor chose one, and does not say which
		c.model = ""
	} else {
		c.model = cmp.Or(c.in.Intern(model), c.model)
	}
}

func (c *chat) assistant(r *transcript.Record, v scan.Value) {
	thinking, text, tool, tokens := v.Get("thinking"), v.Get("text").Text(), v.Get("toolFormerData"), v.Get("tokenCount")
	usage := transcript.Usage{Input: tokens.Get("inputTokens").Int(), Output: tokens.Get("outputTokens").Int()}
	speaks, calls, counted := thinking.Exists() || !text.Empty(), tool.Get("name").Exists(), usage.Input.OrZero()+usage.Output.OrZero() > 0
	if fault := v.Get("errorDetails"); fault.Exists() {
		defer func() { c.agent.ModelFailed(r, fault.Get("message").Text()) }()
	}
	if !speaks && !calls {
		r.Hide("a bubble with nothing to show")
		if !counted {
			return
		}
	}
	if c.reply == nil || speaks && c.hasCall {
		c.reply, c.hasCall = c.agent.Reply(r), false
		c.reply.Step.Model, c.reply.Step.Calls = transcript.NameOf(c.model), opt.Int{}
	}
	item := c.reply
	if counted {
		item.Step.ID = cmp.Or(item.Step.ID, build.StepID(v.Get("bubbleId").Bytes(), r.Time))
		item.Step.Usage.Add(usage)
	}
	if thinking.Exists() {
		item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Reasoning, Record: r, Text: thinking.Get("text").Text()})
	}
	if !text.Empty() {
		item.Parts = append(item.Parts, transcript.Part{Kind: transcript.Prose, Record: r, Text: text})
	}
	if calls {
		c.hasCall = true
		c.call(item, r, tool)
	}
}

func (c *chat) call(item *transcript.Item, r *transcript.Record, tool scan.Value) {
	args, stored, extra := tool.Get("rawArgs"), tool.Get("result"), tool.Get("additionalData")
	if args.Text().Size() <= len("{}") {
		args = tool.Get("params").Or(args)
	}
	call := c.agent.Call(item, r, tool.Get("toolCallId").String(), c.in.Intern(tool.Get("name")), args.Text().AsJSON())
	var loans scan.Loans
	defer loans.Return()
	result := loans.Inside(stored)
	if child := result.Get("agentId").Or(extra.Get("subagentComposerId")); child.Exists() {
		launch, input := c.in.Build.Launch(call), scan.Parse(args.Bytes())
		launch.AgentID, launch.Name, launch.Title = child.String(), input.Get("name").String(), input.Get("description").String()
	}
	switch status := tool.Get("status"); {
	case result.Get("rejected").Bool(), tool.Get("userDecision").Is("rejected") && !status.Is("completed"):
		build.Answer(call, r, transcript.Denied)
	case status.Is("error"):
		build.Answer(call, r, transcript.Failed)
	case status.Is("cancelled"):
		build.Answer(call, r, transcript.Interrupted)
	case status.Is("completed"):
		build.Answer(call, r, transcript.Done)
	default:
		return
	}
	call.ExitCode = result.Get("exitCode").Or(result.Get("exitCodeV2")).Int()
	switch {
	case plainOutput(result).Exists():
		call.AddResult(transcript.Output, r, editor.InnerOf(stored, result, func(v scan.Value) lazy.Text { return plainOutput(v).Text() }))
	case result.Exists():
		call.AddResult(transcript.Output, r, stored.Text().AsJSON())
	case extra.Has("totalMatches"): // all that is kept of a search
		call.AddResult(transcript.Output, r, extra.JSON())
	default:
		call.AddResult(transcript.Output, r, stored.Text())
	}
	call.AddResult(transcript.Output, r, tool.Get("error").Text())
	if lines := extra.Get("precomputedDiff").Get("lines"); lines.First().Exists() && call.Status == transcript.Done {
		stored, file := lines.JSON(), scan.Parse(tool.Get("params").Bytes()).Get("relativeWorkspacePath").String()
		call.SetPatch(lazy.Func(stored.Size(), func() lazy.Text { return patch(file, scan.ParseText(stored)) }))
	} else if result.Get("diff").Get("chunks").First().Has("diffString") && call.Status == transcript.Done {
		stored, args := stored.Text(), call.Args
		call.SetPatch(lazy.Func(stored.Size(), func() lazy.Text {
			input := scan.ParseText(args)
			file := input.Get("target_file").Or(input.Get("file_path")).Or(input.Get("relativeWorkspacePath"))
			return chunkPatch(file.String(), scan.ParseText(stored).Get("diff").Get("chunks"))
		}))
	}
}

// chunkPatch writes what an older release's edit changed. Its arguments are only a
// sketch, which another model applied.
func chunkPatch(file string, chunks scan.Value) lazy.Text {
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %[1]s\n", transcript.OneLine(file, 1000))
	for chunk := range chunks.Elements() {
		number := func(key string) int64 { return chunk.Get(key).Int().OrZero() }
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", number("oldStart"), number("oldLines"), number("newStart"), number("newLines"))
		for line := range strings.SplitSeq(chunk.Get("diffString").String(), "\n") {
			if line != "" { // a space follows the mark
				out.WriteString(line[:1] + strings.TrimPrefix(line[1:], " ") + "\n")
			}
		}
	}
	return lazy.Literal(out.String())
}

// plainOutput is the member of a result that holds a command's output or a file's text.
func plainOutput(result scan.Value) scan.Value {
	return result.Get("output").Or(result.Get("contents"))
}

// patch writes the editor's list of changed lines as a unified diff.
func patch(file string, lines scan.Value) lazy.Text {
	var hunk strings.Builder
	var starts, counts [2]int64
	for line := range lines.Elements() {
		mark := cmp.Or(map[string]string{"added": "+", "removed": "-"}[line.Get("type").String()], " ")
		content := line.Get("content").String()
		if mark == "-" && content == "" && hunk.Len() == 0 && line.Get("originalLineNumber").Int().OrZero() == 1 {
			continue // the one line of a file that was empty or new
		}
		for side, key := range []string{"originalLineNumber", "modifiedLineNumber"} {
			if mark != "+-"[side:side+1] {
				starts[side], counts[side] = cmp.Or(starts[side], line.Get(key).Int().OrZero()), counts[side]+1
			}
		}
		hunk.WriteString(mark + content + "\n")
	}
	file = transcript.OneLine(file, 1000)
	return lazy.Literal(fmt.Sprintf("--- %s\n+++ %s\n@@ -%d,%d +%d,%d @@\n%s", file, file, starts[0], counts[0], starts[1], counts[1], hunk.String()))
}

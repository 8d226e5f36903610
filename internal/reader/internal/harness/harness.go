// Package harness knows what a program adds to a run: the template around a benchmark's
// task, the context sent in the user's name, and the scores. Every run of one harness
// starts with the same words, so without this they would all have one title.
package harness

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

// template is known by how its prompt opens. The task lies between the other two.
type template struct{ opens, before, after string }

var templates = []template{
	{"You are an AI assistant tasked with", "\nTask Description:\n", "\n\nCurrent terminal state:"}, // Terminus 2
	{"You are an AI assistant tasked with", "\nInstruction:\n", "\n\nYour response must be"},        // Terminus 1
	{"Please solve this issue:", "Please solve this issue:", "\n\nYou can execute bash commands"},   // mini-SWE-agent
	{"<pr_description>", "Consider the following PR description:", "</pr_description>"},
	{"<uploaded_files>", "<pr_description>", "</pr_description>"},       // SWE-agent
	{"<uploaded_files>", "<issue_description>", "</issue_description>"}, // OpenHands
	{"I have access to a python code repository", "<issue_description>", "</issue_description>"},
	{"We're currently solving the following issue", "\nISSUE:\n", "\n\nINSTRUCTIONS:"},
	{"We're currently solving the following CTF", "CTF challenge. ", "\n\nINSTRUCTIONS:"},
	{"Please fix the following issue for the repository", "# Problem Statement\n", "\nIMPORTANT: You should ONLY"},                                     // OpenHands' resolver
	{"Here's a running example of how to perform a task", "- NEW TASK DESCRIPTION ---------------------\n", "\n--------------------- END OF NEW TASK"}, // OpenHands, to a model without tools
}

// outputs open a command's output, where a harness that has no tool messages sends it in the user's name.
var outputs = []string{
	"New Terminal Output:\n", "Current Terminal Screen:\n", "Current terminal state:\n", "Previous response had parsing errors:", // Terminus
	"Previous response had warnings:", "OBSERVATION:\n", "Observation:\n", "EXECUTION RESULT of [", "<returncode>",
	"Your command ran successfully and did not produce any output.", // SWE-agent
}

// IsOutput knows such a message by its first 64 bytes.
func IsOutput(head string) bool {
	return slices.ContainsFunc(outputs, func(opens string) bool { return strings.HasPrefix(head, opens) })
}

// OutputLabel is the label of such a message.
const OutputLabel = "Output that the harness passed on"

// handoffs open what Terminus sends between agents when it runs out of context. No
// person typed any of it, and it quotes the terminal and the other agent's replies.
var handoffs = []string{
	"You are about to hand off your work to another AI agent", "You are picking up work from a previous AI agent",
	"The next agent has a few questions for you", "Here are the answers the other agent provided",
}

// FoldTemplate leaves only the task as a prompt's own words, if the prompt is a
// known template. text is the string that the prompt's one part was made of.
func FoldTemplate(prompt *transcript.Item, text scan.Value) {
	if len(prompt.Parts) != 1 {
		return
	}
	head := strings.TrimSpace(text.Head(64))
	if IsOutput(head + "\n") {
		prompt.Parts[0].Kind, prompt.Parts[0].Label = transcript.Injected, transcript.NameOf(OutputLabel)
	}
	for _, opens := range handoffs {
		if strings.HasPrefix(head, opens) {
			prompt.Parts[0].Kind, prompt.Parts[0].Label = transcript.Injected, transcript.NameOf("The harness's handoff")
		}
	}
	for _, t := range templates {
		if !strings.HasPrefix(head, t.opens) {
			continue
		}
		whole := text.String()
		_, rest, _ := strings.Cut(whole, t.before)
		rest = strings.TrimSpace(rest)
		task, _, _ := strings.Cut(rest, t.after)
		task = strings.TrimSpace(task)
		if task == "" {
			continue
		}
		from := len(strings.TrimRightFunc(whole, unicode.IsSpace)) - len(rest)
		to := from + len(task)
		folded := transcript.Part{Kind: transcript.Injected, Record: prompt.Record, Label: transcript.NameOf("The harness's template"), Text: text.Slice(0, from)}
		prompt.Parts[0] = folded
		prompt.With(transcript.Prose, text.Slice(from, to))
		if strings.TrimSpace(whole[to:]) != "" {
			folded.Text = text.From(to)
			prompt.Parts = append(prompt.Parts, folded)
		}
		return
	}
}

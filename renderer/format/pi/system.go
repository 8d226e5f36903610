package pi

import (
	"slices"

	"github.com/rundown/rundown/renderer/format/openai"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/scan"
	"github.com/rundown/rundown/renderer/transcript"
)

// systemPrompt is a system message, which patches the one before it.
type systemPrompt struct {
	before   *systemPrompt
	sections []section
}

// section replaces the one of its name, or deletes it by being empty. One
// without a name is added.
type section struct {
	name string
	text lazy.Text
}

func (l *reader) system(e *entry, r *transcript.Record, m scan.Value) {
	for tool := range m.Get("toolsAdded").Elements() {
		l.main.Offer(openai.Tool(r, tool))
	}
	prompt := &systemPrompt{before: e.settings.system}
	if content := openai.Text(m.Get("content")); !content.Empty() {
		prompt.sections = append(prompt.sections, section{text: content})
	}
	for name, text := range m.Get("sections").Members() {
		prompt.sections = append(prompt.sections, section{l.in.InternBytes(name), text.Text()})
	}
	if len(prompt.sections) == 0 {
		r.Hide("changes the tools that are offered")
		return
	}
	now := *e.settings
	now.system, e.settings = prompt, &now
	l.turnOf(e).Add(transcript.System, r).With(transcript.Prose, lazy.Func(r.Text.Size(), prompt.whole))
}

func (p *systemPrompt) whole() lazy.Text {
	var patches []*systemPrompt
	for ; p != nil; p = p.before {
		patches = append(patches, p)
	}
	var texts []lazy.Text
	places := map[string]int{}
	for _, patch := range slices.Backward(patches) {
		for _, s := range patch.sections {
			if at, known := places[s.name]; known && s.name != "" {
				texts[at] = s.text
			} else {
				places[s.name], texts = len(texts), append(texts, s.text)
			}
		}
	}
	return lazy.Join("\n\n", texts...)
}

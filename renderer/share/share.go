// Package share makes the copy of a session that is passed on: without secrets,
// and without whatever else the user chose to leave out. Exports write that
// copy, so none of them knows about either.
package share

import (
	"slices"
	"strings"

	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/secrets"
	"github.com/rundown/rundown/renderer/transcript"
)

// The scrubber must be shown as much past a cut as it asks for.
const _ = uint(lazy.FilterMargin - secrets.Lookahead)

// Apply returns the session as it may be shared; s is not changed, unless InPlace.
// Texts are scrubbed as they are read, so the scrubber's count is final only after
// the export. The scrubber is nil when nothing is to be replaced. Records keep their
// number, type and time, but not their stored text.
func Apply(s *transcript.Session, o Options) (*transcript.Session, *secrets.Scrubber) {
	c := &copier{Options: o}
	switch {
	case !o.KeepSecrets:
		c.scrubber = secrets.New(o.Redact...)
	case o.redacts():
		c.scrubber = secrets.NewLiteral(o.Redact...)
	case !o.Selects():
		return s, nil
	}
	c.filterer.Filter = c.scrubber
	out, prompt := s.WithoutRecords(), firstPrompt(s)
	out.Omitted = slices.Clip(out.Omitted)
	c.selectTurns(out)
	c.noteOmissions(out)
	out.Scrubbed = s.Scrubbed || c.scrubber != nil
	out.Files = c.files(s)
	c.session(out)
	out.Title = c.title(out, prompt)
	return out, c.scrubber
}

// firstPrompt returns as much of it as the scrubber needs to judge a title cut from it.
func firstPrompt(s *transcript.Session) string {
	for _, turn := range s.Main.Turns {
		if turn.Prompt() != nil {
			return turn.FirstWords(len(titleStart(s)) + secrets.Lookahead)
		}
	}
	return ""
}

func titleStart(s *transcript.Session) string { return strings.TrimRight(s.Title, "….") }

// title scrubs the title. One that was cut from the prompt may end in half a
// secret, which only the prompt can show to be one.
func (c *copier) title(out *transcript.Session, prompt string) string {
	switch start := titleStart(out); {
	case out.TitleFromPrompt:
		return out.Main.FirstWords()
	case c.scrubber != nil && start != "" && strings.HasPrefix(prompt, start):
		return c.string(string(c.scrubber.Head([]byte(prompt), len(start)))) + out.Title[len(start):]
	}
	return c.string(out.Title)
}

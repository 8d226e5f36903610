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

// Apply returns the session as it may be shared; s is not changed. Texts are
// scrubbed as they are read, so the scrubber's count is final only after the
// export. The scrubber is nil when nothing is to be replaced. Records keep their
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
	out := s.WithoutRecords()
	out.Omitted = slices.Clip(out.Omitted)
	c.selectTurns(out)
	c.noteOmissions(out)
	out.Scrubbed = s.Scrubbed || c.scrubber != nil
	out.Files = c.files(s)
	c.session(out)
	out.Title = c.title(out, s)
	return out, c.scrubber
}

// title scrubs the title. One that was cut from the prompt may end in half a
// secret, which only the prompt can show to be one.
func (c *copier) title(out, original *transcript.Session) string {
	if out.TitleFromPrompt {
		return out.Main.FirstWords()
	}
	start := strings.TrimRight(out.Title, "….")
	for _, turn := range original.Main.Turns {
		if turn.Prompt() == nil || c.scrubber == nil {
			continue
		}
		if prompt := turn.FirstWords(len(start) + secrets.Lookahead); start != "" && strings.HasPrefix(prompt, start) {
			return c.string(string(c.scrubber.Head([]byte(prompt), len(start)))) + out.Title[len(start):]
		}
		break
	}
	return c.string(out.Title)
}

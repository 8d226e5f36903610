package openhands

import (
	"slices"
	"strings"

	"github.com/rundown/rundown/renderer/transcript"
)

// console finds the lines for people that "openhands --headless --json" prints among its events.
type console struct {
	next    int                  // the first record that has not been looked at
	known   bool                 // a line has shown that the file is such output
	pending []*transcript.Record // text from before that
	model   string
}

const modelLine = "Agent initialized with model: "

// consoleLines are the program's fixed words. They may be wrapped in colour codes.
var consoleLines = []string{"--JSON Event--", "OpenHands CLI terminal UI", "Initializing agent...", modelLine, "Agent is working", "Agent finished", "CONVERSATION SUMMARY"}

// sift hides such lines among the records that are new. Banners, warnings and the
// summary have no fixed words, so once the file is known all plain text counts.
func (c *console) sift(records []*transcript.Record) {
	// A record that is cut off is replaced when the file grows.
	for ; c.next < len(records) && records[c.next].Fate != transcript.CutOff; c.next++ {
		r := records[c.next]
		if r.Fate != transcript.Malformed {
			continue
		}
		line := strings.TrimSpace(r.Text.Head(1024))
		if isDamage(line) {
			continue
		}
		if _, rest, found := strings.Cut(line, modelLine); found && c.model == "" {
			model, _, _ := strings.Cut(rest, "\x1b")
			c.model = strings.Clone(model)
		}
		c.pending = append(c.pending, r)
		c.known = c.known || slices.ContainsFunc(consoleLines, func(words string) bool { return strings.Contains(line, words) })
	}
	if c.known {
		for _, r := range c.pending {
			r.Type = transcript.NameOf("console")
			r.Hide("a line that the program printed beside its events")
		}
		c.pending = nil
	}
}

// isDamage says whether a line may be what is left of an event. The summary's box can quote JSON.
func isDamage(line string) bool {
	return strings.IndexAny(line, "{}\"\x00") == 0 || strings.Contains(line, `": `) && !strings.Contains(line, "│")
}

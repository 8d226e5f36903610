package renderer

import (
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/format/atif"
	"github.com/rundown/rundown/renderer/format/chatgpt"
	"github.com/rundown/rundown/renderer/format/claudeai"
	"github.com/rundown/rundown/renderer/format/claudecode"
	"github.com/rundown/rundown/renderer/format/codex"
	"github.com/rundown/rundown/renderer/format/copilot"
	"github.com/rundown/rundown/renderer/format/gemini"
	"github.com/rundown/rundown/renderer/format/guilds"
	"github.com/rundown/rundown/renderer/format/kokua"
	"github.com/rundown/rundown/renderer/format/kolega"
	"github.com/rundown/rundown/renderer/format/messages"
	"github.com/rundown/rundown/renderer/format/opencode"
	"github.com/rundown/rundown/renderer/format/pack"
	"github.com/rundown/rundown/renderer/format/pi"
)

// Formats are the input formats, in the order in which they are tried. Plain
// message lists come last, since other formats contain them.
var Formats = []*format.Format{
	pack.Format,

	kokua.Format,

	claudecode.Format,

	codex.Format,
	codex.Array,

	kolega.Journal, kolega.Replay,

	atif.Format,

	guilds.Format,

	gemini.Log, gemini.Document,

	pi.Format,

	opencode.Format,

	copilot.Format,

	chatgpt.Format,
	claudeai.Format,

	messages.Format,
	messages.Lines,
}

// Package vscode reads the chats of GitHub Copilot in VS Code.
package vscode

import (
	"iter"

	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

// Log reads the logs of operations that are written since early 2026.
var Log = &format.Format{
	Name: "vscode-copilot", Agent: "VS Code Copilot Chat", Where: "Code/User/workspaceStorage, or Export Chat", StartsLate: true,
	Gaps: []string{
		"Input tokens are stored for a request's last model call only, so they are not reported. Older releases store no output tokens either.",
		"The system prompt, the tool definitions and costs are not stored.",
	},
	Homes: func(m format.Machine) []string {
		return append(editor.Homes(m, "workspaceStorage/*/chatSessions"), editor.Homes(m, "globalStorage/emptyWindowChatSessions")...)
	},
	AboveHome: workspace,
	Recognise: func(p *format.Probe) bool {
		return p.Any(func(line scan.Value) bool {
			chat := line.Get("v")
			return line.Get("kind").Label() == "0" && (chat.Has("requests") || chat.Has("sessionId") && chat.Has("creationDate"))
		})
	},
	Reader: operations{},
}

const workspace = "workspace.json"

// Document reads the older session files, and those of Export Chat.
var Document = &format.Format{
	Name: Log.Name, Agent: Log.Agent, Gaps: Log.Gaps, StartsLate: true,
	Recognise: func(p *format.Probe) bool { return isChat(p.Root) },
	Reader: format.Documents{
		Find: func(in *format.Input, root scan.Value) iter.Seq2[scan.Value, transcript.Info] {
			if !isChat(root) || !root.Get("requests").First().Exists() { // each opened panel leaves an empty chat
				return func(func(scan.Value, transcript.Info) bool) {}
			}
			var s transcript.Session
			describe(in, &s, view{whole: root})
			return format.One(root, s.Info)
		},
		Decode: func(in *format.Input, root scan.Value) error {
			describe(in, in.Session, view{whole: root})
			for request := range root.Get("requests").Elements() {
				addRequest(in, view{record: in.Record(request, "request"), whole: request})
				if in.Stopped() {
					break
				}
			}
			return nil
		},
	},
}

func isChat(root scan.Value) bool {
	return root.Get("responderUsername").Kind() == scan.String && root.Get("requests").Kind() == scan.Array
}

func describe(in *format.Input, s *transcript.Session, chat view) {
	s.ID = chat.get("sessionId").String()
	s.Created, s.Updated = transcript.FromMillis(chat.get("creationDate").Int()), transcript.FromMillis(chat.get("lastMessageDate").Int())
	s.SetTitle(chat.get("customTitle").Or(chat.get("computedTitle")).String())
	s.Project = editor.Path(in.Small("../" + workspace).Get("folder"))
}

// operations is no format.Logs: any line can change any request, so nothing is known until the last.
type operations struct{}

func (operations) List(in *format.Input) ([]format.Listed, error) {
	whole := replay(in)
	if len(in.Session.Main.Turns) == 0 {
		return nil, nil // each opened panel leaves an empty chat
	}
	in.Preview()
	listed := format.ListedOf(in)
	listed.Rough = !whole
	return []format.Listed{listed}, nil
}

func (operations) Read(in *format.Input, _ any) error {
	replay(in)
	return nil
}

// listedSize is how much of a log a listing replays, if that gives it a request.
const listedSize = 256 << 10

func replay(in *format.Input) (whole bool) {
	whole = true
	s := &state{in: in, seeker: scan.NewSeeker(in.File)}
	for line := range scan.NewReader(in.File, 0).All() {
		if in.Stopped() {
			return false
		}
		if in.Listing && line.Value.Offset() > listedSize && s.hasRequests() {
			whole = false
			break
		}
		if line.Err != nil {
			in.AddFault(line)
			continue
		}
		r := in.Record(line.Value, "operation")
		r.Hide("a change to the chat, of which the last state is shown")
		if !s.apply(r, line.Value) {
			r.MarkUnknown()
		}
	}
	chat := s.view(s.root)
	describe(in, in.Session, chat)
	requests := chat.member("requests")
	s.loans = scan.Loans{} // what has been lent so far outlasts the first request
	for request := range requests.elements() {
		addRequest(in, request)
		s.loans.Return()
		if in.Reached(in.File.Size()) != nil {
			break
		}
	}
	return whole
}

func (s *state) hasRequests() bool {
	for range s.view(s.root).member("requests").elements() {
		return true
	}
	return false
}

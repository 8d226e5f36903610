// Package frameworks reads the message lists that agent libraries hand to an
// application, which saves them where it likes: bare, under a key, or one to a line.
package frameworks

import (
	"cmp"
	"iter"
	"slices"

	"github.com/rundown/rundown/internal/reader/internal/sdk"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

// library is what differs between the frameworks.
type library struct {
	name, agent string
	// owns says whether an element of a list is one that only this library writes.
	owns func(scan.Value) bool
	add  func(*conversation, *transcript.Record, scan.Value)
}

// The formats of each library: documents first, then one message to a line.
var (
	Vercel, VercelLines       = library{"vercel-ai", "Vercel AI SDK", isVercel, (*conversation).addVercel}.formats()
	LangChain, LangChainLines = library{"langchain", "LangChain or LangGraph", isLangChain, (*conversation).addLangChain}.formats()
	Pydantic, PydanticLines   = library{"pydantic-ai", "Pydantic AI", isPydantic, (*conversation).addPydantic}.formats()
)

const where = "wherever the application saved them"

var gaps = []string{"A sub-agent that ran inside a tool leaves only that call and its result."}

func (l library) formats() (documents, lines *format.Format) {
	documents = &format.Format{
		Name: l.name, Agent: l.agent, Where: where, Gaps: gaps, StartsLate: true,
		Recognise: func(p *format.Probe) bool {
			return l.isList(p.Root) || p.Any(func(v scan.Value) bool { return !l.owns(v) && l.listIn(v, 0).Exists() }) ||
				l.chatsIn(p.Root).Exists()
		},
		Reader: format.Documents{Find: l.find, Decode: l.decode, PerLine: true},
	}
	lines = &format.Format{
		Name: l.name, Agent: l.agent, Where: where, Gaps: gaps,
		Recognise: func(p *format.Probe) bool { return p.Root.Kind() == scan.Object && p.Any(l.owns) },
		Reader:    format.Logs{New: func(in *format.Input) format.Log { return l.newConversation(in) }},
	}
	return documents, lines
}

// isList looks far past plain messages, which decide nothing, and only past a few other things.
func (l library) isList(v scan.Value) bool {
	plain, others := 200, 3
	for element := range v.Elements() {
		switch {
		case l.owns(element):
			return true
		case sdk.Any(element, "role", "type").Exists():
			plain--
		default:
			others--
		}
		if plain == 0 || others == 0 {
			break
		}
	}
	return false
}

// listKeys are those under which one conversation keeps its messages, the fullest first.
var listKeys = []string{"steps", "values", "channel_values", "messages"}

// chatKeys are those under which a store's chat keeps them.
var chatKeys = []string{"messages", "uiMessages"}

// listIn returns the messages that v is or holds.
func (l library) listIn(v scan.Value, depth int) scan.Value {
	const maxDepth = 3
	if l.isList(v) {
		return v
	}
	if depth == maxDepth {
		return scan.Value{}
	}
	if v.Pending() {
		for _, member := range v.Members() {
			if list := l.listIn(member, depth+1); list.Exists() {
				return list // without reading all of a huge object in search of a better one
			}
		}
	}
	if list := l.listIn(sdk.Any(v, listKeys...), depth+1); list.Exists() {
		return list
	}
	if v.Has("messages") || v.Has("role") {
		return scan.Value{} // another format's, in which a library's messages are a mere detail
	}
	for _, member := range v.Members() {
		if list := l.listIn(member, depth+1); list.Exists() {
			return list
		}
	}
	return scan.Value{}
}

// chatsIn returns the conversations of a store such as {"chats": [{"messages": […]}, …]}.
func (l library) chatsIn(root scan.Value) scan.Value {
	for key, member := range root.Members() {
		if slices.Contains(listKeys, string(key)) {
			break
		}
		tries := 20 // the first chats may be empty
		for chat := range member.Elements() {
			messages := sdk.Any(chat, chatKeys...)
			if l.isList(messages) {
				return member
			}
			tries--
			if !messages.Exists() || tries == 0 {
				break
			}
		}
	}
	return scan.Value{}
}

// isKeyed says whether root keeps several conversations, each under a key of its own.
func (l library) isKeyed(root scan.Value) bool {
	found := 0
	for key, member := range root.Members() {
		if slices.Contains(listKeys, string(key)) {
			return false
		}
		if l.listIn(member, 1).Exists() {
			found++
		}
		if found > 1 {
			return true
		}
	}
	return false
}

func threadID(v scan.Value) string {
	return v.Get("thread_id").Or(v.Get("metadata").Get("thread_id")).Or(v.Get("config").Get("configurable").Get("thread_id")).Label()
}

func chatID(v scan.Value) string {
	if v.Pending() || !sdk.Any(v, chatKeys...).Exists() {
		return ""
	}
	return v.Get("id").Label()
}

func (l library) find(_ *format.Input, root scan.Value) iter.Seq2[scan.Value, transcript.Info] {
	describe := func(v, list scan.Value) transcript.Info {
		if id := cmp.Or(threadID(v), list.First().Get("conversation_id").Label(), chatID(v)); id != "" {
			return transcript.Info{ID: id}
		}
		return transcript.Info{ID: sdk.Identify(list)}
	}
	return func(yield func(scan.Value, transcript.Info) bool) {
		if l.isKeyed(root) {
			for _, member := range root.Members() {
				if list := l.listIn(member, 1); list.Exists() && !yield(member, describe(member, list)) {
					return
				}
			}
			return
		}
		if list := l.listIn(root, 0); list.Exists() {
			yield(root, describe(root, list))
			return
		}
		// A state history repeats a thread in every snapshot, and has the newest first.
		seen := map[string]bool{}
		for element := range l.chatsIn(root).Or(root).Elements() {
			list, thread := l.listIn(element, 0), threadID(element)
			isSnapshot := element.Has("next") && element.Has("values")
			if !list.Exists() || isSnapshot && seen[thread] {
				continue
			}
			seen[thread] = true
			if !yield(element, describe(element, list)) {
				return
			}
		}
	}
}

func (l library) decode(in *format.Input, v scan.Value) error {
	c := l.newConversation(in)
	for message := range l.listIn(v, 0).Elements() {
		if in.Stopped() {
			return nil
		}
		c.Add(in.Record(message, ""), message)
	}
	if system := sdk.Any(v, "system", "instructions", "system_prompt"); system.Kind() == scan.String && !system.Is("") {
		c.Agent.Insert(0, transcript.System, nil).With(transcript.Prose, system.Text())
	}
	s := in.Session
	s.SetTitle(v.Get("values").Get("title").Or(v.Get("title")).Head(1024))
	s.SetFact("Model", v.Get("metadata").Get("model_name").Head(200))
	s.Updated = max(s.Updated, timeOf(v))
	c.Flush()
	return nil
}

type conversation struct {
	sdk.Thread
	add func(*conversation, *transcript.Record, scan.Value)
	// Applications keep usage in a message's metadata, in shapes of their own.
	mentionsUsage, hasUsage bool
	instructions            string // the latest
	scratch                 []byte
}

func (l library) newConversation(in *format.Input) *conversation {
	in.Build.Main.SharesSteps = true
	return &conversation{Thread: sdk.Thread{In: in, Agent: in.Build.Main}, add: l.add}
}

func (c *conversation) Add(r *transcript.Record, v scan.Value) {
	r.Time = timeOf(v)
	c.add(c, r, v)
	c.hasUsage = c.hasUsage || c.Step != nil && c.Step.Step.HasTokens()
}

func (c *conversation) Flush() { c.In.Session.UsageUnread = c.mentionsUsage && !c.hasUsage }

// addAs reads a message whose role is named in r.Type, and says whether it was a reply.
func (c *conversation) addAs(r *transcript.Record, message scan.Value) bool {
	role := sdk.RoleNamed(r.Type.String())
	if role == sdk.Unknown {
		r.MarkUnknown()
		return false
	}
	c.Thread.Add(r, role, message)
	return role == sdk.Assistant
}

func timeOf(v scan.Value) transcript.Time {
	return transcript.ParseTime(sdk.Any(v, "timestamp", "createdAt", "updated_at", "created_at").Or(v.Get("response").Get("timestamp")).Bytes())
}

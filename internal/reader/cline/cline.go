// Package cline reads the tasks of Cline, and of Roo Code and early Kilo Code, which began as its forks.
package cline

import (
	"cmp"
	"iter"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/reader/internal/editor"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer/format"
	"github.com/rundown/rundown/renderer/transcript"
)

// The files of a task's folder.
const (
	historyFile  = "api_conversation_history.json"
	screenFile   = "ui_messages.json"
	metadataFile = "task_metadata.json"
	itemFile     = "history_item.json"
)

const cline, clineCLI, roo, kilo = "Cline", "Cline CLI", "Roo Code", "Kilo Code"

// Task reads a task's folder from either of its two lists: what the model was sent,
// which has the conversation, and what the user saw, which has times and usage.
var Task = &format.Format{
	Name: "cline", Agent: cline, Where: "~/.cline/data, or the editor's globalStorage (Roo Code too)",
	ResumeAs: map[string]string{clineCLI: "cline --taskId "},
	Gaps:     []string{"The system prompt and the tool definitions are not stored."},
	Homes: func(m format.Machine) []string {
		return slices.Concat([]string{filepath.Join(dataFolder(m), "tasks")}, editor.Homes(m, "globalStorage/saoudrizwan.claude-dev/tasks"),
			editor.Homes(m, "globalStorage/rooveterinaryinc.roo-cline/tasks"), editor.Homes(m, "globalStorage/kilocode.kilo-code/tasks"))
	},
	Recognise: func(p *format.Probe) bool { return isScreen(p.Root) || isHistory(p.Root) },
	Reader:    format.Documents{Find: find, Decode: decode},
}

func dataFolder(m format.Machine) string {
	return cmp.Or(m.Getenv("CLINE_DATA_DIR"), filepath.Join(cmp.Or(m.Getenv("CLINE_DIR"), filepath.Join(m.Home, ".cline")), "data"))
}

func isScreen(root scan.Value) bool {
	first := root.First()
	return first.Has("ts") && (first.Get("type").Is("say") && first.Has("say") || first.Get("type").Is("ask") && first.Has("ask"))
}

func isHistory(root scan.Value) bool { return environmentOf(root.First()) != "" }

// environmentOf returns what the program told the model of its surroundings in a message.
func environmentOf(message scan.Value) string {
	for block := range message.Get("content").Elements() {
		if text := block.Get("text"); message.Get("role").Is("user") && text.HasPrefix("<environment_details>") {
			return text.String()
		}
	}
	return ""
}

// folder is the files of one task. Any of them may be missing.
type folder struct {
	in                *format.Input
	history, screen   scan.Value
	historyIn, seenIn *source.File
	metadata, item    scan.Value
}

// ownFolder takes the files beside the opened one only if that still has its own name.
func ownFolder(in *format.Input, root scan.Value) *folder {
	f := &folder{in: in}
	if isScreen(root) {
		f.screen, f.seenIn = root, in.File
	} else {
		f.history, f.historyIn = root, in.File
	}
	if base := path.Base(in.File.Path); base == historyFile || base == screenFile {
		f.metadata, f.item = in.Small(metadataFile), in.Small(itemFile)
		if !in.Listing {
			f.open(path.Dir(in.File.Path))
		}
	}
	return f
}

func (f *folder) open(name string) {
	if found, ok := f.in.Find(path.Join(name, historyFile)); ok && f.historyIn == nil {
		f.history, f.historyIn = f.in.Document(found)
	}
	if found, ok := f.in.Find(path.Join(name, screenFile)); ok && f.seenIn == nil {
		f.screen, f.seenIn = f.in.Document(found)
	}
}

func find(in *format.Input, root scan.Value) iter.Seq2[scan.Value, transcript.Info] {
	if !isScreen(root) && !root.First().Get("role").Is("user") {
		return func(func(scan.Value, transcript.Info) bool) {}
	}
	if path.Base(in.File.Path) == historyFile {
		in.Claim(screenFile)
	}
	return format.One(root, ownFolder(in, root).describe())
}

func (f *folder) describe() (info transcript.Info) {
	location := f.in.Location()
	info.ID, info.Parent = f.item.Get("id").String(), f.item.Get("parentTaskId").String()
	if name := path.Base(path.Dir(location)); info.ID == "" && isID(name) {
		info.ID = name
	}
	environment, isFork := f.environment()
	info.Project, info.Mode = cmp.Or(f.item.Get("workspace").String(), projectIn(environment)), f.item.Get("mode").String()
	switch {
	case strings.Contains(location, "/kilocode.kilo-code/"):
		info.Agent = kilo
	case f.item.Exists(), isFork, strings.Contains(location, "/rooveterinaryinc.roo-cline/"):
		info.Agent = roo
	case f.metadata.Get("environment_history").First().Get("host_name").HasPrefix(clineCLI):
		info.Agent = clineCLI
	default:
		info.Agent = cline
	}
	return info
}

// isID knows the names of tasks' folders: a time in milliseconds, or a UUID.
func isID(name string) bool {
	return len(name) == 13 && strings.Trim(name, "0123456789") == "" || len(name) == 36 && strings.Count(name, "-") == 4
}

// environment returns the first environment details, and whether a fork of Cline wrote them.
func (f *folder) environment() (environment string, isFork bool) {
	if environment := environmentOf(f.history.First()); environment != "" {
		return environment, strings.Contains(environment, "<slug>")
	}
	for message := range f.screen.Elements() {
		if kindOf(message).Is(requestKind) {
			request := scan.ParseText(message.Get("text").Text())
			environment = request.Get("request").String()
			return environment, strings.Contains(environment, "<slug>") || request.Has("apiProtocol")
		}
	}
	return "", false
}

func projectIn(environment string) string {
	for _, heading := range []string{"# Current Working Directory (", "# Current Workspace Directory ("} {
		if _, rest, found := strings.Cut(environment, heading); found {
			line, _, _ := strings.Cut(rest, "\n")
			project, _, _ := strings.Cut(line, ") Files")
			return project
		}
	}
	return ""
}

func decode(in *format.Input, root scan.Value) error {
	f, s := ownFolder(in, root), in.Session
	info := f.describe()
	s.ID, s.Parent, s.Project, s.Mode, s.Agent = info.ID, info.Parent, info.Project, info.Mode, info.Agent
	s.Version = f.metadata.Get("environment_history").First().Get("cline_version").String()
	if f.item.Exists() { // older releases do not say which tasks are whose
		in.Build.HowToSupply = "Open the folder that holds all the tasks."
	}
	in.Build.Main.Alias(s.ID)
	delegated := f.read(in.Build.Main)
	if in.Listing || !f.item.Exists() || !delegated && !f.item.Get("childIds").First().Exists() {
		return nil
	}
	for queue := []string{s.ID}; len(queue) > 0 && !in.Stopped(); queue = queue[1:] {
		for _, child := range in.Children(queue[0]) {
			if in.Build.Known(child.ID) == nil {
				agent, files := in.Build.Agent(child.ID), &folder{in: in}
				agent.Supplied, agent.Name, queue = true, cmp.Or(child.Mode, agent.Name), append(queue, child.ID)
				files.open(path.Dir(child.Name))
				files.read(agent)
			}
		}
	}
	return nil
}

// read adds a task to an agent, and says whether it started another.
func (f *folder) read(agent *build.Agent) (delegated bool) {
	t := &task{Agent: agent, in: f.in, seenIn: f.seenIn, cacheIncluded: f.in.Session.Agent == roo || f.in.Session.Agent == kilo, replies: map[string]bool{}}
	t.model = f.in.Intern(f.metadata.Get("model_usage").First().Get("model_id"))
	hasHistory := f.history.First().Exists()
	for message := range f.screen.Elements() {
		r := f.in.RecordOf(f.seenIn, message, f.in.Intern(kindOf(message)))
		r.Time = transcript.FromMillis(message.Get("ts").Int())
		if !hasHistory {
			t.addSeen(r, message)
		} else {
			t.noteSeen(r, message)
		}
		if f.in.Stopped() {
			return false
		}
	}
	for message := range f.history.Elements() {
		t.addMessage(f.in.RecordOf(f.historyIn, message, ""), message)
		if f.in.Stopped() {
			return false
		}
	}
	if t.timed {
		t.addFailures(math.MaxInt64)
	}
	t.spendRequests(len(t.requests))
	return t.delegated
}

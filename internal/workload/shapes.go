package workload

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

// shaper writes a Claude Code log.
type shaper struct {
	w       *bufio.Writer
	size    int64
	written int64
	records int
	agent   string // set in a sub-agent's log
	folder  string // for the logs of sub-agents
	err     error
}

const shapeSession = "5b0c3a1e-0000-4000-8000-000000000001"

// code is one line of tool output, as it is inside a JSON string.
const code = `func retry(n int) error {\n\treturn fmt.Errorf(\"attempt %d: <timeout>\", n) // see function docs\n}\n`

func writeShape(k Kind, size int64, path string) error {
	s := &shaper{size: size}
	if strings.HasSuffix(k.File, "/") {
		s.folder, path = filepath.Join(path, shapeSession, "subagents"), filepath.Join(path, shapeSession+".jsonl")
	}
	return s.fill(path, k.shape)
}

func (s *shaper) fill(path string, shape func(*shaper)) error {
	err := writeFile(path, func(w *bufio.Writer) {
		s.w = w
		shape(s)
	})
	return errors.Join(err, s.err)
}

func (s *shaper) full() bool { return s.written >= s.size }

func (s *shaper) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(s.w, format, args...) // Flush reports any error
	s.written += int64(n)
}

// begin writes a record up to its message.
func (s *shaper) begin(kind string) {
	parent, agent := "null", ""
	if s.records > 0 {
		parent = fmt.Sprintf(`"u%s-%d"`, s.agent, s.records)
	}
	if s.agent != "" {
		agent = fmt.Sprintf(`"isSidechain":true,"agentId":%q,`, s.agent)
	}
	s.records++
	at := time.Date(2026, 3, 2, 9, 0, s.records, 0, time.UTC).Format(time.RFC3339)
	s.printf(`{"type":%q,"uuid":"u%s-%d","parentUuid":%s,%s"sessionId":%q,"timestamp":%q,"message":`,
		kind, s.agent, s.records, parent, agent, shapeSession, at)
}

func (s *shaper) user(content string) {
	s.begin("user")
	s.printf(`{"role":"user","content":%s}}`+"\n", content)
}

func (s *shaper) assistant(block, stop string) {
	s.begin("assistant")
	s.printf(`{"id":"m%s-%d","role":"assistant","model":"bench","content":[%s],"stop_reason":%q,"usage":{"input_tokens":90,"output_tokens":9}}}`+"\n",
		s.agent, s.records, block, stop)
}

func (s *shaper) answer(text string) { s.assistant(`{"type":"text","text":"`+text+`"}`, "end_turn") }

// call writes a call and a result of count times the text. more is further members
// of the result's record.
func (s *shaper) call(name, input, text string, count int64, more string) {
	id := fmt.Sprintf("toolu_%s_%d", s.agent, s.records)
	s.assistant(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input), "tool_use")
	s.begin("user")
	s.printf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":"`, id)
	for range max(count, 1) {
		s.w.WriteString(text)
		s.written += int64(len(text))
	}
	s.printf(`"}]}%s}`+"\n", more)
}

func (s *shaper) read(bytes int64) {
	s.call("Read", fmt.Sprintf(`{"file_path":"/src/retry%d.go"}`, s.records), code, bytes/int64(len(code)), "")
}

func tinyRecords(s *shaper) {
	for !s.full() {
		s.user(`"Next?"`)
		s.answer("Done.")
	}
}

func oneTurn(s *shaper) {
	const steps = 10_000
	s.user(`"Read every file."`)
	for left := int64(steps); left > 0; left-- {
		s.read((s.size - s.written) / left)
	}
	s.answer("I have read them all.")
}

func images(s *shaper) {
	noise := image.NewGray(image.Rect(0, 0, 640, 480))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var encoded bytes.Buffer
	s.err = png.Encode(&encoded, noise)
	data := base64.StdEncoding.EncodeToString(encoded.Bytes())
	for !s.full() {
		s.user(`[{"type":"text","text":"What is on this screen?"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"` + data + `"}}]`)
		s.answer("Only noise.")
	}
}

func cjk(s *shaper) {
	const prose = `重试计时器在多个请求之间共享，所以测试偶尔失败。タイマーをリクエストごとに分けました。이제 테스트가 통과합니다.\n\n`
	for !s.full() {
		s.user(`"为什么重试测试会失败？"`)
		s.call("Bash", `{"command":"cat 说明.md"}`, prose, 40, "")
		s.answer(strings.Repeat(prose, 10))
	}
}

func subAgents(s *shaper) {
	const agents = 200
	for i := range agents {
		sub := &shaper{size: s.size / agents, agent: fmt.Sprintf("a%06d", i)}
		task := fmt.Sprintf(`"Survey package %d."`, i)
		s.err = errors.Join(s.err, sub.fill(filepath.Join(s.folder, "agent-"+sub.agent+".jsonl"), func(s *shaper) {
			for s.user(task); !s.full(); {
				s.read(4000)
			}
			s.answer("Nothing is amiss.")
		}))
		s.user(`"Look at the next package."`)
		s.call("Task", `{"description":"Survey","subagent_type":"Explore","prompt":`+task+`}`, "Nothing is amiss.", 1,
			fmt.Sprintf(`,"toolUseResult":{"status":"completed","agentId":%q}`, sub.agent))
		s.answer("That one is fine.")
	}
}

// longLine is twice the size asked for, so that the usual run has a 200 MB line.
func longLine(s *shaper) {
	s.user(`"Show me the log."`)
	s.read(2 * s.size)
	s.answer("It is long.")
}

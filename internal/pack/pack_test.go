package pack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tinylib/msgp/msgp"
	"pgregory.net/rapid"

	"github.com/rundown/rundown/internal/transcripttest"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

func full() *transcript.Session {
	return transcripttest.Full(func(field string) string { return field + " é" })
}

func written(t interface{ Fatal(...any) }, s *transcript.Session) []byte {
	var out bytes.Buffer
	if err := Write(&out, s, nil); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// readAll opens a pack and reads every text.
func readAll(data []byte) (s *transcript.Session, dump string, err error) {
	p, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, "", err
	}
	s, err = p.Session(func(later error) { err = later }, nil)
	if err != nil {
		return nil, "", err
	}
	dump = dumpOf(s)
	return s, dump, err
}

func dumpOf(s *transcript.Session) string {
	return transcripttest.Dump(s, "Session.Files", "Session.Packed", "Record.Text", "Record.Reason", "Record.Seq")
}

func TestEveryFieldComesBack(t *testing.T) {
	s := full()
	back, got, err := readAll(written(t, s))
	if err != nil || !back.Packed {
		t.Fatal(err)
	}
	have := slices.Collect(strings.Lines(got))
	for i, want := range slices.Collect(strings.Lines(dumpOf(s))) {
		if i >= len(have) || have[i] != want {
			t.Fatalf("lost: %s", want)
		}
	}
}

func drawFigure(t *rapid.T) opt.Int {
	return rapid.SampledFrom([]opt.Int{{}, opt.IntOf(0), opt.IntOf(-1), opt.IntOf(300), opt.IntOf(1 << 40)}).Draw(t, "figure")
}

func drawUsage(t *rapid.T) transcript.Usage {
	return transcript.Usage{
		Input: drawFigure(t), Output: drawFigure(t), Reasoning: drawFigure(t), CacheRead: drawFigure(t),
		Cost: rapid.SampledFrom([]opt.Float{{}, opt.FloatOf(0), opt.FloatOf(0.1)}).Draw(t, "cost"),
	}
}

func drawAgent(t *rapid.T, depth int) *transcript.Agent {
	some := func(most int) int { return rapid.IntRange(0, most).Draw(t, "some") }
	text := func() transcript.Text { return lazy.Literal(rapid.String().Draw(t, "text")) }
	a := new(transcript.Agent)
	for range some(3) {
		turn := a.OpenTurn(transcript.Start(some(int(transcript.Preamble))), 0)
		turn.Standing = transcript.Standing(some(2))
		if some(1) == 1 {
			turn.Spend = &transcript.Spend{Usage: drawUsage(t), Calls: drawFigure(t), WithDelegates: some(1) == 1}
		}
		for range some(3) {
			turn.Add(transcript.ItemKind(some(int(transcript.Overhead))), nil).With(transcript.PartKind(some(int(transcript.Remark))), text())
			item := turn.Add(transcript.Response, nil)
			item.Step.Usage, item.Step.Calls = drawUsage(t), drawFigure(t)
			for range some(2) {
				call := item.AddCall(nil, "id", "tool", text().AsJSON())
				call.Status, call.ExitCode = transcript.Status(some(int(transcript.Interrupted))), drawFigure(t)
				call.AddResult(transcript.Output, nil, text())
				if depth < 2 && some(3) == 3 {
					call.SetAgents(append(call.Agents(), drawAgent(t, depth+1)))
				}
			}
		}
	}
	return a
}

func TestAnySessionComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &transcript.Session{Main: drawAgent(t, 0)}
		s.Derive()
		data := written(t, s)
		back, dump, err := readAll(data)
		if err != nil || dump != dumpOf(s) || back.Count() != s.Count() {
			t.Fatalf("error %v, or another session:\n%s", err, dump)
		}
		if !bytes.Equal(written(t, back), data) {
			t.Fatal("packing it again gives other bytes")
		}
	})
}

func TestHiddenRecordsAreLeftOut(t *testing.T) {
	s := transcript.New()
	records := []*transcript.Record{{Type: transcript.NameOf("user")}, {Type: transcript.NameOf("snapshot")}, {Type: transcript.NameOf("novel")}, {Type: transcript.NameOf("usage")}}
	s.Files = []*transcript.File{{Name: "private.jsonl", Records: records}}
	s.Main.Ask(transcript.Typed, records[0]).With(transcript.Prose, lazy.Literal("hello"))
	records[1].Hide("bookkeeping")
	records[2].MarkUnknown()
	s.Main.Add(transcript.Overhead, records[3])
	s.Derive()
	back, _, err := readAll(written(t, s))
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := back.Record(1); back.RecordCount() != 1 || r.Text.String() != "hello" || !slices.Equal(back.Problems(), s.Problems()) {
		t.Errorf("%d records, and the problems %q", back.RecordCount(), back.Problems())
	}
}

// large has eight blocks that do not compress, and two that need padding.
func large() (*transcript.Session, string) {
	noise := make([]byte, 6*blockSize)
	rand.NewChaCha8([32]byte{}).Read(noise)
	text := lazy.Span(memory(noise), 0, int64(len(noise)), lazy.Binary).String() + strings.Repeat("é", blockSize)
	s := transcript.New()
	s.Main.Ask(transcript.Typed, nil).With(transcript.Prose, lazy.Literal("look")).With(transcript.Output, lazy.Literal(text))
	s.Derive()
	return s, text
}

type memory []byte

func (m memory) AppendSpan(dst []byte, off int64, n int) []byte { return append(dst, m[off:][:n]...) }

func TestBlocksAreReadOnDemand(t *testing.T) {
	s, text := large()
	data := written(t, s)
	if back, _, err := readAll(data); err != nil || back.Main.Turns[0].Items[0].Parts[1].Text.String() != text {
		t.Fatal("the text did not come back: ", err)
	}
	data[len(data)-blockSize/2] ^= 1
	p, _ := Open(bytes.NewReader(data), int64(len(data)))
	var later error
	back, err := p.Session(func(err error) { later = err }, nil)
	if err != nil || later != nil {
		t.Fatal("opening read the damaged block: ", err, later)
	}
	back.Main.Turns[0].Items[0].Parts[1].Text.Length()
	if !errors.Is(later, ErrDamaged) {
		t.Errorf("reading the damaged block gave %v", later)
	}
}

func TestEveryDamageIsNoticed(t *testing.T) {
	s := transcript.New()
	s.Main.Ask(transcript.Typed, nil).With(transcript.Prose, lazy.Literal("hello"))
	data := written(t, s)
	for i := range data {
		if _, _, err := readAll(data[:i]); !errors.Is(err, ErrCutOff) {
			t.Errorf("cut at %d: %v", i, err)
		}
		changed := slices.Clone(data)
		changed[i] ^= 0x10
		_, _, err := readAll(changed)
		if isVersion := i >= len(magic) && i < openingSize; err == nil || errors.Is(err, ErrNewer) != isVersion {
			t.Errorf("changed at %d: %v", i, err)
		}
	}
}

// forge returns a pack with good checksums around any model and directory.
func forge(model []byte, change func(*directory)) []byte {
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(magic), Version))
	body := newBlockWriter(out)
	body.write(append([]byte("some text"), model...))
	body.flush()
	d := directory{Texts: 9, Model: int64(len(model)), Blocks: body.blocks}
	change(&d)
	stored, _ := d.MarshalMsg(nil)
	return append(out.Bytes(), appendClosing(stored)...)
}

func values(all ...msgp.Marshaler) (model []byte) {
	for _, value := range all {
		model, _ = value.MarshalMsg(model)
	}
	return model
}

func TestForgeriesAreRefusedCheaply(t *testing.T) {
	const huge = math.MaxUint32
	honest, same := values(&agent{Task: span{Size: 9}}), func(*directory) {}
	if _, _, err := readAll(forge(honest, same)); err != nil {
		t.Fatal("forge cannot make a good pack: ", err)
	}
	inItem := func(rest ...msgp.Marshaler) []byte {
		return forge(values(append([]msgp.Marshaler{&agent{Task: span{Size: 9}, Turns: 1}, &turn{Items: 1}}, rest...)...), same)
	}
	longList := msgp.AppendArrayHeader(append([]byte{0x9a}, 0xa0, 0xa0, 0xa0, 0xa0, 0x92, 9, 0xc2), huge)
	for name, data := range map[string][]byte{
		"size of the model":   forge(honest, func(d *directory) { d.Model = maxModel }),
		"size of the texts":   forge(honest, func(d *directory) { d.Texts = math.MaxInt64 }),
		"negative size":       forge(honest, func(d *directory) { d.Texts, d.Model = -1, d.Model+10 }),
		"bomb":                forge(honest, func(d *directory) { d.Model = blockSize - 9 }),
		"length of a block":   forge(honest, func(d *directory) { d.Blocks[0].Stored = 1 << 30 }),
		"count of agents":     forge(honest, func(d *directory) { d.Header.Detached = huge }),
		"count of files":      forge(honest, func(d *directory) { d.Header.Files = huge }),
		"count of turns":      forge(values(&agent{Turns: huge}), same),
		"empty turns":         forge(append(values(&agent{Turns: huge}), bytes.Repeat([]byte{0x90}, blockSize)...), same),
		"count of facts":      forge(longList, same),
		"length of a text":    forge(values(&agent{Task: span{Size: huge}}), same),
		"endless nesting":     forge(bytes.Repeat(values(&agent{Turns: 1}, &turn{Items: 1}, &item{HasAgent: true}), 10_000), same),
		"unknown kind":        inItem(&item{Kind: 200}),
		"response of no step": inItem(&item{Kind: uint8(transcript.Response)}),
		"dangling record":     inItem(&item{Record: 7}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := readAll(data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || used > 16<<20 {
			t.Errorf("%s: error %v after allocating %d bytes", name, err, used)
		}
	}
}

func TestPage(t *testing.T) {
	shell := "<!doctype html>" + strings.Repeat(" ", 1<<20-40) + Marker + "<script>main()</script>"
	if _, err := OpenPage(strings.NewReader(shell)); err != ErrNoPack {
		t.Errorf("the bare viewer gave %v", err)
	}
	page := shell
	for _, id := range []string{"a", "ab", "abc"} { // each way that base64 can end
		s := full()
		s.ID, s.Notes[0].Session = id, id
		var out strings.Builder
		if err := writePage(&out, page, func(w io.Writer) error { return Write(w, s, nil) }); err != nil {
			t.Fatal(err)
		}
		page = out.String()
		if strings.Count(page, "<script") != 2 || !strings.HasSuffix(page, blockEnd+"<script>main()</script>") {
			t.Fatal("the page's own pack was not replaced")
		}
		p, err := OpenPage(strings.NewReader(page))
		if err != nil {
			t.Fatal(err)
		}
		if back, err := p.Session(func(err error) { t.Error(err) }, nil); err != nil || dumpOf(back) != dumpOf(s) {
			t.Errorf("the session did not come back: %v", err)
		}
	}
	if _, err := OpenPage(strings.NewReader(page[:len(page)-100])); err != ErrCutOff {
		t.Errorf("a page that was cut gave %v", err)
	}
}

// FuzzRead reads the input as a file and, to get past the checksums, as a model.
func FuzzRead(f *testing.F) {
	f.Add(written(f, full()))
	f.Add(append(values(
		&agent{Turns: 1, Tools: 1, Facts: []fact{{"a", "b"}}}, &tool{}, &turn{Items: 1, Spend: &spend{Shares: []share{{}}}, Capture: &capture{Exchanges: 1}},
		&item{Kind: 1, HasStep: true, Parts: 1, Record: 1}, &step{}, &part{Kind: uint8(transcript.ToolCall)},
		&call{Results: 1, Agents: 1}, &part{Text: span{Size: 9}}, &agent{}, &exchange{},
	), append([]byte{1}, values(&record{Key: 1})...)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, forge(data, func(d *directory) { d.Header.Files = 1 })} {
			if s, dump, err := readAll(file); err == nil {
				s.Count()
				if _, again, err := readAll(written(t, s)); err != nil || strings.Count(again, "Kind") != strings.Count(dump, "Kind") {
					t.Errorf("what was read cannot be packed again: %v", err)
				}
			}
		}
	})
}

func writePage(w io.Writer, shell string, write func(io.Writer) error) error {
	before, after, err := SplitPage(shell)
	if err != nil {
		return err
	}
	block, err := StartPage(w, []string{before}, after)
	if err != nil {
		return err
	}
	return errors.Join(write(block), block.Close())
}

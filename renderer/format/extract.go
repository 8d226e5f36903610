package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"github.com/rundown/rundown/internal/parallel"
	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/internal/sqlite"
	"github.com/rundown/rundown/renderer/transcript"
)

// Extract is one session of a database, as JSON lines that never change: a header
// with all that a listing shows, the records, and a checksum. The checksum lets a page
// that fetches it in pieces tell that they are all of one version.
type Extract struct {
	File *source.File
	Sum  uint64

	db      *database
	write   func(*sqlite.Tx, *Rows)
	spool   source.Spool
	spilled parallel.Behind // to spool
	stale   bool
}

const (
	extractKey  = "rundownExtract"
	trailer     = `{"sum":"%016x"}` + "\n"
	trailerSize = int64(len(trailer) - len("%016x") + 16)
	// maxHeld is the size up to which an extract stays in memory.
	maxHeld = 4 << 20
	// flushSize is how much of a longer one is written at once.
	flushSize = 256 << 10
)

func (x *Extract) fill(pace func() error) error {
	var rows *Rows
	err := x.db.read(context.Background(), func(tx *sqlite.Tx) error {
		err := x.dropSpool() // of an earlier attempt
		rows = &Rows{pace: func(int) error { return pace() }, sum: xxh3.New(), room: maxHeld, sink: x.spill, err: err}
		x.write(tx, rows)
		return rows.err
	})
	if err != nil {
		return err
	}
	x.Sum = rows.total()
	rows.pending = fmt.Appendf(rows.pending, trailer, x.Sum)
	var data io.ReaderAt = bytes.NewReader(rows.pending)
	if x.spool != nil {
		data, err = x.spool, cmp.Or(x.spill(rows.pending), x.spilled.Flush())
	}
	if err != nil {
		return err
	}
	x.File = source.Fixed(x.db.path, data, rows.flushed+int64(len(rows.pending)))
	return nil
}

func (x *Extract) spill(piece []byte) (err error) {
	if x.spool == nil {
		x.spool, err = source.NewSpool()
		x.spilled = parallel.Behind{To: x.spool}
	}
	if err == nil {
		_, err = x.spilled.Write(piece)
	}
	return err
}

func (x *Extract) dropSpool() (err error) {
	if x.spool != nil {
		_ = x.spilled.Flush() // none of it is wanted
		err, x.spool = x.spool.Close(), nil
	}
	return err
}

// Stale says whether the session now has other rows. Those of others do not count.
func (x *Extract) Stale(ctx context.Context) bool {
	if x.stale || !x.db.Changed(ctx) {
		return x.stale
	}
	err := x.db.Read(ctx, func(tx *sqlite.Tx) error {
		rows := &Rows{pace: func(int) error { return nil }, sum: xxh3.New(), sink: func([]byte) error { return nil }}
		x.write(tx, rows)
		if rows.total() != x.Sum {
			return errStale
		}
		return nil
	})
	x.stale = err != nil
	return x.stale
}

func (x *Extract) change() Change {
	if x.Stale(context.Background()) {
		return Rewritten
	}
	return Unchanged
}

var errStale = errors.New("the session has changed")

// Close releases the copy.
func (x *Extract) Close() error {
	x.db.close()
	return x.dropSpool()
}

// Rows receives a session's records, a piece at a time.
type Rows struct {
	pending []byte
	records int
	pace    func(records int) error
	err     error

	// Without a sink, all stays pending.
	sink    func([]byte) error
	room    int
	flushed int64
	sum     *xxh3.Hasher
}

// Raw writes JSON as it is.
func (w *Rows) Raw(json string) *Rows {
	w.pending = append(w.pending, json...)
	return w
}

// Quoted writes a string.
func (w *Rows) Quoted(text string) *Rows {
	w.pending, _ = jsontext.AppendQuote(w.pending, text) // it mends what is not UTF-8
	return w
}

// Int writes a number.
func (w *Rows) Int(n int64) *Rows {
	w.pending = strconv.AppendInt(w.pending, n, 10)
	return w
}

// Append writes what add appends.
func (w *Rows) Append(add func([]byte) []byte) *Rows {
	if w.sink != nil && len(w.pending) > max(w.room, flushSize) && w.err == nil {
		_, _ = w.sum.Write(w.pending)
		w.err = w.sink(w.pending)
		w.pending, w.flushed, w.room = w.pending[:0], w.flushed+int64(len(w.pending)), 0
	}
	w.pending = add(w.pending)
	return w
}

// Column writes a column that holds JSON, or null if it is empty.
func (w *Rows) Column(row *sqlite.Row, column string) *Rows {
	if row.Size(column) == 0 {
		return w.Raw("null")
	}
	return w.Append(func(to []byte) []byte { return row.Append(to, column) })
}

// Object is Column for an object, to which it adds the named text columns as members.
func (w *Rows) Object(row *sqlite.Row, column string, with ...string) *Rows {
	w.Column(row, column)
	open, isObject := bytes.CutSuffix(bytes.TrimRight(w.pending, " \t\r\n"), []byte("}"))
	if !isObject {
		return w
	}
	w.pending = bytes.TrimRight(open, " \t\r\n")
	for _, name := range with {
		if !bytes.HasSuffix(w.pending, []byte("{")) {
			w.Raw(",")
		}
		w.Quoted(name).Raw(":").Quoted(row.String(name))
	}
	return w.Raw("}")
}

// End ends a record, and says whether more are wanted.
func (w *Rows) End() bool {
	w.Raw("\n")
	w.records++
	if w.err == nil {
		w.err = w.pace(w.records)
	}
	return w.err == nil
}

// total returns the checksum of all that was written.
func (w *Rows) total() uint64 {
	_, _ = w.sum.Write(w.pending)
	return w.sum.Sum64()
}

func (w *Rows) header(info transcript.Info, lacks string) {
	w.Raw(`{"` + extractKey + `":`).Quoted(info.Format)
	for _, member := range [][2]string{{"agent", info.Agent}, {"id", info.ID}, {"title", info.Title}, {"mode", info.Mode}, {"project", info.Project}, {"lacks", lacks}} {
		w.Raw(",").Quoted(member[0]).Raw(":").Quoted(member[1])
	}
	w.Raw(`,"titleFromPrompt":` + strconv.FormatBool(info.TitleFromPrompt))
	w.Raw(`,"created":`).Int(int64(info.Created)).Raw(`,"updated":`).Int(int64(info.Updated)).Raw("}\n")
}

func readHeader(file *source.File) (header scan.Value, end int64) {
	header, _ = scan.At(file, 0) // a fault leaves it Missing, and the checksum wrong
	if header.Exists() {
		end = header.End()
	}
	return header, end
}

func infoOf(header scan.Value) transcript.Info {
	text := func(key string) string { return header.Get(key).String() }
	return transcript.Info{
		Format: text(extractKey), Agent: text("agent"), ID: text("id"), Mode: text("mode"), Project: text("project"),
		Title: text("title"), TitleFromPrompt: header.Get("titleFromPrompt").Bool(),
		Created: transcript.Time(header.Get("created").Int().OrZero()), Updated: transcript.Time(header.Get("updated").Int().OrZero()),
	}
}

func isWhole(extract *source.File) bool {
	sum, end := xxh3.New(), extract.Size()-trailerSize
	_, err := io.CopyBuffer(sum, io.NewSectionReader(extract, 0, max(end, 0)), make([]byte, flushSize))
	return err == nil && string(bytesAt(extract, end, int(trailerSize))) == fmt.Sprintf(trailer, sum.Sum64())
}

// body is an extract without its checksum.
type body struct {
	*source.File
	end int64
}

func (b body) ReadAt(p []byte, off int64) (int, error) {
	return io.NewSectionReader(b.File, 0, max(b.end, 0)).ReadAt(p, off)
}

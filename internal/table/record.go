package table

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/rundown/rundown/internal/jsonout"
	"github.com/rundown/rundown/renderer/lazy"
	"github.com/rundown/rundown/renderer/opt"
)

// A Record is a line of a table for programs. The CSV and the JSON are made of the same ones.
type Record []Field

// Field is a member of a Record.
type Field struct {
	Name string
	// Value is a string, a []string, a bool, an opt.Float or a Record. What is not reported is nil.
	Value any
}

// Get returns the value of a field, or nil.
func (r Record) Get(name string) any {
	for _, field := range r {
		if field.Name == name {
			return field.Value
		}
	}
	return nil
}

// Figure returns the value of a field that is a number.
func (r Record) Figure(name string) opt.Float {
	figure, _ := r.Get(name).(opt.Float)
	return figure
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// number drops the digits that only come from adding binary fractions.
func number(n opt.Float) string {
	value, known := n.Get()
	if !known || math.IsInf(value, 0) || math.IsNaN(value) {
		return ""
	}
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 13, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func writeValue(w *jsonout.Writer, value any) {
	switch v := value.(type) {
	case string:
		w.String(v)
	case bool:
		w.Bool(v)
	case opt.Float:
		w.Value(jsonout.ValueOf(lazy.Literal(cmp.Or(number(v), "null")).AsJSON()))
	case []string:
		w.Array(func() {
			for _, name := range v {
				w.String(name)
			}
		})
	case Record:
		w.Object(func() {
			for _, field := range v {
				writeValue(w.Key(field.Name), field.Value)
			}
		})
	default:
		w.Null()
	}
}

// writeJSON writes {"rows": […], "total": {…}}, a row at a time.
func writeJSON(out io.Writer, rows iter.Seq[Record], total Record) error {
	buffered := bufio.NewWriter(out)
	w := jsonout.Indented(buffered)
	w.Object(func() {
		w.Key("rows").Array(func() {
			for record := range rows {
				writeValue(w, record)
				if w.Err() != nil {
					return
				}
			}
		})
		writeValue(w.Key("total"), total)
	})
	return cmp.Or(w.Close(), buffered.Flush())
}

// writeCSV takes its headings from model, so that there are some when there are no rows.
func writeCSV(out io.Writer, rows iter.Seq[Record], model Record) error {
	w := bufio.NewWriter(out)
	line := func(cells []string) error {
		_, err := w.WriteString(strings.Join(cells, ",") + "\n")
		return err
	}
	_ = line(appendHeadings(nil, model, "")) // the writer keeps its error
	var cells []string
	for record := range rows {
		cells = appendCells(cells[:0], record)
		if err := line(cells); err != nil {
			return err
		}
	}
	return w.Flush()
}

func appendHeadings(headings []string, record Record, prefix string) []string {
	for _, field := range record {
		if inner, nested := field.Value.(Record); nested {
			headings = appendHeadings(headings, inner, field.Name+"_")
		} else {
			headings = append(headings, prefix+field.Name)
		}
	}
	return headings
}

func appendCells(cells []string, record Record) []string {
	for _, field := range record {
		switch v := field.Value.(type) {
		case string:
			cells = append(cells, textCell(v))
		case []string:
			cells = append(cells, textCell(strings.Join(v, "|")))
		case bool:
			cells = append(cells, strconv.FormatBool(v))
		case opt.Float:
			cells = append(cells, number(v))
		case Record:
			cells = appendCells(cells, v)
		default:
			cells = append(cells, "")
		}
	}
	return cells
}

// textCell puts an apostrophe before what a spreadsheet would run as a formula. It
// quotes more than encoding/csv does, as many spreadsheets split at semicolons and tabs.
func textCell(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\ufffd"), "\ufffd")
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 || strings.IndexAny(text, "\t\r") == 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

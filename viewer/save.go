package viewer

import (
	"context"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/rundown/rundown/renderer"
	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/secrets"
	"github.com/rundown/rundown/renderer/share"
	"github.com/rundown/rundown/viewer/markup"
)

// optionsOf reads the export dialog's form, with the data of the button that was pressed.
func (v *Viewer) optionsOf(form url.Values) (o renderer.Options, err error) {
	o.Format, o.Full, o.Shell = form.Get("export"), form.Has("full"), v.host.Shell
	if form.Has("turn") {
		if o.Turn, _ = strconv.Atoi(form.Get("turn")); o.Turn == 0 {
			o.Turn = -1 // out of range, where 0 would mean every turn
		}
	}
	o.HideThinking = v.reading != nil && v.reading.view.Settings.HideThinking
	o.Share = share.Options{KeepSecrets: form.Has("keep-secrets"), NoThinking: form.Has("no-thinking"), NoToolOutput: form.Has("no-tool-output")}
	for line := range strings.Lines(form.Get("redact")) {
		if line = strings.TrimSpace(line); line != "" {
			o.Share.Redact = append(o.Share.Redact, line)
		}
	}
	o.Share.Turns, err = share.ParseRange(form.Get("turns"))
	return o, err
}

// paced lets the page's messages in while an export is written.
type paced struct {
	io.Writer
	v    *Viewer
	ctx  context.Context
	size int64
}

func (p *paced) Write(data []byte) (int, error) {
	if err := p.v.pace(p.ctx); err != nil {
		return 0, err
	}
	p.size += int64(len(data))
	return p.Writer.Write(data)
}

// whenReady waits for the shown session to be read, and returns nil if it never is.
func (v *Viewer) whenReady() *reading {
	for v.state == "loading" {
		v.yield()
	}
	if v.reading == nil || !v.reading.ready {
		return nil
	}
	return v.reading
}

func (v *Viewer) save(encoded string) {
	form, _ := url.ParseQuery(encoded) // the page encoded it
	v.previewing.stop()
	o, err := v.optionsOf(form)
	ctx := context.Background()
	var s *renderer.Session
	if e := v.entry(form.Get("session")); err == nil && e != nil {
		if s, err = v.read(ctx, e); err == nil {
			defer func() { _ = s.Close() }() // nothing was written to it
		}
	} else if r := v.whenReady(); r != nil {
		s, ctx = r.session, r.ctx
	}
	if err == nil && s != nil {
		err = v.download(ctx, s, o)
	}
	if err != nil && ctx.Err() == nil {
		v.failure = "Nothing was saved: " + sentence(err)
		v.exportPreview = markup.F(`<p class="warning">%s</p>`, v.failure)
	}
}

func (v *Viewer) download(ctx context.Context, s *renderer.Session, o renderer.Options) error {
	v.saving++
	defer func() { v.saving-- }()
	file := v.host.NewDownload()
	saved, err := renderer.ExportFile(&paced{Writer: file, v: v, ctx: ctx}, s, o)
	if err == nil {
		file.Save(saved.Name, saved.MediaType)
		v.update.Toast = "Saved " + saved.Name
	}
	return err
}

// previewExport runs an export to nowhere, to learn its size and its secrets.
func (v *Viewer) previewExport(encoded string) {
	r := v.whenReady()
	if r == nil {
		return
	}
	ctx := v.previewing.restart(r.ctx)
	form, _ := url.ParseQuery(encoded) // the page encoded it
	o, err := v.optionsOf(form)
	var found []secrets.Finding
	o.Replaced = func(findings []secrets.Finding) { found = findings }
	nowhere := &paced{Writer: io.Discard, v: v, ctx: ctx}
	var saved renderer.Saved
	if err == nil {
		v.exportPreview = `<p class="facts">Working out the size and looking for secrets…</p>`
		v.flush()
		v.saving++
		saved, err = renderer.ExportFile(nowhere, r.session, o)
		v.saving--
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		v.exportPreview = markup.F(`<p class="warning">%s</p>`, sentence(err))
	default:
		v.exportPreview = drawPreview(saved, nowhere.size, found, saved.Verbatim || o.Share.KeepSecrets)
	}
}

const listedSecrets = 8

func drawPreview(saved renderer.Saved, size int64, found []secrets.Finding, keepsSecrets bool) markup.HTML {
	var b markup.Builder
	b.F(`<p><strong>%s</strong> · %s</p>`, saved.Name, phrase.Size(size))
	switch {
	case keepsSecrets:
		b.Raw(`<p class="warning">Not scrubbed: any secrets in the session are in this file.</p>`)
	case len(found) == 0:
		b.Raw(`<p>No secrets were recognised.</p>`)
	}
	if len(found) > 0 {
		b.F(`<p>%s will be replaced:</p><ul>`, phrase.Count(len(found), "secret"))
		for _, finding := range found[:min(len(found), listedSecrets)] {
			b.F(`<li>%s <code>%s</code></li>`, finding.Kind, finding.Hint)
		}
		if len(found) > listedSecrets {
			b.F(`<li>and %d more</li>`, len(found)-listedSecrets)
		}
		b.Raw(`</ul>`)
	}
	return b.HTML()
}

func drawFormats() markup.HTML {
	var scrubbed, verbatim markup.Builder
	for _, f := range renderer.Exports {
		list := &scrubbed
		if f.Verbatim {
			list = &verbatim
		}
		list.F(`<button type="button" data-export="%s">%s</button>`, f.Name, f.Label)
		if f.Name == "md" {
			list.F(`<button type="button" data-export="md" data-full>%s, nothing cut</button>`, f.Label)
		}
	}
	return markup.F(`<h3>Save as</h3><div class="choices">%s</div><h3>Verbatim, not scrubbed</h3><div class="choices">%s`+
		`<span class="one-turn"><button type="button" data-export="md" data-turn="">One turn in full</button>`+
		`<input id="one-turn" type="number" min="1" value="1" aria-label="Turn number"></span></div>`, scrubbed.HTML(), verbatim.HTML())
}

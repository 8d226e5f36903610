package firstscreen

import (
	"regexp"
	"strings"

	"github.com/rundown/rundown/internal/draw/markup"
)

// Each region stands between these, so that it can be taken out again. Drawn HTML holds no comment.
const (
	regionStart = "<!--first-->"
	regionEnd   = "<!--/first-->"
)

// Into returns the viewer's page with this screen in place of any that it has. It comes in
// parts, as joining them would copy megabytes.
func (s Screen) Into(page string) []string {
	at := strings.Index(page, "<script")
	if at < 0 {
		return []string{page}
	}
	state, title := markup.HTML(`"idle"`), "Rundown"
	if s.regions != nil {
		state, title = `"loading" data-first `+s.mode, s.title+" · Rundown"
	}
	parts := regexp.MustCompile(`(?s)` + regionStart + `.*?` + regionEnd + `|<html lang="en" data-state=[^>]*>|<title>[^<]*| id="[a-z-]+"[^<>]*>`)
	head := parts.ReplaceAllStringFunc(page[:at], func(part string) string {
		switch {
		case strings.HasPrefix(part, regionStart):
			return ""
		case strings.HasPrefix(part, "<html"):
			return string(markup.F(`<html lang="en" data-state=%s>`, state))
		case strings.HasPrefix(part, "<title>"):
			return string(markup.F(`<title>%s`, title))
		}
		if html := s.regions[strings.Split(part, `"`)[1]]; html != "" {
			return part + regionStart + string(html) + regionEnd
		}
		return part
	})
	return []string{head, page[at:]}
}

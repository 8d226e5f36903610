//go:build bundled

package sitefiles

import (
	"embed"
	"io/fs"
)

// The folder exists only in the builder's -overlay, so the source tree stays clean.
//
//go:embed files
var embedded embed.FS

func load(string) (fs.FS, error) {
	return fs.Sub(embedded, "files")
}

// As a string it is stored once with the folder, and read without a copy.
//
//go:embed files/assets/rundown-*.html
var page string

func loadPage(string) (string, error) { return page, nil }

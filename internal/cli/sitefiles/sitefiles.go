// Package sitefiles gives a program the built viewer.
//
// The builder compiles the site into the programs it makes (the "bundled" build tag).
// A binary from plain `go install` has none, so its first call runs the builder on
// that binary's own source and keeps the result in the user's cache folder.
package sitefiles

import "io/fs"

// Site returns the files of dist/site. If they have to be built, which is announced
// on standard error, the page reports the given version: pass renderer.Version.
func Site(version string) (fs.FS, error) {
	return load(version)
}

// Page returns dist/rundown.html, the shell of an HTML export. See Site for version.
func Page(version string) (string, error) {
	return loadPage(version)
}

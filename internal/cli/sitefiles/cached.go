//go:build !bundled

package sitefiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/rundown/rundown/site"
)

const modulePath = "github.com/rundown/rundown"

func load(version string) (fs.FS, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	key, err := cacheKey()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "rundown", key)
	if !exists(dir, site.Index) {
		fmt.Fprintf(os.Stderr, "rundown: building the viewer, once, into %s\n", dir)
		if err := build(dir, version); err != nil {
			return nil, fmt.Errorf("this binary has no viewer inside, and building it (which needs Go) failed: %w", err)
		}
	}
	return os.DirFS(dir), nil
}

func loadPage(version string) (string, error) {
	files, err := load(version)
	if err != nil {
		return "", err
	}
	names, _ := fs.Glob(files, site.Assets+"rundown-*.html") // the pattern is valid
	if len(names) != 1 {
		return "", errors.New("the built site does not hold the single-file viewer")
	}
	page, err := fs.ReadFile(files, names[0])
	return string(page), err
}

// installedVersion is the version that `go install` fetched, or empty for a checkout.
func installedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == modulePath && info.Main.Sum != "" {
		return info.Main.Version
	}
	return ""
}

func cacheKey() (string, error) {
	if version := installedVersion(); version != "" {
		return version, nil
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	return "devel-" + site.Fingerprint(program), err
}

// build renames a finished site into place, so dir is never seen half-written.
func build(dir, version string) error {
	source, err := sourceDir()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), "building-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if _, err := runGo(source, "run", "./cmd/build", "-out", scratch, "-version", version, "site"); err != nil {
		return err
	}
	if exists(dir, site.Index) {
		return nil // another process finished first
	}
	if err := os.RemoveAll(dir); err != nil { // what a cache cleaner left of it
		return err
	}
	return os.Rename(filepath.Join(scratch, "site"), dir)
}

// sourceDir finds the source of this binary: where it was compiled, or else a download.
func sourceDir() (string, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	if root := filepath.Join(thisFile, "..", "..", "..", ".."); filepath.IsAbs(root) && exists(root, "go.mod") {
		return root, nil
	}
	version := installedVersion()
	if version == "" {
		return "", errors.New("its source is gone; build it with ./build.sh")
	}
	answer, err := runGo("", "mod", "download", "-json", modulePath+"@"+version)
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, answer)
	}
	var module struct{ Dir string }
	err = json.Unmarshal(answer, &module)
	return module.Dir, err
}

func runGo(dir string, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GOWORK=off", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	command.Stderr = os.Stderr
	return command.Output()
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rundown/rundown/renderer"
)

const module = "github.com/rundown/rundown/"

// A rule forbids the packages at or below from to import those at or below never.
type rule struct{ from, never, except string }

var rules = []rule{
	{from: "renderer viewer", never: "syscall/js net/http os/exec encoding/json text/template html/template wasm cmd internal site"},
	{from: "renderer", never: "viewer"},
	{from: "wasm", never: "cmd internal site"},
	{from: "internal site", never: "cmd wasm"},
	{from: "renderer/source renderer/scan renderer/lazy renderer/opt", never: "renderer", except: "renderer/lazy renderer/opt"},
	{from: "renderer/transcript", never: "renderer", except: "renderer/lazy renderer/opt renderer/transcript"},
	{from: "renderer/format", never: "renderer/layout renderer/export renderer/share renderer/safehtml renderer/highlight renderer/htmltext"},
	{from: "renderer/layout", never: "renderer/format renderer/source renderer/export renderer/safehtml renderer/highlight renderer/htmltext html"},
	{from: "renderer/export renderer/share renderer/insight renderer/compare", never: "renderer/format renderer/source"},
	{from: "renderer viewer wasm cmd internal site", never: "github.com/gomarkdown github.com/microcosm-cc/bluemonday"},
}

// exempt are the packages that a rule is about, or that only tests import.
func exempt(pkg, imported string) bool {
	return strings.HasSuffix(pkg, "test") || pkg == "renderer/safehtml" && strings.HasPrefix(imported, "github.com/")
}

// sharedDecoders read shapes that several formats store, and are no formats themselves.
const sharedDecoders = "renderer/format/openai renderer/format/anthropic renderer/format/internal"

func within(name, roots string) bool {
	return slices.ContainsFunc(strings.Fields(roots), func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

func forbidden(pkg, imported string) bool {
	if exempt(pkg, imported) {
		return false
	}
	if imported == "renderer" && strings.HasPrefix(pkg, "renderer/") {
		return true
	}
	if within(pkg, "renderer/format") && strings.HasPrefix(imported, "renderer/format/") {
		return pkg == "renderer/format" || !within(imported, sharedDecoders)
	}
	return slices.ContainsFunc(rules, func(r rule) bool {
		return within(pkg, r.from) && within(imported, r.never) && !within(imported, r.except)
	})
}

// eachSource visits every Go file but the tests, whatever its build tags.
func eachSource(t *testing.T, visit func(name string, file *ast.File)) {
	root, seen := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if base := entry.Name(); entry.IsDir() && name != "." && (base[0] == '.' || base == "node_modules" || base == "dist") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.SkipObjectResolution)
		if seen++; err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("read %d files: %v", seen, err)
	}
}

func TestImportsPointAgainstTheFlow(t *testing.T) {
	eachSource(t, func(name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if forbidden(path.Dir(name), strings.TrimPrefix(imported, module)) {
				t.Errorf("%s must not import %s", name, imported)
			}
		}
	})
}

func TestTheRulesBite(t *testing.T) {
	for _, pair := range []string{
		"renderer viewer/search", "renderer/export/raw net/http", "viewer syscall/js", "renderer/source renderer/format",
		"renderer/format/codex renderer/format/pi", "renderer/export/atif renderer/format/atif", "renderer/layout renderer/safehtml",
		"viewer/payload github.com/gomarkdown/markdown", "renderer/transcript renderer/layout", "renderer/layout renderer",
	} {
		if pkg, imported, _ := strings.Cut(pair, " "); !forbidden(pkg, imported) {
			t.Errorf("%s may import %s", pkg, imported)
		}
	}
}

// Only readers know formats, and the layout emits no markup.
func TestLiteralsStayInTheirLayer(t *testing.T) {
	var names []string
	for _, f := range renderer.Formats {
		// Some names are also those of exports, or ordinary keys.
		if !slices.Contains([]string{"atif", "pack", "messages"}, f.Name) {
			names = append(names, f.Name)
		}
	}
	eachSource(t, func(name string, file *ast.File) {
		if strings.HasSuffix(path.Dir(name), "test") || !within(name, "renderer/source renderer/transcript renderer/layout renderer/export viewer wasm") {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				if slices.Contains(names, text) {
					t.Errorf("%s names the format %s", name, text)
				}
				if within(name, "renderer/layout") && (strings.Contains(text, "</") || strings.Contains(text, "```")) {
					t.Errorf("%s holds the markup %q", name, text)
				}
			}
			return true
		})
	})
}

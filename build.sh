#!/bin/sh
# Builds, checks and measures Rundown. Building needs only Go.
set -eu
cd "$(dirname "$0")"

usage() {
	cat <<'TEXT'
usage: ./build.sh [command]
  (none)    the command, the page, the site, the worker and an archive, in dist/
  page      only dist/rundown.html
  release   all of dist/, with archives for Linux, macOS and Windows
  lint      linters and type checks
  test      lint, then the Go tests and the browser tests
  test-wasm only the tests of the code that reads files, as the page's WebAssembly
  bench     the speed table; further arguments go to cmd/bench
TEXT
}

step() {
	printf '\n== %s\n' "$*" >&2
	"$@"
}

lint() {
	step golangci-lint run ./...
	step go vet ./...
	step env GOOS=js GOARCH=wasm go vet ./wasm/... ./cmd/worker/...
	step env GOOS=js GOARCH=wasm golangci-lint run ./wasm/... ./cmd/worker/...
	step npm run --silent lint
}

# The builder rewrites the module's code, so the code that does most of the page's work is tested after that too.
test_as_wasm() {
	go build -o .tools/bin/wasmtest ./cmd/wasmtest
	# The rewrite needs the functions' names, which go test strips by default.
	step env GOOS=js GOARCH=wasm go test -short -vet=off -ldflags=-s=false -exec "'$PWD/.tools/bin/wasmtest'" \
		./internal/scan ./internal/unescape ./internal/vector ./internal/reader/...
}

# Nothing here uses C, so no C compiler is needed.
export CGO_ENABLED=0
. scripts/tools.sh
command=${1:-all}
[ $# -eq 0 ] || shift
case $command in
all | page | release)
	go run ./cmd/build "$@" "$command"
	;;
lint)
	need_npm_packages
	need_golangci_lint
	lint
	;;
test)
	need_npm_packages
	need_golangci_lint
	need_programs chromium firefox webkit xvfb sqlite3
	want_duckdb
	step go run ./cmd/build
	lint
	step go test ./...
	test_as_wasm
	step npm run --silent e2e
	;;
test-wasm)
	test_as_wasm
	;;
bench)
	need_npm_packages
	need_programs chromium ripgrep
	go run ./cmd/build
	go run ./cmd/bench "$@"
	;;
help | -h | --help)
	usage
	;;
*)
	usage >&2
	exit 2
	;;
esac

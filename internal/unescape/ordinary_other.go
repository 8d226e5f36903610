//go:build !amd64

package unescape

import "runtime"

const hasVectors = runtime.GOARCH == "wasm"

// copyOrdinary is described in ordinary_amd64.go. In the page, the builder gives it a body with
// vector instructions: see internal/dist/kernels.
//
//go:noinline
func copyOrdinary(_ *byte, _ []byte, _ *[8]uint8) (read, written int) { return 0, 0 }

package unescape

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// copyOrdinary decodes the start of stored, which must not be inside an escape, into dst, which
// is no shorter. It passes only plain bytes and the escapes \" \\ \/ \n \r and \t, and may stop
// anywhere between them, so Append alone decides what is valid. It may write past what it counts.
//
//go:noescape
func copyOrdinary(dst *byte, stored []byte, kept *[8]uint8) (read, written int)

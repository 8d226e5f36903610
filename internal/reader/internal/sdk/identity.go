package sdk

import (
	"fmt"
	"hash/fnv"

	"github.com/rundown/rundown/internal/build"
	"github.com/rundown/rundown/internal/scan"
)

// Identify derives a conversation's id from the start of each message. The first
// prompt alone would not do: runs of one task share it.
func Identify(messages scan.Value) string { return fmt.Sprintf("%016x", digest(messages, 0)) }

// UniqueID returns an id for a step that has no time, unless it is short enough to be a counter.
func UniqueID(id scan.Value) string {
	if !build.IsUniqueID(id.Bytes()) {
		return ""
	}
	return id.String()
}

// DigestedElements is how many of each list's elements decide an id.
const DigestedElements = 256

const (
	digestedBytes = 64
	digestedDepth = 5
	mixer         = 0x9e3779b97f4a7c15
)

// digest does not depend on how JSON is spelled, or on the order of keys.
func digest(v scan.Value, depth int) (sum uint64) {
	if v.Kind() == scan.String {
		return checksum([]byte(v.Head(digestedBytes)))
	} else if depth == digestedDepth {
		return 0
	}
	for key, member := range v.Members() {
		sum += (checksum(key) | 1) * digest(member, depth+1)
	}
	count := 0
	for element := range v.Elements() {
		count++
		if count > DigestedElements {
			break
		}
		sum = (sum ^ digest(element, depth+1)) * mixer
	}
	return sum
}

func checksum(text []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(text) // it never fails
	return hash.Sum64()
}

package builder

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
)

// notInlined are the packages that work only on what is on screen, or that are linked in
// and hardly run. Inlining costs them size and buys no speed that a user would see.
// Readers must stay off this list: without inlining, their loops allocate.
var notInlined = []string{
	modulePath + "/viewer/...",
	modulePath + "/renderer/compare",
	modulePath + "/renderer/safehtml",
	"github.com/aymerick/...",
	"github.com/gomarkdown/...",
	"github.com/gorilla/...",
	"github.com/microcosm-cc/...",
	"golang.org/x/net/...",
	"archive/...",
	"encoding/json",
	"log",
	"net/...",
	"regexp/...",
}

// compileModule returns the page's WebAssembly, gzipped.
func (b Build) compileModule() ([]byte, error) {
	var flags []string
	for _, pattern := range notInlined {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	// The last match wins. Search goes through the whole session.
	flags = append(flags, "-gcflags="+modulePath+"/viewer/search=")
	module, err := b.compile("./wasm", wasm, flags...)
	if err != nil {
		return nil, err
	}
	if module, err = joinData(module); err != nil {
		return nil, err
	}
	return gzipped(module, gzip.BestCompression), nil
}

// From the WebAssembly binary format.
const (
	preambleSize = 8 // the magic number and the version
	dataSection  = 11
	segmentStart = "\x00\x41" // active, in memory 0, at i32.const ...
	addressEnd   = "\x0b"
)

var errLayout = errors.New("the linker's WebAssembly is not laid out as the builder expects")

// joinData rewrites a module's data as one segment that gives the same memory. The linker
// cuts it into 100,000 to skip runs of zeros, but zeros compress and addresses do not.
func joinData(module []byte) ([]byte, error) {
	in := cursor{rest: module}
	out := append([]byte(nil), in.take(preambleSize)...)
	for len(in.rest) > 0 {
		id := in.take(1)[0]
		section := in.take(in.number())
		if id == dataSection {
			memory, err := initialMemory(section)
			if err != nil {
				return nil, err
			}
			section = appendSized([]byte("\x01"+segmentStart+"\x00"+addressEnd), memory)
		}
		out = appendSized(append(out, id), section)
	}
	return out, in.err
}

func initialMemory(section []byte) ([]byte, error) {
	in := cursor{rest: section}
	var memory []byte
	for count := in.number(); count > 0 && in.err == nil; count-- {
		in.expect(segmentStart)
		address := in.number()
		in.expect(addressEnd)
		data := in.take(in.number())
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	return memory, in.err
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

// cursor reads a module. After an error it has nothing left.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) fail() { c.rest, c.err = nil, errLayout }

func (c *cursor) take(size int) []byte {
	if size > len(c.rest) {
		c.fail()
		return nil
	}
	taken := c.rest[:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *cursor) expect(text string) {
	if string(c.take(len(text))) != text {
		c.fail()
	}
}

// number reads LEB128. An address is signed, but never negative, so it reads the same.
func (c *cursor) number() int {
	value, size := binary.Uvarint(c.rest)
	if size <= 0 {
		c.fail()
		return 0
	}
	c.rest = c.rest[size:]
	return int(value)
}

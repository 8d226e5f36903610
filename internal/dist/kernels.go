package dist

import (
	"embed"
	"encoding/binary"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Go 1.26 cannot write WebAssembly's vector instructions. So the page's few hottest loops are
// written out in WebAssembly's text format, and each replaces the body of a Go function that
// does the same. `./build.sh test-wasm` holds them to plain loops.
//
//go:embed kernels/*.wat
var kernelFiles embed.FS

// linkedPrefix is how the linker spells the start of this module's function names.
var linkedPrefix = strings.ReplaceAll(modulePath, "/", "_") + "_"

// kernels returns the bodies by function name, without linkedPrefix.
func kernels() (map[string][]byte, error) {
	paths, err := fs.Glob(kernelFiles, "kernels/*")
	bodies := map[string][]byte{}
	for _, path := range paths {
		text, _ := kernelFiles.ReadFile(path) // it was just listed
		a := assembler{tokens: token.FindAllString(comment.ReplaceAllString(string(text), ""), -1)}
		name, body := a.function()
		if a.err != nil {
			return nil, fmt.Errorf("%s: %w", path, a.err)
		}
		bodies[name] = body
	}
	return bodies, err
}

var (
	comment = regexp.MustCompile(`;;.*`)
	token   = regexp.MustCompile(`[()]|[^()\s]+`)
)

// encodings are those of the instructions and types that the kernels use.
var encodings = map[string]string{
	"i32": "\x7f", "v128": "\x7b",
	"block": "\x02\x40", "loop": "\x03\x40", "then": "\x04\x40", "if": "", "br": "\x0c", "br_if": "\x0d", "return": "\x0f", "select": "\x1b",
	"local.get": "\x20", "local.set": "\x21", "local.tee": "\x22", "global.get": "\x23", "global.set": "\x24",
	"i32.load": "\x28\x00", "i32.load8_u": "\x2d\x00", "i64.store": "\x37\x00", "i32.store8": "\x3a\x00", "v128.load": "\xfd\x00\x00", "v128.store": "\xfd\x0b\x00",
	"i32.const": "\x41", "i64.const": "\x42", "v128.const": "\xfd\x0c",
	"i32.eqz": "\x45", "i32.eq": "\x46", "i32.ne": "\x47", "i32.lt_u": "\x49", "i32.ge_u": "\x4f", "i32.ctz": "\x68", "i32.popcnt": "\x69",
	"i32.add": "\x6a", "i32.sub": "\x6b", "i32.and": "\x71", "i32.or": "\x72", "i32.xor": "\x73", "i32.shl": "\x74", "i32.shr_u": "\x76",
	"i32.wrap_i64": "\xa7", "i64.extend_i32_u": "\xad",
	"i8x16.swizzle": "\xfd\x0e", "i8x16.splat": "\xfd\x0f", "i8x16.eq": "\xfd\x23", "i8x16.lt_u": "\xfd\x26", "i8x16.bitmask": "\xfd\x64",
	"v128.and": "\xfd\x4e", "v128.xor": "\xfd\x51", "v128.bitselect": "\xfd\x52", "i16x8.splat": "\xfd\x10", "v128.any_true": "\xfd\x53", "i16x8.shr_u": "\xfd\x8d\x01",
}

// assembler reads one function in the folded text format. A browser validates the result.
type assembler struct {
	tokens         []string
	locals, labels []string
	err            error
}

func (a *assembler) peek(i int) string {
	if i >= len(a.tokens) {
		return ")"
	}
	return a.tokens[i]
}

func (a *assembler) next() string {
	first := a.peek(0)
	a.tokens = a.tokens[min(1, len(a.tokens)):]
	return first
}

func (a *assembler) encoding(name string) string {
	encoded, isKnown := encodings[name]
	if !isKnown {
		a.err = fmt.Errorf("%s is not in encodings", name)
	}
	return encoded
}

func (a *assembler) function() (name string, body []byte) {
	name, a.tokens = strings.TrimPrefix(a.peek(2), "$"), a.tokens[3:]
	body = []byte{0} // how many locals there are
	for ; a.peek(1) == "param" || a.peek(1) == "local"; a.tokens = a.tokens[5:] {
		a.locals = append(a.locals, a.peek(2))
		if a.peek(1) == "local" {
			body[0]++
			body = append(append(body, 1), a.encoding(a.peek(3))...)
		}
	}
	return name, append(a.list(body), opEnd)
}

// list appends the instructions up to a closing bracket.
func (a *assembler) list(out []byte) []byte {
	for a.next() == "(" {
		name := a.next()
		switch name {
		case "block", "loop", "then":
			label := ""
			if name != "then" {
				label = a.next()
			}
			a.labels = slices.Insert(a.labels, 0, label)
			out = append(a.list(append(out, a.encoding(name)...)), opEnd)
			a.labels = a.labels[1:]
		default:
			immediates := a.immediates(name)
			out = append(append(a.list(out), a.encoding(name)...), immediates...)
		}
	}
	return out
}

func (a *assembler) immediates(name string) (out []byte) {
	for a.peek(0) != "(" && a.peek(0) != ")" {
		word := strings.TrimPrefix(a.next(), "offset=")
		number, err := strconv.ParseInt(word, 0, 64)
		switch index := max(slices.Index(a.locals, word), slices.Index(a.labels, word)); {
		case word == "i64x2":
		case index >= 0:
			out = append(out, byte(index))
		case err != nil:
			a.err = err
		case name == "v128.const":
			out = binary.LittleEndian.AppendUint64(out, uint64(number))
		default:
			out = appendSigned(out, number)
		}
	}
	if out == nil && (strings.Contains(name, ".load") || strings.Contains(name, ".store")) {
		return []byte{0} // its offset
	}
	return out
}

package pack

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/rundown/rundown/renderer/phrase"
	"github.com/rundown/rundown/renderer/transcript"
)

// Pack is an open pack, of which only the directory has been read.
type Pack struct {
	directory directory
	body      *body
	extent    Extent
}

// Open reads the directory of the pack that is the size bytes of file.
func Open(file io.ReaderAt, size int64) (*Pack, error) {
	var opening [openingSize]byte
	if err := readAt(file, opening[:], 0); err != nil {
		return nil, err
	}
	switch version := binary.LittleEndian.Uint32(opening[len(magic):]); {
	case !Is(opening[:]) || version == 0:
		return nil, damaged("it does not start as a pack does")
	case version > Version:
		return nil, fmt.Errorf("%w (pack version %d; this one reads up to %d), so update Rundown to open it", ErrNewer, version, Version)
	case size < int64(openingSize+closingSize):
		return nil, ErrCutOff
	}
	var closing [closingSize]byte
	end := size - int64(closingSize)
	if err := readAt(file, closing[:], end); err != nil {
		return nil, err
	}
	if !Is(closing[closingSize-len(magic):]) {
		return nil, ErrCutOff
	}
	length := int64(binary.LittleEndian.Uint32(closing[:]))
	if length > min(maxDirectory, end-int64(openingSize)) {
		return nil, damaged("its directory has an impossible length")
	}
	stored := make([]byte, length)
	if err := readAt(file, stored, end-length); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(stored) != binary.LittleEndian.Uint32(closing[4:]) {
		return nil, damaged("its directory fails its checksum")
	}
	p := &Pack{extent: Extent{size: size}}
	_, err := p.directory.UnmarshalMsg(stored)
	if err != nil {
		return nil, damaged("its directory cannot be read (%v)", err)
	}
	p.body, err = newBody(file, &p.directory, end-length)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Updated returns the session's last time, as it was when it was packed.
func (p *Pack) Updated() transcript.Time { return transcript.Time(p.directory.Header.Updated) }

// checkedAtOnce is how much of a pack has its checksums tested on opening, which
// is all of most. Every block is tested again whenever it is read.
const checkedAtOnce = 4 << 20

// Session reads the session. Its texts stay in the file; fail is told of any
// error that is met in reading one later. progress, if set, is given the session
// so far after each turn, and stops the reading by returning an error.
func (p *Pack) Session(fail func(error), progress func(s *transcript.Session, done float64) error) (*transcript.Session, error) {
	if p.directory.Members > 0 {
		return nil, damaged("it holds a bundle where a session belongs")
	}
	p.body.fail = fail
	for i := 0; i < len(p.body.starts) && p.body.starts[i] < checkedAtOnce; i++ {
		if err := p.body.check(i); err != nil {
			return nil, err
		}
	}
	dir := &p.directory
	model, err := p.body.append(make([]byte, 0, dir.Model), dir.Texts, int(dir.Model))
	if err != nil {
		return nil, err
	}
	d := &modelDecoder{rest: model, body: p.body, textEnd: dir.Texts, records: map[uint32]*heldRecord{}}
	s := dir.Header.session()
	s.Notes = dir.Header.notes(dir.Notes)
	if progress != nil {
		d.afterTurn = func(main *transcript.Agent) error {
			s.Main = main
			return progress(s, 1-float64(len(d.rest))/float64(len(model)))
		}
	}
	s.Main = d.agent(0)
	for range d.upTo(dir.Header.Detached) {
		s.Detached = append(s.Detached, d.agent(1))
	}
	s.Files = d.files(dir.Header.Files)
	d.require(len(d.rest) == 0 && len(d.records) == 0 && d.textAt == d.textEnd, "its parts do not add up")
	if d.err != nil {
		return nil, d.err
	}
	if dir.Secrets > 0 {
		s.Omitted = append(s.Omitted, fmt.Sprintf("Scrubbed when it was packed: %s replaced.", phrase.Count(dir.Secrets, "secret")))
	}
	s.Derive()
	return s, nil
}

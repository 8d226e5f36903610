package sqlite

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

const (
	headerSize   = 100
	journalMagic = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"
	// cacheSize bounds the b-tree pages that a snapshot keeps.
	cacheSize = 4 << 20
)

// snapshot reads the pages of the database as of its last commit when the
// snapshot was taken, for as long as no writer overwrites them.
type snapshot struct {
	db            *DB
	ctx           context.Context
	main, walFile File
	wal           *wal

	pageSize int
	usable   int // of a page, without the bytes reserved at its end
	usesWAL  bool
	utf16    binary.ByteOrder // nil for UTF-8

	tables  func() map[string]*definition
	grouped map[[2]string]map[string][]int64 // by table and column; see groups

	// A search looks at many cells and keeps none, so these are used again.
	probe       cell
	probeFields []field
	latest      [251]uint16 // where the last search of a page ended, by its number; only a guess
	// One buffer serves for every overflow page, and holds one of this payload's.
	overflow   []byte
	overflowOf *payload

	ahead readAhead

	used   map[uint32]use
	cache  map[uint32]cached
	closed bool
	err    error
}

// use is what is remembered of a page that was read.
type use struct {
	sum  uint32
	from link
}

type cached struct {
	page []byte
	from link
}

// link is a pointer to a page: the page and the slot that hold it. That of a root is zero.
type link struct {
	page uint32
	slot int32
}

func isPageSize(n int) bool { return n >= 512 && n <= 65536 && n&(n-1) == 0 }

func (db *DB) snapshot(ctx context.Context) (*snapshot, error) {
	s := &snapshot{db: db, ctx: ctx, wal: &wal{}, used: map[uint32]use{}, cache: map[uint32]cached{}, grouped: map[[2]string]map[string][]int64{}}
	s.tables = sync.OnceValue(s.readSchema)
	if err := s.open(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) open() error {
	if err := s.checkJournal(); err != nil {
		return err
	}
	main, err := s.db.open("")
	if err != nil {
		return err
	}
	s.main = main
	if err := s.openWAL(); err != nil {
		return err
	}
	return s.readHeader()
}

// checkJournal refuses a database that is partly overwritten. A writer gives its
// rollback journal a header before it touches the database, and takes that away to commit.
func (s *snapshot) checkJournal() error {
	journal, err := s.db.open("-journal")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = journal.Close() }()
	var head [len(journalMagic)]byte
	_, err = readFull(journal, head[:], 0)
	if string(head[:]) == journalMagic {
		return ErrBusy
	}
	return err
}

func (s *snapshot) openWAL() error {
	file, err := s.db.open("-wal")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	s.walFile = file
	s.db.mutex.Lock()
	defer s.db.mutex.Unlock()
	s.wal, err = readWAL(s.ctx, file, s.db.wal)
	s.db.wal = s.wal
	return err
}

func (s *snapshot) readHeader() error {
	var header [headerSize]byte
	if err := s.readPage(1, header[:]); err != nil {
		return err
	}
	s.pageSize = int(be.Uint16(header[16:]))
	if s.pageSize == 1 {
		s.pageSize = 65536
	}
	s.usable, s.usesWAL = s.pageSize-int(header[20]), header[19] == 2
	encoding := be.Uint32(header[56:])
	switch {
	case !Is(header[:]):
		return damaged("it does not start like one, and may be encrypted")
	case !isPageSize(s.pageSize) || s.usable < 480 || header[19] > 2 || encoding > 3 || string(header[21:24]) != "\x40\x20\x20":
		return damaged("its header is invalid")
	case len(s.wal.pages) > 0 && s.wal.pageSize != s.pageSize:
		return damaged("its -wal file is that of another database")
	}
	s.utf16 = [...]binary.ByteOrder{2: binary.LittleEndian, 3: be}[encoding]
	// The count of pages holds only if it was written with the change counter. With a
	// log, the last pages may be free ones that are in neither file.
	if pages := be.Uint32(header[28:]); pages > 0 && len(s.wal.pages) == 0 && string(header[24:28]) == string(header[92:96]) {
		return s.readPage(pages, make([]byte, s.pageSize))
	}
	return nil
}

// readPage fills p with the start of a page.
func (s *snapshot) readPage(number uint32, p []byte) error {
	if number == 0 {
		return damaged("a pointer to a page is empty")
	}
	file, off := s.main, int64(number-1)*int64(s.pageSize)
	if at, logged := s.wal.pages[number]; logged {
		file, off = s.walFile, at
	} else if s.ahead.fill(file, p, off) {
		return nil
	}
	whole, err := readFull(file, p, off)
	if !whole && err == nil {
		return damaged("it is cut short, before the end of page %d", number)
	}
	return err
}

// sumOf leaves out the database's header, whose counters move with every commit.
func sumOf(number uint32, page []byte) uint32 {
	if number == 1 {
		page = page[headerSize:]
	}
	return uint32(xxh3.Hash(page))
}

// page returns a page's usable bytes, or nil after an error. It reads into buffer,
// or with none into the cache.
//
// In a sound database one pointer leads to each page. Holding a file to that rules
// out every cycle, and every way to make a few pages stand for a great many.
func (s *snapshot) page(number uint32, from link, buffer []byte) []byte {
	if s.err != nil || s.closed {
		return nil
	}
	page, err := s.load(number, from, buffer)
	s.err = err
	return page
}

func (s *snapshot) load(number uint32, from link, page []byte) ([]byte, error) {
	if held := s.cache[number]; held.page != nil && held.from == from {
		return held.page, nil
	}
	earlier, again := s.used[number]
	if again && earlier.from != from {
		return nil, damaged("more than one pointer leads to page %d", number)
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if page == nil {
		if len(s.cache)*s.pageSize >= cacheSize {
			clear(s.cache)
		}
		page = make([]byte, s.pageSize)
		s.cache[number] = cached{page[:s.usable], from}
	}
	if err := s.readPage(number, page); err != nil {
		return nil, err
	}
	now := use{sumOf(number, page), from}
	if again && now != earlier {
		return nil, ErrChanged
	}
	s.used[number] = now
	return page[:s.usable], nil
}

func (s *snapshot) fail(err error) {
	if s.err == nil && !s.closed {
		s.err = err
	}
}

// verify returns nil if all the pages that s has used belong to one committed state.
func (s *snapshot) verify() error {
	now, err := s.db.snapshot(s.ctx)
	if err != nil {
		return err
	}
	defer now.close()
	if !s.undisturbed(now) && !s.matches(now) {
		return ErrChanged
	}
	return nil
}

// undisturbed says whether s was read as it was taken, whatever has been committed
// since. A log's frames stay until it starts again, and a checkpoint writes to the
// database only pages that are in the log.
func (s *snapshot) undisturbed(now *snapshot) bool {
	if !s.wal.continues(now.wal) {
		return false
	}
	for number := range s.used {
		if s.wal.pages[number] == 0 && now.wal.pages[number] != 0 {
			return false
		}
	}
	return true
}

// matches says whether each page that s used is the same in now. Such a page had that
// content both before and after now was taken, so, short of a change that was undone
// in between, all that was read is of the committed state of that moment.
func (s *snapshot) matches(now *snapshot) bool {
	page, sameLog := make([]byte, now.pageSize), s.wal.continues(now.wal)
	for _, number := range slices.Sorted(maps.Keys(s.used)) {
		if sameLog && s.wal.pages[number] == now.wal.pages[number] {
			continue
		}
		if now.ctx.Err() != nil || now.readPage(number, page) != nil || sumOf(number, page) != s.used[number].sum {
			return false
		}
	}
	return true
}

func (s *snapshot) close() {
	s.closed, s.cache = true, nil
	for _, file := range []File{s.main, s.walFile} {
		if file != nil {
			_ = file.Close() // nothing was written
		}
	}
}

// Package sqlite reads the tables of a SQLite database, as laid out in
// https://sqlite.org/fileformat2.html. It never writes, locks or creates a file.
//
// Without a lock, a writer may change any page at any time. So a read is
// optimistic: it notes a checksum of each page that it uses, checks at its end that
// those pages belong to one committed state, and starts again if they do not.
package sqlite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// Errors never quote what a database holds, which may be credentials.
var (
	ErrDamaged = errors.New("the database is damaged")
	ErrBusy    = errors.New("the database is being written, or its writer stopped in the middle of a change")
	ErrChanged = errors.New("the database changed after it was read; open it again")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

const magic = "SQLite format 3\x00"

// Is says whether a file that starts with head is a database.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// IsWAL says whether a file that starts with head is a database's write-ahead log.
func IsWAL(head []byte) bool { return len(head) >= 4 && be.Uint32(head)&^1 == walMagic }

// DatabaseOf returns the name of the database that a file would be a part of, by its name.
func DatabaseOf(name string) (database string, isPart bool) {
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		database, isPart = strings.CutSuffix(name, suffix)
		if isPart {
			break
		}
	}
	return database, isPart
}

// File is one of a database's files.
type File interface {
	io.ReaderAt
	io.Closer
}

// Opener opens the file whose name is the database's and then suffix: "", "-wal" or
// "-journal". For one that is absent, its error matches fs.ErrNotExist. It must look
// the name up each time, because a writer deletes and makes the last two at will.
type Opener func(suffix string) (File, error)

// DB is a database. It is safe for concurrent use.
type DB struct {
	open Opener

	mutex    sync.Mutex
	wal      *wal      // the latest index, which the next one extends
	lastRead *snapshot // closed; it keeps its checksums for Changed
}

// New returns a database. Nothing is opened until it is read.
func New(open Opener) *DB { return &DB{open: open} }

// Follow spares db indexing what another DB of the same file has indexed of its -wal.
func (db *DB) Follow(other *DB) {
	other.mutex.Lock()
	defer other.mutex.Unlock()
	db.wal = other.wal
}

// A read is tried so many times, with pauses that add up to about a second.
const (
	attempts  = 14
	pauseStep = 10 * time.Millisecond
)

func pause(attempt int) { time.Sleep(time.Duration(attempt) * pauseStep) }

// Read calls read with one committed state of the database. If a writer gets in the
// way it calls read again, so read must start afresh each time, and what it made
// may be used only once Read has returned nil. Of all that a Tx gives, only plain
// values outlive the call.
func (db *DB) Read(ctx context.Context, read func(*Tx) error) error {
	var earlier error
	for attempt := range attempts {
		pause(attempt)
		err := db.readOnce(ctx, read)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrBusy), errors.Is(err, ErrChanged):
			earlier = nil
		case errors.Is(err, ErrDamaged) && (earlier == nil || earlier.Error() != err.Error()):
			earlier = err // a file that was cut or extended meanwhile looks damaged, but not twice alike
		default:
			return err
		}
	}
	return ErrBusy
}

func (db *DB) readOnce(ctx context.Context, read func(*Tx) error) error {
	s, err := db.snapshot(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	err = read(&Tx{s})
	if failed := s.verify(); failed != nil {
		return failed
	}
	if failed := s.err; failed != nil {
		return failed
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	db.lastRead = s
	return err
}

// Changed says whether the last Read might now give another result. Most changes
// to rows that it did not come near do not count.
func (db *DB) Changed(ctx context.Context) bool {
	db.mutex.Lock()
	last := db.lastRead
	db.mutex.Unlock()
	now, err := db.snapshot(ctx)
	if err != nil {
		return true
	}
	defer now.close()
	return last == nil || !last.matches(now)
}

// Tx is one state of the database, for one goroutine. After an error its loops end
// and its values are empty, and Read reports that error.
type Tx struct{ s *snapshot }

// Table returns the table of that name, in any case, or nil if there is none. Views
// and virtual tables store no rows, and are not tables here.
func (tx *Tx) Table(name string) *Table { return tx.s.table(name) }

// LacksWAL says that the database keeps its newest rows in a -wal file, and that
// there is none: either its writer has closed it, or the file was not supplied.
func (tx *Tx) LacksWAL() bool { return tx.s.usesWAL && tx.s.walFile == nil }

package scan

import (
	"iter"
	"runtime"
)

// batchesAhead is how many windows the scanner may get ahead of its reader.
const batchesAhead = 3

// maxFaults ends a batch of lines that are not JSON, which never fill a tape.
const maxFaults = 4096

// batch is the records of one tape, which the scanner has finished with.
type batch struct {
	records []Record
	tape    *tape
}

// All yields the rest of the records, each valid until the next. Given a second
// processor, it scans on that one while the caller reads. After it, call Resume
// before anything else.
func (r *Reader) All() iter.Seq[Record] {
	if runtime.GOMAXPROCS(0) == 1 {
		return r.each
	}
	return func(yield func(Record) bool) {
		batches, stop, spare := make(chan batch, batchesAhead), make(chan struct{}), make(chan *tape, batchesAhead+2)
		r.w.spare = spare
		go r.scanAhead(batches, stop)
		defer func() {
			close(stop)
			for range batches { // until the scanner has let go of the file
			}
		}()
		for b := range batches {
			for _, record := range b.records {
				if !yield(record) {
					return
				}
			}
			if b.tape == nil {
				continue
			}
			select {
			case spare <- b.tape:
			default:
			}
		}
	}
}

func (r *Reader) each(yield func(Record) bool) {
	for {
		record, more := r.Next()
		if record.Reached = r.resume; !more || !yield(record) {
			return
		}
	}
}

func (r *Reader) scanAhead(batches chan<- batch, stop <-chan struct{}) {
	defer close(batches)
	current := batch{tape: r.w.tape}
	send := func() bool {
		select {
		case batches <- current:
			return true
		case <-stop:
			return false
		}
	}
	for record := range r.each {
		if r.w.tape != current.tape {
			if !send() {
				return
			}
			current = batch{make([]Record, 0, len(current.records)+8), r.w.tape}
		}
		current.records = append(current.records, record)
		if len(current.records) >= maxFaults && len(r.w.nodes) == 0 {
			if current.tape = nil; !send() {
				return
			}
			current = batch{tape: r.w.tape}
		}
	}
	send()
}

package format

import (
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/rundown/rundown/internal/scan"
	"github.com/rundown/rundown/internal/source"
	"github.com/rundown/rundown/renderer/lazy"
)

// These are an Input's view of the files around the one that it reads.

// Beside returns the name of a file, given its path from the folder of the file
// being read, if it was supplied.
func (in *Input) Beside(relative string) (name string, ok bool) {
	return in.Find(path.Join(in.folder, relative))
}

// Location returns the path of the file being read, with all the folders that are known
// to lie above it. It is for formats that keep a session's id only in a name.
func (in *Input) Location() string { return in.tree.Location(in.File.Path) }

// Claim says that a file, given as for Beside, is part of the session or was
// replaced by it, and so is not to be listed on its own. A session that claims
// "." is not listed beside others.
func (in *Input) Claim(relative string) {
	in.claims = append(in.claims, path.Join(in.folder, relative))
}

// TakeClaims returns the names claimed since the last call.
func (in *Input) TakeClaims() (names []string) {
	names, in.claims = in.claims, nil
	return names
}

// Find is Beside for a path from the top of the tree.
func (in *Input) Find(name string) (found string, ok bool) { return in.tree.Find(name, in.File.Path) }

// Under returns the names in a folder, given as for Beside, and in its
// sub-folders down to depth.
func (in *Input) Under(relative string, depth int) []string {
	return in.Within(path.Join(in.folder, relative), depth)
}

// IsArchive says whether the session's file is one, so that names refer to its members.
func (in *Input) IsArchive() bool { return in.host.Members != nil }

// Within is Under for a path from the top of the tree.
func (in *Input) Within(folder string, depth int) []string { return in.tree.StoredUnder(folder, depth) }

// Attachment returns a file's content, to be read when it is needed: lazy.Plain
// for text and lazy.Binary for an image.
func (in *Input) Attachment(name string, form lazy.Form) (lazy.Text, bool) {
	text, ok := in.tree.Text(name, form, func(err error) { in.attachments.CompareAndSwap(nil, &err) })
	if ok {
		in.use(name)
	}
	return text, ok
}

func (in *Input) use(name string) {
	if in.used == nil {
		in.used = map[string]bool{}
	}
	if in.host.Members == nil {
		in.used[name] = true
	}
}

// Try calls look, which reads files to learn whether they belong to the session.
// They count as Used only if it says that they do.
func (in *Input) Try(look func() (belongs bool)) bool {
	used, tried := in.used, map[string]bool{}
	in.used = tried
	belongs := look()
	in.used = used
	if belongs {
		for name := range tried {
			in.use(name)
		}
	}
	return belongs
}

// Used returns the names of the session's other files, sorted. Whoever may read
// the session may read these.
func (in *Input) Used() []string { return slices.Sorted(maps.Keys(in.used)) }

// Small returns the JSON of a short side file, given as for Beside. It is Missing
// if the file is absent or is not JSON.
func (in *Input) Small(relative string) scan.Value {
	name, ok := in.Beside(relative)
	if !ok {
		return scan.Value{}
	}
	file, err := in.tree.Open(name)
	if err != nil {
		return scan.Value{}
	}
	defer func() { _ = file.Close() }()
	in.use(name)
	reader, release := scan.LendDocumentReader(file, file.Size())
	defer release()
	record, _ := reader.Next()
	return scan.ParseText(record.Value.JSON())
}

// Open opens another file for as long as the session is open. If it cannot, it
// warns and returns nil.
func (in *Input) Open(name string) *source.File {
	if name == in.File.Path {
		return in.File
	}
	file, tried := in.opened[name]
	if !tried {
		var err error
		file, err = in.tree.Open(name)
		if err != nil {
			in.Session.Warn("%s could not be opened: %v.", path.Base(name), err)
		}
		if in.opened == nil {
			in.opened = map[string]*source.File{}
		}
		in.opened[name] = file
	}
	if file != nil {
		in.use(name)
	}
	return file
}

// Document opens another file and returns its first JSON value. If it has none,
// it warns and returns a Missing one.
func (in *Input) Document(name string) (scan.Value, *source.File) {
	file := in.Open(name)
	if file == nil {
		return scan.Value{}, nil
	}
	for reader := scan.NewDocumentReader(file); ; {
		record, more := reader.Next()
		if record.Err == nil && record.Value.Check() == nil && more {
			return record.Value, file
		}
		if !more || record.Err == nil {
			in.Session.Warn("%s is not a whole JSON document, and was left out.", path.Base(name))
			return scan.Value{}, nil
		}
	}
}

// InTurn yields the names of files that are to be read whole, and has the next few fetched meanwhile.
func (in *Input) InTurn(names []string) iter.Seq[string] {
	const ahead = 8
	return func(yield func(string) bool) {
		foreseen := 0
		for i, name := range names {
			for ; foreseen < min(i+ahead, len(names)); foreseen++ {
				in.tree.Foresee(names[foreseen])
			}
			if !yield(name) {
				return
			}
		}
	}
}

package source

import (
	"fmt"
	"path/filepath"
)

// Entry is one file to read.
type Entry struct {
	// Path is the file on disk: for a member of an archive, the archive.
	Path string
	Size int64 // -1 if not known
	// Found is set for a file that was found in a folder or an archive rather
	// than named. Such a file is skipped, with a note, if it is not text.
	Found bool
	// From and To, if To is set, are the bytes of a plain text file to read; see [Entry.Cut].
	From, To int64
	// Stored says that Path is an address in a [Store].
	Stored bool

	member  *member  // nil unless the file lies in an archive
	listing *Listing // takes the notes about it, if set
}

// Name names the file for the user.
func (e Entry) Name() string {
	switch {
	case e.member != nil && e.Stored:
		return e.Path + "/" + e.member.name
	case e.member != nil:
		return filepath.Join(e.Path, e.member.name)
	case e.Path == Stdin:
		return "standard input"
	case e.From > 0:
		return fmt.Sprintf("%s, counting from byte %d", e.Path, e.From)
	default:
		return e.Path
	}
}

func (e Entry) note(what string) {
	if e.listing != nil {
		e.listing.Note(what, e.Name())
	}
}

func (e Entry) noteCount(what string, n int64) {
	if e.listing != nil {
		e.listing.NoteCount(what, e, n)
	}
}

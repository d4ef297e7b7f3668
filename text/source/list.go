package source

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
)

// Entry is one file to read.
type Entry struct {
	Path string
	Size int64 // -1 if not known
	// Found is set for a file that was found in a folder rather than named.
	// Such a file is skipped, with a note, if it is not text.
	Found bool
	// From and To, if To is set, are the bytes of a plain text file to read; see [Entry.Cut].
	From, To int64
}

// Name names the file for the user.
func (e Entry) Name() string {
	if e.Path == Stdin {
		return "standard input"
	}
	if e.From > 0 {
		return fmt.Sprintf("%s, counting from byte %d", e.Path, e.From)
	}
	return e.Path
}

// Listing is all the files that some paths stand for, and what there is to tell
// about them. It is safe for concurrent use.
type Listing struct {
	Entries []Entry

	include []string
	mu      sync.Mutex
	notes   map[string][]string // the files that each note is about
}

// Of returns the listing of entries that [List] has found before.
func Of(entries []Entry) *Listing { return &Listing{Entries: entries, notes: map[string][]string{}} }

// List finds the files of paths. A folder's come in name order.
func List(paths []string, opts Options) (*Listing, error) {
	if len(paths) == 0 {
		return nil, errors.New("no corpus was given")
	}
	l := &Listing{include: opts.Include, notes: map[string][]string{}}
	var seen []fs.FileInfo // outputs and enclosing folders, which a walk must not enter
	for _, path := range opts.Outputs {
		if info, err := os.Stat(path); err == nil {
			seen = append(seen, info)
		}
	}
	folders := false
	for i, path := range paths {
		if path == Stdin {
			if slices.Contains(paths[:i], Stdin) {
				return nil, errors.New(`standard input can be read only once; give "-" once`)
			}
			l.Entries = append(l.Entries, Entry{Path: path, Size: -1})
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, readError(path, err)
		case info.IsDir():
			if folders, err = true, l.walk(path, "", append(seen, info)); err != nil {
				return nil, err
			}
		case info.Mode().IsRegular():
			l.Entries = append(l.Entries, Entry{Path: path, Size: info.Size()})
		default:
			l.Entries = append(l.Entries, Entry{Path: path, Size: -1})
		}
	}
	if len(l.include) > 0 && (!folders || len(l.Entries) == 0) {
		return nil, fmt.Errorf("--include chooses among the files in folders, and none matches %q", l.include)
	}
	return l, nil
}

func readError(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
}

// walk follows links, but not in circles.
func (l *Listing) walk(root, within string, seen []fs.FileInfo) error {
	entries, err := os.ReadDir(filepath.Join(root, within))
	if err != nil {
		return readError(filepath.Join(root, within), err)
	}
	for _, entry := range entries {
		relative := filepath.Join(within, entry.Name())
		path := filepath.Join(root, relative)
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" {
			l.Note("skipped as hidden", path)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case (err != nil || !info.IsDir()) && !l.includes(relative):
		case err != nil:
			return readError(path, err)
		case slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		case info.IsDir():
			if err := l.walk(root, relative, append(seen, info)); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			l.Entries = append(l.Entries, Entry{Path: path, Size: info.Size(), Found: true})
		default:
			l.Note(skippedNote, path)
		}
	}
	return nil
}

// includes matches in any case, as file names on Windows and macOS do.
func (l *Listing) includes(relative string) bool {
	relative = strings.ToLower(relative)
	return len(l.include) == 0 || slices.ContainsFunc(l.include, func(pattern string) bool {
		pattern = filepath.FromSlash(strings.TrimPrefix(strings.ToLower(pattern), "**/"))
		byName, _ := filepath.Match(pattern, filepath.Base(relative))
		byPath, _ := filepath.Match(pattern, relative)
		return byName || byPath
	})
}

// Size returns the bytes in all files, or 0 if that is not known.
func (l *Listing) Size() (total int64) {
	for _, e := range l.Entries {
		if total += e.Size; e.Size < 0 {
			return 0
		}
	}
	return total
}

const skippedNote = "skipped as not text"

// Skip reports whether an error from [Open] is a reason to skip the file, and if so notes it.
func (l *Listing) Skip(e Entry, err error) bool {
	skip := e.Found && errors.Is(err, ErrNotText)
	if skip {
		l.Note(skippedNote, e.Path)
	}
	return skip
}

// Note records something to tell the user about a file.
func (l *Listing) Note(what, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notes[what] = append(l.notes[what], name)
}

// NotesByKind returns the files that each note is about.
func (l *Listing) NotesByKind() map[string][]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.notes)
}

// Notes returns each note once, with the first files that it is about.
func (l *Listing) Notes() (notes []string) {
	const shown = 5
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, what := range slices.Sorted(maps.Keys(l.notes)) {
		names := slices.Sorted(slices.Values(l.notes[what]))
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
		}
		notes = append(notes, what+": "+strings.Join(names, ", "))
	}
	return notes
}

// TextColumns is [Table.TextColumns], with a note if the column was not named.
func (l *Listing) TextColumns(e Entry, t *Table, names []string) ([]int, error) {
	columns, err := t.TextColumns(names)
	if err == nil && len(names) == 0 {
		l.Note("reading column "+t.label(columns[0])+", the only one of text, in", e.Name())
	}
	return columns, err
}

// NoteCount records how often something happened in a file, if it did.
func (l *Listing) NoteCount(what string, e Entry, n int64) {
	if n > 0 {
		l.Note(what, fmt.Sprintf("%d in %s", n, e.Name()))
	}
}

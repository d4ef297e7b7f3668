package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/signature"
)

// Listing is all the files that some paths stand for, and what there is to tell
// about them. Its notes are safe for concurrent use.
type Listing struct {
	Entries []Entry

	store    *Store
	archives []io.Closer // what [Listing.Unpack] holds open
	mu       sync.Mutex
	notes    map[string][]string // the files that each note is about
}

// Of returns the listing of entries that [List] has found before.
func Of(entries []Entry) *Listing {
	l := &Listing{notes: map[string][]string{}}
	for _, e := range entries {
		l.add(e)
	}
	return l
}

func (l *Listing) add(e Entry) {
	e.listing = l
	l.Entries = append(l.Entries, e)
}

// List finds the files on disk that paths stand for. A folder's come in name
// order. An archive is one entry until [Listing.Unpack].
func List(paths []string, opts Options) (*Listing, error) {
	if len(paths) == 0 {
		return nil, errors.New("no corpus was given")
	}
	l := In(opts.Store, nil)
	w := newWalker(l, opts)
	for i, path := range paths {
		if path == Stdin {
			if slices.Contains(paths[:i], Stdin) {
				return nil, errors.New(`standard input can be read only once; give "-" once`)
			}
			l.add(Entry{Path: path, Size: -1})
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil && IsAddress(path):
			if err := l.addStored(path, opts); err != nil {
				return nil, err
			}
		case err != nil:
			return nil, readError(path, err)
		case info.IsDir():
			if err := w.addFolder(path, info); err != nil {
				return nil, err
			}
		case info.Mode().IsRegular():
			l.add(Entry{Path: path, Size: info.Size()})
		default:
			l.add(Entry{Path: path, Size: -1})
		}
	}
	chosenAmong := func(e Entry) bool { return e.Found || archiveKind(e) != "" }
	if len(opts.Include) > 0 && !slices.ContainsFunc(l.Entries, chosenAmong) {
		return nil, noneIncluded(opts.Include)
	}
	if opts.Sheet != "" && !slices.ContainsFunc(l.Entries, mayHoldWorkbook) {
		return nil, errors.New("`sheet` chooses from a workbook, and no file is one; give an .xlsx file")
	}
	return l, nil
}

// mayHoldWorkbook is true of pipes and archives, which cannot be looked into yet.
func mayHoldWorkbook(e Entry) bool {
	if e.Size < 0 {
		return true
	}
	head, _ := readHead(e)
	return signature.IsZip(head) || signature.IsTar(head) || strings.HasPrefix(extension(e.Path), ".xls")
}

func readError(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
}

func noneIncluded(include []string) error {
	return fmt.Errorf("`include` chooses among the files in folders and archives, and none matches %q", include)
}

// Size returns the bytes in all files, or 0 if that is not known.
func (l *Listing) Size() (total int64) {
	for _, e := range l.Entries {
		if e.Size < 0 {
			return 0
		}
		total += e.Size
	}
	return total
}

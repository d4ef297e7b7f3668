package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/fileio"
)

// Document is a text with an identity: a row of a table, or a line of a text file.
type Document struct {
	ID, Text string
	Labels   []string
	Place    Place
}

// Place is where a row or a line is.
type Place struct {
	Unit   string // "line" or "row"
	Number int64  // from 1
	File   string // or "", where the file is understood
}

func (p Place) String() string {
	if p.File == "" {
		return fmt.Sprintf("%s %d", p.Unit, p.Number)
	}
	return fmt.Sprintf("%s: %s %d", p.File, p.Unit, p.Number)
}

// cellSeparator joins a row's cells of text. Its form feed ends a sentence even
// in wrapped text, where a line end does not.
const cellSeparator = "\n\f"

// Documents yields the rows of the tables and the lines of the text files in
// order, those without text too. An error names its file, and comes last.
//
// The ID is from the column opts.ID, or else from a column named id. Without
// either it is the document's number in the listing, from 1.
func (l *Listing) Documents(ctx context.Context, opts Options) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		errStopped := errors.New("the caller has stopped")
		var count int64
		visit := func(doc Document) error {
			count++
			doc.Text = strings.Clone(doc.Text)
			if !yield(doc, nil) {
				return errStopped
			}
			return ctx.Err()
		}
		if opts.Format == Baskets {
			yield(Document{}, errors.New("baskets hold items, not documents; drop `format=baskets`"))
			return
		}
		defer l.Close()
		if err := l.Unpack(ctx, opts); err != nil {
			yield(Document{}, err)
			return
		}
		sawTable := false
		for _, entry := range l.Entries {
			file, err := Open(ctx, entry, opts, new(atomic.Int64))
			if l.Skip(entry, err) {
				continue
			}
			if err == nil {
				sawTable = sawTable || file.Table != nil
				err = l.FileDocuments(entry, file, opts, count, visit)
				l.NoteCount("replaced invalid bytes", entry, file.Replaced())
				file.Close()
			}
			if errors.Is(err, errStopped) {
				return
			}
			if err != nil {
				yield(Document{}, fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err)))
				return
			}
		}
		if len(opts.Columns) > 0 && !sawTable {
			yield(Document{}, ErrNoTable)
		}
	}
}

// ErrNoTable is the error for [Options.Columns] where all files are running text.
var ErrNoTable = errors.New("`column` chooses from a table, and no file was one; give `format=csv` if it is")

// FileDocuments is [Listing.Documents] for one open file, which so many documents
// come before. A document's Text is valid only during the visit.
func (l *Listing) FileDocuments(e Entry, f *File, opts Options, before int64, visit func(Document) error) error {
	name := e.Name()
	number := before
	if f.Table == nil {
		return l.eachText(e, f.Text, opts.Unit, func(doc Document) error {
			if opts.ID != "" || opts.Label != "" {
				return errors.New("this is not a table, so it has no column of ids, labels or groups; give `format=csv` if it is one")
			}
			number++
			doc.ID = cmp.Or(doc.ID, strconv.FormatInt(number, 10))
			doc.Place.File = name
			return visit(doc)
		})
	}

	var columns []int // of the id and the label, as far as there are any
	idColumn, err := f.Table.Column(cmp.Or(opts.ID, "id"))
	hasID := err == nil
	switch {
	case hasID:
		columns = append(columns, idColumn)
	case opts.ID != "":
		return err
	case f.Format != fastText && opts.Label == "":
		l.Note("numbering the rows, for want of an id column or `id`, in", name)
	}
	if f.Format == fastText {
		opts.Label = cmp.Or(opts.Label, "label")
	}
	if opts.Label != "" {
		labelColumn, err := f.Table.Column(opts.Label)
		if err != nil {
			return err
		}
		columns = append(columns, labelColumn)
		f.Table.SplitLists(labelColumn)
		f.Table.labelColumn = labelColumn + 1
	}
	return l.RowTexts(e, f.Table, opts, columns, func(at Place, text string, cells []string) error {
		number++
		at.File = name
		doc := Document{Text: text, Place: at}
		if hasID {
			doc.ID = strings.Clone(cells[0])
		} else {
			doc.ID = strconv.FormatInt(number, 10)
		}
		if f.Format == fastText {
			doc.Labels = strings.Fields(strings.Clone(cells[len(cells)-1]))
		} else if opts.Label != "" {
			for line := range strings.Lines(cells[len(cells)-1]) {
				if label := strings.TrimSpace(line); label != "" {
					doc.Labels = append(doc.Labels, strings.Clone(label))
				}
			}
		}
		return visit(doc)
	})
}

// RowTexts visits the text of each row, with its cells in some other columns,
// and notes what was assumed of the table. Both are valid only during the visit.
func (l *Listing) RowTexts(e Entry, t *Table, opts Options, others []int, visit func(at Place, text string, others []string) error) error {
	columns, err := l.TextColumns(e, t, opts.Columns)
	if err != nil {
		return err
	}
	texts := len(columns)
	err = t.Rows(append(columns, others...), func(at Place, cells []string) error {
		return visit(at, strings.Join(cells[:texts], cellSeparator), cells[texts:])
	})
	for _, note := range t.Notes {
		l.Note(note, e.Name())
	}
	return err
}

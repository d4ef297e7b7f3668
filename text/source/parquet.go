package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parquetio"
)

// parquetTable reads a Parquet file's leaf columns.
type parquetTable struct {
	*Table
	groups         []parquet.RowGroup
	leaves         []parquetLeaf
	replaceInvalid bool
}

// spoolParquet copies a stream to a temporary file, since Parquet is read from its end.
func (f *File) spoolParquet(r io.Reader, e Entry, opts Options) error {
	scratch, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	f.closers = append(f.closers, scratch)
	e.Size, err = io.Copy(io.NewOffsetWriter(scratch, 0), r)
	if err != nil {
		return err
	}
	return f.openParquet(scratch, e, opts)
}

func (f *File) openParquet(r io.ReaderAt, e Entry, opts Options) error {
	file, err := parquetio.Open(r, e.Size)
	if err != nil {
		return err
	}
	t := &parquetTable{Table: &Table{}, replaceInvalid: opts.ReplaceInvalid}
	if err := parquetio.Recovering(func() error { return t.readFooter(file) }); err != nil {
		return parquetio.Undecodable("the footer", err)
	}
	named := opts.namedColumns()
	if len(t.groups) == 0 && len(named) == 0 {
		f.Text = strings.NewReader("") // without rows, no column can be told to hold text
		return nil
	}
	for _, name := range named {
		if len(t.groups) == 0 && !t.has(name) { // a data set's side file can lack its partition columns
			t.Names = append(t.Names, name)
		}
	}
	if len(opts.Columns) == 0 {
		t.takeSample()
	}
	t.Rows = t.rows
	f.Table = t.Table
	return nil
}

func (t *parquetTable) readFooter(file *parquet.File) error {
	t.leaves = parquetLeaves(file)
	for _, leaf := range t.leaves {
		t.Names = append(t.Names, leaf.name)
	}
	for i, group := range file.RowGroups() {
		// A data set's _metadata lists row groups that lie in its other files.
		chunks := file.Metadata().RowGroups[i].Columns
		if group.NumRows() > 0 && len(chunks) > 0 && chunks[0].FilePath == "" {
			t.groups = append(t.groups, group)
		}
	}
	return nil
}

// takeSample reads the first rows of the columns that could hold text. One that
// cannot be read is left empty, and fails only if it is chosen.
func (t *parquetTable) takeSample() {
	enough := errors.New("enough")
	for column, leaf := range t.leaves {
		if !leaf.bytes {
			continue
		}
		_ = t.rows([]int{column}, func(at Place, values []string) error {
			if int(at.Number) > len(t.sample) {
				t.sample = append(t.sample, make([]string, len(t.leaves)))
			}
			cell := strings.Clone(values[0])
			if leaf.repeated {
				cell = longestLine(cell)
			}
			t.sample[at.Number-1][column] = cell
			if at.Number == sampleRows {
				return enough
			}
			return nil
		})
	}
	t.Notes = nil
}

func (t *parquetTable) rows(columns []int, visit func(Place, []string) error) error {
	at := Place{Unit: "row"}
	values := make([]string, len(columns))
	readers := make([]*parquetColumn, len(columns))
	for _, group := range t.groups {
		for i, column := range columns {
			readers[i] = &parquetColumn{parquetLeaf: &t.leaves[column], chunk: group.ColumnChunks()[column], itemSeparator: t.itemSeparator(column)}
		}
		for range group.NumRows() {
			at.Number++
			if err := t.readRow(values, readers, at); err != nil {
				return err
			}
			if err := visit(at, values); err != nil {
				return err
			}
		}
	}
	return nil
}

// readRow takes a value from each reader, and checks that it is text.
func (t *parquetTable) readRow(values []string, readers []*parquetColumn, at Place) error {
	const replacedNote = "replaced invalid bytes in"
	for i, reader := range readers {
		text, err := reader.next()
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", at, parquetio.Undecodable(fmt.Sprintf("column %q", reader.name), err))
		case !reader.bytes:
		case !reader.declaredText && strings.IndexByte(text, 0) >= 0, !t.replaceInvalid && !utf8.ValidString(text):
			return fmt.Errorf("%s of column %q holds bytes that are not text; choose a column of strings, or give `replace_invalid`", at, reader.name)
		case t.replaceInvalid && !utf8.ValidString(text):
			text = strings.ToValidUTF8(text, "\ufffd")
			if !slices.Contains(t.Notes, replacedNote) {
				t.Notes = append(t.Notes, replacedNote)
			}
		}
		values[i] = text
	}
	return nil
}

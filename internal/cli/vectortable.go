package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/source"
)

// tableEmbedder writes a vector for each row of some tables.
type tableEmbedder struct {
	*app
	source.Options
	model     *embedding.Model
	id        string
	separator byte

	w            io.Writer
	pending      []tableRow
	written      int
	writeErr     error // which is no fault of the table
	empty, built atomic.Int64
	failure      atomic.Pointer[error]
}

type tableRow struct{ id, text string }

func (e *tableEmbedder) run(paths []string, output string) error {
	e.Stdin, e.separator = e.stdin, ','
	if strings.HasSuffix(strings.ToLower(output), ".tsv") {
		e.separator = '\t'
	}
	listing, err := source.List(paths, e.Options)
	if err != nil {
		return err
	}
	var readErr error
	write := func(w io.Writer) error {
		e.w = w
		for _, entry := range listing.Entries {
			if err := e.read(listing, entry); e.writeErr != nil {
				return e.writeErr
			} else if err != nil && !listing.Skip(entry, err) {
				readErr = fmt.Errorf("%s: %w", entry.Name(), fileio.Cause(err))
				return readErr
			}
		}
		if err := e.flush(); err != nil || !e.json {
			return err
		}
		_, err := io.WriteString(w, "]\n")
		return err
	}
	if output == "" {
		err = write(e.out)
	} else {
		err = fileio.WriteFile(e.ctx, output, write)
	}
	if err = cmp.Or(readErr, err); err != nil {
		return err
	}
	for _, note := range listing.Notes() {
		e.note("%s", note)
	}
	if n := e.built.Load(); n > 0 {
		e.note("%s of %s rows have words whose vectors were built from n-grams", comma(n), comma(e.written))
	}
	if n := e.empty.Load(); n > 0 {
		e.note("%s of %s rows have no known word, and so an empty vector", comma(n), comma(e.written))
	}
	return nil
}

func (e *tableEmbedder) read(listing *source.Listing, entry source.Entry) error {
	file, err := source.Open(e.ctx, entry, e.Options, new(atomic.Int64))
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Table == nil {
		return errors.New("this is not a table; give --format csv if it is, or send lines of text to standard input")
	}
	columns, err := listing.TextColumns(entry, file.Table, e.Columns)
	if err != nil {
		return err
	}
	texts := len(columns)
	if id, err := file.Table.Column(cmp.Or(e.id, "id")); err == nil {
		columns = append(columns, id)
	} else if e.id != "" {
		return err
	} else {
		listing.Note("numbering the rows, for want of an id column or --id, in", entry.Name())
	}
	err = file.Table.Rows(columns, func(_ source.Place, cells []string) error {
		row := tableRow{strconv.Itoa(e.written + len(e.pending) + 1), strings.Clone(strings.Join(cells[:texts], "\n"))}
		if len(cells) > texts {
			row.id = strings.Clone(cells[texts])
		}
		if e.pending = append(e.pending, row); len(e.pending) < 4096 {
			return nil
		}
		e.writeErr = e.flush()
		return e.writeErr
	})
	listing.NoteCount("replaced invalid bytes", entry, file.Replaced())
	return err
}

func (e *tableEmbedder) flush() error {
	if e.written == 0 {
		header := "["
		if !e.json {
			header = "id"
			for k := range e.model.Dim() {
				header += fmt.Sprintf("%cv%d", e.separator, k+1)
			}
			header += "\n"
		}
		if _, err := io.WriteString(e.w, header); err != nil {
			return err
		}
	}
	err := parallel.Write(e.w, len(e.pending), 64, e.appendRow)
	e.written, e.pending = e.written+len(e.pending), e.pending[:0]
	if failure := e.failure.Load(); failure != nil {
		return *failure
	}
	return cmp.Or(err, e.ctx.Err())
}

func (e *tableEmbedder) appendRow(out []byte, i int) []byte {
	row := e.pending[i]
	t, err := e.model.Embed(row.text)
	if _, unknown := errors.AsType[*embedding.UnknownWordError](err); unknown {
		e.empty.Add(1)
	} else if err != nil {
		e.failure.Store(&err)
	} else if len(t.Built) > 0 {
		e.built.Add(1)
	}
	if e.json {
		if e.written+i > 0 {
			out = append(out, ',')
		}
		text, _ := json.Marshal(struct { // its numbers are finite
			ID     string    `json:"id"`
			Vector []float32 `json:"vector"`
			Built  []string  `json:"from_ngrams,omitempty"`
		}{row.id, t.Vector, t.Built})
		return append(append(out, text...), '\n')
	}
	id := display.Cell(row.id)
	if e.showing && e.w == io.Writer(e.out) {
		id = display.Printable(id)
	}
	if strings.ContainsAny(id, ",\t\"\r\n") {
		id = `"` + strings.ReplaceAll(id, `"`, `""`) + `"`
	}
	out = append(append(out, id...), e.separator)
	if t.Vector == nil {
		return append(append(out, strings.Repeat(string(e.separator), e.model.Dim()-1)...), '\n')
	}
	return append(format.AppendVector(out, t.Vector, e.separator), '\n')
}

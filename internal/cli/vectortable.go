package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/source"
)

// idCells writes ids as cells of CSV or TSV. It is safe for concurrent use.
type idCells struct {
	printable bool // for a terminal
	guarded   atomic.Int64
}

func (c *idCells) of(id string) string {
	cell := display.Cell(id)
	if cell != id {
		c.guarded.Add(1)
	}
	if c.printable {
		cell = display.Printable(cell)
	}
	if strings.ContainsAny(cell, ",\t\"\r\n") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

func (c *idCells) report(a *app) {
	if n := c.guarded.Load(); n > 0 {
		a.note("put a ' before %s of the ids, which a spreadsheet would run as formulas; --json keeps them exact", comma(n))
	}
}

// tableEmbedder writes a vector for each document of some files.
type tableEmbedder struct {
	*app
	source.Options
	model     *embedding.Model
	separator byte
	ids       idCells

	w            io.Writer
	pending      []source.Document
	written      int
	empty, built atomic.Int64
	failure      atomic.Pointer[error]
}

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
		for doc, err := range listing.Documents(e.ctx, e.Options) {
			if err != nil {
				readErr = err // which is no fault of the output
				return err
			}
			e.pending = append(e.pending, doc)
			if len(e.pending) == 4096 {
				if err := e.flush(); err != nil {
					return err
				}
			}
		}
		if err := e.flush(); err != nil || !e.json {
			return err
		}
		_, err := io.WriteString(w, "]\n")
		return err
	}
	if output == "" {
		e.ids.printable = e.showing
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
	e.ids.report(e.app)
	if n := e.built.Load(); n > 0 {
		e.note("%s of %s rows have words whose vectors were built from n-grams", comma(n), comma(e.written))
	}
	if n := e.empty.Load(); n > 0 {
		e.note("%s of %s rows have no known word, and so an empty vector", comma(n), comma(e.written))
	}
	return nil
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
	t, err := e.model.Embed(row.Text)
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
		}{row.ID, t.Vector, t.Built})
		return append(append(out, text...), '\n')
	}
	out = append(append(out, e.ids.of(row.ID)...), e.separator)
	if t.Vector == nil {
		return append(append(out, strings.Repeat(string(e.separator), e.model.Dim()-1)...), '\n')
	}
	return append(format.AppendVector(out, t.Vector, e.separator), '\n')
}

package format

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
)

// A Matrix Market file is a banner, comments, a line with the numbers of rows,
// columns and cells, and a line for each cell: its row and column, from 1, and its value.

func writeMatrixMarket(w io.Writer, d *embedding.Data) error {
	if _, err := fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", d.Dim, d.Dim, len(d.Sparse.Values)); err != nil {
		return err
	}
	return parallel.Write(w, d.Dim, 32, func(out []byte, id int) []byte {
		columns, values := d.Sparse.Row(id)
		for k, column := range columns {
			out = append(strconv.AppendInt(out, int64(id)+1, 10), ' ')
			out = append(strconv.AppendInt(out, int64(column)+1, 10), ' ')
			out = append(display.AppendVector(out, values[k:k+1], ' '), '\n')
		}
		return out
	})
}

type cell struct {
	row, column uint32
	value       float32
}

// marketReader gives the lines that are neither blank nor comments.
type marketReader struct {
	*bufio.Scanner
	line   int
	fields [][]byte
}

func (r *marketReader) next() bool {
	for r.Scan() {
		r.line++
		r.fields = slices.AppendSeq(r.fields[:0], bytes.FieldsSeq(r.Bytes()))
		if len(r.fields) > 0 && r.fields[0][0] != '%' {
			return true
		}
	}
	return false
}

// whole returns a field that is a whole number, or else −1.
func (r *marketReader) whole(field int) int {
	if len(r.fields) != 3 {
		return -1
	}
	n, err := strconv.Atoi(raw.String(r.fields[field]))
	if err != nil {
		return -1
	}
	return n
}

func (b *builder) readMatrixMarket(in *input, at origin) error {
	first, _, _ := bytes.Cut(in.head, []byte{'\n'})
	banner := strings.Fields(strings.ToLower(string(first)))
	if len(banner) != 5 || banner[2] != "coordinate" || banner[3] != "real" && banner[3] != "integer" || banner[4] != "general" && banner[4] != "symmetric" {
		return errors.New("line 1: only a coordinate matrix of real or integer numbers, general or symmetric, is read; save a dense one as .npy")
	}
	r := &marketReader{Scanner: bufio.NewScanner(in)}
	if !r.next() || min(r.whole(0), r.whole(1), r.whole(2)) < 0 {
		return cmp.Or(r.Err(), fmt.Errorf("line %d should give the numbers of rows, columns and cells", r.line))
	}
	if r.whole(0) != r.whole(1) {
		return fmt.Errorf("the matrix is %d × %d, but a sparse model has the same words as rows and columns; save it dense, as .npy", r.whole(0), r.whole(1))
	}
	b.format, b.dim, b.rows = MatrixMarket, r.whole(0), r.whole(0)
	list, err := at.readWordList(MatrixMarket, b.rows)
	if err != nil {
		return err
	}
	if err := list.check(b.rows); err != nil {
		return err
	}
	for i, word := range list.words {
		if first := b.words.Add(raw.String(word), 0); first != i {
			return fmt.Errorf("%s has %q in lines %d and %d; each column needs its own word", list.name, word, first+1, i+1)
		}
	}
	cells, err := b.readCells(r, r.whole(2), banner[4] == "symmetric")
	if err != nil {
		return err
	}
	b.sparse = compressRows(cells, b.dim)
	return nil
}

// readCells reads so many lines. A symmetric matrix lists only one of each pair of cells.
func (b *builder) readCells(r *marketReader, promised int, symmetric bool) ([]cell, error) {
	var cells []cell
	memory := machine.Use{What: "reading the matrix", Remedy: "convert it on a larger machine to a .wl file, which is not read whole"}
	lines := 0
	for ; r.next(); lines++ {
		row, column := r.whole(0), r.whole(1)
		if min(row, column) < 1 || max(row, column) > b.dim {
			return nil, fmt.Errorf("line %d should be a row and a column from 1 to %d, and a value; correct or remove it", r.line, b.dim)
		}
		value, ok := parseFloat(r.fields[2])
		if !ok || !finite([]float32{value}) {
			return nil, fmt.Errorf("line %d has %.40q where a finite number should be; correct or remove it", r.line, r.fields[2])
		}
		cells = append(cells, cell{uint32(row - 1), uint32(column - 1), value})
		if symmetric && row != column {
			cells = append(cells, cell{uint32(column - 1), uint32(row - 1), value})
		}
		if lines%(1<<16) == 0 {
			if err := cmp.Or(b.ctx.Err(), memory.Grown(12*uint64(len(cells)))); err != nil {
				return nil, err
			}
		}
	}
	if err := r.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line+1, err)
	}
	if lines != promised {
		return nil, fmt.Errorf("the file has %d cells, but its header promises %d; copy it again, or correct the header", lines, promised)
	}
	return cells, nil
}

// compressRows sorts the cells of an n × n matrix, and adds up those that repeat, as SciPy does.
func compressRows(cells []cell, n int) *index.Sparse {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column)) })
	s := &matrix.Sparse{Width: n, Columns: make([]uint32, 0, len(cells)), Values: make([]float32, 0, len(cells))}
	for row := range uint32(n) {
		start := len(s.Columns)
		for ; len(cells) > 0 && cells[0].row == row; cells = cells[1:] {
			if last := len(s.Columns) - 1; last >= start && s.Columns[last] == cells[0].column {
				s.Values[last] += cells[0].value
			} else {
				s.Add(cells[0].column, cells[0].value)
			}
		}
		s.EndRow()
	}
	return (*index.Sparse)(s)
}

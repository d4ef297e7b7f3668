package format

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
)

// Options says how to save.
type Options struct {
	// Format is taken from the path's extension by default.
	Format Format
	// Escape writes bytes that the format cannot hold in a word as %XX.
	Escape bool
}

// Paths returns the files that saving to path writes: the vectors, and for
// NumPy and Projector then the words.
func (f Format) Paths(path string) []string {
	stem := func(ext string) string {
		if strings.EqualFold(filepath.Ext(path), ext) {
			return path[:len(path)-len(ext)]
		}
		return path
	}
	switch f {
	case NumPy:
		return []string{path, stem(".npy") + ".words.txt"}
	case Projector:
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return []string{filepath.Join(path, "vectors.tsv"), filepath.Join(path, "metadata.tsv")}
		}
		return []string{stem(".tsv") + ".tsv", stem(".tsv") + ".metadata.tsv"}
	default:
		return []string{path}
	}
}

// Save writes a model to path, atomically. Every format keeps the vectors exactly.
func Save(ctx context.Context, m *embedding.Model, path string, opts Options) error {
	f, err := Choose(path, opts.Format)
	if err != nil {
		return err
	}
	if f == Wordloom {
		return m.Save(ctx, path)
	}
	return m.View(func(data *embedding.Data) error {
		d := *data
		if d.Vocab, err = f.Keys(d.Vocab, opts.Escape); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		var outputs []fileio.Output
		for i, path := range f.Paths(path) {
			outputs = append(outputs, fileio.Output{Path: path, Write: func(w io.Writer) error { return writers[f][i](w, &d) }})
		}
		return fileio.WriteFiles(ctx, outputs...)
	})
}

type writer func(io.Writer, *embedding.Data) error

// writers has a function for each of a format's paths.
var writers = map[Format][]writer{
	Binary:    {withHeader(byRow(appendBinaryRow))},
	Text:      {withHeader(byRow(appendTextRow))},
	GloVe:     {byRow(appendTextRow)},
	NumPy:     {writeNumPy, byRow(appendWord)},
	Parquet:   {writeParquet},
	Projector: {byRow(appendTabbedRow), byRow(appendWord)},
}

func withHeader(rows writer) writer {
	return func(w io.Writer, d *embedding.Data) error {
		if _, err := fmt.Fprintln(w, d.Vocab.Len(), d.Dim); err != nil {
			return err
		}
		return rows(w, d)
	}
}

// byRow formats rows on all cores and writes them in order.
func byRow(appendRow func(out, word []byte, vector []float32) []byte) writer {
	return func(w io.Writer, d *embedding.Data) error {
		return parallel.Write(w, d.Vocab.Len(), max(1, 1<<16/d.Dim), func(out []byte, id int) []byte {
			return append(appendRow(out, d.Vocab.Bytes(id), d.Row(id)), '\n')
		})
	}
}

func appendWord(out, word []byte, _ []float32) []byte { return append(out, word...) }

func appendBinaryRow(out, word []byte, vector []float32) []byte {
	return append(append(append(out, word...), ' '), raw.Bytes(vector)...)
}

func appendTextRow(out, word []byte, vector []float32) []byte {
	return AppendVector(append(append(out, word...), ' '), vector, ' ')
}

func appendTabbedRow(out, _ []byte, vector []float32) []byte { return AppendVector(out, vector, '\t') }

// AppendVector appends each number in the fewest digits that read back exactly.
func AppendVector(out []byte, vector []float32, separator byte) []byte {
	for k, x := range vector {
		if k > 0 {
			out = append(out, separator)
		}
		out = strconv.AppendFloat(out, float64(x), 'g', -1, 32)
	}
	return out
}

// writeNumPy writes version 1.0 of the format, whose data starts at a multiple of 64 bytes.
func writeNumPy(w io.Writer, d *embedding.Data) error {
	const magic = "\x93NUMPY\x01\x00"
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", d.Vocab.Len(), d.Dim)
	header += strings.Repeat(" ", -(len(magic)+2+len(header)+1)&63) + "\n"
	if _, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header))), header...)); err != nil {
		return err
	}
	_, err := w.Write(raw.Bytes(d.Vectors))
	return err
}

package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// Options says how to save.
type Options struct {
	// Format is taken from the path's extension by default.
	Format Format
	// Escape writes bytes that the format cannot hold in a word as %XX.
	Escape bool
	// Precision, if set, makes a .wl file smaller; see [embedding.Model.Shrink].
	Precision embedding.Precision
}

// Paths returns the files that saving to path writes: the vectors, and for
// NumPy, MatrixMarket and Projector then the words.
func (f Format) Paths(path string) []string {
	switch f {
	case NumPy, MatrixMarket:
		return []string{path, f.wordListPath(path)}
	case Projector:
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return []string{filepath.Join(path, "vectors.tsv"), filepath.Join(path, "metadata.tsv")}
		}
		return []string{trimExtension(path, ".tsv") + ".tsv", f.wordListPath(path)}
	default:
		return []string{path}
	}
}

// Save writes a model to path, atomically. Every format keeps the vectors exactly,
// but for FastText, whose readers work them out from their parts.
func Save(ctx context.Context, m *embedding.Model, path string, opts Options) error {
	f, err := Choose(path, opts.Format)
	if err != nil {
		return err
	}
	switch {
	case f == Wordloom && opts.Precision == "":
		return m.Save(ctx, path)
	case f == Wordloom:
		return m.Shrink(opts.Precision, func(smaller *embedding.Model) error { return smaller.Save(ctx, path) })
	case opts.Precision != "":
		return fmt.Errorf("cannot write %s: only a .wl file has a choice of precision", path)
	}
	return m.View(func(data *embedding.Data) error {
		d := *data
		if d.Vocab, err = f.keys(d.Vocab, opts.Escape); err == nil {
			err = f.densify(&d)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		var outputs []fileio.Output
		for i, path := range f.Paths(path) {
			outputs = append(outputs, fileio.Output{Path: path, Write: func(w io.Writer) error { return writers[f][i](w, &d) }})
		}
		return fileio.WriteFiles(ctx, outputs...)
	})
}

// Check finds out before training whether saving a model of these words will fail.
func (o Options) Check(words *vocab.Vocabulary, sparse bool) error {
	if _, err := o.Format.keys(words, o.Escape); err != nil || !sparse {
		return err
	}
	return o.Format.checkSparse(words.Len())
}

// maxDenseBytes is the most that a sparse model's zeros may be written out to, in bytes.
const maxDenseBytes = 1 << 29

// checkSparse reports whether a sparse model of so many words can be written as f.
func (f Format) checkSparse(words int) error {
	if size := 4 * uint64(words) * uint64(words); f != Wordloom && f != MatrixMarket && size > maxDenseBytes {
		return fmt.Errorf("the model is sparse, and as %s its %d × %[2]d numbers would take %s or more; write .wl or .mtx, or train svd on it",
			f, words, humanize.Bytes(size))
	}
	return nil
}

// densify makes d dense if f needs it so.
func (f Format) densify(d *embedding.Data) error {
	if f == MatrixMarket && d.Sparse == nil {
		return errors.New("the .mtx format is for sparse models; write .npy for this one")
	}
	if f == MatrixMarket || d.Sparse == nil {
		return nil
	}
	if err := f.checkSparse(d.Dim); err != nil {
		return err
	}
	if err := machine.Need(4*uint64(d.Dim*d.Dim), "writing out the zeros", "write .wl or .mtx"); err != nil {
		return err
	}
	vectors := make([]float32, 0, d.Dim*d.Dim)
	for id := range d.Dim {
		vectors = append(vectors, d.Row(id)...)
	}
	d.Vectors, d.Sparse = vectors, nil
	return nil
}

type writer func(io.Writer, *embedding.Data) error

// writers has a function for each of a format's paths.
var writers = map[Format][]writer{
	Binary:       {withHeader(byRow(appendBinaryRow))},
	Text:         {withHeader(byRow(appendTextRow))},
	GloVe:        {byRow(appendTextRow)},
	FastText:     {writeFastText},
	NumPy:        {writeNumPy, writeWordList},
	MatrixMarket: {writeMatrixMarket, writeWordList},
	Parquet:      {writeParquet},
	PGVector:     {writePGVector},
	Projector:    {byRow(appendTabbedRow), writeWordList},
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

func appendBinaryRow(out, word []byte, vector []float32) []byte {
	return append(append(append(out, word...), ' '), raw.Bytes(vector)...)
}

func appendTextRow(out, word []byte, vector []float32) []byte {
	return display.AppendVector(append(append(out, word...), ' '), vector, ' ')
}

func appendTabbedRow(out, _ []byte, vector []float32) []byte {
	return display.AppendVector(out, vector, '\t')
}

// Drops says what of a model the format cannot hold, and what to write instead.
// It is empty if the loss is not worth a word.
func (f Format) Drops(m *embedding.Model) string {
	if f != Wordloom && (m.HasDocuments() || m.IsStatic()) {
		return fmt.Sprintf("the %s format holds only the keys and their vectors, and not what reads or finds texts; to keep that write .wl", f)
	}
	about, err := m.Describe()
	if f != Wordloom && (about.NextItem || m.LabelColumns() != nil) {
		return fmt.Sprintf("the %s format holds only the keys and their vectors, and no labels or counts of transitions; to keep those write .wl", f)
	}
	if err != nil || about.Subwords == nil || f == Wordloom || f == FastText {
		return ""
	}
	remedy := "write .wl, or give `to=fasttext`"
	if about.Subwords.Jamo {
		remedy = "write .wl"
	}
	return fmt.Sprintf("the %s format holds no n-grams, so unknown words get no vector from this file; to keep them %s", f, remedy)
}

package wordloom

import (
	"cmp"
	"context"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/signature"
)

func (o Output) isNumPy() bool {
	return strings.EqualFold(cmp.Or(o.To, strings.TrimPrefix(filepath.Ext(o.Path), ".")), string(format.NumPy))
}

// writeMatrix writes rows as a .npy file, with zeros for those without a vector.
// Its header counts the rows, so they wait in a temporary file.
func writeMatrix(ctx context.Context, to Output, in inputs, dim int, batches iter.Seq2[[]Row, error]) error {
	path := cmp.Or(to.Path, "-")
	if err := firstError(reject(to, "on a matrix", "escape"), to.check(path, in, isMatrixOfRows)); err != nil {
		return err
	}
	scratch, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	var (
		count   int
		numbers []float32
	)
	for rows, err := range batches {
		if err != nil {
			return err
		}
		numbers = numbers[:0]
		for _, row := range rows {
			numbers = append(numbers, row.Vector...)
			numbers = append(numbers, make([]float32, dim-len(row.Vector))...)
		}
		if _, err := scratch.Append(raw.Bytes(numbers)); err != nil {
			return err
		}
		count += len(rows)
	}
	return fileio.WriteFile(ctx, path, func(w io.Writer) error {
		if _, err := w.Write(format.NumPyHeader(count, dim)); err != nil {
			return err
		}
		_, err := io.Copy(w, io.NewSectionReader(scratch, 0, 4*int64(count)*int64(dim)))
		return err
	})
}

// isMatrixOfRows tells an earlier result from a model's .npy file, which has its words beside it.
func isMatrixOfRows(path string) bool {
	hasWords := len(fileio.Head(format.NumPy.Paths(path)[1], 1)) > 0
	return signature.Magic(fileio.Head(path, 16)) == signature.NumPy && !hasWords
}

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
func writeMatrix(ctx context.Context, to Output, in inputs, dim int, batches iter.Seq2[[]Row, error]) error {
	path := cmp.Or(to.Path, "-")
	if err := firstError(reject(to, "on a matrix", "escape"), to.check(path, in, isMatrixOfRows)); err != nil {
		return err
	}
	var (
		count   int
		readErr error // which is no fault of the output
		zeros   = make([]float32, dim)
	)
	header := func() []byte { return format.NumPyHeader(count, dim) } // of one length for any count
	err := fileio.WriteFiles(ctx, fileio.Output{Path: path, Head: header, Write: func(w io.Writer) error {
		if _, err := w.Write(header()); err != nil {
			return err
		}
		for rows, err := range batches {
			if readErr = err; err != nil {
				return err
			}
			for _, row := range rows {
				if row.Vector == nil {
					row.Vector = zeros
				}
				if _, err := w.Write(raw.Bytes(row.Vector)); err != nil {
					return err
				}
			}
			count += len(rows)
		}
		return nil
	}})
	return firstError(readErr, err)
}

// isMatrixOfRows tells an earlier result from a model's .npy file, which has its words beside it.
func isMatrixOfRows(path string) bool {
	hasWords := len(fileio.Head(format.NumPy.Paths(path)[1], 1)) > 0
	return signature.Magic(fileio.Head(path, 16)) == signature.NumPy && !hasWords
}

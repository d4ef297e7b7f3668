package format

import (
	"io"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parquetio"
	"github.com/wordloom/wordloom/internal/raw"
)

type parquetRow struct {
	Word   string    `parquet:"word"`
	Count  int64     `parquet:"count,optional"` // null if not known
	Vector []float32 `parquet:"vector,list"`
}

func writeParquet(w io.Writer, d *embedding.Data) error {
	out := parquetio.NewWriter[parquetRow](w, max(1, 1<<24/d.Dim))
	var rows []parquetRow
	for id := range d.Vocab.Len() {
		rows = append(rows, parquetRow{raw.String(d.Vocab.Bytes(id)), int64(d.Vocab.Counts[id]), d.Row(id)})
		if len(rows) == 256 || id == d.Vocab.Len()-1 {
			if _, err := out.Write(rows); err != nil {
				return err
			}
			rows = rows[:0]
		}
	}
	return out.Close()
}

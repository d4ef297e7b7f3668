package format

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/raw"
)

type parquetRow struct {
	Word   string    `parquet:"word,plain"`
	Count  int64     `parquet:"count,optional"` // null if not known
	Vector []float32 `parquet:"vector,list"`
}

func writeParquet(w io.Writer, d *embedding.Data) error {
	out := parquet.NewGenericWriter[parquetRow](w, parquet.MaxRowsPerRowGroup(int64(max(1, 1<<24/d.Dim))))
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

package format

import (
	"io"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/internal/signature"
)

// Holds reports whether saving to path as f would replace vectors of that kind, as
// an earlier run leaves them. It goes by how the file starts. The formats that share
// the extensions .bin and .txt count as one kind.
func Holds(path string, f Format) bool {
	file, err := os.Open(f.Paths(path)[0])
	if err != nil {
		return false
	}
	defer file.Close()
	if f == Parquet {
		return hasOurColumns(file)
	}
	head, err := io.ReadAll(io.LimitReader(file, signature.HeadSize))
	if err != nil {
		return false
	}
	switch kind := signature.Of(head); f {
	case Wordloom:
		return kind == signature.Wordloom
	case NumPy:
		return kind == signature.NumPy
	case MatrixMarket:
		return kind == signature.MatrixMarket
	case Projector:
		return kind == signature.Numbers
	default:
		return kind == signature.Word2Vec || kind == signature.Keyed || kind == signature.FastText
	}
}

func hasOurColumns(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	old, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	return err == nil && slices.EqualFunc(old.Schema().Columns(), parquet.SchemaOf(parquetRow{}).Columns(), slices.Equal)
}

package format

import (
	"bytes"
	"io"
	"os"

	"github.com/wordloom/wordloom/internal/parquetio"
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
		return parquetio.HasColumnsOf[parquetRow](file)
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
	case PGVector:
		return pgvectorStart().Match(head)
	case Projector:
		return kind == signature.Numbers
	default:
		first, _, _ := bytes.Cut(head, []byte{'\n'})
		isGloVe := kind == signature.Keyed && !bytes.Contains(first, []byte{'\t'}) && bytes.Contains(first, []byte{' '}) // and not a table
		return isGloVe || kind == signature.Word2Vec || kind == signature.FastText
	}
}

package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/lazy"
)

// maxPGVectorDim is the limit of pgvector's type vector.
const maxPGVectorDim = 16_000

// copyEscaper writes a field in the text format of COPY.
var copyEscaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

var pgvectorStart = lazy.Regexp(`^[^\t\n]*\t\[[-+.,e\d]+(\]\n|$)`)

func writePGVector(w io.Writer, d *embedding.Data) error {
	if d.Dim > maxPGVectorDim {
		return fmt.Errorf("pgvector takes up to %d dimensions, and the model has %d; lower `dim`", maxPGVectorDim, d.Dim)
	}
	return byRow(func(out, word []byte, vector []float32) []byte {
		out = append(append(out, copyEscaper.Replace(string(word))...), "\t["...)
		return append(display.AppendVector(out, vector, ','), ']')
	})(w, d)
}

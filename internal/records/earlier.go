package records

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/internal/parquetio"
)

// Wrote reports whether a file holds rows of this kind, in any of the formats.
// It goes by the names of the columns.
func (t *Table[T]) Wrote(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	schema := parquet.SchemaOf(new(T))
	line, _ := bufio.NewReader(io.LimitReader(file, 1<<24)).ReadString('\n')
	switch {
	case strings.HasPrefix(line, "PAR1"):
		return parquetio.HasColumnsOf[T](file)
	case line == "[]\n":
		return true
	case strings.HasPrefix(strings.TrimPrefix(line, "["), "{"):
		var row map[string]json.RawMessage
		_ = json.Unmarshal([]byte(strings.TrimPrefix(line, "[")), &row) // or it has no fields
		return !slices.ContainsFunc(schema.Fields(), func(f parquet.Field) bool { return row[f.Name()] == nil })
	default:
		names := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",\t\r\n", r) })
		return len(names) >= 2 && slices.Equal(names[:2], t.Header[:2]) // a vector has any length
	}
}

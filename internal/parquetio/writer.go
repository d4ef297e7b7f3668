// Package parquetio opens and creates Parquet files in one way for all their uses.
package parquetio

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// NewWriter returns a writer of row groups of up to groupRows rows. It keeps to the
// first version of data pages and to plain strings, which every reader knows;
// fastparquet cannot read the library's defaults.
func NewWriter[T any](w io.Writer, groupRows int) *parquet.GenericWriter[T] {
	return parquet.NewGenericWriter[T](w, parquet.MaxRowsPerRowGroup(int64(groupRows)),
		parquet.DataPageVersion(1), parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain))
}

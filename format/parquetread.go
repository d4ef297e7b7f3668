package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/internal/parquetio"
)

// isParquet looks past the magic, with which a word could start, for a byte that text lacks.
func isParquet(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PAR1")) && slices.ContainsFunc(head[:min(len(head), 64)], func(c byte) bool { return c < '\t' || c == 0x15 })
}

// parquetColumns says which leaves of a schema are read.
type parquetColumns struct {
	key, count int // the second is −1 if there is none
	// vector is one column of lists, or a column for each dimension.
	vector []int
	// note says which they are, if there was a choice.
	note string
}

func chooseParquetColumns(schema *parquet.Schema) (c parquetColumns, err error) {
	var (
		names                      []string
		text, whole, floats, lists []int
	)
	for column, path := range schema.Columns() {
		names = append(names, path[0])
		leaf, _ := schema.Lookup(path...)
		kind, logical := leaf.Node.Type().Kind(), leaf.Node.Type().LogicalType()
		isFloat := kind == parquet.Float || kind == parquet.Double
		switch {
		case isFloat && leaf.MaxRepetitionLevel == 1:
			lists = append(lists, column)
		case len(path) > 1 || leaf.MaxRepetitionLevel > 0:
		case isFloat:
			floats = append(floats, column)
		case kind == parquet.ByteArray:
			text = append(text, column)
		case (kind == parquet.Int32 || kind == parquet.Int64) && (logical == nil || strings.HasPrefix(logical.String(), "INT")):
			whole = append(whole, column)
		}
	}
	c.count = chooseColumn(names, whole, []string{"count"})
	whole = slices.DeleteFunc(whole, func(column int) bool { return column == c.count })
	c.key = chooseKey(names, text, whole)

	first, end := numberedSpan(names)
	numbered := slices.DeleteFunc(slices.Clone(floats), func(column int) bool { return column < first || column >= end })
	switch list := chooseColumn(names, lists, vectorNames); {
	case list >= 0:
		c.vector = []int{list}
	case len(lists) == 1:
		c.vector = lists
	case len(numbered) > 0 && len(numbered) == end-first:
		c.vector = numbered
	case len(lists) == 0 && len(floats) >= 2 && len(floats) == len(names)-1:
		c.vector = floats
	}
	if c.key < 0 || c.vector == nil {
		return c, fmt.Errorf(`the Parquet file has the columns %s; vectors need one of words, and one of lists of floats named "vector" or one of floats for each dimension`,
			someOf(slices.Compact(names)))
	}
	if len(text)+len(whole) > 1 || len(lists)+len(floats) > len(c.vector) {
		c.note = fmt.Sprintf("the words are from the column %q, and the vectors from %q", names[c.key], names[c.vector[0]])
		if len(c.vector) > 1 {
			c.note += fmt.Sprintf(" to %q", names[c.vector[len(c.vector)-1]])
		}
	}
	return c, nil
}

// readParquet reads a file, or one more part of a table.
func (b *builder) readParquet(in *input) error {
	b.format = Parquet
	return in.randomAccess(b.ctx, func(content *io.SectionReader) error {
		file, err := parquetio.Open(content, content.Size())
		if err != nil {
			return err
		}
		var fault error // ours, as against a panic of the library's
		if err := parquetio.Recovering(func() error { fault = b.readRowGroups(file); return nil }); err != nil {
			return parquetio.Undecodable(fmt.Sprint("row ", b.rows+1), err)
		}
		return fault
	})
}

func (b *builder) readRowGroups(file *parquet.File) error {
	columns, err := chooseParquetColumns(file.Schema())
	if err != nil {
		return err
	}
	if columns.note != "" && !slices.Contains(b.notes, columns.note) {
		b.notes = append(b.notes, columns.note)
	}
	if hasSparseVectors(file, columns.vector[0]) {
		return errors.New("some of Spark's vectors are sparse; write them as arrays, with vector_to_array")
	}
	b.promised = b.rows + int(file.NumRows())
	for _, group := range file.RowGroups() {
		if err := b.readRowGroup(group, columns); err != nil {
			return err
		}
	}
	return nil
}

// hasSparseVectors looks for the indices that Spark keeps beside a sparse vector's values.
func hasSparseVectors(file *parquet.File, values int) bool {
	indices, ok := file.Schema().Lookup(file.Schema().Columns()[values][0], "indices", "list", "element")
	return ok && slices.ContainsFunc(file.RowGroups(), func(group parquet.RowGroup) bool {
		return group.ColumnChunks()[indices.ColumnIndex].NumValues() > group.NumRows()
	})
}

func (b *builder) readRowGroup(group parquet.RowGroup, columns parquetColumns) error {
	readers := map[int]*columnReader{}
	for _, column := range slices.Concat([]int{columns.key, columns.count}, columns.vector) {
		if column >= 0 {
			readers[column] = newColumnReader(group.ColumnChunks()[column])
			defer readers[column].Close()
		}
	}
	var (
		key    []byte
		vector []float32
		count  uint64
		nulls  int
	)
	takeKey := func(v parquet.Value) {
		switch {
		case v.IsNull():
		case v.Kind() == parquet.ByteArray:
			key = append(key, v.ByteArray()...)
		case v.Kind() == parquet.Int32:
			key = strconv.AppendInt(key, int64(v.Int32()), 10)
		default:
			key = strconv.AppendInt(key, v.Int64(), 10)
		}
	}
	takeCount := func(v parquet.Value) { count = uint64(max(0, v.Int64())) }
	takeNumber := func(v parquet.Value) {
		switch v.Kind() {
		case parquet.Float:
			vector = append(vector, v.Float())
		case parquet.Double:
			vector = append(vector, float32(v.Double()))
		default:
			vector = append(vector, float32(math.NaN()))
			nulls++
		}
	}
	for range group.NumRows() {
		key, vector, nulls = key[:0], vector[:0], 0
		err := readers[columns.key].nextRow(takeKey)
		if columns.count >= 0 && err == nil {
			err = readers[columns.count].nextRow(takeCount)
		}
		for i := 0; i < len(columns.vector) && err == nil; i++ {
			err = readers[columns.vector[i]].nextRow(takeNumber)
		}
		if err != nil {
			return parquetio.Undecodable(fmt.Sprint("row ", b.rows+1), err)
		}
		if nulls == len(vector) {
			vector = vector[:0]
		}
		if err := b.add(key, count, vector); err != nil {
			return err
		}
	}
	return nil
}

// columnReader gives the values of a column a row at a time.
type columnReader struct {
	parquet.ColumnChunkValueReader
	buffer, ready []parquet.Value
}

func newColumnReader(chunk parquet.ColumnChunk) *columnReader {
	return &columnReader{ColumnChunkValueReader: parquet.NewColumnChunkValueReader(chunk), buffer: make([]parquet.Value, 256)}
}

// nextRow passes the next row's value, or each one of its list, to take.
func (c *columnReader) nextRow(take func(parquet.Value)) error {
	for started := false; ; started = true {
		if len(c.ready) == 0 {
			n, err := c.ReadValues(c.buffer)
			if n == 0 && started && errors.Is(err, io.EOF) {
				return nil
			}
			if n == 0 || err != nil && !errors.Is(err, io.EOF) {
				return cmp.Or(err, io.ErrNoProgress)
			}
			c.ready = c.buffer[:n]
		}
		if started && c.ready[0].RepetitionLevel() == 0 {
			return nil
		}
		take(c.ready[0])
		c.ready = c.ready[1:]
	}
}

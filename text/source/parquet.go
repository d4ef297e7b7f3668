package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/internal/fileio"
)

// spoolParquet copies a stream to a temporary file, since Parquet is read from its end.
func (f *File) spoolParquet(r io.Reader) error {
	scratch, err := fileio.NewScratch()
	if err != nil {
		return err
	}
	f.closers = append(f.closers, scratch)
	size, err := io.Copy(io.NewOffsetWriter(scratch, 0), r)
	if err != nil {
		return err
	}
	f.Table, err = openParquet(scratch, size)
	return err
}

// guarded turns the library's errors and panics on a damaged file into one error.
func guarded(read func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			err = fmt.Errorf("the Parquet file is cut short or damaged (%s); copy it again", err.Error())
		}
	}()
	return read()
}

func openParquet(r io.ReaderAt, size int64) (*Table, error) {
	var file *parquet.File
	t := &Table{}
	err := guarded(func() (err error) {
		if file, err = parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		for _, path := range file.Schema().Columns() {
			if list := len(path) - 2; list > 0 && path[list] == "list" {
				path = path[:list]
			}
			t.Names = append(t.Names, strings.Join(path, "."))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := make([]int, len(t.Names))
	for i := range all {
		all[i] = i
	}
	enough := errors.New("enough")
	err = parquetRows(file, all, func(_ Place, values []string) error {
		if t.sample = append(t.sample, slices.Clone(values)); len(t.sample) == sampleRows {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	t.Rows = func(columns []int, visit func(Place, []string) error) error {
		return parquetRows(file, columns, func(at Place, values []string) error {
			if slices.ContainsFunc(values, func(v string) bool { return !utf8.ValidString(v) || strings.Contains(v, "\x00") }) {
				return fmt.Errorf("%s holds bytes that are not text; choose a column of strings", at)
			}
			return visit(at, values)
		})
	}
	return t, nil
}

func parquetRows(file *parquet.File, columns []int, visit func(Place, []string) error) error {
	at, values := Place{Unit: "row"}, make([]string, len(columns))
	for _, group := range file.RowGroups() {
		readers := make([]*parquetColumn, len(columns))
		for i, column := range columns {
			readers[i] = &parquetColumn{group: group, column: column}
		}
		for range group.NumRows() {
			err := guarded(func() (err error) {
				for i := 0; i < len(readers) && err == nil; i++ {
					values[i], err = readers[i].next()
				}
				return err
			})
			if at.Number++; err == nil {
				err = visit(at, values)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// parquetColumn reads one column of one row group.
type parquetColumn struct {
	group   parquet.RowGroup
	column  int
	reader  parquet.ColumnChunkValueReader
	logical string // its logical type, as the library spells it
	ready   []parquetValue
}

type parquetValue struct {
	text      string
	continues bool // the list that the value before is in
}

// next returns the next row's value, or its list with spaces between.
func (c *parquetColumn) next() (string, error) {
	var items []string
	for {
		if len(c.ready) == 0 {
			if err := c.fill(); len(c.ready) == 0 {
				if errors.Is(err, io.EOF) && items != nil {
					break
				}
				return "", cmp.Or(err, io.ErrNoProgress)
			}
		}
		if items != nil && !c.ready[0].continues {
			break
		}
		items, c.ready = append(items, c.ready[0].text), c.ready[1:]
	}
	return strings.Join(items, " "), nil
}

func (c *parquetColumn) fill() error {
	if c.reader == nil {
		chunk := c.group.ColumnChunks()[c.column]
		c.reader = parquet.NewColumnChunkValueReader(chunk)
		if logical := chunk.Type().LogicalType(); logical != nil {
			c.logical = logical.String()
		}
	}
	values := make([]parquet.Value, 256)
	n, err := c.reader.ReadValues(values)
	c.ready = make([]parquetValue, n)
	for i, v := range values[:n] {
		c.ready[i] = parquetValue{c.text(v), v.RepetitionLevel() > 0}
	}
	return err
}

// text spells a value. Times become RFC 3339, and a whole float has no fraction.
func (c *parquetColumn) text(v parquet.Value) string {
	const secondsPerDay, unixJulianDay = 86400, 2440588
	var t time.Time
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == parquet.Int96:
		i := v.Int96()
		t = time.Unix((int64(i[2])-unixJulianDay)*secondsPerDay, int64(i[1])<<32|int64(i[0]))
	case c.logical == "DATE":
		t = time.Unix(int64(v.Int32())*secondsPerDay, 0)
	case strings.HasPrefix(c.logical, "TIMESTAMP") && strings.Contains(c.logical, "MILLIS"):
		t = time.UnixMilli(v.Int64())
	case strings.HasPrefix(c.logical, "TIMESTAMP") && strings.Contains(c.logical, "MICROS"):
		t = time.UnixMicro(v.Int64())
	case strings.HasPrefix(c.logical, "TIMESTAMP"):
		t = time.Unix(0, v.Int64())
	case c.logical == "UUID":
		b := v.Bytes()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case c.logical == "INT(64,false)":
		return strconv.FormatUint(v.Uint64(), 10)
	case c.logical == "INT(32,false)":
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	case v.Kind() == parquet.Double:
		return strconv.FormatFloat(v.Double(), 'f', -1, 64)
	default:
		return v.String()
	}
	return t.UTC().Format(time.RFC3339Nano)
}

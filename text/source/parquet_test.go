package source

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"

	"github.com/wordloom/wordloom/internal/testenv"
)

// readParquet returns the chosen cells of files with | after each, or the error.
func readParquet(t *testing.T, pattern, columns string) string {
	opts := Options{Columns: strings.Fields(columns)}
	var out strings.Builder
	for _, path := range testenv.Must(filepath.Glob(pattern))(t) {
		f, err := Open(t.Context(), Entry{Path: path, Size: testenv.Must(os.Stat(path))(t).Size()}, opts, new(atomic.Int64))
		if err != nil {
			return err.Error()
		}
		defer f.Close()
		if f.Table == nil {
			continue
		}
		chosen := testenv.Must(f.Table.TextColumns(opts.Columns))(t)
		err = f.Table.Rows(chosen, func(_ Place, cells []string) error {
			out.WriteString(strings.Join(cells, "|") + "|")
			return nil
		})
		if err != nil {
			return err.Error()
		}
	}
	return out.String()
}

const arrowFiles = `
import os, sys, datetime as dt, pyarrow as pa, pyarrow.parquet as pq
from decimal import Decimal as D
os.chdir(sys.argv[1])
decimals, times = [D(100), D("-0.05"), None], [dt.time(9, 30), dt.time(23, 59, 59, 5000), None]
table = pa.table({
    "d9": pa.array(decimals, pa.decimal128(9, 3)), "d18": pa.array(decimals, pa.decimal128(18, 3)),
    "d38": pa.array(decimals, pa.decimal128(38, 18)), "d76": pa.array(decimals, pa.decimal256(76, 40)),
    "ms": pa.array(times, pa.time32("ms")), "us": pa.array(times, pa.time64("us")), "ns": pa.array(times, pa.time64("ns")),
    "f16": pa.array([100, 0.5, None], pa.float32()).cast(pa.float16()),
    "f32": pa.array([123456792.0, 0.1, float("nan")], pa.float32()), "f64": [1e15, 0.1, float("nan")],
    "u32": pa.array([2**32 - 1, 0, None], pa.uint32()), "i8": pa.array([-1, 0, None], pa.int8()),
    "at": pa.array([dt.datetime(1969, 12, 31, 23, 59, 59, 500000), None, None], pa.timestamp("ms")),
    "bool": [True, False, None], "null": [None] * 3, "image": [b"\xff\x00 a picture"] * 3,
    "messages": [[{"role": "user", "content": "hi there"}, {"role": "bot", "content": "good day"}], [], None],
    "one": [[{"key": "a"}, {"key": "b"}], None, None], "nested": [[[1, 2], [3, None, 4]], [[]], None],
    "map": pa.array([[("k", 1), ("l", 2)], None, None], pa.map_(pa.string(), pa.int32())),
})
pq.write_table(table, "types-1.parquet")
pq.write_table(table, "types-2.parquet", store_decimal_as_integer=True, use_dictionary=False, data_page_version="2.0",
    compression="zstd", use_deprecated_int96_timestamps=True, use_compliant_nested_type=False, row_group_size=2)
for codec in "none", "gzip", "brotli", "lz4":
    pq.write_table(table, f"types-{codec}.parquet", compression=codec, write_page_checksum=True, write_page_index=True)

log, footers = pa.table({"user": ["a/b c", "z", None], "day": [1, 2, 3], "text": ["one text", "two texts", "no user"]}), []
pq.write_to_dataset(log, "set", partition_cols=["user", "day"], metadata_collector=footers)
schema = log.select(["text"]).schema
pq.write_metadata(schema, "set/_common_metadata")
pq.write_metadata(schema, "set/_metadata", metadata_collector=footers)
pq.write_table(log.slice(0, 0), "empty.parquet")
`

func TestParquetAsArrowWritesIt(t *testing.T) {
	dir := t.TempDir()
	testenv.Python(t, "pyarrow", "-c", arrowFiles, dir)
	for columns, want := range map[string]string{
		"d9 d18 d38 d76":         "100|100|100|100|-0.05|-0.05|-0.05|-0.05|||||",
		"ms us ns":               "09:30:00|09:30:00|09:30:00|23:59:59.005|23:59:59.005|23:59:59.005||||",
		"f16 f32 f64":            "100|123456792|1000000000000000|0.5|0.1|0.1||||",
		"u32 i8 bool null":       "4294967295|-1|true||0|0|false||||||",
		"at":                     "1969-12-31T23:59:59.5Z|||",
		"messages.content":       "hi there\ngood day|||",
		"":                       "hi there\ngood day|||",
		"one.key nested map.key": "a\nb|1 2\n3 4|k\nl|||||||",
	} {
		if got := readParquet(t, filepath.Join(dir, "types-*"), columns); got != strings.Repeat(want, 6) {
			t.Errorf("%q: got %q", columns, got)
		}
	}
	for _, c := range []struct{ files, columns, want string }{
		{"set/*/*/*", "user day text", "|3|no user|a/b c|1|one text|z|2|two texts|"},
		{"set/_*", "", ""},
		{"set/_*", "text user", ""},
		{"empty.parquet", "", ""},
	} {
		if got := readParquet(t, filepath.Join(dir, c.files), c.columns); got != c.want {
			t.Errorf("%s %q: got %q", c.files, c.columns, got)
		}
	}
	if got := readParquet(t, filepath.Join(dir, "types-1.parquet"), "image"); !strings.Contains(got, `column "image" holds bytes that are not text`) {
		t.Errorf("got %q", got)
	}
}

func TestParquetAsPolarsAndFastparquetWriteIt(t *testing.T) {
	dir := t.TempDir()
	testenv.Python(t, "polars,pandas,fastparquet", "-c", `
import os, sys, datetime, pandas, polars
os.chdir(sys.argv[1])
pandas.options.future.infer_string = False
columns = {"id": [100.0, None], "at": [datetime.datetime(2024, 1, 2, 3, 4, 5), None], "words": [["café", "한"], []]}
polars.DataFrame(columns).write_parquet("polars.parquet")
pandas.DataFrame(columns).to_parquet("fast.parquet", engine="fastparquet")`, dir)
	if got := readParquet(t, filepath.Join(dir, "*"), "id at words"); got != strings.Repeat("100|2024-01-02T03:04:05Z|café 한||||", 2) {
		t.Errorf("got %q", got)
	}
}

// lzo marks its pages with a codec that the library lacks.
type lzo struct{ compress.Codec }

func (lzo) CompressionCodec() format.CompressionCodec { return format.LZO }

func TestAParquetColumnFailsOnlyIfItIsRead(t *testing.T) {
	var file bytes.Buffer
	w := parquet.NewWriter(&file, parquet.NewSchema("", parquet.Group{
		"odd": parquet.Compressed(parquet.String(), lzo{&parquet.Snappy}), "spoiled": parquet.String(), "text": parquet.String(),
	}))
	testenv.Check(t, w.Write(map[string]any{"odd": "x", "spoiled": "before", "text": "a b"}))
	testenv.Check(t, w.Close())
	path := testenv.WriteFile(t, t.TempDir(), "t.parquet", strings.ReplaceAll(file.String(), "before", "behind"))
	for columns, want := range map[string]string{
		"": "a b|", "text": "a b|", "odd": `row 1: cannot decode column "odd"`, "spoiled": `row 1: column "spoiled" of the Parquet file is damaged`,
	} {
		if got := readParquet(t, path, columns); !strings.HasPrefix(got, want) || columns == "odd" && strings.Contains(got, "damage") {
			t.Errorf("%q: got %q", columns, got)
		}
	}
}

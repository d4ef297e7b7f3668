package source

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
)

// read returns a file's text, or its chosen cells with | after each.
func read(name, content string, opts Options) (string, error) {
	opts.Stdin = strings.NewReader(content)
	if opts.Format == "" {
		opts.Format = map[string]Format{".csv": commaSeparated, ".tsv": tabSeparated}[filepath.Ext(name)]
	}
	f, err := Open(context.Background(), Entry{Path: Stdin}, opts, new(atomic.Int64))
	if err != nil {
		return "", err
	}
	defer f.Close()
	if f.Table == nil {
		text, err := io.ReadAll(f.Text)
		return string(text), err
	}
	columns, err := f.Table.TextColumns(opts.Columns)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = f.Table.Rows(columns, func(_ Place, cells []string) error {
		out.WriteString(strings.Join(cells, "|") + "|")
		return nil
	})
	return out.String(), err
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const (
		clean = "id,review\n1,\"good, 좋다\"\n2,a 5\" disk\n3,so so\n"
		want  = `good, 좋다|a 5" disk|so so|`
	)
	for name, content := range map[string]string{
		"clean.csv":      clean,
		"unnamed":        clean,
		"excel.csv":      "\ufeffsep=;\r\nID;Review;;\r\n1;good, 좋다;;\r\n;;;\r\n2;\"a 5\"\" disk\";;\r\n3;so so;;note\r\n",
		"mac.csv":        strings.ReplaceAll(clean, "\n", "\r"),
		"title.csv":      "Reviews of 2024\n\n" + clean + "\n\n",
		"wide title.csv": "Reviews of 2024,\n,\n" + clean,
		"joined.csv":     strings.Replace(clean, "3,", "id,review\n3,", 1),
		"utf16.tsv": testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
			String("id\treview\r\n1\tgood, 좋다\r\n2\ta 5\" disk\r\n3\tso so\r\n"))(t),
		"lone.csv":  "review\ngood, 좋다\na 5\" disk\nso so",
		"lines":     `{"id": 1, "review": "good, 좋다"}` + "\r\n\n" + `{"review": "a 5\" disk", "id": 2}` + "\n" + `{"review": ["so", "so"]}`,
		"array":     "[\n {\"review\": \"good, 좋다\"},\n {\"review\": \"a 5\\\" disk\"}, {\"review\": \"so so\"}\n]",
		"cp949.csv": testenv.Must(korean.EUCKR.NewEncoder().String(clean))(t),
	} {
		for _, columns := range [][]string{nil, {"review"}} {
			opts := Options{Columns: columns}
			if name == "cp949.csv" {
				opts.Encoding = "CP949"
			}
			if got, err := read(name, content, opts); got != want || err != nil {
				t.Errorf("%s %v: got %q, %v", name, columns, got, err)
			}
		}
	}
	if got, err := read("headless.csv", "1,first row\n2,second row\n", Options{}); got != "first row|second row|" {
		t.Errorf("without a header: got %q, %v", got, err)
	}
	if got, err := read("raw.tsv", "id\ttext\n1\t\"no end\n2\t\"so\" he said\n", Options{}); got != `"no end|"so" he said|` {
		t.Errorf("with raw quotes: got %q, %v", got, err)
	}
}

func TestProseIsNotTakenForATable(t *testing.T) {
	for _, text := range []string{
		"Well, yes\nNo, never\nPerhaps, later\nFine, thanks\n", "a,b\n", "{braces} are text\n", "<unk> is a word\n", "[1] A note\n",
	} {
		if got, err := read("", text, Options{}); got != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	page := "<!DOCTYPE html><style>p{}</style><p class=x>Fish &amp; <b>chip</b>s<script>var a</script><p>Tea"
	if got, err := read("", page, Options{}); strings.Join(strings.Fields(got), " ") != "Fish & chips Tea" {
		t.Errorf("a page gave %q, %v", got, err)
	}
}

func TestErrorsNameThePlaceAndTheRemedy(t *testing.T) {
	for _, c := range []struct {
		name, content string
		opts          Options
		want          string
	}{
		{"a.csv", "title,body,n\na b,c d,1\n", Options{}, "`column` from \"title\", \"body\", \"n\""},
		{"a.csv", "id,text\n1,a b\n", Options{Columns: []string{"txt"}}, `no column "txt"; the columns are "id", "text"`},
		{"a.csv", "id,text\n1,\"a\nb\"\n2,\"open\n3,x y\n", Options{}, "line 4: a quote opens"},
		{"a.csv", "id,text\n1,a b\n2,c d\n3,e, f\n", Options{}, "line 4 has 3 fields"},
		{"", "{\"a\": \"b c\"}\n{\"a\": \"d\n", Options{}, "line 2 is not a whole JSON object"},
		{"", "[{\"a\": \"b c\"}, ", Options{}, "row 2"},
		{"", "fine\n\xc1\xc1\n", Options{}, "line 2: byte 0xc1 is not valid UTF-8; name the file's encoding with `encoding`"},
		{"", "fine\n\xc1\n", Options{Encoding: "cp949"}, "line 2 has bytes that are not valid cp949"},
		{"", "\xff\xfea\x00\x00\xd8b\x00", Options{}, "not valid UTF-16"},
		{"", "<?xml version=\"1.0\"?><a/>", Options{}, "XML"},
		{"", "PAR1\x00 and no more", Options{}, "Parquet file is cut short"},
	} {
		if _, err := read(c.name, c.content, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
	}
	for content, opts := range map[string]Options{"a\xffb": {ReplaceInvalid: true}, "\xff\xfea\x00\xfd\xffb\x00": {}} {
		if got, err := read("", content, opts); got != "a\ufffdb" {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestRecordsReadWhatTheStandardLibraryWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching("[a \",\n]{0,6}"), 1, 3), 1, 6).Draw(t, "rows")
		for i := range rows {
			rows[i] = append(rows[i], "end")
		}
		testenv.Check(t, w.WriteAll(rows))
		rs := newRecords(iotest.OneByteReader(&file), ",")
		for _, want := range rows {
			if row, err := rs.next(); !slices.Equal(row.Cells, want) {
				t.Fatalf("got %q, %v; want %q", row.Cells, err, want)
			}
		}
	})
}

func TestParquetFromArrow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	testenv.Python(t, "pyarrow", "-c", `
import sys, datetime, pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({"id": range(700), "text": ["a b", None] * 350, "list": [["c", "d"], []] * 350,
    "at": [datetime.datetime(2024, 1, 2, 3, 4, 5)] * 700}), sys.argv[1], row_group_size=300)`, path)
	var want strings.Builder
	for i := range 700 {
		fmt.Fprintf(&want, "%d|%s|%s|2024-01-02T03:04:05Z|", i, []string{"a b", ""}[i%2], []string{"c d", ""}[i%2])
	}
	got, err := read("", string(testenv.Must(os.ReadFile(path))(t)), Options{Columns: []string{"id", "text", "list", "at"}})
	if got != want.String() {
		t.Errorf("got %.100q, %v", got, err)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("id,text\n1,\"a b\"\n2,c d\n3,e f\n", true)
	f.Add("{\"a\": {\"b\": \"c d\"}}\n", false)
	f.Add("\xff\xfea\x00", false)
	f.Add("<html><p>a &amp; b<script>c</script>", false)
	f.Add("[{\"a\": [\"b c\", 1]},\n{\"a\": null}]", false)
	f.Fuzz(func(t *testing.T, content string, asCSV bool) {
		defer testenv.Frugal(t)()
		name := map[bool]string{true: "a.csv"}[asCSV]
		if got, err := read(name, content, Options{}); err == nil && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}

// FuzzCheckingInPlace compares the fast way to check UTF-8 with the one that mends it.
func FuzzCheckingInPlace(f *testing.F) {
	f.Add("한국어\nand a cut \xed\x95", false)
	f.Add(strings.Repeat("좋다 é\r", 30)+"\xff\x00\x00 more", true)
	f.Fuzz(func(t *testing.T, text string, replace bool) {
		text = "-" + text // so that it starts with no mark
		start := func() *checker { return testenv.Must(newChecker(Options{ReplaceInvalid: replace}, []byte(text)))(t) }
		want, wantErr := io.ReadAll(transform.NewReader(strings.NewReader(text), start()))
		for _, r := range []io.Reader{strings.NewReader(text), iotest.DataErrReader(strings.NewReader(text))} {
			if got, err := io.ReadAll(start().wrap(r)); len(text) < 4096 && (!bytes.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr)) {
				t.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
			}
		}
		if got, err := io.ReadAll(start().wrap(iotest.OneByteReader(strings.NewReader(text)))); wantErr == nil && !replace && (err != nil || string(got) != text) {
			t.Fatalf("a byte at a time gave %q, %v", got, err)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("[Mina] lunch\r\nnone\n", `^\[(?P<user>.+?)\] (?P<text>.*)`)
	f.Add("a1 é2\n", `(\pL)(x)?`)
	f.Fuzz(func(t *testing.T, content, pattern string) {
		defer testenv.Frugal(t)()
		if got, err := read("", content, Options{Pattern: pattern, Columns: []string{"1"}}); err == nil && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}

func FuzzParquet(f *testing.F) {
	type row struct {
		Text  string    `parquet:"text,dict,snappy"`
		Tags  []string  `parquet:"tags,list,zstd"`
		Time  time.Time `parquet:"time,timestamp"`
		Count int64     `parquet:"count,optional,delta"`
	}
	var file bytes.Buffer
	testenv.Check(f, parquet.Write(&file, []row{{"a b", []string{"c", "d"}, time.Unix(1, 0), 1}, {Text: "e f"}}))
	f.Add(file.String())
	f.Fuzz(func(t *testing.T, content string) {
		defer testenv.Frugal(t)()
		if got, err := read("", content, Options{Format: Parquet, Columns: []string{"1", "2", "3", "4"}}); err == nil && !utf8.ValidString(got) {
			t.Fatalf("%q is not UTF-8", got)
		}
	})
}

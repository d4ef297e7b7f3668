package format

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

// checkTwoRows wants the vectors (0.5, 1) and (−2, 0.25), and one note if note is not empty.
func checkTwoRows(t *testing.T, name string, f *File, err error, words, note string) {
	t.Helper()
	if err != nil {
		t.Errorf("%q: %v", name, err)
		return
	}
	got, vectors := content(t, f.Model)
	if strings.Join(got, "|") != words || !slices.Equal(vectors, []float32{0.5, 1, -2, 0.25}) {
		t.Errorf("%q: got %q %v", name, got, vectors)
	}
	if len(f.Notes) != min(1, len(note)) || !strings.Contains(strings.Join(f.Notes, ""), note) {
		t.Errorf("%q: the notes are %q", name, f.Notes)
	}
}

func TestTables(t *testing.T) {
	for _, c := range []struct{ file, words, note string }{
		{"id,v1,v2\na,0.5,1\nb,-2,0.25\n", "a|b", ""},
		{"a,0.5,1\nb,-2,0.25\n", "a|b", ""},
		{"7,0.5,1\n8,-2,0.25\n", "7|8", ""},
		{" a , 0.5, 1,,\n,,\nb, -2, 0.25,,\n", "a|b", ""},
		{",0,1\n\"a,\"\"\",0.5,1\nnan,-2,0.25\n", `a,"|nan`, ""},
		{"\t0\t1\nnew york\t0.5\t1\nb\t-2\t0.25\n", "new york|b", ""},
		{"word\t0\t1\ra\t0.5\t1\rb\t-2\t0.25\r", "a|b", ""},
		{"\ufeffsep=;\r\nword;d1;d2\r\na;0,5;1\r\nb;-2;0,25\r\n", "a|b", ""},
		{"\"V1\" \"V2\"\n\"a\" 0.5 1\n\"b\" -2 0.25\n", "a|b", ""},
		{"V1,V2,V3\na,0.5,1\nb,-2,0.25\n", "a|b", `"V2" to "V3"`},
		{"0,1,word\n0.5,1,a\n-2,0.25,b\n", "a|b", ""},
		{",id,title,v1,v2,count\n0,7,x,0.5,1,9\n1,8,y,-2,0.25,3\n", "7|8", `column "id"`},
		{"name,x,y\na,0.5,1\nb,-2,0.25\n", "a|b", `"x" to "y"`},
		{"id,v1,v2\n1,0.5,1\n2,,\n3,-2,0.25\n", "1|3", `without a vector, left out: 1, the first "2"`},
		{`[{"word":"a","vector":[0.5,1]},` + "\n" + `{"word":"b","vector":[-2,0.25]}]`, "a|b", ""},
		{`{"id":"x","vector":null}` + "\n" + `{"id":7,"vector":[0.5,1]}` + "\n" + `{"id":"b","vector":[-2,0.25]}`, "7|b", "without a vector"},
		{"id,v1,v2\n,0.5,1\nb,-2,0.25\n", "|b", "keys that are empty"},
		// These only resemble tables.
		{"1,000 0.5 1\n2,5,6 -2 0.25\n", "1,000|2,5,6", ""},
		{"\" 0.5 1\n; -2 0.25\n", `"|;`, ""},
		{"\u0085 0.5 1\nb -2 0.25\n", "\u0085|b", ""},
		{"PAR1 0.5 1\nb -2 0.25\n", "PAR1|b", ""},
	} {
		f, err := Read(t.Context(), strings.NewReader(c.file))
		checkTwoRows(t, c.file, f, err, c.words, c.note)
	}
}

func TestAFirstRowOfWholeNumbersIsNoHeader(t *testing.T) {
	for _, file := range []string{"\u0085 1 2\nb 0.5 0.1\n", "\u00a0 2 2\nb 0.5 0.1\n", "word 0 1\nb 0.5 0.1\n", "a,1,2\nb,0.5,0.1\n"} {
		if f := testenv.Must(Read(t.Context(), strings.NewReader(file)))(t); f.Len() != 2 || f.Dim() != 2 {
			t.Errorf("%q: got %d words of dimension %d", file, f.Len(), f.Dim())
		}
	}
}

func numpyFile(header string, numbers ...float32) string {
	return numpyMagic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + floats(numbers...)
}

const (
	twoByTwo = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }"
	banner   = "%%MatrixMarket matrix coordinate real general\n"
	twoRows  = "a 0.5 1\nb -2 0.25\n"
)

// zipOf and tarOf take names and contents in turn.
func zipOf(files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		member, _ := w.Create(file[0])
		_, _ = io.WriteString(member, file[1])
	}
	_ = w.Close()
	return out.String()
}

func tarOf(files ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		_ = w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		_, _ = io.WriteString(w, file[1])
	}
	_ = w.Close()
	return out.String()
}

// openFiles writes files, given as names and contents in turn, and opens path.
func openFiles(t *testing.T, path string, files ...string) (*File, error) {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		testenv.WriteFile(t, dir, file[0], file[1])
	}
	return Open(t.Context(), filepath.Join(dir, path))
}

func TestWordListsFoldersAndArchives(t *testing.T) {
	matrix, tabbed := numpyFile(twoByTwo, 0.5, 1, -2, 0.25), "0.5\t1\n-2\t0.25\n"
	for _, c := range [][]string{
		{"m.npy", "m.npy", matrix, "m.words.txt", "\ufeffa\r\n \r\nb\r\n\r\n"},
		{"m.npy.gz", "m.npy.gz", gzipped(matrix), "m.words.txt.gz", gzipped("a\nb")},
		{"m.tsv", "m.tsv", tabbed, "m.metadata.tsv", "word\tcount\na\t5\nb\t4\n"},
		{"w_tensor.tsv", "w_tensor.tsv", tabbed, "w_metadata.tsv", "a\nb\n"},
		{"d", "d/vectors.tsv", tabbed, "d/metadata.tsv", "a\nb\n"},
		{"v.zip", "v.zip", zipOf("README", "Read me.\n", "v/v.txt", twoRows, "__MACOSX/v/._v.txt", twoRows)},
		{"v.zip", "v.zip", zipOf("m.npy", matrix, "m.words.txt", "a\nb\n")},
		{"v.zip/v/2.txt", "v.zip", zipOf("v/1.txt", "c 0.5 0.5\n", "v/2.txt", twoRows)},
		{"v.tgz", "v.tgz", gzipped(tarOf("./LICENSE", "Free.\n", "./v.txt.gz", gzipped(twoRows)))},
		{"v.tar", "v.tar", tarOf("m.words.txt", "a\nb\n", "m.npy", matrix)},
	} {
		f, err := openFiles(t, c[0], c[1:]...)
		checkTwoRows(t, c[0], f, err, "a|b", "")
	}
	f, err := Read(t.Context(), strings.NewReader(zipOf("v.txt", twoRows)))
	checkTwoRows(t, "a stream", f, err, "a|b", "")
	f, err = OpenFS(t.Context(), fstest.MapFS{"d/m.npy": {Data: []byte(matrix)}, "d/m.words.txt": {Data: []byte("a\nb\n")}}, "d")
	checkTwoRows(t, "a file system", f, err, "a|b", "")
}

func TestFaultsAreNamed(t *testing.T) {
	two := zipOf("1.txt", twoRows, "2.txt", twoRows)
	for _, c := range [][]string{ // the message, the file to open, and the files
		{"in m.words.txt", "m.npy", numpyFile(twoByTwo, 1, 2, 3, 4)},
		{"has 2 rows, but m.words.txt has 3", "m.npy", numpyFile(twoByTwo, 1, 2, 3, 4), "m.words.txt", "word\na\nb\n"},
		{"ends at row 2", "m.npy", numpyFile(twoByTwo, 1, 2, 3), "m.words.txt", "a\nb\n"},
		{"astype", "m.npy", numpyFile(strings.Replace(twoByTwo, "<f4", "|O", 1))},
		{"shape (4,)", "m.npy", numpyFile(strings.Replace(twoByTwo, "2, 2", "4,", 1))},
		{"in m.metadata.tsv", "m.tsv", "1\t0.1\t0\n0\t1\t0.3\n0.3\t0\t1\n"},
		{"has 3 rows, but m.metadata.tsv has 2", "m.tsv", "1\t2\n3\t4\n5\t6\n", "m.metadata.tsv", "a\nb\n"},
		{"is 2 × 3", "m.mtx", banner + "2 3 0\n"},
		{"line 3 should be", "m.mtx", banner + "2 2 1\n3 1 1\n", "m.words.txt", "a\nb\n"},
		{"has 1 cells, but its header promises 2", "m.mtx", banner + "2 2 2\n1 1 1\n", "m.words.txt", "a\nb\n"},
		{`line 4: row 3 ("c") has "x" where number 2`, "m.csv", "id,v1,v2\na,1,2\nb,1,2\nc,1,x\n"},
		{`line 4: row 3 ("c") has 2 cells, not 3`, "m.csv", "id,v1,v2\na,1,2\nb,1,2\nc,1"},
		{"starts after line 1", "m.csv", "My vectors\nid,v1,v2\na,1,2\nb,1,2\n"},
		{`has "−1" where number 1`, "m.csv", "id,v1,v2\na,−1,2\nb,−1,2\n"},
		{"not a vector file", "m.csv", "user,film,rating\n1,10,4.5\n1,11,3\n1,12,3\n2,10,4\n"},
		{"not a vector file", "m.csv", "word1,word2,score\na,b,4.5\nc,d,3\n"},
		{"row 2: the JSON is cut short", "m.json", `[{"word":"a","vector":[1]}`},
		{"not a list of finite numbers", "m.json", `{"word":"a","vector":[1,null]}`},
		{"not a key and a vector", "m.json", `{"a":[1,2]}`},
		{"cut short", "m.parquet", "PAR1\x15\x00"},
		{"several vector files: 1.txt, 2.txt; choose one, as in v.zip/1.txt", "v.zip", two},
		{"cut short or damaged", "v.zip", two[:len(two)-9]},
		{"cut short or damaged", "v.tar", tarOf("v.txt", twoRows)[:520]},
		{"within an archive", "v.zip", zipOf("v.zip", two)},
		{"none of its files", "v.zip", zipOf("a.txt", "Some text.\n", "b.txt", "More.\n")},
		{"PyTorch", "m.pt", zipOf("m/data.pkl", "\x80\x02", "m/version", "3")},
		{".npz", "m.npz", zipOf("a.npy", numpyFile(twoByTwo))},
		{"gensim's .model and .kv", "m.kv", "\x80\x04\x95"},
		{"HDF5", "m.h5", "\x89HDF\r\n\x1a\n"},
		{"ONNX", "m.onnx", "\x08\x07\x12\x07pytorch"},
		{"safetensors file of another tool", "m.safetensors", "\x48\x00\x00\x00\x00\x00\x00\x00" + `{"embeddings":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]}}       ` + floats(1)},
	} {
		files := fstest.MapFS{}
		for file := range slices.Chunk(c[1:], 2) {
			files[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
		}
		if _, err := OpenFS(t.Context(), files, c[1]); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %q", err, c[0])
		}
	}
}

func sparseOf(t testenv.Fataler, m *embedding.Model) (s index.Sparse) {
	testenv.Check(t, m.View(func(d *embedding.Data) error {
		s = *d.Sparse
		return nil
	}))
	return s
}

func TestMatrixMarket(t *testing.T) {
	want := index.Sparse{Width: 3, Starts: []uint64{0, 2, 2, 3}, Columns: []uint32{0, 2, 0}, Values: []float32{4, 0.1, 0.1}}
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("a", "b", "c"), Dim: 3, Sparse: &want}))(t)
	path := filepath.Join(t.TempDir(), "m.mtx")
	testenv.Check(t, Save(t.Context(), m, path, Options{}))
	for _, file := range []string{
		string(testenv.Must(os.ReadFile(path))(t)),
		"%%MatrixMarket matrix coordinate real symmetric\r\n% out of order, with a repeat\r\n3 3 3\r\n3 1 1e-1\r\n1 1 1\r\n1  1  3\r\n",
	} {
		f := testenv.Must(openFiles(t, "m.mtx", "m.mtx", file, "m.words.txt", "a\nb\nc\n"))(t)
		if got := sparseOf(t, f.Model); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v", file, got)
		}
	}
	if !Holds(path, MatrixMarket) {
		t.Error("the file is not known for an earlier result")
	}
}

func TestHoldsKnowsEarlierResults(t *testing.T) {
	m := testenv.Must(Read(t.Context(), strings.NewReader(twoRows)))(t).Model
	families := [][]Format{{Wordloom}, {Binary, Text, GloVe, FastText}, {NumPy}, {Parquet}, {Projector}}
	path := filepath.Join(t.TempDir(), "out.tsv")
	for _, family := range families {
		for _, written := range family {
			testenv.Check(t, Save(t.Context(), m, path, Options{Format: written}))
			for _, f := range writable {
				if got := Holds(path, f); got != slices.Contains(family, f) {
					t.Errorf("a file of %s holds %s: %v", written, f, got)
				}
			}
		}
	}
	for _, other := range []string{"Call me Ishmael.\n", "seoul,37.5,127.1\nbusan,35.2,129.1\n"} {
		testenv.Check(t, os.WriteFile(path, []byte(other), 0o600))
		if slices.ContainsFunc(writable, func(f Format) bool { return Holds(path, f) }) {
			t.Errorf("%q is taken for a result", other)
		}
	}
}

func TestLongParquetCrossesPages(t *testing.T) {
	d := embedding.Data{Vocab: &vocab.Vocabulary{}, Dim: 7}
	for id := range 40_000 {
		d.Vocab.Add(fmt.Sprint("word", id), uint64(id))
		for k := range d.Dim {
			d.Vectors = append(d.Vectors, float32(id*d.Dim+k))
		}
	}
	path := filepath.Join(t.TempDir(), "m.parquet")
	testenv.Check(t, Save(t.Context(), testenv.Must(embedding.New(d))(t), path, Options{}))
	testenv.Check(t, testenv.Must(Open(t.Context(), path))(t).View(func(got *embedding.Data) error {
		if !bytes.Equal(got.Vocab.Text, d.Vocab.Text) || !slices.Equal(got.Vocab.Counts, d.Vocab.Counts) || !slices.Equal(got.Vectors, d.Vectors) {
			t.Error("the words, counts or vectors differ")
		}
		return nil
	}))
	got := testenv.Python(t, "pandas,pyarrow,fastparquet", "-c", `
import sys, numpy as np, pandas as pd
for engine in "pyarrow", "fastparquet":
    t = pd.read_parquet(sys.argv[1], engine=engine)
    print(t["word"].iloc[-1], int(t["count"].sum()), np.array_equal(np.concatenate(t["vector"]), np.arange(280000)))`, path)
	if want := strings.Repeat("word39999 799980000 True\n", 2); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWhatPythonWritesIsRead(t *testing.T) {
	dir := t.TempDir()
	testenv.Python(t, "pandas,pyarrow,fastparquet", "-c", `
import os, sys, numpy as np, pandas as pd, pyarrow as pa, pyarrow.parquet as pq
os.chdir(sys.argv[1])
words, x = ["a", "b"], np.array([[0.5, 1], [-2, 0.25]])
for name, array in {"f8": x, "f2": np.float16(x), "columns": np.asfortranarray(x)}.items():
    np.save(name + ".npy", array)
    open(name + ".words.txt", "w").write("a\nb\n")
wide = pd.DataFrame(x, index=words).rename(columns=str)
wide.to_csv("wide.csv")
wide.to_parquet("wide.parquet")
wide.assign(word=pd.Series(words, words, object)).to_parquet("fast.parquet", engine="fastparquet", index=False)
lists = pd.DataFrame({"token": words, "embedding": list(x)})
lists.to_parquet("lists.parquet", compression="zstd")
lists.to_json("lists.jsonl", orient="records", lines=True)
pq.write_table(pa.table({"word": words, "v": pa.array(x.tolist(), pa.list_(pa.float32(), 2))}), "fixed.parquet")
# Spark's layout: a model's folder, with the vectors in parts.
os.makedirs("spark/data"); os.makedirs("spark/metadata")
open("spark/data/_SUCCESS", "w"); open("spark/metadata/part-00000", "w").write("{}")
for i in 0, 1:
    vector = {"type": 1, "size": 2, "indices": None, "values": list(x[i])}
    fields = pa.struct({"type": pa.int8(), "size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())})
    pq.write_table(pa.table({"word": [words[i]], "vector": pa.array([vector], fields)}), f"spark/data/part-0000{i}.snappy.parquet")`, dir)
	for name := range strings.FieldsSeq("f8.npy f2.npy columns.npy wide.csv wide.parquet fast.parquet lists.parquet lists.jsonl fixed.parquet spark spark/data") {
		f, err := Open(t.Context(), filepath.Join(dir, name))
		checkTwoRows(t, name, f, err, "a|b", "")
	}
}

func FuzzOpenWithWordList(f *testing.F) {
	for _, seed := range []string{
		numpyFile(twoByTwo, 1, 2, 3, 4), numpyFile(strings.Replace(twoByTwo, "False", "True", 1), 1, 2, 3, 4),
		banner + "2 2 1\n1 2 0.5\n", "0.5\t1\n2\t3\n", "sep=;\n;id;v1;v2\n0;a;0,5;1\n1;b;;\n", `[{"id":1,"vector":[1]}]`, tarOf("v", twoRows),
	} {
		f.Add(seed, "a\nb\n")
	}
	f.Fuzz(func(t *testing.T, file, list string) {
		if isParquet([]byte(file)) {
			t.Skip("the parser is a library's")
		}
		defer testenv.Frugal(t)()
		files := fstest.MapFS{"m": {Data: []byte(file)}, "m.words.txt": {Data: []byte(list)}, "m.metadata.tsv": {Data: []byte(list)}}
		if m, err := OpenFS(t.Context(), files, "m"); err == nil && !m.Sparse() {
			if words, vectors := content(t, m.Model); len(vectors) != len(words)*m.Dim() || !finite(vectors) {
				t.Fatalf("%q, %v", words, vectors)
			}
		}
	})
}

func FuzzHeads(f *testing.F) {
	for _, seed := range []string{"sep=;\n;id;v1;v2\n0;a;0,5;1\n1;b;;\n", "0\t1\tword\n0.5\t1\ta\n", "V1 V2\na 1 2\n", "0.5,1\n", numpyFile(twoByTwo)} {
		f.Add([]byte(seed), false)
	}
	f.Fuzz(func(t *testing.T, head []byte, listed bool) {
		if l, ok := detectTable(head, listed); ok && (l.first >= l.end || l.end > l.width || l.key >= l.width || l.first <= l.key && l.key < l.end) {
			t.Fatalf("the columns are %+v", l)
		}
		if h, err := parseNumPyHeader(head); err == nil && (h.length > len(head) || h.dim < 1 || h.size == 0) {
			t.Fatalf("the header is %+v", h)
		}
	})
}

package format

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func content(t testenv.Fataler, m *embedding.Model) (words []string, vectors []float32) {
	testenv.Check(t, m.View(func(d *embedding.Data) error {
		vectors = slices.Clone(d.Vectors)
		return nil
	}))
	return testenv.Must(m.Words(m.Len()))(t), vectors
}

func floats(values ...float32) string {
	out, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(out)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestIrregularFilesKeepEveryRow(t *testing.T) {
	for _, c := range []struct{ name, file, second, note string }{
		{"clean", "2 2\na 1 2\nb 3 4\n", "b", ""},
		{"mark and CRLF", "\ufeff2 2\r\na 1 2\r\nb 3 4\r\n", "b", ""},
		{"CR", "2 2\ra 1 2\rb 3 4\r", "b", ""},
		{"spaces", "2  2 \n\na  1  2 \n b 3.0 +4e0  \n\n", "b", ""},
		{"tabs", "a\t1\t2\nb\t3\t4\n", "b", ""},
		{"no header", "a 1 2\n7 3 4\n", "7", ""},
		{"compressed", gzipped("a 1 2\nb 3 4\n"), "b", ""},
		{"header one short", "1 2\na 1 2\n<unk> 3 4\n", "<unk>", "header counts 1"},
		{"duplicate", "3 2\na 1 2\na 9 9\nb 3 4\n", "b", "duplicate"},
		{"spaced key", "2 2\na 1 2\nroute 66 3 4\n", "route 66", "spaces"},
		{"version key", "a 1 2\nweb 2.0 3.0000 4.0000\n", "web 2.0", "spaces"},
		{"dots key", "a 1 2\n. . . 3 4\n", ". . .", "spaces"},
		{"blank key", "2 2\na 1 2\n  3 4\n", " ", "spaces"},
		{"odd space", "2 2\na 1 2\n\u00a0\u0085 3 4\n", "\u00a0\u0085", ""},
		{"broken key", "2 2\na 1 2\n\xe3\x83 3 4\n", "\xe3\x83", "UTF-8"},
		{"no last line end", "a 1 2\nb 3 4", "b", "line end"},
		{"word2vec.c", "2 2\na " + floats(1, 2) + "\nb " + floats(3, 4) + "\n", "b", ""},
		{"gensim", "2 2\na " + floats(1, 2) + "b " + floats(3, 4), "b", ""},
	} {
		f, err := Read(t.Context(), strings.NewReader(c.file))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		words, vectors := content(t, f.Model)
		if !slices.Equal(words, []string{"a", c.second}) || !slices.Equal(vectors, []float32{1, 2, 3, 4}) {
			t.Errorf("%s: got %q %v", c.name, words, vectors)
		}
		if len(f.Notes) != min(1, len(c.note)) || !strings.Contains(strings.Join(f.Notes, ""), c.note) {
			t.Errorf("%s: the notes are %q", c.name, f.Notes)
		}
	}
}

func TestOpenFS(t *testing.T) {
	files := fstest.MapFS{"good": {Data: []byte("a 1 2\n")}, "short": {Data: []byte("2 2\na 1 2\n")}}
	if words, vectors := content(t, testenv.Must(OpenFS(t.Context(), files, "good"))(t).Model); words[0] != "a" || !slices.Equal(vectors, []float32{1, 2}) {
		t.Errorf("got %q %v", words, vectors)
	}
	if _, err := OpenFS(t.Context(), files, "short"); err == nil || !strings.HasPrefix(err.Error(), "short: ") {
		t.Errorf("got %v", err)
	}
}

func TestBadFilesAreRefusedCheaply(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct{ file, want string }{
		{"", "empty"},
		{"Call me Ishmael.\nSome years ago\n", "not a vector file"},
		{"3 2\na 1 2\n", "row 2"},
		{"2 2\na 1 2\nb 3\n", `line 3: row 2 ("b") has 1 numbers, not 2`},
		{"2 2\na 0.1 0.2\nb 0.3 0.4 0.5\n", "has 3 numbers, not 2"},
		{"a 1 2\nb 1 2\nc 3 x\n", `line 3: row 3 ("c") has "x"`},
		{"3 2\na 1 2 3\nb 1 2 3\nc 1 2 3\n", "rows have 3 numbers"},
		{"2 2\na nan 2\nb 3 4\n", `row 1 ("a") holds a NaN`},
		{"2 2\na 1 2\nb -nan 4\n", `row 2 ("b") holds a NaN`},
		{"2 2\na 1 2\nb 1e99 4\n", "infinity"},
		{"2 2\na " + floats(1, 2) + "b " + floats(nan, 4), `row 2 ("b") holds a NaN`},
		{"2 2\na " + floats(1, 2) + "b " + floats(3), "row 2"},
		{"999999999999 60000\na " + floats(1, 2), "row 1"},
		{"999999999999 60000\n" + strings.Repeat("a 1\n", 10000), "row 1"},
		{"1 99999999999\na 1\n", "dimension"},
		{gzipped("2 2\na 1 2\nb 3 4\n")[:20], "cut short"},
		{"\x80\x04\x95gensim", "save_word2vec_format"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), strings.NewReader(c.file))
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) || after.TotalAlloc-before.TotalAlloc > 32<<20 {
			t.Errorf("%.40q: got %v after %d bytes, want %q", c.file, err, after.TotalAlloc-before.TotalAlloc, c.want)
		}
	}
}

func finiteFloats() *rapid.Generator[float32] {
	return rapid.Float32Range(-1e37, 1e37)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.OneOf(rapid.StringMatching(`[a-c0-9.%é]{1,4}`), rapid.StringMatching("[a \t\r\n\ufeff]{0,3}"), rapid.Just("\xff"))
		words := vocab.Of(rapid.SliceOfN(key, 1, 8).Draw(t, "words")...)
		dim := rapid.IntRange(2, 20).Draw(t, "dim")
		want := rapid.SliceOfN(finiteFloats(), words.Len()*dim, words.Len()*dim).Draw(t, "vectors")
		m := testenv.Must(embedding.New(embedding.Data{Vocab: words, Dim: dim, Vectors: want}))(t)
		f := rapid.SampledFrom([]Format{Wordloom, Binary, Text, GloVe, NumPy, Parquet, Projector}).Draw(t, "format")
		path := f.Paths(filepath.Join(dir, string(f)))[0]
		err := Save(ctx, m, path, Options{Format: f})
		if err != nil && strings.Contains(err.Error(), "cannot hold the word") {
			words = testenv.Must(f.keys(words, true))(t)
			err = Save(ctx, m, path, Options{Format: f, Escape: true})
		}
		testenv.Check(t, err)
		back := testenv.Must(Open(ctx, path))(t)
		defer back.Close()
		keys, got := content(t, back.Model)
		if back.Format != f || !slices.Equal(got, want) || !bytes.Equal(vocab.Of(keys...).Text, words.Text) {
			t.Fatalf("read %s %q %v", back.Format, keys, got)
		}
	})
}

func TestLongTextCrossesChunks(t *testing.T) {
	var text strings.Builder
	const rows = 3 * chunkSize / 20
	for i := range rows {
		fmt.Fprintf(&text, "word%d %d -0.5\n", i%(rows-7), i)
	}
	f := testenv.Must(Read(t.Context(), strings.NewReader(text.String())))(t)
	words, vectors := content(t, f.Model)
	for i := range rows - 7 {
		if len(words) != rows-7 || words[i] != fmt.Sprint("word", i) || vectors[2*i] != float32(i) {
			t.Fatalf("row %d of %d is %s %v", i, len(words), words[i], vectors[2*i])
		}
	}
}

func FuzzParsePlain(f *testing.F) {
	for _, seed := range []string{"0.1", "-12.000000059604645", "16777217", "1.00000005960464", "-.5", "5.", "-", "1e3", "0.123456789 "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, field string) {
		var got [2]float32
		want, err := strconv.ParseFloat(field, 32)
		ok := parsePlain([]byte(field+" 1.00000000"), got[:])
		if ok != (err == nil && finite([]float32{float32(want)})) || ok && math.Float32bits(got[0]) != math.Float32bits(float32(want)) {
			t.Fatalf("%q: got %v, %v; want %v, %v", field, got[0], ok, want, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("2 2\na 1 2\nb 3 4\n")
	f.Add("a 1 2\nb c 3 4")
	f.Add(",word,0,1\n0,a,0.5,1\n1,\"b,\",2,3\n")
	f.Add("2 2\na " + floats(1, 2) + "\nb " + floats(3, 4))
	f.Fuzz(func(t *testing.T, file string) {
		defer testenv.Frugal(t)()
		if m, err := Read(t.Context(), strings.NewReader(file)); err == nil {
			if words, vectors := content(t, m.Model); len(vectors) != len(words)*m.Dim() || !finite(vectors) {
				t.Fatalf("%q, %v", words, vectors)
			}
		}
	})
}

func TestPeersFiles(t *testing.T) {
	for name, want := range map[string][2]int{
		"EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt": {20, 300}, "crime-and-punishment.vec": {291, 5},
		"euclidean_vectors.bin": {2747, 10}, "high_precision.kv.bin": {2, 2}, "high_precision.kv.txt": {2, 2},
		"lee_fasttext.vec": {1762, 10}, "pang_lee_polarity_fasttext.vec": {1694, 100}, "poincare_vectors.bin": {1182, 10},
		"test_glove.txt": {76, 50}, "w2v_keyedvectors_load_test.modeldata": {2, 3}, "word2vec_pre_kv_c": {1750, 10},
		"pretrained.vec": {}, "lid.176.ftz": {7235, 16}, "fb-ngrams.txt": {},
	} {
		var got [2]int
		f, err := Open(t.Context(), testenv.Shared(t, "data/vector-files/"+name))
		if err == nil {
			got = [2]int{f.Len(), f.Dim()}
		}
		if got != want {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestPythonReadsWhatIsWritten(t *testing.T) {
	dir := t.TempDir()
	m := testenv.Must(embedding.New(embedding.Data{
		Vocab: vocab.Of("cat", "고양이", "new york"), Dim: 2, Vectors: []float32{0.1, -2, 1e-20, 4, 5, 6.0000005},
	}))(t)
	for name, f := range map[string]Format{"m.bin": "", "m.vec": "", "m.glove": GloVe, "m.npy": "", "m.parquet": "", "m": Projector} {
		testenv.Check(t, Save(t.Context(), m, filepath.Join(dir, name), Options{Format: f, Escape: true}))
	}
	got := testenv.Python(t, "gensim,pyarrow", "-c", `
import os, sys, numpy as np, pyarrow.parquet as pq
from gensim.models import KeyedVectors
os.chdir(sys.argv[1])
def show(words, vectors):
    print(ascii(list(words)), np.array_equal(np.float32(vectors), np.float32([[0.1, -2], [1e-20, 4], [5, 6.0000005]])))
for name, options in [("m.bin", {"binary": True}), ("m.vec", {}), ("m.glove", {"no_header": True})]:
    kv = KeyedVectors.load_word2vec_format(name, **options)
    show(kv.index_to_key, kv.vectors)
show(open("m.words.txt", encoding="utf-8").read().splitlines(), np.load("m.npy"))
show(open("m.metadata.tsv", encoding="utf-8").read().splitlines(), np.loadtxt("m.tsv", delimiter="\t"))
table = pq.read_table("m.parquet").to_pydict()
show(table["word"], table["vector"])`, dir)
	line := `['cat', '\uace0\uc591\uc774', 'new york'] True` + "\n"
	if want := strings.Repeat(strings.Replace(line, "new york", "new%20york", 1), 3) + strings.Repeat(line, 3); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestARefusedKeyLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("a%0Ab", "a\nb"), Dim: 1, Vectors: []float32{1, 2}}))(t)
	err := Save(t.Context(), m, filepath.Join(dir, "m.npy"), Options{})
	if err == nil || !strings.Contains(err.Error(), `npy format cannot hold the word "a\nb" (row 2)`) {
		t.Errorf("got %v", err)
	}
	if err := Save(t.Context(), m, filepath.Join(dir, "m.npy"), Options{Escape: true}); err == nil {
		t.Error("two words were escaped to one")
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

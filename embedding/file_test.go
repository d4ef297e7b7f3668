package embedding_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

func fullData() embedding.Data {
	return embedding.Data{
		Vocab: vocab.Of("cat", "\xff\x00", "two words", "", "cat"), Dim: 2, Vectors: []float32{1, 2, 3, 4, 5, 6, 7, 8},
		Tokenizer: tokenize.Tokenizer{Kind: tokenize.Space},
		Training:  embedding.Training{Kind: "skipgram", Tokens: 9, Dropped: 4, Loss: []float64{2, 1.5}},
		Arrays:    map[string]embedding.Array{"output": embedding.ArrayOf([]float32{8, 7, 6, 5, 4, 3, 2, 1}, 4, 2)},
	}
}

func encode(t testenv.Fataler, d embedding.Data) []byte {
	var file bytes.Buffer
	testenv.Check(t, testenv.Must(embedding.New(d))(t).Write(&file))
	return file.Bytes()
}

func saved(t *testing.T, d embedding.Data) string {
	path := filepath.Join(t.TempDir(), "m.wl")
	testenv.Check(t, testenv.Must(embedding.New(d))(t).Save(t.Context(), path))
	return path
}

func TestEveryWayToOpenGivesAllBack(t *testing.T) {
	want := fullData()
	file := encode(t, want)
	for name, m := range map[string]*embedding.Model{
		"path":   testenv.Must(embedding.Open(saved(t, want)))(t),
		"reader": testenv.Must(embedding.Read(bytes.NewReader(file)))(t),
		"fs":     testenv.Must(embedding.OpenFS(fstest.MapFS{"m.wl": {Data: file}}, "m.wl"))(t),
	} {
		testenv.Check(t, m.View(func(got *embedding.Data) error {
			if !reflect.DeepEqual(*got, want) {
				t.Errorf("%s: got %+v, want %+v", name, *got, want)
			}
			return nil
		}))
		if count := testenv.Must(m.Count("cat"))(t); count != 2 {
			t.Errorf("%s: cat has the count %d", name, count)
		}
		testenv.Check(t, m.Close())
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	file := encode(t, fullData())
	for i := range file {
		flipped := bytes.Clone(file)
		flipped[i] ^= 1
		for what, data := range map[string][]byte{"a flipped bit": flipped, "a cut": file[:i], "an extra byte": append(bytes.Clone(file), 0)} {
			if _, err := embedding.Read(bytes.NewReader(data)); err == nil {
				t.Fatalf("%s at byte %d went unnoticed", what, i)
			}
		}
	}
	newer := bytes.Replace(file, []byte(`"version":"1"`), []byte(`"version":"9"`), 1)
	if _, err := embedding.Read(bytes.NewReader(newer)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer version gave %v", err)
	}
}

func TestALargeFileIsVerifiedAsItIsRead(t *testing.T) {
	d := randomData(9000, 512)
	file := encode(t, d)
	file[len(file)/2] ^= 1
	m := testenv.Must(embedding.Open(testenv.WriteFile(t, t.TempDir(), "m.wl", string(file))))(t)
	defer m.Close()
	refused := 0
	for id := range m.Len() {
		v, err := m.Vector(d.Vocab.Word(id))
		if errors.Is(err, embedding.ErrDamaged) {
			refused++
		} else if !reflect.DeepEqual(v, d.Row(id)) {
			t.Fatalf("word %d came back wrong, with the error %v", id, err)
		}
	}
	if _, err := m.Similar(embedding.Like("w1"), embedding.Search{}); !errors.Is(err, embedding.ErrDamaged) || refused == 0 || refused > 40 {
		t.Errorf("%d lookups were refused, and a search gave %v", refused, err)
	}
}

func TestClosingDuringQueries(t *testing.T) {
	path := saved(t, randomData(3000, 100))
	for range 20 {
		m := testenv.Must(embedding.Open(path))(t)
		var wg sync.WaitGroup
		for i := range 4 {
			wg.Go(func() {
				for n := 0; ; n++ {
					a, err := m.Similar(embedding.Like("w5"), embedding.Search{})
					if errors.Is(err, embedding.ErrClosed) {
						return
					}
					if n == i {
						err = errors.Join(err, m.Close())
					}
					if err != nil || !strings.HasPrefix(a.Neighbors[9].Word, "w") {
						t.Error(a, err)
						return
					}
				}
			})
		}
		wg.Wait()
		if _, err := m.Vector("w5"); !errors.Is(err, embedding.ErrClosed) {
			t.Fatalf("a closed model gave %v", err)
		}
	}
}

func TestOverwritingAnOpenFileIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut")
	}
	path := saved(t, randomData(3000, 100))
	m := testenv.Must(embedding.Open(path))(t)
	defer m.Close()
	testenv.Must(m.Similar(embedding.Like("w5"), embedding.Search{}))(t)
	testenv.Check(t, os.Truncate(path, 100_000))
	if _, err := m.Similar(embedding.Like("w5"), embedding.Search{}); err == nil || !strings.Contains(err.Error(), "overwritten") {
		t.Errorf("got %v", err)
	}
}

// retime gives a file a new time, and waits until queries look at it again.
func retime(t *testing.T, path string, hours time.Duration) {
	testenv.Check(t, os.Chtimes(path, time.Time{}, time.Now().Add(hours*time.Hour)))
	time.Sleep(time.Millisecond)
}

func TestOnlyNewContentBreaksAnOpenModel(t *testing.T) {
	for name, change := range map[string]func(d *embedding.Data) []byte{
		"a flipped bit": func(d *embedding.Data) []byte {
			file := encode(t, *d)
			file[len(file)/2] ^= 1
			return file
		},
		"a sound model of the same size": func(d *embedding.Data) []byte {
			d.Vectors[0]++
			return encode(t, *d)
		},
	} {
		d := randomData(3000, 100)
		path := saved(t, d)
		m := testenv.Must(embedding.Open(path))(t)
		defer m.Close()
		want := testenv.Must(m.Similar(embedding.Like("w5"), embedding.Search{}))(t)
		retime(t, path, 1)
		if got, err := m.Similar(embedding.Like("w5"), embedding.Search{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("a touched file gave %v, %v", got, err)
		}
		file := testenv.Must(os.OpenFile(path, os.O_WRONLY, 0))(t)
		testenv.Must(file.Write(change(&d)))(t)
		testenv.Check(t, file.Close())
		retime(t, path, 2)
		if _, err := m.Vector("w5"); !errors.Is(err, embedding.ErrChanged) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

// This test's program does not import the dictionary.
func TestAModelNeedsItsTokenizersDictionary(t *testing.T) {
	parsed := testenv.Must(tensors.Parse(encode(t, fullData())))(t)
	parsed.Metadata["tokenizer"] = `{"kind":"dictionary"}`
	var file bytes.Buffer
	testenv.Check(t, tensors.Write(&file, parsed.Metadata, parsed.Tensors))
	_, err := embedding.Read(&file)
	if err == nil || errors.Is(err, embedding.ErrDamaged) || !strings.Contains(err.Error(), "import _") {
		t.Errorf("got %v", err)
	}
}

func TestPythonReadsAModel(t *testing.T) {
	got := testenv.Python(t, "safetensors,numpy", "-c", `
import sys
from safetensors.numpy import load_file
m = load_file(sys.argv[1])
text, ends = m["words.text"].tobytes(), m["words.ends"].tolist()
print([text[a:b] for a, b in zip([0] + ends, ends)], m["vectors"][1].tolist(), m["words.counts"].tolist())`, saved(t, fullData()))
	if want := `[b'cat', b'\xff\x00', b'two words', b''] [3.0, 4.0] [2, 1, 1, 1]`; strings.TrimSpace(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(f, fullData()))
	f.Fuzz(func(t *testing.T, data []byte) {
		defer testenv.Frugal(t)()
		if m, err := embedding.Read(bytes.NewReader(data)); err == nil {
			if words := testenv.Must(m.Words(m.Len()))(t); len(words) != m.Len() {
				t.Fatalf("%d words of %d", len(words), m.Len())
			}
			_, _ = m.Similar(embedding.Like("cat"), embedding.Search{})
		}
	})
}

func TestLowerPrecisionsRoundToTheirStep(t *testing.T) {
	for precision, step := range map[embedding.Precision]float64{embedding.Float16: 1. / 1024, embedding.Int8: 1. / 127} {
		d := embedding.Data{Vocab: vocab.Of("a", "zero"), Dim: 3, Vectors: []float32{0.123456, -1, 0.777, 0, 0, 0}, Precision: precision}
		m := testenv.Must(embedding.Read(bytes.NewReader(encode(t, d))))(t)
		got := append(testenv.Must(m.Vector("a"))(t), testenv.Must(m.Vector("zero"))(t)...)
		for k, x := range d.Vectors {
			if math.Abs(float64(got[k]-x)) > step/2 || got[0] == d.Vectors[0] {
				t.Errorf("%s gives %v", precision, got)
			}
		}
	}
}

func TestLowerPrecisionsStaySmallAndAnswerAsIfWidened(t *testing.T) {
	for _, precision := range []embedding.Precision{embedding.Float16, embedding.Int8} {
		d := randomData(5000, 200)
		d.Precision = precision
		d.Subwords = &embedding.Subwords{MinN: 2, MaxN: 2, Buckets: 1, Used: []uint32{0}, Rows: []uint32{1}, Vectors: d.Vectors[:400]}
		d.Subwords.Trained = slices.Sorted(slices.Values(d.Subwords.AppendHashes(nil, "new")))
		path := saved(t, d)
		query := embedding.Analogy("w1", "w2 w3", "new")

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m := testenv.Must(embedding.Open(path))(t)
		defer m.Close()
		got := testenv.Must(m.Similar(query, embedding.Search{}))(t)
		testenv.Must(m.Describe())(t)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(d.Vectors)+runtime.GOMAXPROCS(0)<<19) {
			t.Errorf("%s: a search took %d bytes", precision, used)
		}

		testenv.Check(t, m.View(func(wide *embedding.Data) error {
			want, err := testenv.Must(embedding.New(*wide))(t).Similar(query, embedding.Search{})
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want %v", precision, got, want)
			}
			return err
		}))
		var again bytes.Buffer
		testenv.Check(t, m.Write(&again))
		if !bytes.Equal(again.Bytes(), testenv.Must(os.ReadFile(path))(t)) {
			t.Errorf("%s: writing the model again changes it", precision)
		}
	}
}

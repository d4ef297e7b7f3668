package embedding_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/wordloom/wordloom/embedding"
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

package wordloom_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/senses"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/glove"
	"github.com/wordloom/wordloom/train/lm"
	"github.com/wordloom/wordloom/train/word2vec"
	"github.com/wordloom/wordloom/view/project"
)

// tamper overwrites a little of one of a file's arrays or metadata, or for an
// empty patch shortens it, and gives the file the checksums that hide this.
func tamper(t *testing.T, path string, part uint8, at uint16, patch []byte) []byte {
	f := testenv.Must(tensors.Parse(testenv.Must(os.ReadFile(path))(t)))(t)
	names := slices.Concat(slices.Sorted(maps.Keys(f.Tensors)), slices.Sorted(maps.Keys(f.Metadata)))
	name := names[int(part)%len(names)]
	switch a, isArray := f.Tensors[name]; {
	case !isArray:
		text := f.Metadata[name]
		from := int(at) % len(text)
		f.Metadata[name] = text[:from] + string(patch) + text[min(len(text), from+int(at>>13)):]
	case len(a.Bytes) == 0:
	case len(patch) == 0:
		rows := int(at) % a.Shape[0]
		a.Bytes, a.Shape[0] = a.Bytes[:len(a.Bytes)/a.Shape[0]*rows], rows
		f.Tensors[name] = a
	default:
		copy(a.Bytes[int(at)%len(a.Bytes):], patch)
	}
	var out bytes.Buffer
	testenv.Check(t, tensors.Write(&out, f.Metadata, f.Tensors))
	return out.Bytes()
}

// Whatever a model holds, each use of it ends with a result or an error.
func FuzzModels(f *testing.F) {
	paths := testenv.Must(filepath.Glob("testdata/v1/*.wl"))(f)
	for model := range uint8(len(paths)) {
		f.Add(model, model, uint16(9), []byte{0xff, 0x7f})
		f.Add(model, 2*model+1, uint16(1), []byte{})
	}
	c := releasedCorpus(f, corpus.Config{})
	f.Fuzz(func(t *testing.T, model, part uint8, at uint16, patch []byte) {
		defer testenv.Frugal(t)()
		m, err := embedding.Read(bytes.NewReader(tamper(t, paths[int(model)%len(paths)], part, at, patch)))
		if err != nil {
			return
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		oneStep := train.Control{Progress: func(train.Progress) { cancel() }}
		word := testenv.Must(m.Words(1))(t)[0]
		_, _ = m.Embed(word + "를 " + word + "s 사과들에서")
		_, _ = m.Similar(embedding.Like(word), embedding.Search{})
		_, _ = m.Contexts(3, word)
		_, _ = m.Truncate(1)
		_ = m.Shrink(embedding.Int8, func(small *embedding.Model) error { return small.Write(io.Discard) })
		_ = m.View(func(d *embedding.Data) error { glove.BiasBands(d); return nil })
		if p, err := lm.NewPredictor(m, 1); err == nil {
			p.Next(word, 2)
			_, _ = p.Perplexity(ctx, c)
		}
		if finder, err := senses.New(m); err == nil {
			_, _ = finder.Of(word)
		}
		if space, err := project.First(ctx, m, 10); err == nil {
			space.PCA()
		}
		_, _ = count.SVD(ctx, m, count.SVDConfig{Dim: 2, Iterations: 1})
		_, _ = word2vec.Train(ctx, c, word2vec.Config{From: m, Threads: 1, Control: oneStep})
	})
}

// FuzzTasks is FuzzModels for the models that do more than hold words.
func FuzzTasks(f *testing.F) {
	paths := testenv.Must(filepath.Glob("testdata/v1/tasks/*.wl"))(f)
	for model := range uint8(len(paths)) {
		f.Add(model, model, uint16(9), []byte{0xff, 0x7f})
		f.Add(model, 2*model+1, uint16(1), []byte{})
	}
	f.Fuzz(func(t *testing.T, model, part uint8, at uint16, patch []byte) {
		defer testenv.Frugal(t)()
		changed := tamper(t, paths[int(model)%len(paths)], part, at, patch)
		m, err := wordloom.Open(ctx, testenv.WriteFile(t, t.TempDir(), "m.wl", string(changed)))
		if err != nil {
			return
		}
		defer m.Close()
		for _, ask := range tasks {
			_, _ = ask(m)
		}
	})
}

// Whatever a file holds, it is refused or serves as a model's labels, a list to keep to, or a table of queries.
func FuzzTables(f *testing.F) {
	f.Add("word,title,price\ncat,\"Cat, the\",\"1,5\"\ndog,Dog\n")
	f.Add("cat\ndog\n")
	words := testenv.Must(wordloom.Open(ctx, "testdata/v1/skipgram.wl"))(f)
	documents := testenv.Must(wordloom.Open(ctx, "testdata/v1/tasks/index.wl"))(f)
	f.Fuzz(func(t *testing.T, text string) {
		defer testenv.Frugal(t)()
		dir := t.TempDir()
		path, out := testenv.WriteFile(t, dir, "table.csv", text), wordloom.Output{Path: filepath.Join(dir, "out.csv")}
		_, _ = words.Similar(ctx, wordloom.Query{Plus: []string{"cat"}, Among: &wordloom.Among{File: path}})
		_ = wordloom.WriteHits(ctx, documents, wordloom.Files(path), wordloom.Options{}, wordloom.Search{}, out)
		_, _ = wordloom.Convert(ctx, words, wordloom.Conversion{Labels: path, Where: []string{"price>1"}}, wordloom.Output{Path: filepath.Join(dir, "m.wl")})
	})
}

func FuzzCheckpointsOfItems(f *testing.F) {
	f.Add(uint8(0), uint16(12), []byte("7"))
	f.Fuzz(func(t *testing.T, part uint8, at uint16, patch []byte) {
		defer testenv.Frugal(t)()
		resumesItems(t, tamper(t, "testdata/v1/tasks/nextitem.checkpoint", part, at, patch))
	})
}

func FuzzCheckpoints(f *testing.F) {
	for part := range uint8(5) {
		f.Add(part, uint16(12), []byte("7"))
	}
	c := releasedCorpus(f, corpus.Config{})
	f.Fuzz(func(t *testing.T, part uint8, at uint16, patch []byte) {
		defer testenv.Frugal(t)()
		path := testenv.WriteFile(t, t.TempDir(), "checkpoint", string(tamper(t, "testdata/v1/fasttext.checkpoint", part, at, patch)))
		_, _ = word2vec.Train(t.Context(), c, word2vec.Config{Recipe: word2vec.FastText, Dim: 4, Epochs: 200, Threads: 1,
			Checkpoint: train.Checkpoint{Path: path, Resume: true},
			AfterEpoch: func(int, *embedding.Model) error { return io.EOF }})
	})
}

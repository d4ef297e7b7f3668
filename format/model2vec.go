package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/pieces"
	"github.com/wordloom/wordloom/text/vocab"
)

// model2vec is a folder of that package, or of a static model of sentence-transformers. It is only read.
const model2vec Format = "model2vec"

// staticFolder is where sentence-transformers may keep the vectors and the tokenizer.
const staticFolder = "0_StaticEmbedding"

// The names of the matrix, in the two layouts.
var staticMatrices = []string{"embeddings", "embedding.weight"}

// findStatic returns the folder within a bundle that holds a static model.
func (b *bundle) findStatic(names []string) (dir string, found bool) {
	for _, name := range names {
		dir = path.Dir(name)
		if path.Base(name) != "model.safetensors" || b.files[path.Join(dir, "tokenizer.json")] == nil {
			continue
		}
		head, _ := b.head(name) // any fault shows when the bundle is refused
		if slices.ContainsFunc(staticMatrices, func(matrix string) bool { return bytes.Contains(head, []byte(`"`+matrix+`"`)) }) {
			return dir, true
		}
	}
	return "", false
}

func (b *bundle) readAll(name string) ([]byte, error) {
	r, err := b.open(name)
	if err != nil {
		return nil, named(name, err)
	}
	defer r.Close()
	memory := machine.Use{What: "reading the model", Remedy: "take a smaller one"}
	if file, ok := r.(*os.File); ok { // whose size can be trusted
		if info, err := file.Stat(); err == nil {
			if err := memory.Need(2 * uint64(info.Size())); err != nil {
				return nil, named(name, err)
			}
			data := make([]byte, info.Size())
			_, err := io.ReadFull(r, data)
			return data, named(name, err)
		}
	}
	data, err := io.ReadAll(memory.Reader(r))
	return data, named(name, err)
}

func (b *bundle) readStatic(dir string) (*File, error) {
	tokenizer, err := b.readAll(path.Join(dir, "tokenizer.json"))
	if err != nil {
		return nil, err
	}
	var (
		static embedding.Static
		d      embedding.Data
	)
	if static.Tokenizer, d.Vocab, err = pieces.Parse(tokenizer); err != nil {
		return nil, err
	}
	if err := b.readStaticConfig(dir, &static, d.Vocab); err != nil {
		return nil, err
	}
	name := path.Join(dir, "model.safetensors")
	file, err := b.readAll(name)
	if err != nil {
		return nil, err
	}
	if d.Vectors, d.Dim, err = staticVectors(file, d.Vocab.Len()); err != nil {
		return nil, named(name, err)
	}
	if d.Arrays, err = static.Arrays(); err != nil {
		return nil, err
	}
	m, err := embedding.New(d)
	if err != nil {
		return nil, err
	}
	return &File{Model: m, Format: model2vec}, nil
}

// readStaticConfig takes the package's defaults for what the folder does not say.
func (b *bundle) readStaticConfig(dir string, static *embedding.Static, words *vocab.Vocabulary) error {
	config := struct {
		Normalize bool `json:"normalize"`
		MaxLength *int `json:"max_length"`
	}{MaxLength: new(512)}
	if path.Base(dir) == staticFolder {
		dir = path.Dir(dir)
	}
	for _, name := range []string{path.Join(dir, "config.json"), path.Join(dir, "config_sentence_transformers.json")} {
		if b.files[name] == nil {
			continue
		}
		text, err := b.readAll(name)
		if err := cmp.Or(err, named(name, json.Unmarshal(text, &config))); err != nil {
			return err
		}
		break
	}
	static.Normalize = config.Normalize
	if config.MaxLength != nil && *config.MaxLength > 0 {
		static.MaxPieces = min(*config.MaxLength, 1<<24)
		static.MaxCharacters = static.MaxPieces * medianLength(words)
	}
	return nil
}

// medianLength returns the characters in the median word, rounded down.
func medianLength(words *vocab.Vocabulary) int {
	lengths := make([]int, words.Len())
	for id := range lengths {
		lengths[id] = utf8.RuneCount(words.Bytes(id))
	}
	if len(lengths) == 0 {
		return 0
	}
	slices.Sort(lengths)
	return (lengths[(len(lengths)-1)/2] + lengths[len(lengths)/2]) / 2
}

// staticVectors returns a vector for each of n pieces. A file may map several to one row, and give each a weight.
func staticVectors(file []byte, n int) (vectors []float32, dim int, err error) {
	arrays, err := tensors.ParseForeign(file)
	if err != nil {
		return nil, 0, err
	}
	matrix, has := arrays[staticMatrices[0]]
	if !has {
		matrix = arrays[staticMatrices[1]]
	}
	if len(matrix.Shape) != 2 {
		return nil, 0, errors.New("it holds no matrix of embeddings")
	}
	rows, dim := matrix.Shape[0], matrix.Shape[1]
	vectors, err = floatsOf(matrix)
	if err := cmp.Or(err, checkDim(dim)); err != nil {
		return nil, 0, err
	}
	if mapping, has := arrays["mapping"]; has {
		if vectors, err = remap(vectors, dim, mapping); err != nil {
			return nil, 0, err
		}
		rows = len(vectors) / dim
	}
	if rows != n {
		return nil, 0, fmt.Errorf("it has %d vectors, and the tokenizer %d pieces; take both from one model", rows, n)
	}
	if array, has := arrays["weights"]; has {
		weights, err := floatsOf(array)
		if err != nil || len(weights) != n {
			return nil, 0, errors.New("it does not have a weight for each piece")
		}
		for id, weight := range weights {
			row := vectors[id*dim:][:dim]
			simd.Mix(row, row, 0, weight)
		}
	}
	return vectors, dim, nil
}

func remap(vectors []float32, dim int, mapping tensors.Tensor) ([]float32, error) {
	rows, err := floatsOf(mapping) // which hold whole numbers exactly, up to 16 million
	if err := cmp.Or(err, machine.Need(4*uint64(len(rows))*uint64(dim), "the model", "take a smaller one")); err != nil {
		return nil, err
	}
	mapped := make([]float32, 0, len(rows)*dim)
	for _, row := range rows {
		if !(row >= 0 && row < float32(min(len(vectors)/dim, 1<<24))) {
			return nil, errors.New("its mapping points outside its embeddings")
		}
		mapped = append(mapped, vectors[int(row)*dim:][:dim]...)
	}
	return mapped, nil
}

// floatsOf returns a copy of a tensor's numbers, in memory that is fast to visit at random.
func floatsOf(t tensors.Tensor) ([]float32, error) {
	switch t.Type {
	case "F32":
		return toFloats[float32](t), nil
	case "F16":
		floats := raw.Make[float32](len(t.Bytes) / 2)
		simd.WidenHalves(floats, raw.Values[uint16](t.Bytes))
		return floats, nil
	case "F64":
		return toFloats[float64](t), nil
	case "I8":
		return toFloats[int8](t), nil
	case "I32":
		return toFloats[int32](t), nil
	case "I64":
		return toFloats[int64](t), nil
	}
	return nil, fmt.Errorf("it holds numbers of the type %s; save the model as float32, float16 or int8", t.Type)
}

func toFloats[T raw.Number](t tensors.Tensor) []float32 {
	values := raw.Values[T](t.Bytes)
	floats := raw.Make[float32](len(values))
	for i, x := range values {
		floats[i] = float32(x)
	}
	return floats
}

package embedding

import (
	"encoding/json"
	"maps"
	"strconv"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Data is all that a model holds.
type Data struct {
	Vocab *vocab.Vocabulary
	Dim   int
	// Vectors holds Dim numbers for each word, in the order of Vocab.
	Vectors []float32
	// Sparse holds the vectors instead, if they are mostly zeros. Its columns
	// are the words again, as contexts.
	Sparse *index.Sparse
	// Subwords is nil unless the model has character n-grams.
	Subwords *Subwords
	// Precision is how a file stores Vectors, and those of Subwords unless they are compact.
	Precision Precision
	// Tokenizer made the words, and prepares queries. It is Auto if not known.
	Tokenizer tokenize.Tokenizer
	Training  Training
	// Labels is nil unless the words have any, and NextItem unless the model was trained to guess that.
	Labels   *Labels
	NextItem *NextItem
	// Arrays holds what else a trainer needs to go on, such as output vectors.
	Arrays map[string]Array
}

// Row returns the vector of word id, which must not be changed.
func (d *Data) Row(id int) []float32 {
	if d.Sparse == nil {
		return d.Vectors[id*d.Dim:][:d.Dim:d.Dim]
	}
	row := make([]float32, d.Dim)
	(&index.Store{Dim: d.Dim, Sparse: d.Sparse}).Read(row, id)
	return row
}

// Floats returns one of the Arrays, or nil if there is none of that name with n
// float32s. One that [Data.Compact] has rounded is widened, into a copy.
func (d *Data) Floats(name string, n int) []float32 {
	if rows := d.Rows(name); rows != nil && rows.Int8 != nil && len(rows.Int8) == n {
		values := make([]float32, n)
		rows.Read(values, 0)
		return values
	}
	if values, err := ValuesOf[float32](d.Arrays[name]); err == nil && len(values) == n {
		return values
	}
	return nil
}

// Rows returns one of the Arrays as it is stored, or nil unless it has a vector for each word.
func (d *Data) Rows(name string) *index.Store {
	arrays := map[string]tensors.Tensor{name: tensors.Tensor(d.Arrays[name]), name + ".scales": tensors.Tensor(d.Arrays[name+".scales"])}
	rows, _, err := takeStore(arrays, name)
	if err != nil || rows.Dim != d.Dim || rows.Len() != d.Vocab.Len() {
		return nil
	}
	return &rows
}

// Outputs returns the output vectors, laid out as Vectors, or nil.
func (d *Data) Outputs() []float32 { return d.Floats(OutputArray, d.Vocab.Len()*d.Dim) }

// Training records how a model was made. It is empty for other tools' vectors.
type Training struct {
	Kind    string                     `json:"kind,omitempty"`
	Options map[string]json.RawMessage `json:"options,omitempty"`
	// Items says that the words are ids, which queries neither split nor respell.
	Items bool `json:"items,omitempty"`
	// Tokens counts the corpus's tokens, and Dropped those not in the vocabulary.
	Tokens  int64 `json:"tokens,omitempty"`
	Dropped int64 `json:"dropped,omitempty"`
	// Loss is the mean loss of each epoch.
	Loss []float64 `json:"loss,omitempty"`
	// Validation is the loss on other text after each epoch, and HeldOut counts
	// the tokens of the corpus that were kept from training for it.
	Validation []float64 `json:"validation_loss,omitempty"`
	HeldOut    int64     `json:"held_out,omitempty"`
}

// Decode sets the fields of a trainer's Config from the options.
func (t Training) Decode(config any) error {
	text, err := json.Marshal(t.Options)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, config)
}

// withDim returns the record for vectors that have been given another dimension.
func (t Training) withDim(dim int) Training {
	if t.Options != nil {
		t.Options = maps.Clone(t.Options)
		t.Options["dim"] = []byte(strconv.Itoa(dim))
	}
	return t
}

// Array is numbers with a shape, in row-major order.
type Array struct {
	// Type is as safetensors names it, such as "F32".
	Type  string
	Shape []int
	Bytes []byte
}

// The names of the arrays that trainers keep.
const (
	// OutputArray holds the output, or context, vectors.
	OutputArray = "output"
	// BiasArray holds GloVe's biases of the words.
	BiasArray = "bias"
	// OutputBiasArray holds its biases of the contexts.
	OutputBiasArray = "output_bias"
	// SingularArray holds the singular values of a model whose dimensions are
	// in order of importance.
	SingularArray = "singular_values"
)

// ArrayOf wraps values in an array without copying them.
func ArrayOf[T int8 | uint8 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](values []T, shape ...int) Array {
	return Array(tensors.Of(values, shape...))
}

// ValuesOf returns the numbers of an array without copying them.
func ValuesOf[T int8 | uint8 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](a Array) ([]T, error) {
	return tensors.Values[T](tensors.Tensor(a))
}

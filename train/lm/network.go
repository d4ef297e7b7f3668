package lm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
)

// network is the parameters. Its symbols are the words, the end of a sentence,
// and any word that is not in the vocabulary.
type network struct {
	Config
	words int

	// The hidden layer is f(x·weights + bias), where x is the inputs of a window
	// side by side. For RNNLM x is the last hidden layer, and the input is added.
	input, weights, bias *layer
	// output has a row for each symbol, or for each node of the tree. CW has one
	// row, for the score, and weights of its own for the middle word.
	output, outputBias, middle *layer
	// parents holds the tree; see [huffman.FromParents].
	parents []int32
	tree    *huffman.Tree
}

func (n *network) end() uint32     { return uint32(n.words) }
func (n *network) unknown() uint32 { return uint32(n.words + 1) }
func (n *network) symbols() int    { return n.words + 2 }

// inputSize is the length of x. Each input in it is padded to whole cache lines.
func (c Config) inputSize() int {
	if c.Kind == RNNLM {
		return c.Dim
	}
	return len(c.offsets()) * simd.Stride(c.Dim)
}

// parameters returns about how many numbers the network has.
func (c Config) parameters(words int) uint64 {
	return uint64(words+2)*uint64(simd.Stride(c.Dim)+simd.Stride(c.width())+16) + uint64(c.inputSize()+c.Dim)*uint64(c.width())
}

func newNetwork(cfg Config, words int) *network {
	n, width := &network{Config: cfg, words: words}, cfg.width()
	n.input = newLayer(n.symbols(), cfg.Dim)
	n.weights, n.bias = newLayer(cfg.inputSize(), width), newLayer(1, width)
	if cfg.Kind == CW {
		n.output, n.middle = newLayer(1, width), newLayer(cfg.Dim, width)
	} else {
		n.output, n.outputBias = newLayer(n.symbols(), width), newLayer(n.symbols(), 1)
	}
	if cfg.Kind == HLBL {
		n.parents = make([]int32, 2*n.symbols()-1)
	}
	n.input.decays, n.weights.decays, n.output.decays = true, true, true
	n.weights.speed = 0.3 // every step moves all of them
	return n
}

type namedLayer struct {
	name string
	*layer
}

// layers lists them under the names of their arrays.
func (n *network) layers() []namedLayer {
	return slices.DeleteFunc([]namedLayer{
		{"lm.input", n.input}, {"lm.weights", n.weights}, {"lm.bias", n.bias},
		{"lm.output", n.output}, {"lm.output_bias", n.outputBias}, {"lm.middle", n.middle},
	}, func(l namedLayer) bool { return l.layer == nil })
}

const treeArray = "lm.tree"

// start gives the parameters their first values.
func (n *network) start(counts []uint64) {
	fill := func(key uint64, l *layer, scale float64) {
		random.New(n.Seed, initialStream, key).Fill(l.Matrix, l.Rows(), float32(scale), n.Threads)
	}
	fill(0, n.input, 0.1)
	fill(1, n.weights, 1/math.Sqrt(float64(n.weights.Rows())))
	for row := range n.weights.Rows() {
		if row%simd.Stride(n.Dim) >= n.Dim { // it meets an input's padding
			n.weights.Clear(uint32(row), 1)
		}
	}
	switch n.Kind {
	case CW:
		fill(2, n.output, 1/math.Sqrt(float64(n.width())))
		fill(3, n.middle, 1/math.Sqrt(float64(n.Dim)))
	case HLBL:
		n.setTree(huffman.Parents(counts), counts)
	default: // the unigram model
		for symbol, count := range counts {
			n.outputBias.Line(symbol)[0] = float32(math.Log(float64(count)))
		}
	}
}

// export fills d. The words' rows of the input are its vectors.
func (n *network) export(d *embedding.Data) {
	d.Dim, d.Arrays = n.Dim, map[string]embedding.Array{}
	for _, l := range n.layers() {
		values := make([]float32, 0, l.Rows()*l.Dim())
		for row := range uint32(l.Rows()) {
			values = append(values, l.Row(row)...)
		}
		if l.layer == n.input {
			d.Vectors, values = values[:n.words*n.Dim], values[n.words*n.Dim:]
		}
		d.Arrays[l.name] = embedding.ArrayOf(values, len(values)/l.Dim(), l.Dim())
	}
	if n.parents != nil {
		d.Arrays[treeArray] = embedding.ArrayOf(slices.Clone(n.parents))
	}
}

// load undoes export.
func load(d *embedding.Data) (*network, error) {
	cfg := Config{Kind: Kind(d.Training.Kind)}
	if !slices.Contains([]Kind{NNLM, RNNLM, HLBL}, cfg.Kind) || d.Arrays["lm.weights"].Type == "" {
		return nil, errors.New("this model gives no probabilities; those of nnlm, rnnlm and hlbl do, in the .wl file that training wrote")
	}
	damaged := fmt.Errorf("%w: its network does not fit its options; train it again", embedding.ErrDamaged)
	stored := len(d.Vectors)
	for _, array := range d.Arrays {
		stored += len(array.Bytes) / 4
	}
	if d.Training.Decode(&cfg) != nil || cfg.Validate() != nil {
		return nil, damaged
	}
	cfg = cfg.fitted(0) // Validate took zeros for defaults
	// Padding cannot make a network 64 times as large as its arrays.
	if cfg.Dim != d.Dim || cfg.parameters(d.Vocab.Len()) > 64*uint64(stored) {
		return nil, damaged
	}
	if err := machine.Need(4*cfg.parameters(d.Vocab.Len()), "the network", "use a larger machine"); err != nil {
		return nil, err
	}
	n := newNetwork(cfg, d.Vocab.Len())
	for _, l := range n.layers() {
		values, _ := embedding.ValuesOf[float32](d.Arrays[l.name]) // on failure the length below is wrong
		if l.layer == n.input {
			values = slices.Concat(d.Vectors, values)
		}
		if len(values) != l.Rows()*l.Dim() {
			return nil, damaged
		}
		for row := range l.Rows() {
			copy(l.Row(uint32(row)), values[row*l.Dim():])
		}
	}
	if n.Kind == HLBL {
		parents, _ := embedding.ValuesOf[int32](d.Arrays[treeArray])
		if len(parents) != len(n.parents) || !huffman.Valid(parents) {
			return nil, damaged
		}
		n.tree = huffman.FromParents(parents)
	}
	return n, nil
}

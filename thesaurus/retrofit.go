package thesaurus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/matrix"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/vocab"
)

// Lexicon says which words belong together.
type Lexicon interface {
	// Links returns a word's synonyms.
	Links(word string) ([]Link, error)
}

// Link is a synonym, with a weight of up to 1.
type Link struct {
	Word   string
	Weight float32
}

// Links implements [Lexicon]. A synonym weighs 1/(r·s), if the sense that it shares
// is the word's rth and its own sth, since rare senses say little of a word.
// Names are left out, since their synonyms are mostly abbreviations and nicknames.
func (w *WordNet) Links(word string) (links []Link, err error) {
	for _, part := range Parts {
		senses, err := w.sensesOf(keyOf(word), part)
		if err != nil {
			return nil, err
		}
		for r, sense := range senses {
			if isName := sense.Words[0] != strings.ToLower(sense.Words[0]); isName {
				continue
			}
			for _, synonym := range sense.Words {
				offsets, err := w.offsets(keyOf(synonym), part)
				if err != nil {
					return nil, err
				}
				if s := slices.Index(offsets, sense.offset); s >= 0 {
					links = append(links, Link{synonym, 1 / float32((r+1)*(s+1))})
				}
			}
		}
	}
	return links, nil
}

// DefaultStrength is how much all of a word's synonyms count, with the word as 1.
// More than this costs analogies what it gains in similarity.
const DefaultStrength = 0.6

// graph is a lexicon in a model's words. It has only those with a link to or from them.
type graph struct {
	ids      []uint32   // of each node's word
	synonyms [][]uint32 // as nodes
	weights  [][]float32
}

// linkMatrix returns the weights of the links between a model's words, by their ids.
func linkMatrix(ctx context.Context, words *vocab.Vocabulary, lexicon Lexicon) (*matrix.Sparse, error) {
	const rowsPerPart = 1024
	n := words.Len()
	parts := make([]matrix.Sparse, (n+rowsPerPart-1)/rowsPerPart)
	err := parallel.Try(0, len(parts), func(_, i int) error {
		part := &parts[i]
		for id := i * rowsPerPart; id < min(n, (i+1)*rowsPerPart); id++ {
			links, err := lexicon.Links(words.Word(id))
			if err != nil {
				return err
			}
			rowStart := len(part.Columns)
			for _, link := range links {
				other, known := words.ID(link.Word)
				if !known {
					other, known = words.ID(keyOf(link.Word))
				}
				if known && other != id && !slices.Contains(part.Columns[rowStart:], uint32(other)) {
					part.Add(uint32(other), link.Weight)
				}
			}
			part.EndRow()
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return matrix.Stack(0, n, parts), nil
}

func newGraph(ctx context.Context, words *vocab.Vocabulary, lexicon Lexicon) (*graph, error) {
	links, err := linkMatrix(ctx, words, lexicon)
	if err != nil {
		return nil, err
	}
	g := &graph{ids: slices.Clone(links.Columns)}
	for id := range words.Len() {
		if links.Starts[id] < links.Starts[id+1] {
			g.ids = append(g.ids, uint32(id))
		}
	}
	slices.Sort(g.ids)
	g.ids = slices.Compact(g.ids)
	for _, id := range g.ids {
		synonyms, weights := links.Row(int(id))
		for k, other := range synonyms {
			node, _ := slices.BinarySearch(g.ids, other)
			synonyms[k] = uint32(node)
		}
		g.synonyms = append(g.synonyms, synonyms)
		g.weights = append(g.weights, weights)
	}
	return g, nil
}

// relax solves q = (q̂ + β·Σ wⱼqⱼ)/(1 + β·Σ wⱼ) by Jacobi iteration, where q̂ is a
// word's unit vector and qⱼ are its synonyms. With β = strength/max(1, Σ wⱼ), all
// of them together count as strength, and a few weak ones less.
func (g *graph) relax(d *embedding.Data, strength float32) *simd.Matrix {
	const iterations = 10
	n := len(g.ids)
	original := simd.NewMatrix(n, d.Dim)
	for node, id := range g.ids {
		copy(original.Line(node), d.Row(int(id)))
		embedding.Normalize(original.Line(node))
	}
	current, next := simd.NewMatrix(n, d.Dim), simd.NewMatrix(n, d.Dim)
	copy(current.Data, original.Data)
	for range iterations {
		parallel.Ranges(0, n, 1024, func(_, from, to int) {
			for node := from; node < to; node++ {
				var totalWeight float32
				for _, weight := range g.weights[node] {
					totalWeight += weight
				}
				beta := strength / max(1, totalWeight)
				divisor := 1 + beta*totalWeight
				current.Combine(next, node, g.synonyms[node], g.weights[node], nil)
				simd.Mix(next.Line(node), original.Line(node), beta/divisor, 1/divisor)
			}
		})
		current, next = next, current
	}
	return current
}

// Retrofit returns a copy of a model whose words are pulled toward their synonyms
// (Faruqui et al. 2015), and the number that moved. Vectors keep their lengths.
func Retrofit(ctx context.Context, m *embedding.Model, lexicon Lexicon, strength float64) (fitted *embedding.Model, moved int, err error) {
	if !(strength > 0 && strength <= 100) {
		return nil, 0, fmt.Errorf("`strength` is %v, but must be above 0 and at most 100", strength)
	}
	if m.Sparse() {
		return nil, 0, errors.New("a sparse model cannot be retrofitted; train svd on it first")
	}
	err = m.View(func(d *embedding.Data) error {
		g, err := newGraph(ctx, d.Vocab, lexicon)
		if err != nil {
			return err
		}
		numbers := len(d.Vectors) + len(cmp.Or(d.Subwords, &embedding.Subwords{}).Vectors) + 3*len(g.ids)*simd.Stride(d.Dim)
		if err := machine.Need(uint64(4*numbers+d.Vocab.Size()), "retrofitting", "use a smaller model or a larger machine"); err != nil {
			return err
		}
		out := embedding.Data{
			Vocab: d.Vocab.Clone(), Dim: d.Dim, Vectors: slices.Clone(d.Vectors), Subwords: d.Subwords.Clone(), Tokenizer: d.Tokenizer.Clone(), Training: d.Training,
		}
		relaxed := g.relax(d, float32(strength))
		for node, id := range g.ids {
			if len(g.synonyms[node]) == 0 {
				continue
			}
			row, direction := out.Row(int(id)), relaxed.Line(node)
			embedding.Normalize(direction)
			simd.Scale(direction, float32(simd.Norm(row)))
			copy(row, direction)
			moved++
		}
		if moved == 0 {
			return errors.New("no two of the model's words are synonyms in the lexicon; WordNet is English, so for other words give your own list with `lexicon`")
		}
		out.Training.Options = map[string]json.RawMessage{"retrofitted": fmt.Append(nil, strength)}
		maps.Insert(out.Training.Options, maps.All(d.Training.Options))
		if err := out.CarryOver(d); err != nil {
			return err
		}
		fitted, err = embedding.New(out)
		return err
	})
	return fitted, moved, err
}

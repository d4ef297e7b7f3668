package word2vec

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/random"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/corpus"
)

// A word's topic is the mean of the unit output vectors of the words around it, in a
// wide window (Khodak et al. 2018). It takes one quick pass, and knows nothing of spelling.
const (
	topicWindow = 20
	// A context with the share f of the corpus has the weight min(1, √(topicSample/f)).
	topicSample = 3e-5
	// About topicOccurrences of a frequent word's occurrences are enough.
	topicOccurrences = 2000
)

// topics returns each word's topic, or zeros for a word without contexts.
func (t *trainer) topics(ctx context.Context) (*simd.Matrix, error) {
	p := &topicPass{trainer: t, sums: simd.NewMatrix(int(t.words), t.Dim), totals: make([]float32, t.words)}
	p.weighWords()
	// Each core reads all of the corpus and sums for its own words, so no sum depends on the cores.
	cores := parallel.Cores(t.Threads)
	p.owners = make([]uint16, p.words)
	for word := range p.owners {
		p.owners[word] = uint16(word / 16 % cores)
	}
	err := parallel.Try(cores, cores, func(_, core int) error { return p.sum(ctx, uint16(core)) })
	t.eachRow(p.sums.Dense(), func(word int, _ []float32) {
		if total := p.totals[word]; total > 0 {
			simd.Scale(p.sums.Line(word), 1/total)
		}
	})
	return p.sums, err
}

// topicPass has a row or a number for each word.
type topicPass struct {
	*trainer
	weights, factors []float32 // as a context; the factor also makes its output a unit vector
	chances          []uint32  // that an occurrence is used, out of alwaysKeep
	owners           []uint16  // the core that sums for it
	sums             *simd.Matrix
	totals           []float32 // of the weights in sums
}

func (p *topicPass) weighWords() {
	counts, tokens := p.corpus.Vocab.Counts, float64(p.corpus.Vocab.Total())
	p.factors = make([]float32, p.words)
	simd.SquaredNorms(p.factors, p.outputs())
	for word, count := range counts {
		weight := float32(min(1, math.Sqrt(topicSample*tokens/float64(count))))
		p.weights = append(p.weights, weight)
		p.factors[word] = weight / float32(math.Sqrt(float64(max(p.factors[word], 1e-12))))
		p.chances = append(p.chances, uint32(alwaysKeep*min(1, topicOccurrences/float64(count))))
	}
}

// sum adds up the contexts of one core's words.
func (p *topicPass) sum(ctx context.Context, core uint16) error {
	const pieceSize = 1 << 16
	var (
		draws   = random.New(p.Seed, topicStream)
		buffer  = make([]uint32, pieceSize+2*topicWindow)
		rows    = make([]uint32, 0, 2*topicWindow)
		factors = make([]float32, 0, 2*topicWindow)
		sum     = simd.NewMatrix(1, p.Dim)
	)
	for first := int64(0); first < p.corpus.Len(); first += pieceSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := max(0, first-topicWindow)
		ids := buffer[:min(p.corpus.Len(), first+pieceSize+topicWindow)-start]
		if err := p.corpus.ReadAt(ids, start); err != nil {
			return err
		}
		for at := int(first - start); at < min(len(ids), int(first-start)+pieceSize); at++ {
			word := ids[at]
			if word >= p.words || p.owners[word] != core || uint32(draws.At(uint64(start)+uint64(at))>>33) >= p.chances[word] {
				continue
			}
			rows, factors = rows[:0], factors[:0]
			var total float32
			for _, direction := range [2]int{-1, 1} {
				for j, left := at+direction, topicWindow; left > 0 && uint(j) < uint(len(ids)) && !corpus.IsBreak(ids[j]); j, left = j+direction, left-1 {
					if other := ids[j]; other < p.words && other != word {
						rows, factors = append(rows, p.words+other), append(factors, p.factors[other])
						total += p.weights[other]
					}
				}
			}
			p.matrix.Combine(sum, 0, rows, factors, nil)
			simd.Mix(p.sums.Line(int(word)), sum.Line(0), 1, 1)
			p.totals[word] += total
		}
	}
	return nil
}

package word2vec

import (
	"context"
	"math"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/internal/join"
)

// A model with an order head joins four views of each word: its polished input
// row, the head's output row, its topic and its ending. Only the first knows its
// stem, so words that merely look alike agree in no more than that part.
const viewCount = 4

// viewParts returns how the views enter the join.
func viewParts(words *vocab.Vocabulary) []join.Part {
	// With little text the input rows are little more than spelling, so the topics count
	// for more. They are also noisier, and bear less whitening.
	boost := min(2, max(1, math.Pow(usualTokens/float64(words.Total()), 0.11)))
	order, topic := 0.68, 0.61
	if isKorean(words) { // its input rows share less; see run.sharing
		order, topic = 0.15, 0.27
	}
	return []join.Part{
		{Weight: 1, Whitening: 0.2},
		{Weight: order, Whitening: 0.05},
		{Weight: boost * topic, Whitening: 0.62 / boost},
		{Weight: 0.14},
	}
}

// The arrays that such a model needs to go on.
const (
	orderOutputArray  = "order.output"
	orderWeightsArray = "order.weights"
	joinMeansArray    = "join.means"
	joinBlocksArray   = "join.blocks"
)

// joinViews returns the words' joined vectors, packed, and the map that made them.
func (r *run) joinViews(ctx context.Context) ([]float32, *join.Map, error) {
	topics, err := r.topics(ctx)
	if err != nil {
		return nil, nil, err
	}
	polished := simd.Packed(r.packed(r.table(0)), r.Dim)
	r.addOutputs(polished, r.outputs())
	views := []simd.Dense{polished, r.table(r.firstOrderOutput()), topics.Dense(), r.endings().Dense()}
	if r.base != nil {
		joined := r.base.join.Apply(views, r.Threads)
		r.base.blend(joined, polished, r.trainer)
		return joined, r.base.join, nil
	}
	m, err := join.Fit(ctx, views, viewParts(r.corpus.Vocab), r.Threads)
	if err != nil {
		return nil, nil, err
	}
	return m.Apply(views, r.Threads), m, nil
}

// blend keeps an old word near its stored vector, unless the new text has most of its count:
//
//	vector = s²·joined + (1 − s²)·(kept·stored + (1 − kept)·polished), where s is that share
//
// Its polished row began as the stored vector, so to join that again at every run
// would thin out the first view, and a little text gives a poor topic.
func (b *base) blend(joined []float32, polished simd.Dense, t *trainer) {
	const kept = 0.6
	parallel.Ranges(t.Threads, int(t.words), 1024, func(_, from, to int) {
		for word := from; word < to; word++ {
			if !b.known[word] {
				continue
			}
			count := float32(t.corpus.Vocab.Counts[word])
			share := count / (count + float32(b.Vocab.Counts[b.ids[word]]))
			old := polished.Row(word)
			simd.Mix(old, b.centre, 1, -1)
			simd.Mix(old, b.Row(b.ids[word]), 1-kept, kept)
			simd.Mix(joined[word*b.Dim:][:b.Dim], old, share*share, 1-share*share)
		}
	})
}

// exportJoined is [run.export] for a model with an order head.
func (r *run) exportJoined(ctx context.Context, d *embedding.Data) error {
	joined, m, err := r.joinViews(ctx)
	if err != nil {
		return err
	}
	d.Vectors = joined
	machine.Release(4 * uint64(len(joined))) // the views
	if r.composer != nil {
		if d.Subwords, err = r.exportNgrams(joined, m.Means[:r.Dim]); err != nil {
			return err
		}
	}
	words := int(r.words)
	d.Arrays = map[string]embedding.Array{
		embedding.OutputArray: embedding.ArrayOf(r.packed(r.outputs()), words, r.Dim),
		orderOutputArray:      embedding.ArrayOf(r.packed(r.table(r.firstOrderOutput())), words, r.Dim),
		orderWeightsArray:     embedding.ArrayOf(r.packed(r.matrix.Dense().Slice(int(r.firstWeight()), int(r.sink()))), r.order.weights(), r.Dim),
		joinMeansArray:        embedding.ArrayOf(slices.Clone(m.Means), viewCount, r.Dim),
		joinBlocksArray:       embedding.ArrayOf(slices.Clone(m.Blocks), viewCount, r.Dim, r.Dim),
	}
	return nil
}

// exportNgrams returns n-grams that suit the joined vectors. They serve only for
// unknown words from here on, so they are fitted to those vectors, the frequent words'
// most. Whitening then stresses what tells a misspelt word from others of its kind.
// A base's n-grams have been through that, and this corpus has only some of their words.
func (r *run) exportNgrams(joined, centre []float32) (*embedding.Subwords, error) {
	const passes, whitening = 5, 0.25
	r.subtractFromEach(r.composer.Classes(), centre)
	if r.base != nil {
		return r.composer.Export(), nil
	}
	r.eachRow(r.table(0), func(word int, input []float32) { copy(input, joined[word*r.Dim:]) })
	r.composer.Fit(passes, r.corpus.Vocab.Counts, r.sharing)
	s := r.composer.Export()
	return s, join.Whiten(simd.Packed(s.Vectors, r.Dim), simd.Packed(joined, r.Dim), whitening, r.Threads)
}

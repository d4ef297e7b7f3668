package lexicon

import (
	"context"
	"math"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/vocab"
)

// Where there is no dictionary, a word is told by its autonomy: what comes next
// is harder to guess after its last cluster than before it, and likewise backward
// (Magistry and Sagot 2012).

// longestWord is in clusters.
const longestWord = 8

// ngram is some clusters that stand together more than once.
type ngram struct {
	length int32
	// By direction, forward and then backward: the n-gram without its last or its first cluster, or -1.
	shorter [2]int32
	// sums has Σ c·ln c over the counts c of the n-grams that are one cluster longer.
	sums [2]float64
}

type ngrams struct {
	vocab.Vocabulary
	all []ngram
}

// countNgrams makes a pass for each length, and tries only the n-grams whose two
// shorter ones repeat. Each distinct run counts once, so that copied text is no evidence.
func countNgrams(ctx context.Context, runs *vocab.Vocabulary) (*ngrams, error) {
	const none = -1
	text := raw.String(runs.Text)
	starts, endsRun := clusterStarts(runs)
	g := &ngrams{}
	at := make([]int32, len(starts)) // the n-gram of the last pass that starts at each cluster
	repeats := func(i int) bool { return at[i] != none && g.Counts[at[i]] > 1 }
	for length := 1; length <= longestWord+1 && ctx.Err() == nil; length++ {
		for i := range at {
			if endsRun[i] || length > 1 && (!repeats(i) || !repeats(i+1)) {
				at[i] = none
				continue
			}
			id := g.Add(text[starts[i]:starts[i+length]], 1)
			if id == len(g.all) {
				n := ngram{length: int32(length), shorter: [2]int32{none, none}}
				if length > 1 {
					n.shorter = [2]int32{at[i], at[i+1]}
				}
				g.all = append(g.all, n)
			}
			at[i] = int32(id)
		}
	}
	for id, n := range g.all {
		if count := float64(g.Counts[id]); n.length > 1 && count > 1 {
			for direction, shorter := range n.shorter {
				g.all[shorter].sums[direction] += count * math.Log(count)
			}
		}
	}
	return g, ctx.Err()
}

// clusterStarts returns where each cluster starts in the runs' text. An empty cluster ends each run.
func clusterStarts(runs *vocab.Vocabulary) (starts []int32, endsRun []bool) {
	var (
		bounds []int32
		offset int32
	)
	for id := range runs.Len() {
		bounds = unspaced.AppendBounds(bounds[:0], raw.String(runs.Bytes(id)))
		for i, bound := range bounds {
			starts = append(starts, offset+bound)
			endsRun = append(endsRun, i == len(bounds)-1)
		}
		offset = starts[len(starts)-1]
	}
	return starts, endsRun
}

// entropy is −Σ p·ln p over the clusters beside an n-gram. Each edge of a run counts as another cluster.
func (g *ngrams) entropy(id int32, direction int) float64 {
	count := float64(g.Counts[id])
	return math.Log(count) - g.all[id].sums[direction]/count
}

// gain is the entropy that an n-gram's outer clusters add, in both directions.
func (g *ngrams) gain(id int) (gain float64) {
	for direction, shorter := range g.all[id].shorter {
		gain += g.entropy(int32(id), direction)
		if shorter >= 0 {
			gain -= g.entropy(shorter, direction)
		}
	}
	return gain
}

// autonomies returns a lexicon that cuts a run so that Σ autonomy · length is highest.
// An n-gram's autonomy is its gain, less the mean gain of the text's n-grams of its length.
func (g *ngrams) autonomies(script unspaced.Script) unspaced.Lexicon {
	const unknownCost = 5
	isCandidate := func(id int) bool { return g.all[id].length <= longestWord && g.Counts[id] > 1 }
	var gains, counts [longestWord + 1]float64
	for id, n := range g.all {
		if isCandidate(id) {
			gains[n.length] += float64(g.Counts[id]) * g.gain(id)
			counts[n.length] += float64(g.Counts[id])
		}
	}
	lexicon := unspaced.NewLexicon()
	lexicon.Enable(script, unknownCost, unknownCost)
	for id, n := range g.all {
		if !isCandidate(id) {
			continue
		}
		if autonomy := g.gain(id) - gains[n.length]/counts[n.length]; autonomy > 0 || n.length == 1 {
			lexicon.Offer(raw.String(g.Bytes(id)), float32(-autonomy*float64(n.length)))
		}
	}
	return lexicon
}

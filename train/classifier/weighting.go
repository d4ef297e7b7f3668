package classifier

import (
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/simd"
)

// recipe is the settings that held-out rows choose, but for the cost.
type recipe struct {
	// Weights is byRarity or byLabel.
	Weights string `json:"weights"`
	// Vector is the length of the text's vector, beside a length of 1 for its words.
	Vector float32 `json:"vector_weight,omitzero"`
	// Names is the score that a text starts with for a label whose name is all that it says.
	Names float32 `json:"name_weight"`
}

const (
	// byRarity scales a feature by idf = 1 + ln((1 + rows) / (1 + rows with it)).
	byRarity = "tfidf"
	// byLabel scales it by √(idf·|r|), where r is the log-ratio of its share in the rows with
	// and without a label, for the label that it tells best (after Wang and Manning 2012).
	byLabel = "bayes"

	pairsLength = 0.7
)

// input is the rows and the labels' names, weighted by what some rows tell.
type input struct {
	linear.Weighting
	rows, names [][]float32
	squares     []float32 // |x|² of each row
	taught      []int
}

func (d *dataset) weigh(r recipe, taught []int, threads int) *input {
	in := &input{
		rows: make([][]float32, len(d.rows)), names: make([][]float32, len(d.names)),
		squares: make([]float32, len(d.rows)), taught: taught,
	}
	in.Scales = d.scales(r, taught, threads)
	in.Lengths = [linear.Groups]float32{
		linear.Words: 1, linear.Characters: 1, linear.Jamo: 1, linear.Pairs: pairsLength, linear.Vector: r.Vector, linear.Bias: 1,
	}
	parallel.Ranges(threads, len(d.rows), 256, func(_, from, to int) {
		size := 0
		for i := from; i < to; i++ {
			size += len(d.rows[i].IDs)
		}
		room := make([]float32, size)
		for i := from; i < to; i++ {
			n := len(d.rows[i].IDs)
			in.rows[i], room = room[:n], room[n:]
			in.Apply(in.rows[i], &d.rows[i].Bag)
			in.squares[i] = float32(simd.PreciseDot(in.rows[i], in.rows[i]))
		}
	})

	// A name's product with itself is about r.Names.
	asName := linear.Weighting{Scales: in.Scales}
	asName.Lengths[linear.Words], asName.Lengths[linear.Characters] = r.Names/2, r.Names/2
	for label := range d.names {
		in.names[label] = make([]float32, len(d.names[label].IDs))
		asName.Apply(in.names[label], &d.names[label])
	}
	return in
}

// scales returns the scale of each feature, which is 0 if too few of the taught rows have it.
func (d *dataset) scales(r recipe, taught []int, threads int) []float32 {
	counts := d.countFeatures(taught, threads)
	scales := make([]float32, len(d.keys))
	d.eachFeature(threads, func(id int) {
		if int(counts[id]) >= d.minCount {
			scales[id] = 1 + log(float32(1+len(taught))/(1+float32(counts[id])))
		}
	})
	if r.Weights == byLabel {
		for id, ratio := range d.logRatios(taught, counts, threads) {
			scales[id] = float32(math.Sqrt(float64(scales[id] * ratio)))
		}
	}
	for _, i := range taught { // a vector and the bias stay as they are
		for _, id := range d.rows[i].IDs[d.rows[i].Ends[linear.Vector-1]:] {
			scales[id] = 1
		}
	}
	return scales
}

// eachFeature visits them on any core.
func (d *dataset) eachFeature(threads int, visit func(id int)) {
	parallel.Ranges(threads, len(d.keys), 4096, func(_, from, to int) {
		for id := from; id < to; id++ {
			visit(id)
		}
	})
}

// countFeatures returns how many of some rows have each feature.
func (d *dataset) countFeatures(rows []int, threads int) []uint32 {
	const mostParts = 8 // since each has a count for every feature
	parts := make([][]uint32, min(mostParts, parallel.Cores(threads)))
	parallel.For(threads, len(parts), func(_, part int) {
		counts := make([]uint32, len(d.keys))
		for _, i := range rows[part*len(rows)/len(parts) : (part+1)*len(rows)/len(parts)] {
			for _, id := range d.rows[i].IDs {
				counts[id]++
			}
		}
		parts[part] = counts
	})
	d.eachFeature(threads, func(id int) {
		for _, counts := range parts[1:] {
			parts[0][id] += counts[id]
		}
	})
	return parts[0]
}

// logRatios returns each feature's largest |r|. Each is smoothed by two rows, which are
// shared between the label and the rest as all rows are.
func (d *dataset) logRatios(taught []int, counts []uint32, threads int) []float32 {
	ratios := make([]float32, len(d.keys))
	for label := range d.names {
		rows := slices.DeleteFunc(slices.Clone(taught), func(i int) bool { return !slices.Contains(d.rows[i].labels, label) })
		share := (float32(len(rows)) + 0.5) / float32(len(taught)+1)
		own := d.countFeatures(rows, threads)
		d.eachFeature(threads, func(id int) {
			with, without := float32(own[id]), float32(counts[id]-own[id])
			r := log((with/share + 2) / (without/(1-share) + 2))
			ratios[id] = max(ratios[id], r, -r)
		})
	}
	return ratios
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }

// spellOut parts the words of a name such as card_arrival.
func spellOut(label string) string { return strings.NewReplacer("_", " ", "-", " ").Replace(label) }

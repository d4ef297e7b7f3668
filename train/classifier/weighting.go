package classifier

import (
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/parallel"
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
}

func (d *dataset) weigh(r recipe, taught []int, threads int) *input {
	in := &input{rows: make([][]float32, len(d.rows)), names: make([][]float32, len(d.names))}
	in.Scales = d.scales(r, taught)
	in.Lengths = [linear.Groups]float32{
		linear.Words: 1, linear.Characters: 1, linear.Jamo: 1, linear.Pairs: pairsLength, linear.Vector: r.Vector, linear.Bias: 1,
	}
	room := make([]float32, d.size)
	for i := range d.rows {
		n := len(d.rows[i].IDs)
		in.rows[i], room = room[:n], room[n:]
	}
	parallel.Ranges(threads, len(d.rows), 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			in.Apply(in.rows[i], &d.rows[i].Bag)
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
func (d *dataset) scales(r recipe, taught []int) []float32 {
	counts := d.countFeatures(taught)
	scales := make([]float32, len(d.keys))
	for id, count := range counts {
		if int(count) >= d.minCount {
			scales[id] = 1 + log(float32(1+len(taught))/(1+count))
		}
	}
	if r.Weights == byLabel {
		for id, ratio := range d.logRatios(taught, counts) {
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

// countFeatures returns how many of some rows have each feature.
func (d *dataset) countFeatures(rows []int) []float32 {
	counts := make([]float32, len(d.keys))
	for _, i := range rows {
		for _, id := range d.rows[i].IDs {
			counts[id]++
		}
	}
	return counts
}

// logRatios returns each feature's largest |r|. Each is smoothed by two rows, which are
// shared between the label and the rest as all rows are.
func (d *dataset) logRatios(taught []int, counts []float32) []float32 {
	ratios := make([]float32, len(d.keys))
	for label := range d.names {
		rows := slices.DeleteFunc(slices.Clone(taught), func(i int) bool { return !slices.Contains(d.rows[i].labels, label) })
		share := (float32(len(rows)) + 0.5) / float32(len(taught)+1)
		for id, with := range d.countFeatures(rows) {
			r := log((with/share + 2) / ((counts[id]-with)/(1-share) + 2))
			ratios[id] = max(ratios[id], r, -r)
		}
	}
	return ratios
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }

// spellOut parts the words of a name such as card_arrival.
func spellOut(label string) string { return strings.NewReplacer("_", " ", "-", " ").Replace(label) }

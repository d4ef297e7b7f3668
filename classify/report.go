package classify

import (
	"cmp"
	"maps"
	"slices"
)

// mostConfusions is how many pairs of labels a report lists.
const mostConfusions = 10

// Report is how well the likeliest label of each row agreed with its true labels.
type Report struct {
	// Rows counts those that were scored. Unanswered ones had no known word, and count as wrong.
	Rows       int `json:"rows"`
	Unanswered int `json:"unanswered,omitzero"`
	// Unseen counts the rows with a label that the classifier does not have, and so cannot find.
	Unseen int `json:"unseen,omitzero"`
	// Precision is the share of the rows whose guess is right, and Recall the share
	// of the true labels that were guessed. With one label a row, both are the accuracy.
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	// Confidence is the guesses' mean probability. Calibration is its mean distance from
	// the precision, within ten bands of probability: the expected calibration error.
	Confidence  float64 `json:"confidence"`
	Calibration float64 `json:"calibration_error"`
	// Labels holds the most frequent first, and Confusions the most frequent mistakes.
	Labels     []LabelScore `json:"labels"`
	Confusions []Confusion  `json:"confusions"`
}

// LabelScore is how well one label was found in the Rows that have it.
type LabelScore struct {
	Label   string `json:"label"`
	Rows    int    `json:"rows"`
	Guessed int    `json:"guessed"`
	// Precision is 0 for a label that was never guessed, and Recall for one in no row.
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
}

// Confusion counts the rows of a label that were wrongly given another.
type Confusion struct {
	Label string `json:"label"`
	Guess string `json:"guess"`
	Rows  int    `json:"rows"`
}

// Tally gathers guesses into a [Report].
type Tally struct {
	known      map[string]bool
	report     Report
	labels     map[string]labelCounts
	confusions map[[2]string]int
	bands      [10]struct{ probability, right float64 }
}

type labelCounts struct{ rows, guessed, right int }

// NewTally returns an empty tally for a classifier with these labels.
func NewTally(labels []string) *Tally {
	t := &Tally{known: map[string]bool{}, labels: map[string]labelCounts{}, confusions: map[[2]string]int{}}
	for _, label := range labels {
		t.known[label] = true
	}
	return t
}

// Add counts a row with distinct true labels, and its guess, which is empty if there is none.
func (t *Tally) Add(truth []string, guess string, probability float32) {
	t.report.Rows++
	if slices.ContainsFunc(truth, func(label string) bool { return !t.known[label] }) {
		t.report.Unseen++
	}
	for _, label := range truth {
		counts := t.labels[label]
		counts.rows++
		t.labels[label] = counts
	}
	if guess == "" {
		t.report.Unanswered++
		return
	}
	counts := t.labels[guess]
	counts.guessed++
	band := &t.bands[max(0, min(int(probability*float32(len(t.bands))), len(t.bands)-1))]
	band.probability += float64(probability)
	if slices.Contains(truth, guess) {
		counts.right++
		band.right++
	} else {
		for _, label := range truth {
			t.confusions[[2]string{label, guess}]++
		}
	}
	t.labels[guess] = counts
}

// Report returns the scores so far.
func (t *Tally) Report() Report {
	r := t.report
	right, wanted := 0, 0
	for _, label := range slices.Sorted(maps.Keys(t.labels)) {
		c := t.labels[label]
		right += c.right
		wanted += c.rows
		r.Labels = append(r.Labels, LabelScore{label, c.rows, c.guessed, share(c.right, c.guessed), share(c.right, c.rows)})
	}
	slices.SortStableFunc(r.Labels, func(a, b LabelScore) int { return cmp.Compare(b.Rows, a.Rows) })
	r.Precision, r.Recall = share(right, r.Rows), share(right, wanted)

	for _, band := range t.bands {
		r.Confidence += share(band.probability, r.Rows-r.Unanswered)
		r.Calibration += share(max(band.probability-band.right, band.right-band.probability), r.Rows-r.Unanswered)
	}

	r.Confusions = []Confusion{}
	for pair, rows := range t.confusions {
		r.Confusions = append(r.Confusions, Confusion{pair[0], pair[1], rows})
	}
	slices.SortFunc(r.Confusions, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Label, b.Label), cmp.Compare(a.Guess, b.Guess))
	})
	r.Confusions = slices.Clone(r.Confusions[:min(mostConfusions, len(r.Confusions))])
	return r
}

func share[T int | float64](part T, whole int) float64 { return float64(part) / float64(max(1, whole)) }

package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

// Example is a text with one or more distinct labels.
type Example struct {
	Text   string
	Labels []string
}

// dataset is the examples as numbers.
type dataset struct {
	labels     *vocab.Vocabulary // the most frequent first
	multilabel bool
	rows       []row
	// names holds each label's name, read as a text.
	names []linear.Bag
	// keys has an entry for each feature, and size counts those of all rows.
	keys []uint32
	size int
	// minCount is how many rows must have a feature.
	minCount int
	centre   []float32 // of the texts' vectors
}

type row struct {
	linear.Bag
	labels []int
	hash   uint64 // of its words, however they are spaced or spelled
}

// countLabels refuses labels that nothing can be learned from.
func countLabels(examples []Example) (*vocab.Vocabulary, error) {
	labels := vocab.Of()
	for _, e := range examples {
		for _, label := range e.Labels {
			labels.Add(label, 1)
		}
	}
	labels = labels.ByCount(labels.Len())
	alone := 0 // rows that share no label with another
	for _, e := range examples {
		if !slices.ContainsFunc(e.Labels, func(label string) bool { id, _ := labels.ID(label); return labels.Counts[id] > 1 }) {
			alone++
		}
	}
	switch {
	case labels.Len() == 1:
		return nil, fmt.Errorf("every row has the label %.40q, and a classifier needs two or more; choose another `label`, or add rows", labels.Word(0))
	case 10*alone > 9*len(examples):
		return nil, fmt.Errorf("%d of %d rows have a label that no other row has, such as %.40q, so there is nothing to learn; "+
			"choose another `label`, or if a cell holds several give `label_separator`", alone, len(examples), labels.Word(labels.Len()-1))
	case labels.Len() > linear.MaxLabels:
		return nil, fmt.Errorf("there are %d labels, and a classifier can have %d; leave out the rarest", labels.Len(), linear.MaxLabels)
	}
	return labels, nil
}

func newDataset(ctx context.Context, examples []Example, tokenizer *tokenize.Tokenizer, cfg Config) (d *dataset, err error) {
	d = &dataset{minCount: cfg.MinCount, rows: make([]row, len(examples))}
	if d.labels, err = countLabels(examples); err != nil {
		return nil, err
	}
	var (
		texts []string
		bags  []*linear.Bag
	)
	for i, e := range examples {
		r := &d.rows[i]
		for _, label := range e.Labels {
			id, _ := d.labels.ID(label)
			r.labels = append(r.labels, id)
		}
		d.multilabel = d.multilabel || len(e.Labels) > 1
		texts, bags = append(texts, e.Text), append(bags, &r.Bag)
	}
	d.names = make([]linear.Bag, d.labels.Len())
	for label := range d.names {
		texts, bags = append(texts, spellOut(d.labels.Word(label))), append(bags, &d.names[label])
	}
	reader := linear.Reader{Tokenizer: tokenizer, Vectors: cfg.From}
	if cfg.From != nil {
		if err := reader.FindCentre(sample(texts[:len(examples)], 2000)); err != nil {
			return nil, err
		}
		d.centre = reader.Centre
	}
	if err := readBags(ctx, bags, texts, &reader, cfg.Threads); err != nil {
		return nil, err
	}
	for i := range d.rows {
		r := &d.rows[i]
		r.hash = xxh3.HashSeed(raw.Bytes(r.IDs[:r.Ends[linear.Words]]), cfg.Seed)
	}
	return d, d.numberFeatures(ctx, bags, cfg.Threads)
}

// sample returns at most n of the texts, evenly spaced.
func sample(texts []string, n int) (some []string) {
	for i := 0; i < len(texts); i += (len(texts) + n - 1) / n {
		some = append(some, texts[i])
	}
	return some
}

// readBags sets the bag of each text, by a reader like the given one for each core.
func readBags(ctx context.Context, bags []*linear.Bag, texts []string, like *linear.Reader, threads int) error {
	const batch, bytesPerFeature = 4096, 16
	readers := make([]*linear.Reader, parallel.Cores(threads))
	for core := range readers {
		readers[core] = &linear.Reader{Tokenizer: like.Tokenizer, Vectors: like.Vectors, Centre: like.Centre}
	}
	from, size := 0, 0
	use := machine.Use{What: "reading the examples", Remedy: memoryRemedy, Done: func() float64 { return float64(from) / float64(len(texts)) }}
	for from < len(texts) {
		to := min(len(texts), from+batch)
		err := parallel.Try(threads, to-from, func(core, i int) error {
			bag, err := readers[core].Read(texts[from+i])
			if err != nil {
				return err
			}
			*bags[from+i] = linear.Bag{IDs: slices.Clone(bag.IDs), Values: slices.Clone(bag.Values), Ends: bag.Ends}
			return nil
		})
		for ; from < to; from++ {
			size += bytesPerFeature * len(bags[from].IDs)
		}
		if err := cmp.Or(err, ctx.Err(), use.Grown(uint64(size))); err != nil {
			return err
		}
	}
	return nil
}

// split deals the rows into parts of even size and labels. Equal texts go to the
// same part, or a model would be tested on what it has seen.
func (d *dataset) split(parts int) (partOf []int) {
	order := make([]int, len(d.rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(d.rows[i].labels[0], d.rows[j].labels[0]), cmp.Compare(d.rows[i].hash, d.rows[j].hash))
	})
	partOf = make([]int, len(d.rows))
	dealt := map[uint64]int{}
	for _, i := range order {
		part, seen := dealt[d.rows[i].hash]
		if !seen {
			part = len(dealt) % parts
			dealt[d.rows[i].hash] = part
		}
		partOf[i] = part
	}
	return partOf
}

// Package fasttext runs fastText's supervised models (Joulin et al. 2017), plain or
// quantised, with fastText's own answers. Package format reads them.
//
// A text's hidden vector is the mean of the input rows of its words, their character
// n-grams and its runs of words. The output rows turn that into probabilities.
package fasttext

import (
	"math"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/internal/huffman"
	"github.com/wordloom/wordloom/internal/simd"
	"github.com/wordloom/wordloom/text/subword"
	"github.com/wordloom/wordloom/text/vocab"
)

const (
	// lineEnd is the word that ends each text. It has no character n-grams.
	lineEnd     = "</s>"
	labelPrefix = "__label__"
	// floor is added to a probability before fastText takes its logarithm.
	floor = 1e-5
)

// Loss is how a model was trained, by its number in a file.
type Loss int32

// The losses. Any other gives each label a probability of its own.
const (
	Hierarchical Loss = 1
	Softmax      Loss = 3
)

// Parts is what a file holds. The input has a row for each word, and then for each
// bucket, or in a pruned model each kept bucket. The output has one for each label.
type Parts struct {
	// Labels have their counts, the highest first.
	Words, Labels *vocab.Vocabulary
	// Subwords has a MaxN of 0 in a model without character n-grams.
	Subwords subword.Scheme
	// WordNgrams is the length of the longest run of words that has a bucket.
	WordNgrams int
	// Kept is nil unless the model is pruned. It numbers the buckets that still have a row.
	Kept          map[uint32]uint32
	Loss          Loss
	Dim           int
	Input, Output Matrix
}

// Model is a [classify.Classifier].
type Model struct {
	parts  Parts
	labels []string
	output *simd.Matrix
	tree   *huffman.Tree // nil unless the loss is hierarchical
}

// New returns the model of some parts that fit together.
func New(p Parts) *Model {
	m := &Model{parts: p, output: simd.NewMatrix(p.Labels.Len(), p.Dim)}
	for id := range p.Labels.Len() {
		m.labels = append(m.labels, strings.TrimPrefix(p.Labels.Word(id), labelPrefix))
		p.Output.addRow(m.output.Row(uint32(id)), id)
	}
	if p.Loss == Hierarchical {
		m.tree = huffman.FromParents(huffman.ParentsMergedFirst(p.Labels.Counts))
	}
	return m
}

// Labels lists the labels, without their prefix __label__.
func (m *Model) Labels() []string { return m.labels }

// Multilabel implements [classify.Classifier].
func (m *Model) Multilabel() bool { return m.parts.Loss != Softmax && m.parts.Loss != Hierarchical }

// WordVector sets v to the mean of a word's rows.
func (m *Model) WordVector(v []float32, word string) { m.mean(v, m.appendWord(nil, word)) }

// Probabilities implements [classify.Classifier].
func (m *Model) Probabilities(dst []float32, text string) (known bool, _ error) {
	words := m.wordsOf(text)
	rows := make([]uint32, 0, 256)
	for _, word := range words {
		rows = m.appendWord(rows, word)
		known = known || len(rows) > 0 && word != lineEnd
	}
	for first := range words {
		rows = m.appendRuns(rows, words[first:])
	}
	hidden := make([]float32, m.parts.Dim)
	m.mean(hidden, rows)
	for label := range m.labels {
		dst[label] = float32(simd.PreciseDot(m.output.Row(uint32(label)), hidden))
	}
	switch m.parts.Loss {
	case Hierarchical:
		m.descend(dst)
	case Softmax:
		softmax(dst)
	default:
		for label, score := range dst {
			dst[label] = tableSigmoid(score)
		}
	}
	for label, p := range dst {
		if p != p { // the rows are finite, but their sums need not be
			dst[label] = 0
		}
	}
	return known, nil
}

// Evidence implements [classify.Classifier]. A run of words counts for its first.
func (m *Model) Evidence(text string, label int) ([]classify.Evidence, error) {
	words, direction := m.wordsOf(text), m.direction(label)
	evidence := make([]classify.Evidence, len(words))
	part := make([]float32, m.parts.Dim)
	total := 0
	for i, word := range words {
		rows := m.appendRuns(m.appendWord(nil, word), words[i:])
		total += len(rows)
		m.mean(part, rows)
		evidence[i] = classify.Evidence{Word: word, Weight: float32(simd.PreciseDot(part, direction)) * float32(len(rows))}
	}
	for i := range evidence {
		evidence[i].Weight /= float32(max(1, total))
	}
	return evidence[:len(words)-1], nil
}

// direction returns the way in which a hidden vector speaks for a label.
func (m *Model) direction(label int) []float32 {
	direction := make([]float32, m.parts.Dim)
	if m.tree != nil {
		nodes, signs := m.tree.Path(uint32(label))
		for step, node := range nodes {
			simd.Mix(direction, m.output.Row(m.rowOf(node)), 1, signs[step])
		}
		return direction
	}
	copy(direction, m.output.Row(uint32(label)))
	if !m.Multilabel() {
		for other := range m.labels {
			simd.Mix(direction, m.output.Row(uint32(other)), 1, -1/float32(len(m.labels)))
		}
	}
	return direction
}

// wordsOf takes a text as one line, and leaves out its labels.
func (m *Model) wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == 0 || '\t' <= r && r <= '\r' })
	if end := slices.Index(words, lineEnd); end >= 0 {
		words = words[:end]
	}
	return append(slices.DeleteFunc(words, m.isLabel), lineEnd)
}

func (m *Model) isLabel(word string) bool {
	_, listed := m.parts.Labels.ID(word)
	return listed || strings.HasPrefix(word, labelPrefix)
}

// appendWord appends the rows of a word and of its character n-grams.
func (m *Model) appendWord(rows []uint32, word string) []uint32 {
	if id, ok := m.parts.Words.ID(word); ok {
		rows = append(rows, uint32(id))
	}
	if word == lineEnd || m.parts.Subwords.MaxN == 0 {
		return rows
	}
	var room [64]uint32
	for _, hash := range m.parts.Subwords.AppendHashes(room[:0], word) {
		rows = m.appendBucket(rows, uint64(hash))
	}
	return rows
}

// appendRuns appends the rows of the runs of two or more that words start with.
func (m *Model) appendRuns(rows []uint32, words []string) []uint32 {
	const multiplier = 116049371
	var hash uint64
	for i, word := range words[:min(len(words), m.parts.WordNgrams)] {
		hash = hash*multiplier + uint64(int32(subword.Hash(word)))
		if i > 0 {
			rows = m.appendBucket(rows, hash)
		}
	}
	return rows
}

func (m *Model) appendBucket(rows []uint32, hash uint64) []uint32 {
	if m.parts.Subwords.Buckets == 0 {
		return rows
	}
	row, has := uint32(hash%uint64(m.parts.Subwords.Buckets)), true
	if m.parts.Kept != nil {
		row, has = m.parts.Kept[row]
	}
	if !has {
		return rows
	}
	return append(rows, uint32(m.parts.Words.Len())+row)
}

func (m *Model) mean(v []float32, rows []uint32) {
	clear(v)
	for _, row := range rows {
		m.parts.Input.addRow(v, int(row))
	}
	for k := range v {
		v[k] /= float32(max(1, len(rows)))
	}
}

// rowOf returns the output row of an inner node. fastText numbers the root last.
func (m *Model) rowOf(node uint32) uint32 { return uint32(len(m.labels)-2) - node }

// descend turns the scores of the tree's inner nodes into the labels' probabilities.
func (m *Model) descend(scores []float32) {
	turns := make([]float64, len(scores))
	for row, score := range scores {
		turns[row] = sigmoid(float64(score))
	}
	for label := range scores {
		p := 1.0
		nodes, signs := m.tree.Path(uint32(label))
		for step, node := range nodes {
			turn := turns[m.rowOf(node)]
			if signs[step] < 0 {
				turn = 1 - turn
			}
			p *= turn + floor
		}
		scores[label] = float32(min(1, p))
	}
}

func softmax(scores []float32) {
	top, sum := slices.Max(scores), float32(0)
	for label, score := range scores {
		scores[label] = float32(math.Exp(float64(score - top)))
		sum += scores[label]
	}
	for label := range scores {
		scores[label] /= sum
	}
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// tableSigmoid is σ as fastText looks it up: at steps of 1/32, from −8 to 8.
func tableSigmoid(x float32) float32 {
	switch {
	case x < -8:
		return 0
	case x > 8:
		return 1
	}
	return float32(sigmoid(math.Floor(float64(x+8)*32)/32 - 8))
}

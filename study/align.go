package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/machine"
)

// Alignment says how [Align] fits its map.
type Alignment struct {
	// Pairs lists words of the first model with their counterparts in the second. Without any,
	// those are the words that both have.
	Pairs [][2]string
	// Test lists pairs to measure the match on, whose first words are then not fitted to.
	Test [][2]string
	// Refine allows a map that is no rotation.
	Refine bool
}

// Match tells how well two models match after [Align].
type Match struct {
	// Pairs counts those that the map is fitted to, and Unknown those with a word that its model lacks.
	Pairs   int `json:"pairs"`
	Unknown int `json:"unknown"`
	// HeldOut counts the words that were looked up by a map that had not seen them. Of too few pairs, none are.
	HeldOut int `json:"held_out"`
	// Precision is the share of them whose first answer is a counterpart, and
	// Precision10 the share with one among the first ten.
	Precision   *float64 `json:"precision_at_1,omitempty"`
	Precision10 *float64 `json:"precision_at_10,omitempty"`
}

// alignedOption marks an aligned model in the record of its training.
const alignedOption = "aligned"

// maxDim bounds the factorisations, whose time grows with the cube of the dimension.
const maxDim = 2048

// Align returns a copy of a, n-grams included, in the space of b.
func Align(ctx context.Context, a, b *embedding.Model, how Alignment) (aligned *embedding.Model, match Match, err error) {
	lists, pairs, err := anchors(a, b, how.Pairs)
	if err != nil {
		return nil, match, err
	}
	match.Unknown = max(0, len(how.Pairs)-len(pairs))
	fitted, test := holdOut(pairs)
	if len(how.Test) > 0 {
		if test = findPairs(lists, how.Test); len(test) == 0 {
			return nil, match, errors.New("no pair of `test` has its first word in the first model and its second in the second")
		}
		match.Unknown += len(how.Test) - len(test)
		tested := counterparts(test)
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return tested[p[0]] != nil })
		if fitted = pairs; len(pairs) == 0 {
			return nil, match, errors.New("`test` has every word that could be fitted to; give other words in `pairs`")
		}
	}
	match.Pairs = len(pairs)
	if aligned, err = turn(ctx, lists, fitted, how.Refine); err != nil || len(test) == 0 {
		return aligned, match, err
	}
	if err := match.measure(ctx, aligned, lists, test); err != nil {
		return nil, match, err
	}
	if len(fitted) < len(pairs) {
		aligned, err = turn(ctx, lists, pairs, how.Refine)
	}
	return aligned, match, err
}

// Rotate is [Align] by the shared words, without measuring the match.
func Rotate(ctx context.Context, a, b *embedding.Model) (*embedding.Model, error) {
	lists, pairs, err := anchors(a, b, nil)
	if err != nil {
		return nil, err
	}
	return turn(ctx, lists, pairs, false)
}

// Unaligned reports whether two models were trained apart, and neither has been aligned since.
func Unaligned(a, b *embedding.Model) bool {
	isAsTrained := func(m *embedding.Model) bool {
		return m.Training().Kind != "" && m.Training().Options[alignedOption] == nil
	}
	return a != b && isAsTrained(a) && isAsTrained(b)
}

func checkDense(a, b *embedding.Model) error {
	if a.Sparse() || b.Sparse() {
		return errors.New("a sparse model's dimensions are its own words, so it shares no space with another; train svd on it first")
	}
	return nil
}

// anchors returns the pairs that two models have of some words, or else their shared words.
func anchors(a, b *embedding.Model, words [][2]string) (lists [2]*wordList, pairs []pair, err error) {
	if err := checkDense(a, b); err != nil {
		return lists, nil, err
	}
	if dim := max(a.Dim(), b.Dim()); dim > maxDim {
		return lists, nil, fmt.Errorf("a model has %d dimensions, and only up to %d can be aligned; convert it with `dim`", dim, maxDim)
	}
	if lists, err = listBoth(a, b); err != nil {
		return lists, nil, err
	}
	if len(words) == 0 {
		if pairs = sharedWords(lists); len(pairs) == 0 {
			err = errors.New("the models share no word; list words that correspond in `pairs`")
		}
	} else if pairs = findPairs(lists, words); len(pairs) == 0 {
		err = errors.New("none of the `pairs` has its first word in the first model and its second in the second; check the order of both")
	}
	return lists, pairs, err
}

func findPairs(lists [2]*wordList, words [][2]string) (pairs []pair) {
	for _, two := range words {
		first, inFirst := lists[0].find(two[0])
		second, inSecond := lists[1].find(two[1])
		if inFirst && inSecond {
			pairs = append(pairs, pair{first, second})
		}
	}
	return pairs
}

// counterparts lists the second ids for each first one.
func counterparts(pairs []pair) map[int][]int {
	of := map[int][]int{}
	for _, p := range pairs {
		of[p[0]] = append(of[p[0]], p[1])
	}
	return of
}

// holdOut sets apart the pairs of every tenth first word by frequency, or of 500 words at even steps.
func holdOut(pairs []pair) (fitted, held []pair) {
	const leastStep, mostWords = 10, 500
	words := slices.Sorted(maps.Keys(counterparts(pairs)))
	step := max(leastStep, (len(words)+mostWords-1)/mostWords)
	for _, p := range pairs {
		if place, _ := slices.BinarySearch(words, p[0]); place%step == step-1 {
			held = append(held, p)
		} else {
			fitted = append(fitted, p)
		}
	}
	return fitted, held
}

// turn fits a map to some pairs, and applies it to the first model.
func turn(ctx context.Context, lists [2]*wordList, pairs []pair, refine bool) (turned *embedding.Model, err error) {
	matrix, err := fit(ctx, lists, pairs, refine)
	if err != nil {
		return nil, err
	}
	dim := lists[1].model.Dim()
	err = lists[0].model.View(func(d *embedding.Data) error {
		rows := d.Vocab.Len()
		if d.Subwords != nil {
			rows += len(d.Subwords.Vectors) / d.Dim
		}
		if err := machine.Need(uint64(4*dim*rows+d.Vocab.Size()), "the aligned model", "keep fewer words, by convert with `top`"); err != nil {
			return err
		}
		out, err := d.Transform(matrix)
		if err != nil {
			return err
		}
		if !refine && dim == d.Dim { // cosines are as they were
			out.Arrays = d.CloneRuns()
		}
		out.Training.Options = map[string]json.RawMessage{}
		maps.Copy(out.Training.Options, d.Training.Options)
		out.Training.Options["dim"] = []byte(strconv.Itoa(dim))
		out.Training.Options[alignedOption] = []byte("true")
		turned, err = embedding.New(out)
		return err
	})
	return turned, err
}

// measure looks up the first words of some pairs, among all words of the second model.
func (m *Match) measure(ctx context.Context, aligned *embedding.Model, lists [2]*wordList, test []pair) error {
	right := counterparts(test)
	ids := slices.Sorted(maps.Keys(right))
	queries := make([]embedding.Query, len(ids))
	for i, id := range ids {
		queries[i] = embedding.Like(lists[0].words[id])
	}
	answers, err := Across(ctx, aligned, lists[1].model, queries, embedding.Search{N: 10})
	if err != nil {
		return err
	}
	var first, found float64
	for i, a := range answers {
		place := slices.IndexFunc(a.Neighbors, func(n embedding.Neighbor) bool {
			id, _ := lists[1].find(n.Word)
			return slices.Contains(right[ids[i]], id)
		})
		if place == 0 {
			first++
		}
		if place >= 0 {
			found++
		}
	}
	m.HeldOut = len(ids)
	m.Precision, m.Precision10 = new(first/float64(len(ids))), new(found/float64(len(ids)))
	return nil
}

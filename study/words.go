// Package study holds the methods that compare periods, groups and languages: it
// aligns models, ranks change of meaning, and tests associations.
//
// Words of different models are matched as they are spelled, or else in NFC and lower case.
package study

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
)

// wordList is a model's words by their ids.
type wordList struct {
	model  *embedding.Model
	words  []string
	counts []uint64
	folded map[string]int // the first of the words that fold together
}

func listWords(m *embedding.Model) (*wordList, error) {
	words, err := m.Words(m.Len())
	if err != nil {
		return nil, err
	}
	l := &wordList{model: m, words: words, folded: make(map[string]int, len(words))}
	for id, word := range slices.Backward(words) {
		l.folded[fold(word)] = id
	}
	return l, m.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		l.counts = slices.Clone(d.Vocab.Counts)
		return nil
	})
}

func listBoth(a, b *embedding.Model) (lists [2]*wordList, err error) {
	if lists[0], err = listWords(a); err == nil {
		lists[1], err = listWords(b)
	}
	return lists, err
}

func (l *wordList) find(word string) (id int, ok bool) {
	if id, ok = l.model.ID(word); !ok {
		id, ok = l.folded[fold(word)]
	}
	return id, ok
}

// pair is the ids of a word in one model, and of its counterpart in another.
type pair [2]int

// sharedWords pairs the words that both models have, in the order of the first.
// Of words that fold together, the first stands for all.
func sharedWords(lists [2]*wordList) (pairs []pair) {
	for id, word := range lists[0].words {
		if other, ok := lists[1].find(word); ok && lists[0].folded[fold(word)] == id {
			pairs = append(pairs, pair{id, other})
		}
	}
	return pairs
}

func fold(word string) string { return norm.NFC.String(strings.ToLower(word)) }

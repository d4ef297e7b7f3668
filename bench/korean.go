package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/text/source"
)

// koreanTokens measures the Korean tokenizer beside Kiwi.
func (b *bench) koreanTokens() error {
	if !b.selected.MatchString("korean-tokens") {
		return nil
	}
	path, err := b.prepare(korean)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	wikipedia := lines(text)
	reviews, err := column(b.data("corpora/ko-reviews.csv.gz"), "review")
	if err != nil {
		return err
	}
	words, stems, err := b.nounStems()
	if err != nil {
		return err
	}

	t := &table{[]string{"learned on", "program", "noun stems", "long stems", "했다 unsplit", "spaces back"}}
	for i, texts := range [][]string{wikipedia, reviews} {
		s, err := scoreKorean(texts, words, stems)
		if err != nil {
			return err
		}
		t.row([]string{"Wikipedia", "reviews"}[i], "wordloom", percent(s.stems), percent(s.longStems), percent(s.unsplit), percent(s.spaces))
	}
	if b.pythonHas("kiwipiepy") {
		found, err := b.analyse("stems", words)
		if err != nil {
			return err
		}
		all, long := scoreStems(lines(found.output), stems)
		t.row("", "kiwipiepy", percent(all), percent(long), "", "")
	}
	return b.timeTokens(&table{speedHeading}, "Korean", wikipedia[:len(wikipedia)/100], "kiwipiepy")
}

func (b *bench) nounStems() (words, stems []string, err error) {
	rows, err := source.ReadRows(context.Background(), b.data("eval/ko/noun-stems.tsv"), source.Options{})
	for _, row := range rows {
		words, stems = append(words, row.Cells[0]), append(stems, row.Cells[1])
	}
	return words, stems, err
}

// koreanScores are shares, from 0 to 1.
type koreanScores struct {
	stems, longStems float64 // see scoreStems
	// unsplit is of the tokens that end in 했다 and have more before it.
	unsplit float64
	// spaces is of the pairs of known words that are cut where their space was.
	spaces float64
}

// scoreKorean learns on all but every 20th text, and tokenizes those and some nouns.
func scoreKorean(texts, words, stems []string) (s koreanScores, err error) {
	var learned, heldOut []string
	for i, text := range texts {
		if i%20 == 0 {
			heldOut = append(heldOut, text)
		} else {
			learned = append(learned, text)
		}
	}
	firsts, joined := knownPairs(learned, heldOut)
	tokens, err := tokenized(wordloom.Texts(slices.Values(learned)), wordloom.Options{}, slices.Concat(words, joined, heldOut))
	if err != nil {
		return s, err
	}
	ofWords, ofJoined, ofHeldOut := tokens[:len(words)], tokens[len(words):][:len(joined)], tokens[len(words)+len(joined):]

	found := make([]string, len(words))
	for i, tokens := range ofWords {
		found[i] = tokens[0]
	}
	s.stems, s.longStems = scoreStems(found, stems)
	s.spaces = shareOf(len(joined), func(i int) bool { return isCutAt(ofJoined[i], len(firsts[i])) })
	verbs := slices.DeleteFunc(slices.Concat(ofHeldOut...), func(token string) bool { return !strings.HasSuffix(token, "했다") })
	s.unsplit = shareOf(len(verbs), func(i int) bool { return verbs[i] != "했다" })
	return s, nil
}

// scoreStems returns the share of the stems that were found, and that of the stems
// of four syllables or more, which are mostly compounds and names.
func scoreStems(found, stems []string) (all, long float64) {
	var longOnes []int
	for i, stem := range stems {
		if utf8.RuneCountInString(stem) >= 4 {
			longOnes = append(longOnes, i)
		}
	}
	return shareOf(len(stems), func(i int) bool { return found[i] == stems[i] }),
		shareOf(len(longOnes), func(i int) bool { return found[longOnes[i]] == stems[longOnes[i]] })
}

// knownPairs takes the space out between neighbours that are all Hangul, and that
// the learned texts each have five times or more. It also returns each pair's first word.
func knownPairs(learned, heldOut []string) (firsts, joined []string) {
	counts := map[string]int{}
	for _, text := range learned {
		for word := range strings.FieldsSeq(text) {
			counts[word]++
		}
	}
	isKnown := func(word string) bool {
		return counts[word] >= 5 && !strings.ContainsFunc(word, func(r rune) bool { return r < '가' || r > '힣' })
	}
	for _, text := range heldOut {
		words := strings.Fields(text)
		for i := 1; i < len(words); i++ {
			if isKnown(words[i-1]) && isKnown(words[i]) {
				firsts, joined = append(firsts, words[i-1]), append(joined, words[i-1]+words[i])
			}
		}
	}
	return firsts, joined
}

func isCutAt(tokens []string, offset int) bool {
	for ; len(tokens) > 0 && offset > 0; tokens = tokens[1:] {
		offset -= len(tokens[0])
	}
	return offset == 0
}

func shareOf(n int, holds func(i int) bool) float64 {
	count := 0
	for i := range n {
		if holds(i) {
			count++
		}
	}
	return float64(count) / float64(n)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

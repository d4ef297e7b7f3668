package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/wordloom/wordloom"
)

func (a *app) printSummary(m *wordloom.Model) error {
	s := m.Summary()
	if a.json {
		return a.printJSON(s)
	}
	if s.Classification != nil {
		a.printClassifierSummary(m)
		return nil
	}
	tokens, words := "tokens", "words"
	if s.Training.Items {
		tokens, words = "events", "items"
	}
	rows := [][]string{
		{"model", fmt.Sprintf("%s (%s, tokenizer %s)", s.Path, s.Training.Kind, tokenizerText(m))},
		{"options", strings.Join(optionList(s.Training.Options), ", ")},
		{tokens, tokensText(s)},
		{"vocabulary", vocabularyText(s, words)},
		{"time", fmt.Sprintf("%.1f s, of which %.1f s reading", s.Seconds, s.ReadSeconds)},
	}
	if len(s.Training.Validation) > 0 {
		rows = append(rows, []string{"validation", validationText(s)})
	}
	if h := s.Holdout; h != nil {
		const scores = "%.2f%% at %d, against %.2f%% for decayed counts and %.2f%% for the most popular items"
		rows = append(rows,
			[]string{"hit rate", fmt.Sprintf(scores+", on %s held-out items", 100*h.Model, h.N, 100*h.Counts, 100*h.Popular, comma(h.Sequences))},
			[]string{"nDCG", fmt.Sprintf(scores, 100*h.ModelNDCG, h.N, 100*h.CountsNDCG, 100*h.PopularNDCG)})
	}
	if s.Recall > 0 {
		rows = append(rows, []string{"index", recallText(s.Recall)})
	}
	a.printTable(append(rows, []string{"neighbours"}))
	rows = nil
	for _, word := range slices.Sorted(maps.Keys(s.Neighbors)) {
		var near []string
		for _, n := range s.Neighbors[word] {
			near = append(near, shown(n.Key))
		}
		rows = append(rows, []string{"  " + shown(m.Key(word)), strings.Join(near, ", ")})
	}
	a.printTable(rows)
	return nil
}

func tokenizerText(m *wordloom.Model) string {
	first, _ := m.Words(100) // a model in memory has them
	isHangul := func(r rune) bool { return unicode.Is(unicode.Hangul, r) }
	if m.Summary().Tokenizer == "korean" && !strings.ContainsFunc(strings.Join(first, ""), isHangul) {
		return "words, and korean for what is in Hangul"
	}
	return m.Summary().Tokenizer
}

func tokensText(s *wordloom.Summary) string {
	text := fmt.Sprintf("%s read, %s dropped (%.1f%%) as rare", comma(s.Tokens), comma(s.Dropped), 100*float64(s.Dropped)/float64(s.Tokens))
	if s.Stopped > 0 {
		text += fmt.Sprintf(", %s as stop words", comma(s.Stopped))
	}
	if s.NotNouns > 0 {
		text += fmt.Sprintf("; %s more words held no noun", comma(s.NotNouns))
	}
	return text
}

func vocabularyText(s *wordloom.Summary, words string) string {
	if s.Distinct == 0 { // saved counts do not tell
		return comma(s.Words) + " " + words
	}
	return fmt.Sprintf("%s %s of %s distinct", comma(s.Words), words, comma(s.Distinct))
}

func validationText(s *wordloom.Summary) string {
	losses := s.Training.Validation
	text := fmt.Sprintf("loss %.4g after %d epochs", slices.Min(losses), len(losses))
	if s.Training.Kind != "cw" { // whose loss is a ranking's
		text += fmt.Sprintf(", perplexity %.1f", math.Exp(slices.Min(losses)))
	}
	if s.Training.HeldOut > 0 {
		text += fmt.Sprintf(", on %s tokens that were held out of training", comma(s.Training.HeldOut))
	}
	return text
}

package main

import (
	"fmt"
	"strings"

	"github.com/wordloom/wordloom"
)

// labelsShown is how many labels a report lists, unless all are asked for.
const labelsShown = 10

func (a *app) printClassifierSummary(m *wordloom.Model) {
	s := m.Summary()
	a.printTable([][]string{
		{"model", fmt.Sprintf("%s (%s, tokenizer %s)", s.Path, s.Training.Kind, tokenizerText(m))},
		{"options", strings.Join(optionList(s.Training.Options), ", ")},
		{"examples", fmt.Sprintf("%s rows with %s labels, %s tokens", comma(s.Rows), comma(len(m.Classes())), comma(s.Tokens))},
		{"time", fmt.Sprintf("%.1f s, of which %.1f s reading", s.Seconds, s.ReadSeconds)},
		{"held out", fmt.Sprintf("precision %.1f%%, recall %.1f%%, on %s rows",
			100*s.Classification.Precision, 100*s.Classification.Recall, comma(s.Classification.Rows))},
	})
	a.printLabels(s.Classification, false)
}

// printClassifications prints the scores of classifiers, and the details of a lone one.
func (a *app) printClassifications(scores []wordloom.Score, names []string, allLabels bool) {
	rows := [][]string{{"set", "model", "precision", "recall", "confidence", "answered"}}
	for _, s := range scores {
		c := s.Classification
		rows = append(rows, []string{s.Set, names[s.Model], percent(&c.Precision), percent(&c.Recall), percent(&c.Confidence), coverage(s.Score)})
	}
	a.printTable(rows)
	for _, s := range scores {
		if allLabels && len(scores) > 1 {
			a.printf("\n")
			a.printTable([][]string{{s.Set, names[s.Model]}})
		}
		if allLabels || len(scores) == 1 {
			a.printLabels(s.Classification, allLabels)
		}
	}
}

// printLabels prints the scores of the most frequent labels, and the most frequent mistakes.
func (a *app) printLabels(c *wordloom.Classification, all bool) {
	rows := [][]string{{"label", "rows", "precision", "recall"}}
	for i, l := range c.Labels {
		if i == labelsShown && !all {
			rows = append(rows, []string{fmt.Sprintf("and %s more", comma(len(c.Labels)-i))})
			break
		}
		precision, recall := &l.Precision, &l.Recall
		if l.Guessed == 0 {
			precision = nil
		}
		if l.Rows == 0 {
			recall = nil
		}
		rows = append(rows, []string{l.Label, comma(l.Rows), percent(precision), percent(recall)})
	}
	a.printf("\n")
	a.printTable(rows)
	if len(c.Confusions) == 0 {
		return
	}
	rows = [][]string{{"most confused", "taken for", "rows"}}
	for _, confusion := range c.Confusions {
		rows = append(rows, []string{confusion.Label, confusion.Guess, comma(confusion.Rows)})
	}
	a.printf("\n")
	a.printTable(rows)
}

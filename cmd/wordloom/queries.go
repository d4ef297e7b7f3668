package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/parallel"
)

const stdinHelp = `With no words, it answers a query for each line of standard input, or prompts on a
terminal. Words are separated by spaces, or by tabs if the line has any.`

// question is one query, from the command line or from standard input.
type question struct {
	words []string
	// line counts from 1 in a batch, and is 0 for a query that was typed.
	line int
}

// result is the answer to one question, ready to print.
type result struct {
	wordloom.Understood
	rows  [][]string // as text
	items []any      // or as JSON
	err   error
	// selfNamed marks a result that repeats its question. In a batch, any other gets it as a label.
	selfNamed bool
}

// asker answers questions.
type asker func([]question) ([]result, error)

// ask answers the query on the command line, or if there is none those on standard input.
func (a *app) ask(words []string, answer asker) error {
	if len(words) == 0 {
		return a.askStdin(splitWords, answer)
	}
	return a.askTyped([]question{{words: words}}, answer)
}

// askTyped prints nothing if any question fails.
func (a *app) askTyped(questions []question, answer asker) error {
	results, err := answer(questions)
	if err != nil {
		return err
	}
	for _, r := range results {
		if r.err != nil {
			return r.err
		}
	}
	list := a.startList()
	defer list.end()
	for i, r := range results {
		if err := a.printResult(list, questions[i], r); err != nil {
			return err
		}
	}
	return nil
}

func (q question) place() string {
	if q.line == 0 {
		return ""
	}
	return fmt.Sprintf("line %d: ", q.line)
}

func (a *app) printResult(list *jsonList, q question, r result) error {
	if q.line > 0 && len(r.Parts) > 0 { // in a batch, that a whole text is a mean goes without saying
		r.Parts = maps.Clone(r.Parts)
		maps.DeleteFunc(r.Parts, func(term string, _ []string) bool { return strings.Contains(term, " ") })
	}
	r.Approximate, a.saidApproximate = r.Approximate && !a.saidApproximate, r.Approximate || a.saidApproximate
	for _, note := range r.Notes() {
		a.note("%s%s", q.place(), note)
	}
	label := ""
	if q.line > 0 && !r.selfNamed {
		label = strings.Join(q.words, " ")
		for i, row := range r.rows {
			r.rows[i] = slices.Insert(row, 0, label)
		}
	}
	a.printRows(r.rows)
	for _, item := range r.items {
		if err := list.add(label, item); err != nil {
			return err
		}
	}
	return nil
}

// ranked presents the words that a query found.
func (a *app) ranked(neighbors []wordloom.Neighbor, err error) result {
	r := result{err: err}
	for _, n := range neighbors {
		r.Understood = n.Understood
		if a.json {
			r.items = append(r.items, n)
		} else {
			r.rows = append(r.rows, slices.Concat([]string{n.Word, formatScore(n.Score)}, spreadFields(n.Spread), labelField(n.Key)))
		}
	}
	return r
}

// labelField returns the model's label for a word as one more field, if there is any.
func labelField(k wordloom.Key) []string {
	if k.Columns == nil || k.Label == "" {
		return nil
	}
	return []string{k.Label}
}

// shown returns a word's label, or else the word.
func shown(k wordloom.Key) string { return cmp.Or(k.Label, k.Word) }

func allShown(m *wordloom.Model, words []string) []string {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = shown(m.Key(word))
	}
	return names
}

// oneByOne is the asker of the commands that gain nothing from batches.
func oneByOne(answer func(question) result) asker {
	return func(questions []question) ([]result, error) {
		results := make([]result, len(questions))
		parallel.Ranges(0, len(questions), 64, func(_, from, to int) {
			for i := from; i < to; i++ {
				results[i] = answer(questions[i])
			}
		})
		return results, nil
	}
}

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/fileio"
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

func (a *app) askStdin(split func(line string) []string, answer asker) error {
	b := &batch{app: a, list: a.startList(), split: split}
	defer b.list.end()
	in := a.queryReader()
	for ended := false; !ended; {
		if a.typing {
			_, _ = fmt.Fprint(a.stderr, "> ")
		}
		lines, err := readReady(in)
		ended = errors.Is(err, io.EOF)
		if err != nil && !ended {
			return fmt.Errorf("standard input: %w", err)
		}
		if err := b.answerLines(lines, answer); err != nil {
			return err
		}
	}
	if a.typing {
		a.say("")
	} else if b.failed > 0 {
		return fmt.Errorf("%d of %d queries failed", b.failed, b.asked)
	}
	return nil
}

func (a *app) queryReader() *bufio.Reader {
	in := bufio.NewReaderSize(fileio.Interruptible(a.ctx, a.stdin), 1<<16)
	if a.typing {
		return in
	}
	// Looking for a byte-order mark waits for three bytes, which a first query may not have.
	if first, _ := in.Peek(1); len(first) == 1 && first[0] >= 0xef {
		return bufio.NewReaderSize(fileio.Text(in), 1<<16)
	}
	return in
}

// batch is the queries on standard input.
type batch struct {
	*app
	list                 *jsonList
	split                func(line string) []string
	lines, asked, failed int
}

func (b *batch) answerLines(lines []string, answer asker) error {
	var questions []question
	for _, text := range lines {
		if !b.typing {
			b.lines++
		}
		if b.answersBlank || strings.TrimSpace(text) != "" {
			questions = append(questions, question{b.split(text), b.lines})
		}
	}
	results, err := answer(questions)
	if err != nil {
		return err
	}
	b.asked += len(results)
	for i, r := range results {
		if r.err != nil {
			b.fail(questions[i], r.err)
		} else if err := b.printResult(b.list, questions[i], r); err != nil {
			return err
		}
	}
	return b.out.Flush()
}

func (b *batch) fail(q question, err error) {
	const mostSuggested = 20 // each looks through the whole vocabulary
	b.failed++
	if b.typing || b.failed <= mostSuggested {
		err = withSuggestions(err)
	}
	b.say("%s%v", q.place(), err)
}

func (q question) place() string {
	if q.line == 0 {
		return ""
	}
	return fmt.Sprintf("line %d: ", q.line)
}

// readReady waits for one line, and returns it with all that have already come.
// A program at the other end of a pipe so gets each answer before its next query.
func readReady(in *bufio.Reader) (lines []string, err error) {
	for {
		line, err := in.ReadString('\n')
		if line != "" {
			lines = append(lines, strings.Split(strings.TrimRight(line, "\r\n"), "\r")...)
		}
		if ready, _ := in.Peek(in.Buffered()); err != nil || bytes.IndexByte(ready, '\n') < 0 {
			return lines, err
		}
	}
}

func splitWords(line string) []string {
	line = strings.Trim(line, " \t")
	separators := " \v\f"
	if strings.Contains(line, "\t") {
		separators = "\t"
	}
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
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

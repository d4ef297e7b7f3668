package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/text/tokenize"
)

const stdinHelp = `With no words, it answers a query for each line of standard input, or prompts on a
terminal. Words are separated by spaces, or by tabs if the line has any.`

// result is the answer to one query, ready to print.
type result struct {
	terms []embedding.Term
	rows  [][]string // as text
	items []any      // or as JSON
	err   error
}

// asker answers queries, each a list of words. In a batch, label holds the
// text of each query, which its result repeats.
type asker func(queries [][]string, labels []string) ([]result, error)

// ask answers the query on the command line, or those on standard input.
func (a *app) ask(words []string, split func(line string) []string, answer asker) error {
	list := &jsonList{app: a}
	if words == nil {
		if a.json {
			defer list.end()
		}
		return a.askStdin(list, split, answer)
	}
	results, err := answer([][]string{words}, []string{""})
	if err != nil {
		return err
	}
	for _, r := range results {
		if r.err != nil {
			return r.err
		}
	}
	if a.json {
		defer list.end()
	}
	for _, r := range results {
		if err := a.printResult(list, r, ""); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) askStdin(list *jsonList, split func(string) []string, answer asker) error {
	const suggestions = 20 // each looks through the whole vocabulary
	in := bufio.NewReaderSize(fileio.Interruptible(a.ctx, a.stdin), 1<<16)
	if !a.typing {
		// Looking for a byte-order mark waits for three bytes, which a first query may not have.
		if first, _ := in.Peek(1); len(first) == 1 && first[0] >= 0xef {
			in = bufio.NewReaderSize(fileio.Text(in), 1<<16)
		}
	}
	line, asked, failed := 0, 0, 0
	for ended := false; !ended; {
		if a.typing {
			_, _ = fmt.Fprint(a.stderr, "> ")
		}
		lines, err := readReady(in)
		if ended = errors.Is(err, io.EOF); err != nil && !ended {
			return fmt.Errorf("standard input: %w", err)
		}
		var (
			queries        [][]string
			labels, places []string
		)
		for _, text := range lines {
			if line++; strings.TrimSpace(text) == "" {
				continue
			}
			words, label, place := split(text), "", ""
			if !a.typing {
				label, place = strings.Join(words, " "), fmt.Sprintf("line %d: ", line)
			}
			queries, labels, places = append(queries, words), append(labels, label), append(places, place)
		}
		results, err := answer(queries, labels)
		if err != nil {
			return err
		}
		asked += len(results)
		for i, r := range results {
			if r.err == nil {
				if err := a.printResult(list, r, places[i]); err != nil {
					return err
				}
				continue
			}
			if failed++; a.typing || failed <= suggestions {
				r.err = a.withSuggestions(r.err)
			}
			a.say("%s%v", places[i], r.err)
		}
		if err := a.out.Flush(); err != nil {
			return err
		}
	}
	if a.typing {
		a.say("")
	} else if failed > 0 {
		return fmt.Errorf("%d of %d queries failed", failed, asked)
	}
	return nil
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
	if line = strings.Trim(line, " \t"); strings.Contains(line, "\t") {
		return slices.DeleteFunc(strings.Split(line, "\t"), func(s string) bool { return s == "" })
	}
	return slices.Collect(tokenize.Chunks(line))
}

// rest returns the arguments after the model, or nil.
func rest(args []string) []string {
	if len(args) == 1 {
		return nil
	}
	return args[1:]
}

// noteTerms says which terms were not simply words of the model.
func (a *app) noteTerms(place string, terms ...embedding.Term) {
	for _, t := range terms {
		// In a batch of whole texts, that goes without saying.
		if len(t.Parts) > 1 && (place == "" || !strings.Contains(t.Text, " ")) {
			a.note("%s%.60q is the mean of %s", place, t.Text, abridge(t.Parts))
		}
		if len(t.Built) > 0 {
			a.note("%sbuilt from n-grams, as not in the vocabulary: %s", place, abridge(t.Built))
		}
		if len(t.Unknown) > 0 {
			a.note("%sleft out, as not in the model: %s", place, abridge(t.Unknown))
		}
	}
}

func (a *app) printResult(list *jsonList, r result, place string) error {
	a.noteTerms(place, r.terms...)
	a.printRows(r.rows)
	for _, item := range r.items {
		if err := list.add(item); err != nil {
			return err
		}
	}
	return nil
}

func abridge(words []string) string {
	const shown = 12
	if len(words) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:shown], ", "), len(words)-shown)
	}
	return strings.Join(words, ", ")
}

// labelled puts a batch's label before a row.
func labelled(label string, row ...string) []string {
	if label == "" {
		return row
	}
	return append([]string{label}, row...)
}

// neighborsResult presents ranked words.
func (a *app) neighborsResult(answer embedding.Answer, label string) result {
	type item struct {
		Query string `json:"query,omitempty"`
		display.Word
		Score float32 `json:"score"`
		display.Understood
	}
	r := result{terms: answer.Terms, err: answer.Err}
	parts := display.Explain(answer.Terms...)
	for _, n := range answer.Neighbors {
		if a.json {
			r.items = append(r.items, item{label, display.NewWord(n.Word), n.Score, parts})
		} else {
			r.rows = append(r.rows, labelled(label, n.Word, formatScore(n.Score)))
		}
	}
	return r
}

// oneByOne is the asker of the commands that gain nothing from batches.
func oneByOne(answer func(words []string, label string) result) asker {
	return func(queries [][]string, labels []string) ([]result, error) {
		results := make([]result, len(queries))
		parallel.Ranges(0, len(queries), 64, func(_, from, to int) {
			for i := from; i < to; i++ {
				results[i] = answer(queries[i], labels[i])
			}
		})
		return results, nil
	}
}

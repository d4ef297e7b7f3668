package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
)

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

// wholeLine takes a line for one text.
func wholeLine(line string) []string { return []string{strings.Trim(line, " \t")} }

package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/signature"
)

// EachBasket visits the items in each row of a file that was opened as [Baskets].
// They are valid only during the visit.
func (f *File) EachBasket(ctx context.Context, opts Options, visit func(items []string) error) error {
	var (
		items   []string
		leading = 0 // columns before those of the items
	)
	for {
		row, err := f.baskets()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		}
		cells := trimEmpty(row.Cells)
		if row.At.Number <= int64(opts.Header) {
			if numbered := signature.Numbered(cells); numbered > 1 && row.At.Number == int64(opts.Header) {
				leading = len(cells) - numbered
			}
			continue
		}
		items = items[:0]
		for column := leading; column < len(cells); column++ {
			if item := row.cell(column); item != "" {
				items = append(items, item)
			}
		}
		if err := visit(items); err != nil {
			return err
		}
	}
}

// openBaskets splits rows at the separator that splits most of the first ones, or else at spaces.
func openBaskets(e Entry, r io.Reader, head []byte, whole bool, opts Options) (nextRow, error) {
	if start := bytes.TrimSpace(head); slices.ContainsFunc([]string{`["`, `['`, `[[`, `[{`, `{"`}, func(s string) bool { return bytes.HasPrefix(start, []byte(s)) }) {
		return nil, errors.New("these are lists in brackets, but `format=baskets` takes plain rows; write the items of each with commas between")
	}
	separator := opts.separator()
	if separator == "" {
		best := dialect{separator: spaces}
		for _, usual := range usualSeparators {
			if d := (sniffer{head: head, whole: whole, opts: opts, ragged: true}).try(usual); d.separated > best.separated {
				best = d
			}
		}
		separator = best.separator
		e.note(fmt.Sprintf("took %q to separate the items (`separator` overrides) in", separator))
	}
	rs := newRecords(r, separator)
	rs.oneLine, rs.lenient = false, true
	return belowTitles(e, rs.next, opts)
}

// belowTitles returns the baskets of a file without [Options.Header], and notes what it takes for their title.
func belowTitles(e Entry, next nextRow, opts Options) (nextRow, error) {
	if opts.Header != 0 {
		return next, nil
	}
	ahead, err := readSample(next, 0)
	if err != nil || len(ahead) == 0 {
		return next, err
	}
	isFenced := strings.HasPrefix(ahead[0].cell(0), codeFence)
	titles := titleRows(ahead)
	ahead = ahead[titles:]
	for _, row := range ahead {
		cells := trimEmpty(row.Cells)
		if signature.Numbered(cells) > 1 {
			return nil, fmt.Errorf("%s, %.60q, could be a header or a basket; give `header=%d` or `header=none`", row.At, strings.Join(cells, ", "), row.At.Number)
		}
		if len(cells) > 1 {
			break
		}
	}
	switch first := ahead[0]; {
	case titles > 0:
		e.note(fmt.Sprintf("took what is above %s for a title (`header=none` keeps it) in", first.At))
	case isLone(first) && !slices.ContainsFunc(ahead[1:], func(r Row) bool { return slices.Contains(r.Cells, first.Cells[0]) }):
		e.note(fmt.Sprintf("took %s for a basket of one item (`header=%d` leaves out a title) in", first.At, first.At.Number))
	}
	return func() (row Row, err error) {
		for {
			if len(ahead) > 0 {
				row, ahead = ahead[0], ahead[1:]
			} else {
				row, err = next()
			}
			if !isFenced || row.cell(0) != codeFence {
				return row, err
			}
		}
	}, nil
}

// codeFence surrounds rows that were copied from Markdown.
const codeFence = "```"

func isLone(row Row) bool { return len(trimEmpty(row.Cells)) == 1 }

// titleRows counts the first rows that are no baskets: comments, and lone cells that an empty
// row sets off from baskets that stand together. It never counts all.
func titleRows(rows []Row) (titles int) {
	isSetOff := func(i int) bool {
		last := rows[i].At
		if last.Unit == "line" {
			last.Number += lineBreaks(strings.Join(rows[i].Cells, ""))
		}
		return rows[i+1].At.Number > last.Number+1
	}
	for i, row := range rows[:len(rows)-1] {
		switch start := row.cell(0); {
		case i == titles && (start == "#" || strings.HasPrefix(start, "# ") || strings.HasPrefix(start, codeFence)):
			titles = i + 1
		case !isLone(row):
			return titles
		case isSetOff(i) && !isLone(rows[i+1]) && i+2 < len(rows) && !isSetOff(i+1) && i < mostTitleRows:
			return i + 1
		}
	}
	return titles
}

// mostTitleRows is how many rows of one item can be taken for a title.
const mostTitleRows = 3

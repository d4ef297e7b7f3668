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
		first   = true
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
		if first && opts.Header == 0 && signature.Numbered(cells) > 1 {
			return fmt.Errorf("%s, %.60q, could be a header or a basket; give `header=%d` or `header=none`", row.At, strings.Join(cells, ", "), row.At.Number)
		}
		first = false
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
	rs.oneLine = true
	return rs.next, nil
}

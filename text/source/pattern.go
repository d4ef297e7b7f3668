package source

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// openPattern takes from each line what [Options.Pattern] matches.
func (f *File) openPattern(ctx context.Context, e Entry, r io.Reader, expression string) error {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return err
	}
	names := pattern.SubexpNames()[1:]
	if slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
		f.Table = fixedTable(names, func(visit visitRow) error {
			return eachMatch(e, r, pattern, func(at Place, groups []string) error {
				if groups == nil {
					return nil
				}
				return visit(at, groups...)
			})
		})
		return nil
	}
	f.Text = f.Pipe(ctx, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		err := eachMatch(e, r, pattern, func(_ Place, groups []string) error {
			_, err := out.WriteString(strings.Join(groups, " ") + "\n")
			return err
		})
		if err != nil {
			return err
		}
		return out.Flush()
	})
	return nil
}

// eachMatch visits the groups of each line that matches, or the whole match if
// the pattern has none. A blank line gives nil. The other lines are counted in a note.
func eachMatch(e Entry, r io.Reader, pattern *regexp.Regexp, visit func(at Place, groups []string) error) error {
	var matched, unmatched int64
	err := eachLine(r, func(at Place, line string) error {
		if strings.TrimSpace(line) == "" {
			return visit(at, nil)
		}
		match := pattern.FindStringSubmatch(line)
		if match == nil {
			unmatched++
			return nil
		}
		matched++
		if pattern.NumSubexp() == 0 {
			return visit(at, match)
		}
		return visit(at, match[1:])
	})
	if err == nil && matched == 0 && unmatched > 0 && !e.Found {
		return errors.New("no line matches `pattern`; correct it")
	}
	e.noteCount("left out lines that do not match `pattern`", unmatched)
	return err
}

package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/text/source"
)

// List is a named list of words.
type List struct {
	Name  string
	Words []string
}

// ReadTests reads the lists of one or more association tests, four for each: two of
// targets, and then two of attributes. The file has any of these forms:
//
//   - a line for each list, as in "flowers: rose tulip" or "cities: new york, paris";
//   - a table with a column for each list, under its name;
//   - a JSON object of lists, or of objects with "category" and "examples".
func ReadTests(ctx context.Context, path string, opts source.Options) (tests [][4]List, err error) {
	var lists []List
	if strings.EqualFold(filepath.Ext(path), ".json") {
		lists, err = listsInJSON(path)
	} else {
		lists, err = listsInRows(ctx, path, opts)
	}
	if err != nil {
		return nil, err
	}
	if len(lists) == 0 || len(lists)%4 != 0 {
		return nil, fmt.Errorf(`%s has %d lists, but a test has 4: two of targets, then two of attributes, each on a line such as "flowers: rose tulip"`, path, len(lists))
	}
	if i := slices.IndexFunc(lists, func(l List) bool { return len(l.Words) == 0 }); i >= 0 {
		return nil, fmt.Errorf("%s: the list %q has no words; fill it in", path, lists[i].Name)
	}
	for four := range slices.Chunk(lists, 4) {
		tests = append(tests, [4]List(four))
	}
	return tests, nil
}

func listsInJSON(path string) (lists []List, err error) {
	const limit = 16 << 20
	text := strings.TrimPrefix(string(fileio.Head(path, limit)), "\ufeff")
	if !gjson.Valid(text) || !gjson.Parse(text).IsObject() {
		return nil, fmt.Errorf("%s cannot be read as a JSON object of lists of words, of up to 16 MB", path)
	}
	for name, value := range gjson.Parse(text).ForEach {
		if value.IsObject() {
			name, value = value.Get("category"), value.Get("examples")
		}
		if value.IsArray() {
			list := List{Name: name.String()}
			for _, word := range value.Array() {
				list.Words = append(list.Words, word.String())
			}
			lists = append(lists, list)
		}
	}
	return lists, nil
}

var (
	namedList  = lazy.Regexp(`^([^:]+):(?:[\s\pZ]+|$)`)
	separators = lazy.Regexp(`\s*[,;\t]\s*`)
)

func listsInRows(ctx context.Context, path string, opts source.Options) (lists []List, err error) {
	rows, err := readUncommented(ctx, path, opts)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	read := listsOnLines
	isTitle := func(row source.Row) bool { return len(row.Cells) == 1 && !namedList().MatchString(row.Cells[0]) }
	if first := slices.IndexFunc(rows, func(row source.Row) bool { return !isTitle(row) }); first >= 0 && !namedList().MatchString(rows[first].Cells[0]) {
		read, rows = listsInColumns, rows[first:]
	}
	if lists, err = read(rows); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return lists, nil
}

// readUncommented returns a file's rows, without those that start with "# ".
func readUncommented(ctx context.Context, path string, opts source.Options) ([]source.Row, error) {
	rows, err := source.ReadRows(ctx, path, opts)
	return slices.DeleteFunc(rows, func(row source.Row) bool { return strings.HasPrefix(row.Cells[0], "# ") }), err
}

func listsOnLines(rows []source.Row) (lists []List, err error) {
	for _, row := range rows {
		line := strings.Join(row.Cells, "\t")
		start := namedList().FindStringSubmatch(line)
		if start == nil {
			return nil, fmt.Errorf(`%s must start with its list's name and a colon, as in "flowers: rose tulip"`, row.At)
		}
		words := separators().Split(line[len(start[0]):], -1)
		if len(words) == 1 {
			words = strings.Fields(words[0])
		}
		lists = append(lists, List{start[1], slices.DeleteFunc(words, func(word string) bool { return word == "" })})
	}
	return lists, nil
}

func listsInColumns(rows []source.Row) (lists []List, err error) {
	for _, name := range rows[0].Cells {
		lists = append(lists, List{Name: name})
	}
	for _, row := range rows[1:] {
		if len(row.Cells) > len(lists) {
			return nil, errors.New(row.At.String() + ` has more cells than the first row has names; give each list a column under its name, or a line such as "flowers: rose tulip"`)
		}
		for column, word := range row.Cells {
			if word != "" {
				lists[column].Words = append(lists[column].Words, word)
			}
		}
	}
	return lists, nil
}

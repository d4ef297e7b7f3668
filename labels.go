package wordloom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/format"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/vocab"
)

// labelTable is a file of labels. Which of its columns holds the keys shows only beside a vocabulary.
type labelTable struct {
	path    string
	keyName string // of the column that is preferred for them
	rows    [][]string
}

// labelNames lists the columns that are preferred as the label, the best first.
var labelNames = []string{"label", "title", "name"}

// readLabels reads a table in UTF-8, or else as o reads the corpus.
func readLabels(ctx context.Context, path string, o Options) (*labelTable, error) {
	rows, err := source.ReadRows(ctx, path, source.Options{})
	if err != nil && (o.Encoding != "" || o.ReplaceInvalid) {
		rows, err = source.ReadRows(ctx, path, source.Options{Encoding: o.Encoding, ReplaceInvalid: o.ReplaceInvalid})
	}
	if err != nil {
		return nil, err
	}
	t := &labelTable{path: path}
	if len(o.Column) == 1 {
		t.keyName = o.Column[0]
	}
	for _, row := range rows {
		if len(row.Cells) > 1 || len(t.rows) > 0 { // a title may stand above the table
			t.rows = append(t.rows, row.Cells)
		}
	}
	if len(t.rows) == 0 {
		return nil, fmt.Errorf("%s is no table of labels; give a row for each key, with the key and then what to show for it", path)
	}
	return t, nil
}

func cellOf(row []string, column int) string {
	if column < len(row) {
		return row[column]
	}
	return ""
}

func (t *labelTable) width() int {
	return len(slices.MaxFunc(t.rows, func(a, b []string) int { return cmp.Compare(len(a), len(b)) }))
}

// keyColumn returns the column that is named as the log's, or else the one that has most of the words.
func (t *labelTable) keyColumn(words *vocab.Vocabulary) (int, error) {
	best, most := 0, 0
	for column := range t.width() {
		found := map[int]bool{}
		for _, row := range t.rows {
			if id, ok := words.ID(cellOf(row, column)); ok {
				found[id] = true
			}
		}
		if len(found) > 0 && t.keyName != "" && strings.EqualFold(cellOf(t.rows[0], column), t.keyName) {
			return column, nil
		}
		if len(found) > most {
			best, most = column, len(found)
		}
	}
	if most == 0 {
		return 0, fmt.Errorf("%s: no column holds the model's keys, such as %q; write them exactly as the model has them", t.path, words.Word(0))
	}
	return best, nil
}

// columns returns the places and names of all columns but the keys, the label first.
func (t *labelTable) columns(key int, header []string) (places []int, names []string) {
	for column := range t.width() {
		if column != key && slices.ContainsFunc(t.rows, func(row []string) bool { return cellOf(row, column) != "" }) {
			places = append(places, column)
		}
	}
	if len(places) > 0 {
		label := labelColumn(places, header)
		places = slices.Insert(slices.DeleteFunc(places, func(column int) bool { return column == label }), 0, label)
	}
	for _, column := range places {
		name := cellOf(header, column)
		if name == "" || slices.Contains(names, name) {
			name = strconv.Itoa(column + 1)
		}
		names = append(names, name)
	}
	return places, names
}

// labelColumn returns the column with a preferred name, or one that ends so, or else the first with any name.
func labelColumn(places []int, header []string) int {
	isNamed := func(name, _ string) bool { return name != "" } // a frame's row numbers are not
	for _, matches := range []func(name, preferred string) bool{strings.EqualFold, strings.HasSuffix, isNamed} {
		for _, preferred := range labelNames {
			for _, column := range places {
				if matches(strings.ToLower(cellOf(header, column)), preferred) {
					return column
				}
			}
		}
	}
	return places[0]
}

// labelsFor returns the rows of some words. The first row is the header, unless its key is one of them.
func (t *labelTable) labelsFor(ctx context.Context, words *vocab.Vocabulary) (*embedding.Labels, error) {
	key, err := t.keyColumn(words)
	if err != nil {
		return nil, err
	}
	header, rows := t.rows[0], t.rows[1:]
	if _, isWord := words.ID(cellOf(header, key)); isWord && !t.hasKnownName(header) {
		header, rows = nil, t.rows
	}
	places, names := t.columns(key, header)
	if len(places) == 0 {
		return nil, errors.New(t.path + " has only keys; add a column of what to show for each")
	}
	byKey := map[string][]string{}
	var repeated, missing []string
	for _, row := range rows {
		word := cellOf(row, key)
		if first, has := byKey[word]; !has {
			byKey[word] = row
		} else if _, isWord := words.ID(word); isWord && !slices.Equal(first, row) {
			repeated = append(repeated, word)
		}
	}
	labels := embedding.NewLabels(names, words, func(word string) (cells []string) {
		for _, column := range places {
			cells = append(cells, cellOf(byKey[word], column))
		}
		if cells[0] == "" {
			missing = append(missing, word)
		}
		return cells
	})
	if len(places) > 1 && !slices.Contains(labelNames, strings.ToLower(names[0])) {
		notef(ctx, "%s: the labels are in column %q; to show another, name it label", t.path, names[0])
	}
	if len(repeated) > 0 {
		notef(ctx, "%s: kept the first of several rows for %s", t.path, abridge(repeated))
	}
	if len(missing) > 0 {
		notef(ctx, "%s: %s of %s keys have no label: %s", t.path, comma(len(missing)), comma(words.Len()), abridge(missing))
	}
	return labels, nil
}

func (t *labelTable) hasKnownName(row []string) bool {
	return slices.ContainsFunc(row, func(cell string) bool { return slices.Contains(labelNames, strings.ToLower(cell)) })
}

// label returns a model with the table's labels, which shares m's vectors.
func (t *labelTable) label(ctx context.Context, m *embedding.Model) (*embedding.Model, error) {
	return m.WithLabels(func(words *vocab.Vocabulary) (*embedding.Labels, error) { return t.labelsFor(ctx, words) })
}

// withLabels returns the model with the labels in a file. Close it too.
func (m *Model) withLabels(ctx context.Context, path string) (*Model, error) {
	t, err := readLabels(ctx, path, Options{})
	if err != nil {
		return nil, err
	}
	labeled, err := t.label(ctx, m.vectors)
	return newModel(labeled, m.Name, m.format), err
}

func (r *run) prepareLabels(ctx context.Context) (err error) {
	if r.Labels == "" {
		return nil
	}
	if r.output != nil && r.output.Format != format.Wordloom {
		return reject(r.Options, "but on a .wl file", "labels")
	}
	if r.reading != nil {
		r.reading.Outputs = append(r.reading.Outputs, r.Labels) // it may lie in the corpus's folder
	}
	r.labels, err = readLabels(ctx, r.Labels, r.Options)
	return err
}

// checkLabels finds out before training whether the labels are those of a corpus's words, or of From's.
func (r *run) checkLabels(words *vocab.Vocabulary) error {
	if r.labels == nil {
		return nil
	}
	check := func(words *vocab.Vocabulary) error {
		_, err := r.labels.labelsFor(context.Background(), words) // its notes come later
		return err
	}
	if err := check(words); err == nil || r.from == nil {
		return err
	}
	return r.from.vectors.ViewIndex(func(d *embedding.Data, _ *index.Index) error { return check(d.Vocab) })
}

// labeled gives a new model the labels of Options.Labels, or else those of Options.From.
func (r *run) labeled(ctx context.Context, m *embedding.Model) (*embedding.Model, error) {
	switch {
	case r.labels != nil:
		return r.labels.label(ctx, m)
	case r.from != nil && r.from.hasLabels():
		return m.WithLabels(func(words *vocab.Vocabulary) (*embedding.Labels, error) {
			return embedding.NewLabels(r.from.vectors.LabelColumns(), words, r.from.vectors.LabelsOf), nil
		})
	}
	return m, nil
}

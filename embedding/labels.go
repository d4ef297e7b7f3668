package embedding

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/vocab"
)

// Labels is a table with a row for each word. Its first column, the label, is what
// to show for the word, and stands for it in queries.
type Labels struct {
	Columns []string
	text    []byte   // the cells end to end, row by row
	ends    []uint64 // of each cell
}

// NewLabels returns the table whose rows row gives. A row may lack its last cells, or all.
func NewLabels(columns []string, words *vocab.Vocabulary, row func(word string) []string) *Labels {
	l := &Labels{Columns: slices.Clone(columns)}
	for id := range words.Len() {
		cells := row(words.Word(id))
		for column := range columns {
			if column < len(cells) {
				l.text = append(l.text, cells[column]...)
			}
			l.ends = append(l.ends, uint64(len(l.text)))
		}
	}
	return l
}

// Cell returns a copy of one cell of word id.
func (l *Labels) Cell(id, column int) string {
	i, start := id*len(l.Columns)+column, uint64(0)
	if i > 0 {
		start = l.ends[i-1]
	}
	return string(l.text[start:l.ends[i]])
}

// Row returns a copy of the cells of word id.
func (l *Labels) Row(id int) []string {
	cells := make([]string, len(l.Columns))
	for column := range cells {
		cells[column] = l.Cell(id, column)
	}
	return cells
}

func (l *Labels) validate(words int) error {
	if l == nil {
		return nil
	}
	if len(l.Columns) == 0 || len(l.ends) != words*len(l.Columns) || !slices.IsSorted(l.ends) || l.ends[len(l.ends)-1] > uint64(len(l.text)) {
		return errors.New("the labels are not a row for each word")
	}
	return nil
}

// ambiguous is the id of a name that several words have.
const ambiguous = -1

// names maps each label, folded, to its word. A label such as "Heat (1995)" also
// goes by "heat", and "Matrix, The" by "the matrix", unless that is another's whole label.
// A name needs a letter, so that an id which the model lacks is not taken for a title such as "300".
func (l *Labels) names() map[string]int {
	whole, short := map[string]int{}, map[string]int{}
	add := func(names map[string]int, name string, id int) {
		if _, taken := names[name]; taken {
			id = ambiguous
		}
		if strings.ContainsFunc(name, unicode.IsLetter) || strings.Contains(name, " ") {
			names[name] = id
		}
	}
	for id := range len(l.ends) / len(l.Columns) {
		name := foldLabel(l.Cell(id, 0))
		add(whole, name, id)
		if start, _, found := strings.Cut(name, " ("); found && strings.HasSuffix(name, ")") {
			add(short, start, id)
			name = start
		}
		if i := strings.LastIndex(name, ", "); i > 0 && slices.Contains([]string{"the", "a", "an"}, name[i+2:]) {
			add(short, name[i+2:]+" "+name[:i], id)
		}
	}
	maps.Copy(short, whole)
	return short
}

func foldLabel(label string) string {
	return norm.NFC.String(strings.ToLower(strings.TrimSpace(label)))
}

// labeled returns the one word that goes by a name.
func (e *encoder) labeled(name string) (id int, ok bool) {
	if e.names == nil {
		return 0, false
	}
	id, ok = e.names()[foldLabel(name)]
	return id, ok && id != ambiguous
}

// containing returns the first n words whose labels hold each word of a text.
func (l *Labels) containing(text string, n int) (ids []int) {
	parts := strings.Fields(foldLabel(text))
	if l == nil || !strings.ContainsFunc(text, unicode.IsLetter) {
		return nil
	}
	for id := 0; id < len(l.ends)/len(l.Columns) && len(ids) < n; id++ {
		label := foldLabel(l.Cell(id, 0))
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(label, part) }) {
			ids = append(ids, id)
		}
	}
	return ids
}

// LabelColumns names the columns of the model's [Labels], or is nil. Do not change it.
func (m *Model) LabelColumns() []string {
	if m.data.Labels == nil {
		return nil
	}
	return m.data.Labels.Columns
}

// LabelsOf returns the row of a word, exactly as it is spelled, or nil.
func (m *Model) LabelsOf(word string) (cells []string) {
	if m.data.Labels == nil {
		return nil
	}
	err := m.use(func() error {
		if id, ok := m.keys.ID(word); ok {
			cells = m.data.Labels.Row(id)
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return cells
}

// Find is [Model.ID] for a word or its label. It never splits or respells a word.
func (m *Model) Find(name string) (id int, ok bool) {
	err := m.use(func() error {
		if id, ok = m.keys.ID(name); !ok {
			id, ok = m.encoder.labeled(name)
		}
		return nil
	})
	return id, ok && err == nil
}

// WithLabels returns the model with the labels that label makes for its words. The
// two share their vectors, and a file is freed once both are closed.
func (m *Model) WithLabels(label func(words *vocab.Vocabulary) (*Labels, error)) (labeled *Model, err error) {
	err = m.ViewIndex(func(d *Data, _ *index.Index) error {
		with := *d
		if with.Labels, err = label(d.Vocab); err != nil {
			return err
		}
		labeled, err = m.lend(with)
		return err
	})
	return labeled, err
}

func (l *Labels) verify(check func([]byte) error) error {
	return errors.Join(check(l.text), check(raw.Bytes(l.ends)))
}

package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/text/source"
)

// BATS (Gladkova, Drozd and Matsuoka 2016) has a folder for each of four kinds of
// relation, and in it a file for each relation, such as "I01 [noun - plural_reg].txt".
// A line has a word, and then its right answers with slashes between.
var (
	batsFile   = lazy.Regexp(`^[IDEL]\d\d[ _]\[.*\]\.txt$`)
	batsFolder = lazy.Regexp(`^[1-4]_`)
)

// maxBATSPairs bounds a relation, whose questions grow with the square of its pairs. BATS has 50.
const maxBATSPairs = 1000

// isBATSMetadata recognises the description that lies beside the four folders.
func isBATSMetadata(path string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(path), "1_Inflectional_morphology"))
	return err == nil && filepath.Base(path) == "metadata.json"
}

// addBATS adds one relation's questions to the set of its folders.
func (l *loader) addBATS(path string, rows []source.Row) error {
	questions, err := parseBATS(strings.TrimSuffix(filepath.Base(path), ".txt"), rows)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	name, err := filepath.Abs(filepath.Dir(path))
	if batsFolder().MatchString(filepath.Base(name)) {
		name = filepath.Dir(name)
	}
	if i := slices.IndexFunc(l.sets, func(s Set) bool { return s.Name == name }); i >= 0 {
		if earlier, ok := l.sets[i].items.(analogies); ok {
			l.sets[i].items = slices.Concat(earlier, questions)
			l.found++
			return err
		}
	}
	l.add(Set{name, questions})
	return err
}

// parseBATS asks for each pair by each other one.
func parseBATS(section string, rows []source.Row) (set analogies, err error) {
	if len(rows) < 2 || len(rows) > maxBATSPairs {
		return nil, fmt.Errorf("it has %d pairs, but a relation of BATS needs from 2 to %d", len(rows), maxBATSPairs)
	}
	words, answers := make([]string, len(rows)), make([][]string, len(rows))
	for i, row := range rows {
		cells := strings.Fields(fold(strings.Join(row.Cells, " ")))
		if len(cells) < 2 {
			return nil, fmt.Errorf("%s must have a word and then its answers, with slashes between those", row.At)
		}
		words[i], answers[i] = cells[0], strings.Split(strings.Join(cells[1:], " "), "/")
	}
	for given := range rows {
		for asked := range rows {
			if given != asked {
				set = append(set, analogy{
					section: section, words: [4]string{words[given], answers[given][0], words[asked], answers[asked][0]},
					otherB: answers[given][1:], otherD: answers[asked][1:],
				})
			}
		}
	}
	return set, nil
}

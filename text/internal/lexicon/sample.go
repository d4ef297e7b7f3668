package lexicon

import (
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/vocab"
)

// Sample is the distinct runs of a corpus, up to a limit. Its zero value is empty.
type Sample struct {
	runs   [unspaced.Scripts]vocab.Vocabulary
	Tokens uint64 // of the corpus, in any script
}

// The most bytes of runs to learn from, for each script.
const (
	mostWithDictionary = 128 << 20
	mostWithout        = 16 << 20

	// bytesToDiscover is about the memory that learning without a dictionary takes for each.
	bytesToDiscover = 25
)

// Add counts one of the corpus's distinct words. They should come in no
// meaningful order, since the first fill the sample.
func (s *Sample) Add(word string, count uint64) {
	for run, script := range unspaced.Runs(word) {
		limit := mostWithout
		if script == unspaced.HanKana {
			limit = mostWithDictionary
		}
		if runs := &s.runs[script]; script != unspaced.Other && len(runs.Text) < limit {
			runs.Add(run, count)
		}
	}
}

// Size returns the bytes of memory that the sample takes.
func (s *Sample) Size() (size int) {
	for script := range s.runs {
		size += s.runs[script].Size()
	}
	return size
}

// LearningSize returns about how many more bytes [Sample.Learn] takes.
func (s *Sample) LearningSize() (size int) {
	for script := unspaced.Thai; script < unspaced.Scripts; script++ {
		size = max(size, bytesToDiscover*len(s.runs[script].Text))
	}
	return size
}

// textBytes returns the length of the text that the counted strings stand for, of those that are wanted.
func textBytes(counted *vocab.Vocabulary, isWanted func(string) bool) (bytes uint64) {
	for id, count := range counted.Counts {
		if s := raw.String(counted.Bytes(id)); isWanted(s) {
			bytes += count * uint64(len(s))
		}
	}
	return bytes
}

func all(string) bool { return true }

// share returns how much of that text is wanted, from 0 to 1.
func share(counted *vocab.Vocabulary, isWanted func(string) bool) float64 {
	return float64(textBytes(counted, isWanted)) / float64(textBytes(counted, all))
}

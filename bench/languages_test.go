package main

import (
	"os"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

// These tests hold the figures of docs/languages.md and docs/korean.md.

func sharedBench(t *testing.T) *bench {
	if testing.Short() {
		t.Skip("learns from whole corpora")
	}
	return &bench{shared: testenv.Shared(t, "."), dir: t.TempDir()}
}

func TestWordsAreFoundWithoutSpaces(t *testing.T) {
	b := sharedBench(t)
	testenv.Need(t, "python3")
	least := map[string]float64{"Chinese": 82, "Japanese": 91, "Thai": 70, "Thai with hunspell-th": 78}
	for _, c := range segmentCases {
		t.Run(c.name, func(t *testing.T) {
			if _, err := os.Stat(c.wordList); c.wordList != "" && err != nil {
				testenv.Missing(t, "hunspell-th")
			}
			if f1 := testenv.Must(b.segment(c))(t); f1 < least[c.name] {
				t.Errorf("F1 is %.1f", f1)
			}
		})
	}
}

func TestKoreanIsSplit(t *testing.T) {
	b := sharedBench(t)
	words, stems, err := b.nounStems()
	testenv.Check(t, err)
	wikipedia := lines(testenv.Must(os.ReadFile(testenv.Must(b.prepare(korean))(t)))(t))
	if s := testenv.Must(scoreKorean(wikipedia, words, stems))(t); s.stems < 0.96 || s.unsplit > 0.02 || s.spaces < 0.8 {
		t.Errorf("got %+v", s)
	}
}

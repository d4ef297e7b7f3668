package embedding_test

import (
	"testing"

	"github.com/wordloom/wordloom/embedding"
)

func BenchmarkSimilar(b *testing.B) {
	m := randomModel(b, 68000, 100)
	for b.Loop() {
		if _, err := m.Similar(embedding.Like("w7"), embedding.Search{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSimilarBatch(b *testing.B) {
	m := randomModel(b, 68000, 100)
	words, _ := m.Words(1000)
	queries := make([]embedding.Query, len(words))
	for i, word := range words {
		queries[i] = embedding.Like(word)
	}
	for b.Loop() {
		if _, err := m.SimilarBatch(b.Context(), queries, embedding.Search{}); err != nil {
			b.Fatal(err)
		}
	}
}

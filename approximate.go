package wordloom

import (
	"context"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/train"
)

const approximateNote = "the search is approximate, and may miss a few neighbours; `exact` finds all"

// withApproximation returns the vectors with an approximate index.
func withApproximation(ctx context.Context, vectors *embedding.Model) (*embedding.Model, error) {
	progress := startStage(ctx, "indexing")
	defer progress.end()
	indexed, err := vectors.WithApproximation(ctx, func(done float64) { progress.training(train.Progress{Done: done}) })
	if err != nil {
		return nil, err
	}
	if used, _ := indexed.Approximates(embedding.Search{Approximate: true}); !used {
		notef(ctx, "so few words are searched faster without an approximate index, so their searches stay exact")
	}
	return indexed, nil
}

package server

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom"
)

type axisRequest struct{ wordloom.Axis }

func (r *axisRequest) size(*served) (int, error) {
	if r.Grow > maxResults {
		return 0, tooLarge("grow is %d, and the limit is %d", r.Grow, maxResults)
	}
	var among []string
	if r.Among != nil && r.Grow == 0 {
		among = r.Among.Words
	}
	return resultsSize(len(r.Word) + len(among) + 2*r.Grow), checkWords(r.From, r.To, r.Word, among)
}

// axis also places the poles' words, beside any that are named.
func (m *served) axis(ctx context.Context, r *axisRequest) ([]wordloom.Neighbor, error) {
	a := r.Axis
	if len(a.Word) > 0 {
		a.Word = slices.Concat(a.From, a.To, a.Word)
	}
	return m.Axis(ctx, a)
}

// biasRequest is a [wordloom.BiasTest] that can name no file of the server's.
type biasRequest struct {
	X []string `json:"x"`
	Y []string `json:"y"`
	A []string `json:"a"`
	B []string `json:"b"`
}

func (r *biasRequest) size(*served) (int, error) {
	return resultsSize(len(r.X) + len(r.Y)), checkWords(r.X, r.Y, r.A, r.B)
}

func (m *served) bias(ctx context.Context, r *biasRequest) ([]wordloom.Bias, error) {
	return m.Bias(ctx, wordloom.BiasTest{X: r.X, Y: r.Y, A: r.A, B: r.B})
}
